"""Results as a terminal shows them. Users' text is never read as markup or as an escape code."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from natproof.api.places import deciding_step, file_places
from natproof.api.result import Result
from natproof.formats.printable import printable
from natproof.logic.automaton import Verdict
from natproof.logic.proof import Fact, Step
from natproof.render.formula import formula

COLOURS = {Verdict.SUPPORTS: "green", Verdict.REFUTES: "red", Verdict.NOT_ENOUGH_INFO: "yellow"}
DECIDES = "▶"
# Below this many columns a table leaves only a word or two to a cell.
_NARROW = 76
_PIPED_WIDTH = 160


def console(*, stderr: bool = False) -> Console:
    """A console that prints strings as they are. Piped, it is wide, so that few cells wrap."""
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    width = shutil.get_terminal_size((_PIPED_WIDTH, 24)).columns if piped else None
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def show(view: Callable[[int], RenderableType]) -> None:
    """Print what `view` makes for the screen's width, without the padding at the ends of its lines."""
    screen = console()
    with screen.capture() as captured:
        screen.print(view(screen.width))
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def plain(text: object, style: str = "") -> Text:
    """Users' text, for a cell or a line."""
    return Text(printable(text), style)


def listing(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A plain table, in which only the last column wraps."""
    table = _headed(headings, fixed=headings[:-1])
    for row in rows:
        table.add_row(*map(plain, row))
    return table


def _headed(headings: Sequence[str], fixed: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold", no_wrap=heading in fixed)
    return table


def proof_view(result: Result, width: int) -> RenderableType:
    """The verdict, the proof, and the conflicting proof if there is one."""
    about = f"  confidence {result.confidence:.2f}, prover {printable(result.prover)}"
    parts: list[RenderableType] = [Text.assemble(_verdict(result.verdict), (about, "dim"))]
    parts += (plain(each.shown, "dim") for each in result.scope)
    parts += [plain(f"read as “{result.statement}”")] if result.statement else []
    parts += _proof(result, result.steps, width)
    if result.conflict:
        heading = Text.assemble("The evidence conflicts: it also gives ", _verdict(result.conflict.verdict))
        parts += [Text(), heading, *_proof(result, result.conflict.steps, width)]
    if result.facts:
        parts += [Text(), Text("Facts used", "bold"), *map(_fact, result.facts)]
    return Group(*parts)


def _fact(fact: Fact) -> Text:
    relation = plain(fact.evidence), (f" {fact.op.symbol} ", "cyan"), plain(f"{fact.claim}: {fact.reason} ")
    return Text.assemble("  ", *relation, plain(f"({fact.source})", "dim"))


def _verdict(verdict: Verdict) -> Text:
    return Text(verdict.value, f"bold {COLOURS[verdict]}")


def _proof(result: Result, steps: tuple[Step, ...], width: int) -> Iterator[RenderableType]:
    deciding = deciding_step(steps)
    if places := file_places(steps, result.evidence):
        yield Text.assemble(("at ", "dim"), plain("; ".join(places)))
    yield Text()
    yield (_stacked if width < _NARROW else _table)(result, steps, deciding)
    if deciding is not None:
        lost = steps[deciding].state.verdict is Verdict.NOT_ENOUGH_INFO
        yield Text()
        yield Text(f"{DECIDES} {'where support runs out' if lost else 'the deciding step'}", "dim")


def _table(result: Result, steps: Sequence[Step], deciding: int | None) -> Table:
    table = _headed(("", "claim", "operator", "evidence", "state", "reason"), fixed=("", "operator", "state"))
    for at, step in enumerate(steps):
        cells = _claim(step), _operator(step), _evidence(result, step), _state(step), _reason(step)
        table.add_row(_mark(step, at == deciding), *cells, style="bold" if at == deciding else None)
    return table


def _stacked(result: Result, steps: Sequence[Step], deciding: int | None) -> Table:
    table = Table.grid(padding=(0, 1))
    for fixed in (True, True, False):
        table.add_column(overflow="fold", no_wrap=fixed)
    for at, step in enumerate(steps):
        lines = {
            "claim": _claim(step),
            "evidence": _evidence(result, step),
            "operator": Text.assemble(_operator(step), ", state ", _state(step)),
            "reason": _reason(step),
        }
        if at:
            table.add_row()
        for name, cell in lines.items():
            mark = _mark(step, at == deciding and name == "claim")
            table.add_row(mark, Text(name, "dim"), cell, style="bold" if at == deciding else None)
    return table


def _mark(step: Step, deciding: bool) -> Text:
    return Text(DECIDES if deciding else " ", COLOURS[step.state.verdict])


def _claim(step: Step) -> Text:
    if step.stated:
        return plain(step.stated, "italic")
    return plain(step.claim.text) if step.claim else Text("(inserted)", "dim")


def _evidence(result: Result, step: Step) -> Text:
    span = step.evidence
    if span is None or span.passage is None:
        return Text("(nothing)", "dim")
    place = [str(span.passage + 1)] if len(result.evidence) > 1 else []
    place += ["title"] if span.field == "title" else []
    return Text.assemble(plain(span.text), (f" [{' '.join(place)}]" if place else "", "dim"))


def _operator(step: Step) -> Text:
    return Text(f"{step.op.symbol} {step.op.words}", "cyan")


def _state(step: Step) -> Text:
    return Text(step.state.value, COLOURS[step.state.verdict])


def _reason(step: Step) -> Text:
    vouched = step.source if step.probability is None else f"{step.source} {step.probability:.2f}"
    reason = ": ".join(filter(None, [formula(step.computed) if step.computed else "", step.reason]))
    return Text.assemble(plain(reason), " " if reason else "", plain(f"({vouched})", "dim"))

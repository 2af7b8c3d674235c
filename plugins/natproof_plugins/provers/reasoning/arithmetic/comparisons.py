"""One figure against another: how many more, what share, the same in another unit, another limit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from natproof import NatOp
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.mentions import Mention
from natproof_plugins.provers.reasoning.lists import is_in
from natproof_plugins.provers.reasoning.numbers import COUNT, PERCENT, TIMES, Calculation
from natproof_plugins.provers.reasoning.steps import best_fit


def _direction(mention: Mention) -> int:
    """Of "5 more" or "5 fewer"."""
    return (mention.beside(1).norm == "more") - is_in(mention.beside(1), "fewer")


def _best(mentions: Sequence[Mention], terms: frozenset[str]) -> Mention | None:
    """The one mention whose noun, or else whose segment, has the most of the terms."""
    return best_fit(mentions, lambda m: (len(terms & m.segment.terms), len(terms & m.counted)))


def comparison(case: Case, figure: Mention) -> Worked | None:
    """As in "17 more staff than Graz", "twice as many geese as ducks" and "20% less than Ben"."""
    multiple, words = figure.number.kind == TIMES and figure.beside(1).norm == "as", figure.segment.words
    linking = ("as",) if multiple else ("than", "compared")
    links = [token for token in words if token.norm in linking and token.start > figure.beside(1).start]
    if not (multiple or _direction(figure)) or not links:
        return None
    function = "ratio" if multiple else "change" if figure.number.kind == PERCENT else "difference"
    levels = [m for m in case.levels if function != "difference" or m.number.kind == figure.number.kind]
    one = _best(levels, case.topic(token for token in words if token.start < links[0].start))
    theirs = case.topic(token for token in words if token.start > links[0].start)
    other = _best(levels, theirs)
    if not one or not other or one is other or one.number.kind != other.number.kind:
        return None
    if any(map(_direction, levels)) or not (one.counted == other.counted or other.counted & theirs):
        return None
    what = f"{one.number.span.text} against {other.number.span.text}"
    stated = figure.number.signed(_direction(figure) or 1)
    step = Calculation(function, [one.number, other.number], what).step(case.span(figure), stated)
    return case.work(figure, step, [one, other], links)


def share(case: Case, figure: Mention) -> Worked | None:
    """As in "40% of the members are juniors", from "20 of the 50 members are juniors"."""
    if figure.number.kind != PERCENT or figure.beside(1).norm != "of" or case.repeats(figure):
        return None
    topic = case.topic(figure.segment.words) - figure.counted
    part = _best([each for each in case.levels if each.is_part], topic)
    wholes = [m for m in case.levels if part and m.sentence is part.sentence and m.counted & figure.counted]
    whole = next((each for each in wholes if not each.is_part and each.number.kind == COUNT), None)
    if not part or not whole:
        return None
    step = Calculation("share", [part.number, whole.number], f"a share of {whole.number.span.text}")
    return case.work(figure, step, [part, whole])


def conversion(case: Case, figure: Mention) -> Worked | None:
    """ "Half a percentage point" from "50 basis points"; "$8.4 million" from 8,400 "in thousands"."""
    ours, alike = figure.number, [m for m in case.mentions if m.role == figure.role and m.number.is_point]
    kinds = (ours.kind, COUNT) if ours.kind.isupper() else (ours.kind,)
    scaled = [m for m in alike if m.number.kind in kinds and m.counted == figure.counted]
    mention = _best(scaled, case.topic(figure.segment.words))
    if not mention or not ours.is_point:
        return None
    unit, theirs = ours.written.unit, mention.number
    if not theirs.is_scaled and theirs.written.unit in (unit, 1):
        return None
    calculation = Calculation("sum", [theirs], f"{theirs.span.text} in the claim's unit", [unit, unit])
    worked = case.work(figure, calculation, [mention])
    # Another figure may be of another thing. The same digits in another unit are this one, misread.
    misread = theirs.written.number == ours.written.number and not case.repeats(figure)
    return worked if worked and (misread or worked.step.op is NatOp.EQUIVALENT) else None


def other_limit(case: Case, figure: Mention) -> Worked | None:
    """ "You can claim up to $500", where the rule says $300."""

    def limits(mentions: Iterable[Mention]) -> list[Mention]:
        return [m for m in mentions if any(g.kind == "limit" for g in m.sentence.tokens[m.end - 1].governors)]

    if not limits([figure]) or any(m.number.value == figure.number.value for m in case.mentions):
        return None
    wider = [m for m in limits(case.mentions) if figure.number.measure.core.holds(m.number.measure.core)]
    limit = _best([m for m in wider if m.number.kind == figure.number.kind], case.topic(figure.segment.words))
    if limit is None or limit.number.value in (each.number.value for each in case.figures):
        return None
    cited = limit.sentence.span(limit.start, limit.end)
    return case.left_open(case.span(figure), f"a limit is exact, and the rule says “{cited.text}”", cited)

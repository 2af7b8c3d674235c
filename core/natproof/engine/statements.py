"""Reads a claim or an answer as its reader does: what each part states, and what states nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from natproof.api.analysis import Analyzer, Context, Framing, Scope, Sentence, extras_of, sentences_of
from natproof.api.limits import MAX_CLAIM_CHARS
from natproof.engine.exact import MARKUP
from natproof.engine.wording import Offsets, Wording
from natproof.evidence.blocks import trimmed
from natproof.evidence.citing import written_span
from natproof.evidence.units import units_of
from natproof.logic.proof import Passage, Span
from natproof.logic.words import find_words, has_words

_BRACKETS = r"\[\^?\d[\d, ]{0,40}\]"
_CITATION = re.compile(_BRACKETS)
_TRAILING = re.compile(rf"(?:[ \t*_]*{_BRACKETS})*")
_PUNCTUATION = re.compile(r"(?:\s*(?:[,;:!?–—]|[.-](?!\d)))*")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_BOLD_LABEL = re.compile(r"(?<=\*\*|__)[^*_\n]{1,80}?(?=:\*\*|\*\*:|:__|__:)")
_SCOPES, _LONGEST_SCOPE = ("heading", "lead-in", "question"), 300
_THOUGHTS = re.compile(r"(?s)\s*<(think|thinking|reasoning|scratchpad)>.*?</\1>|(?:(?!<think>).)*?\n</think>")
_WRAPPED = re.compile(r"(?s)\s*<(answer|final_answer|response)>(.*)</\1>\s*")
CODE, _THINKING = "code", "the model's thinking"
_STANDS_ALONE = ("remark", "yes", "no")


@dataclass(frozen=True, slots=True)
class Statement:
    """A `unit` of the text as it renders, and its `wording` without framing. With none it is `skipped`.

    A fragment is worded with its `context`. A `reply` is a yes or a no, worded as what a yes would say.
    `scope` has whatever else it stands under, and `extent` is where it is written, with its markup.
    """

    unit: Sentence
    wording: Wording | None
    framing: Sequence[Framing] = ()
    skipped: str = ""
    context: Sequence[Context] = ()
    reply: Framing | None = None
    scope: tuple[Scope, ...] = ()
    extent: Offsets = (0, 0)

    @property
    def only_mentions(self) -> bool:
        """Whether it may name what the evidence lacks, as a question does, or "I cannot find `--fast`"."""
        remark = any(each.kind == "remark" for each in self.framing) and not self.unit.text.endswith(":")
        return self.skipped == _THINKING or bool(
            self.skipped and remark and self.unit.kind == "sentence" and not self.unit.context
        )

    @property
    def answers(self) -> bool:
        """Whether its wording takes in a question."""
        return any(each.kind == "question" for each in self.context)

    @property
    def denied(self) -> bool:
        return self.reply is not None and self.reply.kind == "no"


def statements_of(
    text: str,
    analyzer: Analyzer,
    question: str | None = None,
    evidence: Sequence[Passage] = (),
    scope: Sequence[Scope] = (),
) -> list[Statement]:
    """In order. Words that the evidence has too are no framing: "I think so" may be what somebody said.

    Under a question that is only in the text's `scope`, a yes or no stays as it stands.
    """
    kept = ("yes", "no") if not question and any(each.kind == "question" for each in scope) else ()
    asked = Sentence(question, 0, len(question), analyzer) if question else None
    thoughts = found.end() if (found := "</" in text and _THOUGHTS.match(text)) else 0
    start, end = found.span(2) if (found := _WRAPPED.fullmatch(text, thoughts)) else (thoughts, len(text))
    units = _units(("\n" * start + text[start:end]).ljust(len(text), "\n"), analyzer)
    over = {each.sentence for unit in units for each in unit.context if each.kind in ("heading", "lead-in")}
    read: list[tuple[Sentence, Statement]] = []
    answered = False
    for unit in units:
        if asked and (not answered or unit.kind == "item") and not _asked(unit):
            unit.context = (Context("question", asked), *unit.context)
        if unit.kind == CODE and not any(unit.text in each.text for each in evidence):
            read.append((unit, Statement(unit, None, skipped=CODE)))
            continue
        part = replace(unit, kind="heading") if unit in over else unit
        # A sentence over the limit will be refused as a claim, and is not worth analysing first.
        framed = extras_of(analyzer).framing(part) if len(unit.text) <= MAX_CLAIM_CHARS else ()
        framing = [each for each in framed if each.kind not in kept and not _is_quoted(each, unit, evidence)]
        for statement in _statements(unit, framing, text):
            read.append((unit, statement))
            answered = answered or bool(statement.wording and not statement.context and unit not in over)
    used = {each.sentence for _, statement in read for each in statement.context if each.kind != "question"}
    statements = [
        replace(statement, wording=None, skipped="it is read with what follows it")
        if unit in used and statement.wording and not statement.reply
        else statement
        for unit, statement in read
    ]
    placed = list(_placed(list(_scoped(statements, text, asked)), text))
    return sorted([*placed, *_left_out(placed, text, thoughts, analyzer)], key=lambda each: each.extent)


def _placed(statements: Sequence[Statement], text: str) -> Iterator[Statement]:
    """Each with the marks of a code span or a link that it starts or ends in."""
    done, limits = 0, [*(each.unit.start for each in statements[1:]), len(text)]
    for statement, limit in zip(statements, limits, strict=False):
        unit = statement.unit
        span = written_span(unit.span(), unit.whole, text)
        start, end = span.start, span.end
        for mark in MARKUP.finditer(text, done, limit) if unit.kind != CODE else ():
            if mark.start() < span.end and span.start < mark.end():
                start, end = min(start, mark.start()), max(end, mark.end())
        start, done = max(done, start), min(end, max(limit, unit.end))
        yield replace(statement, extent=(start, done))


def _left_out(
    statements: Sequence[Statement], text: str, thoughts: int, analyzer: Analyzer
) -> Iterator[Statement]:
    """The words that are in no unit: a comment, what is struck out, a picture's description."""
    labels = {
        (c.sentence.start, c.sentence.end) for s in statements for c in s.unit.context if c.kind != "question"
    }
    gaps, done = [(0, thoughts, _THINKING)], thoughts
    for start, end in sorted([*(each.extent for each in statements), *labels, (len(text), len(text))]):
        gaps.append((done, start, "markup or layout"))
        done = max(done, end)
    for start, end, reason in gaps:
        if _LETTERS.search(text, start, end):
            extent = trimmed(text, start, end)
            blank = Sentence(statements[0].unit.whole if statements else text, *extent, analyzer)
            yield Statement(blank, None, skipped=reason, extent=extent)


def _scoped(statements: Sequence[Statement], text: str, question: Sentence | None) -> Iterator[Statement]:
    """Each with what it stands under. A label holds to the end of its line."""
    label, end = list[Context](), 0
    asking = _asking(question) if question else ""
    for statement in statements:
        unit = statement.unit
        label, end = [] if "\n" in text[end : unit.start] else label, unit.end
        if cut := next((each for each in statement.framing if each.kind == "label"), None):
            label = [Context("key", _part(unit, cut.start, cut.end))]
        above = [
            each for each in unit.context if each.kind in _SCOPES and each.sentence is not question
        ] + label
        scope = [
            Scope(each.kind, words)
            for each in above
            if each not in statement.context and len(each.sentence.text) <= _LONGEST_SCOPE
            if (words := extras_of(unit.analyzer).restriction(each.sentence))
        ]
        if asking and not statement.answers:
            scope.insert(0, Scope("question", asking))
        yield replace(statement, scope=tuple(scope))
        # A label that stays in its own sentence is scope for the next.
        if not cut and (kept := _BOLD_LABEL.match(text, unit.start)):
            label = [Context("key", _part(unit, *kept.span()))]
        elif statement.skipped and unit.text.endswith(":"):
            label = [Context("lead-in", unit)]


def _asking(question: Sentence) -> str:
    """The sentences that ask. A prompt may also hold a false premise, or a whole document."""
    sentences = [each.wording for each in sentences_of(question.text, question.analyzer)]
    asking = [each for each in sentences if each.endswith(("?", "？"))] or sentences[: len(sentences) == 1]
    return " ".join(each for each in asking[-2:] if len(each) <= _LONGEST_SCOPE)


def _units(text: str, analyzer: Analyzer) -> list[Sentence]:
    """With "[2]" put back, which the reader of documents blanks: here it names a source, or is a value."""
    units = units_of(Passage(text), None, analyzer)
    if units and units[0].whole != text and "[" in text:
        rendered = list(units[0].whole)
        for match in _CITATION.finditer(text):
            rendered[match.start() : match.end()] = match[0]
        whole = "".join(rendered)
        for unit, following in zip(units, [*(each.start for each in units[1:]), len(text)], strict=True):
            trailing = _TRAILING.match(text, unit.end, max(unit.end, following))
            unit.whole, unit.end = whole, trailing.end() if trailing else unit.end
    return units


def _asked(unit: Sentence) -> Context | None:
    return next((each for each in unit.context if each.kind == "question"), None)


def _is_quoted(framing: Framing, unit: Sentence, evidence: Sequence[Passage]) -> bool:
    following = next(find_words(unit.whole[framing.end : unit.end]), None)
    if framing.kind in ("mark", "citation") or (
        framing.kind in ("yes", "no") and (_asked(unit) or not following)
    ):
        return False
    words = unit.whole[framing.start : framing.end + (following.end() if following else 0)]
    # The first letter's case depends on where the words stand.
    forms = {words, words[:1].swapcase() + words[1:]}
    # "I can't answer that" is put to the proof against "I can't answer anything".
    opening = unit.text.split(maxsplit=2)[:2] if framing.kind == "remark" and not following else None
    return any(
        each.text[:80].split()[:2] == opening or any(form in each.text for form in forms) for each in evidence
    )


def _statements(unit: Sentence, framing: list[Framing], written: str) -> Iterator[Statement]:
    """Remarks at either end of a sentence are cut from it."""
    edges = [unit.start, *(edge for each in framing for edge in (each.start, each.end)), unit.end]
    stated = [
        at for at in range(len(framing) + 1) if has_words(unit.whole[edges[2 * at] : edges[2 * at + 1]])
    ]
    first, last = (stated[0], stated[-1]) if stated else (len(framing), len(framing))
    alone = [at for at, each in enumerate(framing) if each.kind in _STANDS_ALONE]
    done, rest = 0, unit
    for at in (at for at in alone if at < first):
        closing = _PUNCTUATION.match(unit.whole, framing[at].end, edges[2 * at + 3])
        end = closing.end() if closing else framing[at].end
        through = at + 1 if stated or at < alone[-1] else len(framing)
        end = end if stated or at < alone[-1] else unit.end
        yield _apart(_part(rest, rest.start, end), framing[done:through], framing[at], written)
        done, rest = through, _part(rest, end, unit.end)
    cut = next((at for at in alone if at >= last), len(framing))
    end = framing[cut].start if cut < len(framing) else unit.end
    if stated or not framing:
        body = _part(rest, rest.start, end) if done or end < unit.end else unit
        yield _completed(body, framing[done:cut], written, whole=body is unit)
    elif not alone:
        yield Statement(unit, None, framing, framing[0].reason)
    if cut < len(framing):
        yield Statement(_part(unit, end, unit.end), None, framing[cut:], framing[cut].reason)


def _part(unit: Sentence, start: int, end: int) -> Sentence:
    start, end = trimmed(unit.whole, start, end)
    return replace(unit, start=start, end=end)


def _apart(unit: Sentence, framing: Sequence[Framing], remark: Framing, written: str) -> Statement:
    if remark.kind != "remark" and (question := _asked(unit)):
        reply = replace(unit, start=remark.start, end=remark.end, context=(question,))
        if (statement := _completed(reply, (), written)).context:
            others = [each for each in framing if each is not remark]
            return replace(statement, unit=unit, framing=others, reply=remark)
    return Statement(unit, None, framing, remark.reason)


def _completed(unit: Sentence, framing: Sequence[Framing], written: str, whole: bool = True) -> Statement:
    wording = Wording.of(unit, written, (Span(each.start, each.end, "") for each in framing))
    wording = wording if whole else wording.capitalized()
    if unit.context and len(wording.text) <= MAX_CLAIM_CHARS:
        bare = replace(unit, whole=wording.text, start=0, end=len(wording.text), previous=None)
        if completion := extras_of(unit.analyzer).complete(bare):
            context = [each for each in unit.context if each.sentence in completion.used]
            return Statement(unit, wording.completed(completion), framing, context=context)
    return Statement(unit, wording, framing)

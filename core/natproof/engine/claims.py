"""Cuts a text into claims that stand alone, and sets aside what asserts nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from natproof.api.analysis import Analyzer, Sentence, extras_of
from natproof.api.errors import InputError
from natproof.api.limits import MAX_CLAIM_CHARS, MAX_TEXT_CHARS
from natproof.engine.exact import MARKUP
from natproof.engine.statements import CODE, Statement, statements_of
from natproof.engine.verification import Claim, Resolution
from natproof.engine.wording import Wording
from natproof.inputs.rows import read_text_field
from natproof.logic.proof import Span


def claims_of(
    text: str, analyzer: Analyzer, question: str | None = None
) -> tuple[list[Claim], list[Statement]]:
    """The claims, and the statements that are skipped.

    Pronouns are replaced in the wording, so that any prover and any retriever sees who is meant.
    """
    statements = statements_of(read_text_field(text, "the text", MAX_TEXT_CHARS), analyzer, question)
    if all(
        each.skipped and (each.unit.kind == "heading" or not each.unit.text.strip()) for each in statements
    ):
        raise InputError("the text has no sentence to verify; headings are not claims")
    claims: list[Claim] = []
    skipped: list[Statement] = []
    framed = {at for each in statements for part in each.framing for at in range(part.start, part.end)}
    silent = not any(each.wording for each in statements)
    for statement, cites in zip(statements, _citations(statements), strict=True):
        start, end = statement.extent
        if statement.wording is None:
            # A yes or no that is all that the text says: without its question, nothing supports it.
            if silent and any(each.kind in ("yes", "no") for each in statement.framing):
                span = Span(start, end, text[start:end])
                claims.append(Claim(span, Wording.of(statement.unit, text).text, cites=cites))
            else:
                skipped.append(statement)
            continue
        wording, resolutions = _worded(text, statement, statement.wording, framed)
        wording = wording.with_markup(MARKUP.finditer(text, start, end))
        # The first finding of a table's row takes in the row's name.
        names = [each.sentence.start for each in statement.context if each.kind == "row"]
        while (
            skipped
            and skipped[-1].unit.start in names
            and not (claims and claims[-1].span.end > skipped[-1].unit.start)
        ):
            start = skipped.pop().extent[0]
        asked = statement.context[0].sentence.wording if statement.reply else None
        span = Span(start, end, text[start:end])
        claims.append(Claim(span, wording.text, resolutions, wording.places, asked, cites, statement.scope))
    return claims, skipped


def instruction(code: Statement, beside: Sequence[Statement], text: str) -> Claim | None:
    """What a lone line of code says in its place: "To skip the cache, run: `kiln --no-cache`"."""
    lines = [each for each in beside if each.unit.kind == CODE and each.unit.context == code.unit.context]
    if lines != [code] or not code.scope:
        return None
    led = code.scope[-1].kind == "lead-in"
    wording = f"{code.scope[-1].text}: " * led + f"`{code.unit.text.strip()}`"
    return Claim(Span(*code.extent, text[slice(*code.extent)]), wording, scope=code.scope[: -led or None])


def _worded(
    text: str, statement: Statement, stated: Wording, framed: Set[int]
) -> tuple[Wording, tuple[Resolution, ...]]:
    """A sentence keeps its framing, for a step of the proof to cover.

    A label and a citation are left out, since without their markup they would not be told from the claim.
    """
    unit = statement.unit
    if statement.context and not statement.reply:
        return stated, ()
    # A sentence over the limit will be refused as a claim, and is not worth analysing first.
    resolutions = (
        () if statement.reply or len(unit.text) > MAX_CLAIM_CHARS else tuple(_resolutions(unit, framed))
    )
    replaced = [
        *(replace(each.reference, text=each.replacement) for each in resolutions),
        *(Span(each.start, each.end, "") for each in statement.framing if each.kind in ("label", "citation")),
    ]
    wording = Wording.of(unit, text, replaced)
    return wording.capitalized() if stated.text[:1].isupper() else wording, resolutions


def _resolutions(sentence: Sentence, framed: Set[int]) -> Iterator[Resolution]:
    """Once a sentence has the name, its later pronouns can stay: "Ada left her job".

    `framed` has the offsets of framing, which nothing stands for: "it" is never "Passage 3".
    """
    named = set[str]()
    for at, referent in sorted(sentence.referents.items()):
        name, tokens = " ".join(referent.text.split()), sentence.tokens
        if referent.start >= sentence.start or name in named or {tokens[at].start, referent.start} & framed:
            continue
        named.add(name)
        first = at - (at > 0 and tokens[at].pos != "PRON" and tokens[at - 1].pos == "DET")
        cased = name[0].upper() + name[1:] if first == 0 else name
        yield Resolution(
            sentence.span(first, at + 1), extras_of(sentence.analyzer).inflect(cased, tokens[at])
        )


def _citations(statements: Sequence[Statement]) -> list[tuple[int, ...]]:
    """A citation after a full stop goes with the sentence before. An item with none has its lead-in's."""
    cited: list[list[int]] = [[] for _ in statements]
    for at, statement in enumerate(statements):
        unit, before = statement.unit, statements[at - 1].unit
        same_line = at > 0 and unit.kind != "cell" and "\n" not in unit.whole[before.end : unit.start]
        opening = unit.start if same_line else -1
        for each in statement.framing:
            late = each.kind == "citation" and each.start <= opening + 1
            opening = each.end if late else -1
            cited[at - late] += each.cites
    by_end = {each.unit.end: numbers for each, numbers in zip(statements, cited, strict=True)}
    return [
        tuple(sorted({*own} or {n for above in _above(each.unit) for n in by_end.get(above.end, ())}))
        for each, own in zip(statements, cited, strict=True)
    ]


def _above(unit: Sentence) -> list[Sentence]:
    return [each.sentence for each in unit.context if each.kind in ("lead-in", "row")]

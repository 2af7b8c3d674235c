"""Finds where the evidence says what an answer says that it does not."""

from __future__ import annotations

from collections.abc import Sequence

from natproof import Sentence
from natproof_plugins.english.patterns import entries, pattern
from natproof_plugins.english.terms import terms


def told(remark: Sentence, evidence: Sequence[Sentence]) -> Sentence | None:
    """A unit that has every term of what is said to be missing, and the kind of answer that it calls for."""
    if not pattern("silence.of_evidence").search(remark.text) or pattern("silence.of_part").search(
        remark.text
    ):
        return None
    asked = (each.sentence.text for each in remark.context if each.kind == "question")
    topic = next((text for text in (remark.text, *asked) if _terms(text)), "")
    kind = next(
        (name for name in entries()["silence"]["asks"] if pattern(f"silence.asks.{name}").search(topic)), None
    )
    if not topic or (not kind and pattern("silence.open").search(topic)):
        return None
    wanted = _terms(topic)
    for unit in evidence:
        above = (each.sentence.terms for each in unit.context)
        about = not wanted.difference(unit.terms, unit.title.terms if unit.title else (), *above)
        if about and unit.kind != "heading" and not unit.text.endswith(("?", ":")):
            said = " ".join([*(each.sentence.wording for each in unit.context), unit.text])
            answers = not kind or pattern(f"silence.answers.{kind}").search(said)
            if answers and not pattern("silence.unknown").search(unit.text):
                return unit
    return None


def _terms(text: str) -> set[str]:
    for path in ("silence.wording", *(f"silence.asks.{name}" for name in entries()["silence"]["asks"])):
        text = pattern(path).sub(" ", text)
    return set(terms(text))

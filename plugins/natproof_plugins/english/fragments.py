"""Makes a statement of a fragment and its context: a short answer, a list item or a table cell."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from natproof import AnalyzerExtras, Completion, Sentence, Span
from natproof.toolkit import find_words, words
from natproof_plugins.english.clauses import (
    is_clause,
    is_command,
    is_mostly_verb,
    is_open,
    is_predicate,
    names_in,
    sentence_of,
)
from natproof_plugins.english.framing import framing, qualifies, talk_words
from natproof_plugins.english.patterns import pattern
from natproof_plugins.english.questions import answer_frame, subject_meant, yes_statement
from natproof_plugins.english.structure import label_kind

Parts = Sequence[Span | str]

_LONGEST_SHORT_ANSWER = 12
_CLOSING = re.compile(r"(?:[,;]\s+(?:and|or))?[\s.,;:!]*$")
_FIELD = re.compile(r"[^:]{1,60}: (?=\S)")
_CLOSING_REACH = 12
_FEW_TOKENS = 6
_INTRODUCING = ("it introduces what follows", "small talk", "a question")


def complete(sentence: Sentence) -> Completion | None:
    context = {each.kind: each.sentence for each in sentence.context}
    if sentence.kind == "cell" and (cell := _cell(sentence)):
        return cell
    if context.keys() & {"row", "column", "key", "speaker"}:
        labels = tuple(c for c in sentence.context if c.kind != "lead-in" or restriction(c.sentence))
        return AnalyzerExtras().complete(replace(sentence, context=labels))
    return _item(sentence) or (_answer(sentence, context["question"]) if "question" in context else None)


def restriction(scope: Sentence) -> str:
    """What it is about: "the plans" of "Sure! Here are the plans, as follows:"."""
    text = _bare(scope)
    text = pattern("heading.trailer").sub("", text[opener.end() :] if (opener := _opener(text)) else text)
    idle = pattern("heading.empty").fullmatch(text) or pattern("label.empty").fullmatch(text)
    return "" if idle or talk_words().issuperset(words(text)) else text


def _item(item: Sentence) -> Completion | None:
    """With the nearest lead-in that says anything or, for an item of a list, the nearest heading."""
    kinds = ("lead-in", "heading") if item.kind == "item" else ("lead-in",)
    for unit in reversed([each.sentence for each in item.context if each.kind in kinds]):
        if text := restriction(unit):
            used = [unit]
            # A lead-in may itself be an item: "Side effects:" over "Rare" over "Fever".
            if unit.kind == "item" and (outer := _item(replace(unit, whole=text, start=0, end=len(text)))):
                used += outer.used
                text = "".join(part if isinstance(part, str) else part.text for part in outer.parts[:-1])
            parts = _under(sentence_of(text + ":", item), item, only_heads=bool(_opener(_bare(unit))))
            return _statement(parts, *used) if parts else None
    return None


def _opener(lead_in: str) -> re.Match[str] | None:
    return pattern("heading.opener").match(lead_in)


def _under(lead_in: Sentence, item: Sentence, only_heads: bool) -> Parts:
    """Their words as they stand. Nothing if the item is a sentence, which has the lead-in as its scope."""
    lead, sentential = lead_in.text[:-1], _is_sentential(item)
    denied = pattern("label.denying").search(lead)
    if is_open(lead_in) and not only_heads:
        listed = sentential and not denied and pattern("heading.listing").search(lead)
        return () if listed else [lead, ": " if _FIELD.match(item.text) else " ", _words(item, lower=True)]
    if sentential and lead_in.tokens[0].pos == "SCONJ":
        return [lead, ", ", _words(item, lower=True)]
    following = None if is_command(lead_in) else _following(lead_in)
    if following and not (sentential or _FIELD.match(item.text) or pattern("heading.beside").search(lead)):
        return [lead[: following[0]], _words(item, lower=True), lead[following[1] :]]
    return [lead, ": ", _words(item)] if denied or not sentential else ()


def _is_sentential(item: Sentence) -> bool:
    if is_predicate(item) or (len(item.tokens) < 3 and not is_command(item)):
        return False
    if (
        len(item.tokens) > (_LONGEST_SHORT_ANSWER if item.kind == "item" else _FEW_TOKENS)
        and item.text[-1] == "."
    ):
        return True
    if field := _FIELD.match(item.text):
        return is_clause(value := sentence_of(item.text[field.end() :], item)) or is_command(value)
    # "Margin improved to 64%" is easily taken for a noun with a participle.
    past = any(token.tag in ("VBD", "VBN") and token.head < 0 for token in item.tokens[1:-1])
    return is_clause(item) or is_command(item) or past


def _following(lead_in: Sentence) -> tuple[int, int] | None:
    """The offsets of a phrase such as "the following platforms"."""
    if not (match := pattern("heading.following").search(lead_in.text)):
        return None
    end = match.end()
    for token in (token for token in lead_in.tokens if token.start >= match.end()):
        if token.pos not in ("NOUN", "ADJ", "NUM"):
            break
        end = token.end
    return match.start(), end


def _cell(cell: Sentence) -> Completion | None:
    """As "The price of Pro is $20", whichever of the row and the column names the thing."""
    rows = [each.sentence for each in cell.context if each.kind == "row"]
    columns = [each.sentence for each in cell.context if each.kind in ("column", "key")]
    if not columns or (len(cell.tokens) > 3 and is_clause(cell)):
        return None
    thing, attribute = (" ".join(map(_bare, labels)) for labels in (rows, columns))
    corner = " ".join(each.sentence.text for row in rows[:1] for each in row.context if each.kind == "column")
    if rows and (not corner or pattern("cell.attributes").fullmatch(corner)):
        thing, attribute = attribute, thing
    if rows and label_kind(" ".join(map(_bare, columns))) == "generic":
        thing, attribute = "", " ".join(map(_bare, rows))
    value, attribute = _words(cell), _lowered(attribute)
    answer = next((kind for kind in ("yes", "no") if pattern(f"cell.{kind}").fullmatch(value.text)), None)
    phrase = sentence_of(attribute, cell).tokens
    if answer and thing:
        quality = all(token.pos in ("ADJ", "VERB", "ADV") for token in phrase)
        verb = {"yes": ("has", "is"), "no": ("does not have", "is not")}[answer][quality]
        return _statement([thing, " ", replace(value, text=verb), " ", attribute], *rows, *columns)
    if thing and phrase and phrase[-1].tag != "NN":  # "Employees" and "Opened" are no nouns for the value.
        return _statement([f"{thing}: {attribute}: ", value], *rows, *columns)
    return _statement([f"The {attribute}", f" of {thing}" if thing else "", " is ", value], *rows, *columns)


def _answer(answer: Sentence, question: Sentence) -> Completion | None:
    no = pattern("reply.no", r"\b").match(answer.text)
    reply = no or pattern("reply.yes", r"\b").match(answer.text)
    if reply:
        rest = answer.text[reply.end() :].lstrip(" ,;:.!-–—")
        if echo := pattern("reply.echo", r"\b").match(rest):
            rest = rest[echo.end() :].lstrip(" ,;:.!-–—")
        statement = yes_statement(question)
        if not rest:
            return _statement([statement], question) if statement else None
        if qualifies(rest, answer, denied=bool(no)):
            if no or not statement:  # "No, only on weekdays" is read as it stands, under its question.
                return None
            joint = " " if pattern("reply.detail").match(rest) else ", "
            return _statement([statement, joint, _words(answer, answer.end - len(rest))], question)
    if not pattern("question.dummy").match(answer.text) and (subject := subject_meant(question, answer)):
        pronoun = answer.span(0, 1)
        said = Span(pronoun.end, answer.end, answer.whole[pronoun.end : answer.end])
        return Completion([replace(pronoun, text=subject), said], [question])
    if sum(1 for _ in find_words(answer.text)) > _LONGEST_SHORT_ANSWER or answer.text.endswith(":"):
        return None
    if dummy := pattern("question.dummy").match(answer.text):
        answer = sentence_of(answer.whole, answer, answer.start + dummy.end(), answer.end)
    if not _is_phrase(answer) or not (
        frame := answer_frame(question, sentence_of(_words(answer).text, answer))
    ):
        return None
    return _statement([frame.before, _words(answer, lower=bool(frame.before)), frame.after], question)


def _is_phrase(answer: Sentence) -> bool:
    """Whether it needs a question to say anything. A tagger is often wrong about so few words."""
    first, *rest = answer.tokens
    if first.norm == "because":
        return "," not in answer.text
    finite = any(token.pos == "AUX" for token in rest if token.norm != "may") or is_clause(answer)
    ordered = len(rest) > 2 and is_mostly_verb(first) and not first.norm.endswith("ing")
    return not (finite or is_command(answer) or ordered)


def _bare(unit: Sentence) -> str:
    """Without its framing and its colon. "To install it on Windows, follow these steps" is kept."""
    text = list(unit.text)
    for each in framing(replace(unit, kind="sentence")):
        start, end = each.start - unit.start, each.end - unit.start
        if each.kind != "label" and not (each.kind == "remark" and each.reason in _INTRODUCING):
            text[start:end] = " " * (end - start)
    return " ".join("".join(text).split()).strip(" ,;:.!") if unit.kind != "key" else unit.wording


def _statement(parts: Parts, *used: Sentence) -> Completion:
    return Completion((*filter(None, parts), "."), used)


def _words(sentence: Sentence, start: int | None = None, *, lower: bool = False) -> Span:
    """The sentence from `start` on, without its closing punctuation."""
    start = sentence.start if start is None else start
    closing = _CLOSING.search(sentence.whole, max(start + 1, sentence.end - _CLOSING_REACH), sentence.end)
    text = sentence.whole[start : closing.start() if closing else sentence.end]
    first = sentence.tokens[0]
    common = lower and not (first.pos == "PROPN" and names_in(first.text, sentence))
    return Span(start, start + len(text), _lowered(text) if common else text)


def _lowered(text: str) -> str:
    """Without the capital that only began a sentence."""
    first, second = [*text.split(), "", ""][:2]
    named = first[1:] != first[1:].lower() or first == "I" or (second[:1].isupper() and second[1:].islower())
    if named and first.lower() not in ("the", "a", "an", "in", "on", "at"):
        return text
    return text[:1].lower() + text[1:]

"""The English of a conversation: what "it" is, what the user is said to have said, and what was done."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from natproof import Sentence
from natproof_plugins.english.clauses import root_of, sentence_of
from natproof_plugins.english.patterns import entries, pattern
from natproof_plugins.english.terms import terms
from natproof_plugins.english.tree import SUBJECTS, Tree

_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)]) +\**(.+?)\**(?:[:,(]| [-–—] |\*\*|\.?$)", re.MULTILINE)
_TURNS, _SENTENCES, _LONGEST_TURN = 6, 4, 2000
_ROOT = 5


def reports_user(claim: str) -> bool:
    return bool(pattern("conversation.reports_user").search(claim))


def calls_needed(claim: str, calls: Sequence[str]) -> list[int] | None:
    """The tools that are named for its verb or, with none, all that do more than look something up.

    "It has been refunded" may be what a look-up showed, so it needs only a tool that is named for it.
    """
    acting = [at for at, name in enumerate(calls) if not pattern("conversation.reading").match(name)]

    def named(verbs: Iterable[str]) -> list[int]:
        return [at for at in acting if _roots(calls[at]) & _roots(" ".join(verbs))]

    verbs = [action["verb"] for action in pattern("conversation.action").finditer(claim)]
    verbs = [verb for verb in verbs if not pattern("conversation.thinking").fullmatch(verb)]
    if verbs or pattern("conversation.done").fullmatch(claim):
        return named(verbs) or acting
    if pattern("conversation.unreal").search(claim):
        return None
    outcomes = (pattern(f"conversation.{kind}").finditer(claim) for kind in ("happened", "went_through"))
    return named(found["verb"] for each in outcomes for found in each) or None


def _roots(text: str) -> set[str]:
    return {term[:_ROOT] for term in terms(text)}


def standalone(question: Sentence, earlier: Sequence[str]) -> str:
    text, turns = question.text, [turn[:_LONGEST_TURN] for turn in reversed(earlier[-_TURNS:])]
    if not turns or len(text) > _LONGEST_TURN:
        return text
    if last := max((start for start, _ in question.analyzer.split(text)), default=0):
        before = text[:last]
        return before + standalone(sentence_of(text[last:], question), [*earlier, before.strip()])
    if ordinal := pattern("conversation.ordinal").search(text):
        place = entries()["conversation"]["places"][(ordinal["place"] or ordinal["pair"]).lower()]
        lists = (_ITEM.findall(turn) or _names(turn, question) for turn in turns)
        listed = next((each for each in lists if len(each) > max(1, place)), None)
        return text[: ordinal.start()] + listed[place] + text[ordinal.end() :] if listed else text
    pronoun = pattern("conversation.pronoun").search(text)
    follows = pronoun or pattern("conversation.elliptical").match(text)
    if not follows or _names(text[: pronoun.start() if pronoun else None], question):
        return text
    if not (topic := next(_topics(turns, earlier, question), None)):
        return text
    if not pronoun:
        return f"{topic}: {text}"
    return text[: pronoun.start()] + topic + "'s" * bool(pronoun["owner"]) + text[pronoun.end() :]


def _topics(turns: Sequence[str], earlier: Sequence[str], like: Sentence) -> Iterator[str]:
    """What the talk is about, the likeliest first: the one name of a late turn, or else a subject."""
    for at, turn in enumerate(turns):
        if pattern("conversation.ordinal").search(turn):
            turn = standalone(sentence_of(turn, like), earlier[: len(earlier) - at - 1])
        subjects = " and ".join(_subjects(turn, like))
        names = _names(turn, like)
        # "It has SSO" is still about what came before.
        opens = (turn.endswith("?") or not subjects) and not pattern("conversation.pronoun").search(turn)
        named = [name for name in names if name in subjects] or (names if opens else [])
        if len(named) > 1:
            return
        yield from named
    yield from (subject for turn in turns for subject in _subjects(turn, like))
    yield from (about[1] for turn in turns if (about := pattern("conversation.about").search(turn)))


def _sentences(turn: str, like: Sentence) -> list[Sentence]:
    return [sentence_of(turn, like, *bounds) for bounds in like.analyzer.split(turn)[:_SENTENCES]]


def _names(turn: str, like: Sentence) -> list[str]:
    names = (_in_full(each, *name) for each in _sentences(turn, like) for name in each.names)
    return [name for name in dict.fromkeys(names) if not pattern("conversation.not_named").fullmatch(name)]


def _in_full(sentence: Sentence, start: int, end: int) -> str:
    """With the number or the noun that it names: "Lumo 5", "Fjord boots"."""
    last, *rest = sentence.tokens[end - 1 : end + 1]
    more = any(each.text.isdigit() or (last.head == end and each.tag == "NNS") for each in rest)
    return sentence.span(start, end + more).text


def _subjects(turn: str, like: Sentence) -> Iterator[str]:
    for sentence in _sentences(turn, like):
        tree = Tree(sentence.tokens)
        for head in tree.dependents(root_of(sentence) or 0, SUBJECTS):
            if sentence.tokens[head].pos in ("NOUN", "PROPN"):
                words = tree.below([head])
                yield _in_full(sentence, min(words), max(words) + 1)

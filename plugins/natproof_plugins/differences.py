"""Where a claim span and an evidence span differ, and what the sources say of that difference."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from natproof import Answer, NatOp, Problem, Sentence, Span, Token
from natproof.toolkit import find_words

_ARTICLES = ("a", "an", "the")
_EXCLUDING = (NatOp.ALTERNATION, NatOp.NEGATION)


class Difference(NamedTuple):
    """A source's answer, with `op` projected. `whole` is false if it leaves some of the difference open."""

    answer: Answer
    op: NatOp
    whole: bool


def is_word(token: Token) -> bool:
    return any(find_words(token.text))


def sentence_of(problem: Problem, span: Span) -> Sentence:
    """The sentence or title in which a span starts."""
    titles = [sentence.title for sentence in problem.evidence if sentence.title]
    return next(
        sentence
        for sentence in (problem.claim, *problem.evidence, *titles)
        if (sentence.passage, sentence.field) == (span.passage, span.field) and span.start < sentence.end
    )


def words_in(sentence: Sentence, span: Span) -> list[Token]:
    return [t for t in sentence.tokens if span.start < t.end and t.start < span.end and is_word(t)]


def consult(problem: Problem, claim: Span, evidence: Span) -> Difference | None:
    """Ask about the spans, then about what is left without the words that they share, then its heads."""
    mine, theirs = words_in(problem.claim, claim), words_in(sentence_of(problem, evidence), evidence)
    if not mine or not theirs:
        return None
    findings = []
    for left, right, whole in _narrowings(mine, theirs):
        phrase, cited = _text(left, claim), _text(right, evidence)
        answer = problem.sources.relate(phrase, cited)
        if not answer and len(left) == len(right) == 1 and left[0].lemma != right[0].lemma:
            answer = problem.sources.relate(left[0].lemma or phrase, right[0].lemma or cited)
        if answer:
            # A governor inside the phrase that was asked about is part of the answer already.
            op = left[0].projection(answer.op) if left is mine else left[-1].projection(answer.op)
            # "A cat excludes a dog" refutes what something is, but not what someone owns.
            open_class = answer.op in _EXCLUDING and not _excludes(problem.claim, left[-1])
            findings.append(Difference(answer, op, whole and not open_class))
    return min(findings, key=lambda finding: not finding.answer.binding, default=None)


def binding_operators(problem: Problem, claim: Span, evidence: Span) -> tuple[list[NatOp], Answer] | None:
    """The only operators that a certain answer from a named source leaves, if there is such an answer."""
    finding = consult(problem, claim, evidence) if problem.sources.any_named else None
    if not finding or not finding.answer.binding:
        return None
    ops = [finding.op] if finding.whole else list(dict.fromkeys([finding.op, NatOp.INDEPENDENT]))
    return ops, finding.answer


def _narrowings(mine: list[Token], theirs: list[Token]) -> Iterator[tuple[list[Token], list[Token], bool]]:
    yield mine, theirs, True
    left, right = ([token for token in side if token.norm not in _ARTICLES] for side in (mine, theirs))
    while left and right and left[0].norm == right[0].norm:
        left, right = left[1:], right[1:]
        if left and right:
            yield left, right, True
    while left and right and left[-1].norm == right[-1].norm:
        left, right = left[:-1], right[:-1]
    if left and right:
        yield left, right, True
        yield left[-1:], right[-1:], False


def _text(tokens: Sequence[Token], span: Span) -> str:
    return span.text[max(0, tokens[0].start - span.start) : tokens[-1].end - span.start]


def _excludes(claim: Sentence, token: Token) -> bool:
    """Whether only one thing can stand where this token does: anything but a common noun as an argument."""
    predicate = any(other.role == "cop" and claim.tokens[other.head] is token for other in claim.tokens)
    return predicate or token.pos != "NOUN"

"""Gives a prover a claim's statements, and turns its proofs into one of the claim as it was written."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby

from natproof.api.analysis import Analyzer, Context, Scope, Sentence
from natproof.engine.conflict import Sides
from natproof.engine.conjunction import conjoin, end_state, support_of
from natproof.engine.statements import Statement, statements_of
from natproof.engine.wording import Wording
from natproof.evidence.citing import written_span
from natproof.inputs.rows import Row
from natproof.logic.automaton import State
from natproof.logic.natop import NatOp
from natproof.logic.proof import Mutation, Proof, Span
from natproof.logic.words import find_words

FRAMING = "framing"
"""The source of the steps that cover what asserts nothing."""

Check = Callable[[str, Sequence[Mutation]], object]


class Restatement:
    """`sentences` are what a prover is asked about: one for each statement that asserts anything."""

    def __init__(self, row: Row, analyzer: Analyzer) -> None:
        self._claim = row.claim
        self.statements = statements_of(row.claim, analyzer, row.question, row.evidence, row.scope)
        self._stated = [(each, each.wording) for each in self.statements if each.wording]
        self._as_written = all(
            not (each.framing or each.context or each.skipped) and each.unit.whole == row.claim
            for each in self.statements
        ) and sum(_size(each.unit.text) for each in self.statements) == _size(row.claim)
        self.sentences = (
            [each.unit for each in self.statements] if self._as_written else self._linked(analyzer)
        )
        for sentence, (statement, _) in zip(self.sentences, self._stated, strict=True):
            above = (*row.scope, *statement.scope)
            sentence.context = tuple(
                Context(kind, Sentence(text, 0, len(text), analyzer)) for kind, text in above
            )
        scopes = [*row.scope, *(scope for each in self.statements for scope in each.scope)]
        if row.question and any(each.answers for each in self.statements):
            scopes.insert(0, Scope("question", row.question))
        self.scope = tuple(dict.fromkeys(scopes))

    def _linked(self, analyzer: Analyzer) -> list[Sentence]:
        """As the sentences of one text, so that a pronoun can reach an earlier one."""
        whole = " ".join(wording.text for _, wording in self._stated)
        sentences: list[Sentence] = []
        for _, wording in self._stated:
            previous = sentences[-1] if sentences else None
            start = previous.end + 1 if previous else 0
            sentences.append(Sentence(whole, start, start + len(wording.text), analyzer, previous=previous))
        return sentences

    @property
    def statement(self) -> str:
        """What is proved in the claim's place, if that has words of a question or a lead-in."""
        if not any(each.context for each, _ in self._stated):
            return ""
        return " ".join("It is not so: " * each.denied + wording.text for each, wording in self._stated)

    def refutations_first(self, sides: Sequence[Sides]) -> list[Sides]:
        """Of conflicting proofs the refutation is reported, and a "no" turns each into the other."""
        return [
            Sides(replace(each.opposite, confidence=each.proof.confidence), each.proof)
            if each.opposite and statement.denied
            else each
            for each, (statement, _) in zip(sides, self._stated, strict=True)
        ]

    def joined(self, proofs: Sequence[Proof], check: Check) -> Proof:
        """One proof of the claim, from one for each sentence.

        `check` raises if a proof of a text does not stand. Words of a question or a lead-in are not in the
        claim's own span, so here is the last chance to see that the prover left none of them out.
        """
        if not proofs:
            reasons = "; ".join(dict.fromkeys(each.skipped for each in self.statements))
            reason = f"it asserts nothing: {reasons}" if reasons else "the claim has no words"
            whole = Span(0, len(self._claim), self._claim)
            return Proof([Mutation(whole, None, NatOp.GENERAL, "engine", reason)])
        if self._as_written:
            return conjoin(self.sentences, proofs)
        moved, extents = [], []
        for (statement, wording), sentence, proof in zip(self._stated, self.sentences, proofs, strict=True):
            check(" " * sentence.start + sentence.text, proof.mutations)
            moved.append(self._restated(proof, statement, wording, sentence.start))
            extents.append(Sentence(self._claim, *statement.extent, sentence.analyzer))
        joined = conjoin(extents, moved)
        return replace(joined, mutations=self._with_framing(_apart(joined.mutations)))

    def _span(self, unit: Sentence, start: int, end: int) -> Span:
        return written_span(Span(start, end, ""), unit.whole, self._claim)

    def _restated(self, proof: Proof, statement: Statement, wording: Wording, offset: int) -> Proof:
        """A step for words that are not the statement's own becomes an insertion."""
        mutations, done = [], 0
        for mutation in proof.mutations:
            if claim := mutation.claim:
                place = None if statement.reply else wording.locate(claim.start - offset, claim.end - offset)
                span = self._span(statement.unit, *place) if place else None
                span = _after(span, done) if span else None
                done = span.end if span else done
                starts = (claim.start - offset + word.start() for word in find_words(claim.text))
                if statement.context and not (span and all(wording.places[at] for at in starts)):
                    kinds = " and ".join(dict.fromkeys(each.kind for each in statement.context))
                    reason = f"with the {kinds}, “{claim.text}”: {mutation.reason}".removesuffix(": ")
                    mutation = replace(mutation, reason=reason, stated=claim.text)
                mutation = _keeping_sum(replace(mutation, claim=span))
            mutations.append(mutation)
        support = support_of(proof)
        if reply := statement.reply:
            op, verb = (NatOp.NEGATION, "denies") if statement.denied else (NatOp.EQUIVALENT, "affirms")
            span = self._span(statement.unit, reply.start, reply.end)
            mutations.append(Mutation(span, None, op, "question", f"it {verb}: {wording.text}"))
        if statement.denied:
            refuted = end_state(proof) is State.R
            support = proof.confidence if refuted else max(0.0, min(1 - support, 1 - proof.confidence) / 2)
        return Proof(_without_empty(mutations), proof.confidence, support)

    def _with_framing(self, mutations: Sequence[Mutation]) -> list[Mutation]:
        """A step for each run of words that no prover saw. What is amid a step's words stays in that step."""
        reasons = [
            *((each.unit.start, each.unit.end, each.skipped) for each in self.statements if each.skipped),
            *((f.start, f.end, f.reason) for each in self.statements if each.wording for f in each.framing),
        ]
        reasons.sort()
        spans = [(at, step.claim) for at, step in enumerate(mutations) if step.claim]
        ends = [span.end for _, span in spans]

        def owner(start: int) -> tuple[int, int] | None:
            """How many steps come before a word that none covers, and which reason it has."""
            before = bisect_right(ends, start)
            if before < len(spans) and spans[before][1].start <= start:
                return None
            at = bisect_left(reasons, (start + 1,)) - 1
            return before, at if at >= 0 and start < reasons[at][1] else -1

        steps, added = list(mutations), 0
        for key, run in groupby(find_words(self._claim), lambda word: owner(word.start())):
            if key:
                (before, at), words = key, list(run)
                start, end = words[0].start(), words[-1].end()
                if at >= 0:
                    limit = spans[before][1].start if before < len(spans) else len(self._claim)
                    start, end = _bracketed(self._claim, start, end, ends[before - 1] if before else 0, limit)
                reason = f"no part of the claim: {reasons[at][2] if at >= 0 else 'markup or layout'}"
                step = Mutation(
                    Span(start, end, self._claim[start:end]), None, NatOp.EQUIVALENT, FRAMING, reason
                )
                steps.insert((spans[before - 1][0] + 1 if before else 0) + added, step)
                added += 1
        return steps


def _size(text: str) -> int:
    return sum(len(word[0]) for word in find_words(text))


def _bracketed(text: str, start: int, end: int, lowest: int, highest: int) -> tuple[int, int]:
    """With the brackets round it, so that a step shows "[1]" and not "1"."""
    enclosed = start > lowest and end < highest and text[start - 1] + text[end] in ("[]", "()")
    return (start - 1, end + 1) if enclosed else (start, end)


def _after(span: Span, done: int) -> Span | None:
    """Two words of the wording may come from one of the text, as in "AT&amp;T"."""
    rest = span.text[max(0, done - span.start) :].lstrip()
    return Span(span.end - len(rest), span.end, rest) if rest else None


def _apart(mutations: Sequence[Mutation]) -> list[Mutation]:
    """Two statements may share a word, as the cells of "40,55" do. The first one's step covers it."""
    kept, done = [], 0
    for mutation in mutations:
        if mutation.claim and mutation.claim.start < done:
            mutation = _keeping_sum(replace(mutation, claim=_after(mutation.claim, done)))
        done = mutation.claim.end if mutation.claim else done
        kept.append(mutation)
    return _without_empty(kept)


def _keeping_sum(mutation: Mutation) -> Mutation:
    """The checker looks for a sum's figures in the step's own words, so a sum without them is only told."""
    computed, span = mutation.computed, mutation.claim
    figures = [computed.times, computed.claimed and computed.claimed.figure] if computed else []
    lost = any(figure and not (span and figure.text in span.text) for figure in figures)
    return replace(mutation, computed=None) if lost else mutation


def _without_empty(mutations: Sequence[Mutation]) -> list[Mutation]:
    """A deletion of added words has neither span, so a neighbour takes over what it does."""
    groups: list[list[Mutation]] = [[]]
    for mutation in mutations:
        groups[-1].append(mutation)
        if mutation.claim or mutation.evidence:
            groups.append([])
    trailing = groups.pop()
    groups[-1] += trailing
    merged, state = [], State.S
    for group in groups:
        step = next(each for each in group if each.claim or each.evidence)
        after = reduce(State.after, (each.op for each in group), state)
        if state.after(step.op) is not after:
            cause = next((each for each in group if state.after(each.op) is after), group[0])
            op = next(op for op in (cause.op, *NatOp) if state.after(op) is after)
            step = replace(
                cause, claim=step.claim, evidence=step.evidence, op=op, computed=None, inference=None
            )
        merged.append(replace(step, stated=_stated(group)))
        state = after
    return merged


def _stated(group: Sequence[Mutation]) -> str:
    words = (each.stated or (each.claim.text if each.claim else "") for each in group)
    return " ".join(filter(None, words)) if any(each.stated for each in group) else ""

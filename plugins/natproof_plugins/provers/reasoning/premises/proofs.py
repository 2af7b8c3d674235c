"""Applies the evidence's rules to what the claim is about, and asks the checker's logic what follows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations, product
from typing import NamedTuple

from natproof import Mutation, NatOp, Passage, Problem, Sentence, Span, State
from natproof.toolkit import Implication, Inference, Premise, consistent
from natproof_plugins.provers.derivations import Derivation
from natproof_plugins.provers.reasoning.phrases import Phrase, is_short
from natproof_plugins.provers.reasoning.premises.predicates import Predicate
from natproof_plugins.provers.reasoning.premises.statements import (
    Conditional,
    Statement,
    makes_exception,
    read,
    statements_in,
)
from natproof_plugins.provers.reasoning.steps import cover, infer, inferred_from, same

Align = Callable[[Problem], Derivation | None]

SOURCE = "premise"
_MOST_SENTENCES, _MOST_ALIGNMENTS = 8, 16
_BOUNDED = re.compile(r"\d|\b(?:than|over|under|above|below)\b")


class _Said(NamedTuple):
    """A predicate of one thing."""

    thing: tuple[str, ...]
    predicate: Predicate

    @property
    def name(self) -> str:
        return f"{' '.join(self.thing)}: {' '.join(self.predicate.key)}"


def _implication(given: Sequence[_Said], then: Sequence[_Said]) -> Implication:
    """What is negated changes sides."""
    sides = [(each.name, each.predicate.negated) for each in given]
    sides += [(each.name, not each.predicate.negated) for each in then]
    return Implication(*(tuple(name for name, side in sides if side is wanted) for wanted in (False, True)))


def _link(one: _Said, other: _Said, implies: bool) -> Premise:
    """That one gives the other, or else rules it out."""
    return Premise(
        None, Implication((one.name,), (other.name,)) if implies else Implication((one.name, other.name), ())
    )


def inferred(problem: Problem, align: Align, is_stated: Callable[[Sentence], bool]) -> Iterator[Derivation]:
    """A claim that follows from a rule, is ruled out by one, or is left open by one that it misreads."""
    claim = problem.claim
    lacking = claim.terms.difference(*(sentence.terms for sentence in problem.evidence)) - {"year", "old"}
    # One sentence is the aligner's work, unless a figure must meet its bound.
    several = len(problem.evidence) > 1 or _BOUNDED.search(problem.evidence[0].text)
    if not several or not is_short(claim) or sum(not term[0].isdigit() for term in lacking) > 1:
        return
    sentences = [each for each in problem.ranked[:_MOST_SENTENCES] if is_short(each) and is_stated(each)]
    readings = {sentence: read(sentence) for sentence in sentences}
    for goal in statements_in(Phrase.of(claim)) if any(readings.values()) else ():
        witnesses = [
            s for found in readings.values() for s in found if isinstance(s, Statement) and _shows(s, goal)
        ]
        for witness in witnesses if goal.extent in ("some", "few") else [None]:
            yield from _Argument(problem, goal, witness, readings).derivations(align)


def _shows(witness: Statement, goal: Statement) -> bool:
    """Whether its things may be those of the claim. "Most dogs" are most of the dogs, and of nothing else."""
    alike = [p.key for p in witness.restrictor] == [
        p.key for p in goal.restrictor
    ] and witness.amount == goal.amount
    return witness.extent == goal.extent and (alike or not goal.amount)


class _Argument:
    """What the evidence says of the claim's thing, of any such thing, or of a `witness`'s things."""

    def __init__(
        self,
        problem: Problem,
        goal: Statement,
        witness: Statement | None,
        readings: dict[Sentence, list[Statement | Conditional]],
    ) -> None:
        self._problem, self._goal, self._thing = problem, goal, goal.thing.key()
        self._premises: list[Premise] = []
        self._rules: dict[Premise, list[_Said]] = {}
        self._doubtful: set[Premise] = set()
        self._facts: dict[_Said, Span] = {}
        self._mentions: list[Phrase] = []
        self._assumed, self._wanted = self._said(goal.restrictor), self._said(goal.body)
        if witness:
            # If few meet its body, and whatever meets the claim's does, then few meet the claim's.
            known, wanted = (goal, witness) if goal.extent == "few" else (witness, goal)
            self._assumed, self._wanted = [], self._said((*wanted.restrictor, *wanted.body))
            self._add_facts(witness.thing.sentence, self._said((*known.restrictor, *known.body)))
        for sentence, found in readings.items():
            for each in found:
                self._add(sentence, each)

    def _said(self, predicates: Sequence[Predicate], of: Statement | None = None) -> list[_Said]:
        return [_Said(of.thing.key() if of else self._thing, predicate) for predicate in predicates]

    def _add_facts(self, sentence: Sentence, facts: Sequence[_Said]) -> None:
        self._facts |= dict.fromkeys(facts, Phrase.of(sentence).span)
        self._premises += (Premise(Phrase.of(sentence).span, _implication([], [fact])) for fact in facts)

    def _add(self, sentence: Sentence, found: Statement | Conditional) -> None:
        things = (each.thing for each in (found if isinstance(found, Conditional) else [found]) if each)
        self._mentions += (t for t in things if t.sentence is sentence and t.key() == self._thing)
        if isinstance(found, Conditional):
            given = self._said(found.given.body, found.given) if found.given else []
            rules = [(given, self._said(found.then.body, found.then))]
        elif found.extent == "all":
            rules = [(self._said(found.restrictor), [outcome]) for outcome in self._said(found.body)]
        else:
            named = found.extent == "one" and (self._goal.extent == "one" or found.thing.key() != self._thing)
            return self._add_facts(sentence, self._said(found.body, found) if named else [])
        for given, then in rules:
            premise = Premise(Phrase.of(sentence).span, _implication(given, then))
            self._premises.append(premise)
            self._rules[premise] = [*given, *then]
            self._doubtful |= {premise} if isinstance(found, Statement) and not found.strict else set()
        return None

    def derivations(self, align: Align) -> Iterator[Derivation]:
        ruled = [said for each in self._rules.values() for said in each]
        if not any(each.predicate.phrase.terms & self._problem.claim.terms for each in ruled):
            return
        given = [*self._facts, *self._assumed, *(each[-1] for each in self._rules.values())]
        everything = {said.name: said for said in (*given, *ruled, *self._wanted)}
        self._premises += filter(None, (self._axiom(*pair) for pair in permutations(everything.values(), 2)))
        found = self._decide()
        if not found:
            wanted = [*self._wanted, *(said for each in self._rules.values() for said in each[:-1])]
            pairs = {(a.name, b.name): (a, b) for a, b in product(given, wanted) if _may_give(a, b)}
            for pair in islice(pairs.values(), _MOST_ALIGNMENTS):
                self._align(align, *(pair[::-1] if pair[0].predicate.negated else pair))
            found = self._decide() or (self._left_open(ruled) if len(pairs) <= _MOST_ALIGNMENTS else None)
        yield from filter(None, [found])

    def _axiom(self, one: _Said, other: _Said) -> Premise | None:
        """ "$700" is "above $500". Who was a passenger is one, in the past."""
        if one.name == f"{other.name} (past)" and other.predicate.link == "be a":
            return _link(one, other, True) if Phrase.of(self._problem.claim).tense == "past" else None
        ours, theirs = one.predicate.figure, other.predicate.figure
        governors = (
            g for each in (one, other) if each in self._wanted for g in each.predicate.phrase.governors
        )
        if not (ours and theirs and _same_scale(one, other)) or any(g.kind == "limit" for g in governors):
            return None
        implied = theirs[1].core.holds(ours[1].core)
        return _link(one, other, implied) if implied or not theirs[1].core.meets(ours[1].core) else None

    def _align(self, align: Align, one: _Said, other: _Said) -> None:
        evidence, claim = one.predicate.wording, Phrase.parsed(other.predicate.wording, self._problem.claim)
        units = (Sentence(evidence, 0, len(evidence), claim.sentence.analyzer, 0),)
        posed = replace(self._problem, evidence=units, passages=(Passage(evidence),), relevance={})
        link = align(replace(posed, claim=claim.sentence))
        if link and link.state is not State.N:
            self._premises.append(premise := _link(one, other, link.state is State.S))
            self._doubtful |= set() if link.sound else {premise}

    def _decide(self) -> Derivation | None:
        assumed = [_implication([], [each]) for each in self._assumed]
        if not consistent([*(premise.says for premise in self._premises), *assumed]):
            return None
        claimed = [_implication(self._assumed, [each]) for each in self._wanted]
        if inference := infer(self._premises, claimed, NatOp.SPECIFIC):
            return self._derivation(inference, NatOp.SPECIFIC)
        # That no such thing is so refutes "all are" only if there is one, as "a $700 claim" supposes.
        supposed = (
            self._goal.thing.norm(self._goal.thing.start) in ("a", "an", "your")
            and self._goal.extent == "all"
        )
        claimed = [*assumed, *(_implication([], [each]) for each in self._wanted)]
        inference = (
            infer(self._premises, claimed, NatOp.ALTERNATION)
            if supposed or self._goal.extent == "one"
            else None
        )
        return inference and self._derivation(inference, NatOp.ALTERNATION)

    def _derivation(self, inference: Inference, op: NatOp) -> Derivation | None:
        rules = [premise for premise in inference.premises if premise in self._rules]
        spans, reason = inferred_from(inference, op)
        # A rule about all dogs does not show that Ann has one.
        exists = self._goal.extent != "one" or any(
            self._goal.thing.terms <= s.terms for s in self._problem.evidence
        )
        # Pingu, who lays no eggs, may be one of the birds that "Birds lay eggs" allows for.
        backward = any(
            self._wanted[-1].name == e.name for r in rules if r in self._doubtful for e in self._rules[r][:-1]
        )
        if not rules or backward or not exists or self._has_exception(spans):
            return None
        decisive = next(
            (p for p in rules if self._wanted[-1].name in (each.name for each in self._rules[p])), rules[-1]
        )
        step = Mutation(None, decisive.span, op, SOURCE, reason, inference=inference)
        return self._covered(step, spans, self._doubtful.isdisjoint(inference.premises) and self._goal.strict)

    def _left_open(self, ruled: Sequence[_Said]) -> Derivation | None:
        """If all that is said is in the rules' own terms, no other wording can hide a proof."""
        linked = {name for each in self._premises if not each.span for side in each.says[:2] for name in side}

        def is_known(said: _Said) -> bool:
            return said.name in linked or any(
                said.name == each.name or _same_scale(said, each) for each in ruled
            )

        # A rule with an outcome that nothing else has may give the claim's in other words.
        named = Counter(each.name for each in (*ruled, *self._assumed, *self._wanted, *self._facts))
        accounted = {rule.span for rule, said in self._rules.items() if named[said[-1].name] > 1}
        accounted |= {*self._facts.values()} - {self._facts[e] for e in self._facts if not is_known(e)}
        figured = len(self._problem.evidence) > 1 or any(each.predicate.figure for each in ruled)
        # What kind of thing it is matters only to a rule about a kind.
        kinds = self._assumed if any(each.predicate.link == "be a" for each in ruled) else []
        if len(accounted) < len(self._problem.evidence) or not all(map(is_known, kinds + self._wanted)):
            return None
        if not figured or self._goal.extent not in ("one", "all"):
            return None
        spans = [premise.span for premise in (*self._rules, *self._premises) if premise.span]
        step = Mutation(None, spans[0], NatOp.INDEPENDENT, SOURCE, "the rule does not settle this case")
        return self._covered(step, spans, sound=True)

    def _covered(self, step: Mutation, spans: Sequence[Span], sound: bool) -> Derivation:
        """With a step of its own for a thing that the evidence names."""
        thing, whole = self._goal.thing, Phrase.of(self._problem.claim)
        rest = whole.since(thing.end) or whole.before(thing.start)
        steps = [same(thing.span, each.span, SOURCE, "the same thing") for each in self._mentions[:1]]
        return Derivation(cover(whole.sentence, [*steps, replace(step, claim=rest.span)], spans), sound)

    def _has_exception(self, spans: Sequence[Span]) -> bool:
        """Whether another sentence, on the same matter or next after a premise, makes an exception."""
        used = [each for each in self._problem.evidence if any(span.text in each.text for span in spans)]
        terms = self._goal.thing.terms.union(*(each.terms for each in used)) - self._goal.body[0].phrase.terms
        others = (each for each in self._problem.evidence if each not in used)
        near = (each for each in others if each.terms & terms or each.previous in used)
        return any(map(makes_exception, near))


def _same_scale(one: _Said, other: _Said) -> bool:
    ours, theirs = one.predicate.figure, other.predicate.figure
    if not ours or not theirs or one.thing != other.thing:
        return False
    return (ours[0], ours[1].kind, ours[1].frame) == (theirs[0], theirs[1].kind, theirs[1].frame)


def _may_give(one: _Said, other: _Said) -> bool:
    """Whether an alignment is worth trying: a source may relate one word to another."""
    ours, theirs = one.predicate, other.predicate
    if (ours.tense == "past") != (theirs.tense == "past"):
        return False
    kinds = ours.link == theirs.link == "be a"
    shared = kinds or (ours.phrase.terms & theirs.phrase.terms and "be a" not in (ours.link, theirs.link))
    near = sum(not term[0].isdigit() for term in theirs.phrase.terms - ours.phrase.terms) <= 1
    return (
        one.thing == other.thing
        and one.name != other.name
        and bool(shared)
        and near
        and not _same_scale(one, other)
    )

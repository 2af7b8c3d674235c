"""Reads the claim and the evidence as statements of degree, and writes the chain that decides as a proof."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from natproof import Mutation, NatOp, Problem, Sentence
from natproof.toolkit import Implication, Inference, Premise
from natproof_plugins.provers.derivations import Derivation
from natproof_plugins.provers.reasoning.comparatives.degrees import Degrees, Member
from natproof_plugins.provers.reasoning.comparatives.scales import Scale, listed_scales, scales_of
from natproof_plugins.provers.reasoning.comparatives.statements import AT_LEAST, BE, NONE, Statement, read
from natproof_plugins.provers.reasoning.phrases import Clause, Phrase, clause_of, coordinated, is_short
from natproof_plugins.provers.reasoning.steps import cover, infer, inferred_from, same

_COMPARES = re.compile(
    r"\b(?:than\b(?! \W?\d)|\w+(?<!few)er than\b|(?:as|so) \w+ (?:\w+ )?as\b|before\b|after\b"
    r"|the (?:most|least|\w+st)\b|\d ?\w+[ -](?:tall|high|long|old|wide|deep|thick)\b)",
    re.IGNORECASE,
)
_SOURCE = "comparison"
_MOST_SENTENCES = 12


class _Evidence(NamedTuple):
    """`complete` if every clause is among the statements and members."""

    statements: list[Statement]
    members: list[Member]
    complete: bool


def compared(problem: Problem, is_stated: Callable[[Sentence], bool]) -> Derivation | None:
    """None unless the claim is a statement of degree, and a comparison bears on it."""
    sentence = problem.claim
    short = [s for s in problem.ranked if is_short(s)][:_MOST_SENTENCES]
    bearing = (sentence, *(s for s in short if s.terms & sentence.terms))
    if not is_short(sentence) or not any(_COMPARES.search(s.text) for s in bearing):
        return None
    parts = coordinated(sentence)
    clause = clause_of(parts[0]) if len(parts) == 1 else None
    claim = read(clause) if clause else None
    if claim is None:
        return None
    short = list(filter(is_stated, short))
    evidence = _read([part for s in short for part in coordinated(s)], len(short) == len(problem.evidence))
    undecided, compares = None, claim.compares or bool(claim.measure and claim.gap != NONE)
    for scale in scales_of(claim.word) if claim.word else _measured_by(claim):
        degrees = Degrees(scale, claim, evidence.statements, evidence.members, problem.sources)
        # A measure says nothing of the norm: to be three days old is not to be old.
        bears = compares or any(s.compares or (claim.level and s.measure) for s in degrees.statements)
        if not bears or not degrees.bounds(degrees.claim):
            continue
        if found := _decide(degrees, evidence.members):
            cited = {premise.span for premise in found[1].premises} - {None}
            used = [each for each in degrees.statements if each.clause.whole.span in cited]
            chained = len(cited) > 1 or any(each.compares for each in used)
            # What is said outright, the alignment shows better.
            return _derivation(degrees, *found) if used and (chained or compares) else None
        if degrees.statements and evidence.complete and _is_understood(degrees, evidence):
            undecided = undecided or _derivation(degrees, NatOp.INDEPENDENT, None)
    return undecided


def _measured_by(claim: Statement) -> list[Scale]:
    kind = claim.measure.kind if claim.measure else ""
    return [
        scale
        for scale in listed_scales().values()
        if scale.is_measured_in(kind)
        or (scale.general and claim.frame != BE)
        or (scale.bare and kind == "number")
    ]


def _read(parts: Sequence[Phrase], complete: bool) -> _Evidence:
    statements, members = [], []
    for clause in map(clause_of, parts):
        statement = read(clause) if clause else None
        described = list(_members(clause, statement)) if clause else []
        statements += [statement] if statement else []
        members += described
        complete = complete and bool(statement or described)
    return _Evidence(statements, members, complete)


def _members(clause: Clause, statement: Statement | None) -> Iterator[Member]:
    predicate = clause.predicate
    if statement and statement.noun and not statement.negated:
        yield Member(clause.subject.key(), statement.noun, clause)
    elif predicate.tokens[0].lemma == "be" and not clause.lead and clause.whole.is_stated():
        yield Member(clause.subject.key(), predicate.key()[1:], clause)


def _decide(degrees: Degrees, members: Sequence[Member]) -> tuple[NatOp, Inference] | None:
    claim, name = degrees.claim, degrees.claim.clause.subject.key()
    # "Is a taller boy" also says that he is a boy.
    kind = [Implication((), (f"{' '.join(name)}: be {' '.join(claim.noun)}",))] if claim.noun else []
    said = [m for m in members if m.name == name and m.description[-len(claim.noun) :] == claim.noun]
    premises = [*degrees.premises, *(Premise(m.clause.whole.span, each) for m in said for each in kind)]
    if not claim.vague and (inference := infer(premises, [*degrees.bounds(claim), *kind], NatOp.SPECIFIC)):
        return NatOp.SPECIFIC, inference
    # A figure that is only rounded refutes nothing, but one that no reading of it allows does.
    figures = (s.figure.tokens[-1] for s in (claim, *degrees.statements) if s.figure)
    rounded = (
        not (claim.gap.low[1] or claim.gap.high[1]) and len({t.lemma for t in figures if t.pos != "NUM"}) > 1
    )
    inference = infer(premises, degrees.bounds(claim, rounded=rounded), NatOp.ALTERNATION)
    return (NatOp.ALTERNATION, inference) if inference else None


def _is_understood(degrees: Degrees, evidence: _Evidence) -> bool:
    """Whether no paraphrase can hide a proof: the claim's things are on the scale, and so is all else."""
    claim = degrees.claim
    placed = {statement.clause for statement in degrees.statements}
    placed |= {
        member.clause for member in evidence.members if not member.clause.predicate.find(("than", "as"))
    }
    known = {term[:2] for s in degrees.statements for term in (*s.subjects, *s.standards)}
    known |= {(member.name, claim.frame) for member in evidence.members if known}
    # "Team" may be "the Team plan".
    aliased = any({*one} < {*other} for (one, _), (other, _) in permutations(known, 2))
    return (
        not aliased
        and all(statement.clause in placed for statement in evidence.statements)
        and all(term[:2] in known for term in (*claim.subjects, *claim.standards))
        and not any(statement.vague for statement in (claim, *degrees.statements))
    )


def _derivation(degrees: Degrees, op: NatOp, inference: Inference | None) -> Derivation:
    """A step for each thing that is compared, and one for the relation between them."""
    claim, reason = degrees.claim, "the evidence's comparisons and measures leave this open"
    everything = [premise.span for premise in degrees.premises if premise.span]
    spans, reason = inferred_from(inference, op) if inference else (everything, reason)
    used = [each for each in degrees.statements if each.clause.whole.span in spans] or degrees.statements
    mentions = {
        place.key(): place.span
        for each in used[::-1]
        for place in (each.standard, each.clause.subject)
        if place
    }
    things = [each for each in (claim.clause.subject, claim.standard) if each and each.key() in mentions]
    relation = (
        claim.clause.predicate.before(claim.standard.start) if claim.standard else claim.clause.predicate
    )
    cited = next((each for each in used if each.compares), used[0]).clause.whole.span
    steps = [same(thing.span, mentions[thing.key()], _SOURCE, "the same thing") for thing in things]
    steps.append(Mutation(relation.span, cited, op, _SOURCE, reason, inference=inference))
    # "As tall as" allows taller, but many readers take it to mean "just as tall as".
    loose = not inference and any(each.compares and each.gap == AT_LEAST for each in used)
    return Derivation(cover(relation.sentence, steps, spans), not loose)

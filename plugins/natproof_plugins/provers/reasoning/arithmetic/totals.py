"""Figures that are put together: a total, a mean, a running balance."""

from __future__ import annotations

from fractions import Fraction

from natproof import NatOp
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.mentions import NOUNS, Mention, stems
from natproof_plugins.provers.reasoning.lists import any_in, is_in
from natproof_plugins.provers.reasoning.numbers import COUNT, PERCENT, POINTS, Calculation, offered

_MOST_PARTS = 12


def total(case: Case, asked: Mention) -> Worked | None:
    """A figure that the evidence states is not one to work out, unless the claim asks for that."""
    words = asked.segment.words
    if asked.role != "level" or asked.number.kind in (PERCENT, POINTS) or any_in(words, "each"):
        return None
    parts = [m for m in case.mentions if case.alike(asked, m) and m.role != "from" and m.number.is_point]
    # Blue balloons are no part of a count of orange balloons.
    if (kind := _kind(asked)) and any(kind & _kind(part) for part in parts):
        parts = [part for part in parts if not _kind(part) or kind & _kind(part)]
    if not 2 <= len(parts) <= _MOST_PARTS or any(any_in(part.segment.tokens, "each") for part in parts):
        return None
    worked = _running_balance(case, asked, parts)
    worked = worked or (None if any_in(words, "present") else _sum(case, asked, parts))
    if worked and case.repeats(asked) and worked.step.op not in (NatOp.EQUIVALENT, NatOp.SPECIFIC):
        return worked if any_in(words, "present") else None
    return worked


def _kind(mention: Mention) -> frozenset[str]:
    modifiers = (
        t for t in mention.noun if t.pos in ("ADJ", *NOUNS) and not is_in(t, "more", "ones", "totals")
    )
    return stems(mention.sentence, modifiers) - mention.counted


def _sum(case: Case, asked: Mention, parts: list[Mention]) -> Worked | None:
    """Parts that are said side by side. Where the claim names some of them, it adds up those."""
    # Beside another figure like it, "and" joins two statements, and asks for no sum.
    alone = not any(each is not asked and case.alike(asked, each) for each in case.figures)
    words, joined = asked.segment.words, alone and any_in(case.claim.tokens, "joining")
    shared = frozenset.intersection(*(part.segment.terms for part in parts))
    topic = case.topic(case.claim.tokens if joined else words) - asked.counted - shared
    named = [part for part in parts if topic & part.segment.terms]
    chosen = named if named and (joined or named[1:] or not any_in(words, "totals")) else parts
    said = f" {' '.join(token.norm for token in words)} "
    cue = next((cue for cue in offered(case.problem) if f" {cue} " in said), "")
    function, compute = offered(case.problem).get(cue) or ("mean" if any_in(words, "means") else "sum", None)
    cued = function != "sum" or any_in(words, "totals") or (joined and len(named) > 1)
    sentences = {part.sentence for part in chosen}
    tokens = [token for sentence in sentences for token in sentence.tokens]
    verbs = {
        "be" if part.segment.does("states") else part.segment.verb and part.segment.verb.lemma
        for part in chosen
    }
    # What two people have is neither's.
    one_holder = len(sentences) == len({part.segment.agent for part in chosen}) == 1 and bool(asked.counted)
    if (
        len(chosen) < 2
        or any(part.role != "level" or part.is_part for part in chosen)
        or any_in(tokens, "overlapping")
    ):
        return None
    if len(verbs) > 1 or not (cued or one_holder):
        return None
    counts = [m for m in case.mentions if m.sentence in sentences and m.number.kind == asked.number.kind]
    all_counted = len(counts) == len(parts) or bool(asked.counted & shared)
    whole = (
        all_counted and len(sentences) in (1, len(case.problem.evidence)) and not any_in(tokens, "partial")
    )
    what = f"the {'total' if function == 'sum' else function} of the figures cited"
    calculation = Calculation(function, [part.number for part in chosen], what, compute=compute)
    worked = case.work(
        asked, calculation, chosen, [t for t in words if t.norm in cue.split()], complete=whole
    )
    return None if worked and worked.step.op is NatOp.INDEPENDENT and not cued else worked


def included(case: Case, asked: Mention) -> Worked | None:
    """ "33 days including holidays", from "25 days in addition to 8 holidays"."""
    cues = [token for token in case.claim.tokens if token.norm in ("including", "counting")]
    extras = [m for m in case.levels if m.counted and m.counted <= case.claim.terms] if cues else []
    for extra in (m for m in extras if any_in(map(m.beside, (-2, -1)), "additive")):
        bases = [
            m for m in case.levels if m.sentence is extra.sentence and m is not extra and case.alike(asked, m)
        ]
        if len(bases) == 1 and extra.number.kind == COUNT and not case.repeats(asked):
            # The claim itself counts the extra things in its own unit.
            units = [asked.number.written.unit, Fraction(1), asked.number.written.unit]
            calculation = Calculation(
                "sum", [bases[0].number, extra.number], "the figure and what it adds", units
            )
            return case.work(asked, calculation, [bases[0], extra], cues)
    return None


def _running_balance(case: Case, asked: Mention, parts: list[Mention]) -> Worked | None:
    """What there is after each gain and loss. The parts must be one story, and all the evidence."""
    first, *later = parts
    if not (asked.segment.does("states") or any_in(asked.segment.words, "present")):
        return None
    if {part.sentence for part in parts} != set(case.prose) or any_in(asked.segment.words, "originally"):
        return None
    signs = [_sign(part, first) for part in later]
    moved = any(not part.segment.does("states") or any_in(part.noun, "more") for part in later)
    if not moved or 0 in signs or first.segment.does("losses", "giving"):
        return None
    holders = {part.segment.agent for part in parts if part.segment.does("states", "gains")} - {frozenset()}
    if asked.segment.agent and (not asked.segment.agent <= first.segment.setting or len(holders) > 1):
        return None
    numbers = [part.number.signed(sign) for part, sign in zip(parts, [1, *signs], strict=True)]
    calculation = Calculation("sum", numbers, "what there is after each gain and loss")
    return case.work(asked, calculation, parts) if sum(each.value for each in numbers) >= 0 else None


def _sign(part: Mention, held: Mention) -> int:
    """Whether a figure adds to the count that is `held` or takes from it; 0 if that is unclear."""
    segment, verb = part.segment, part.segment.verb
    following = [token for token in segment.tokens if verb and token.start > verb.start]
    subject = [token for token in segment.subject if token.pos in (*NOUNS, "PRON")][-1:]
    own = all(t.pos == "PRON" or stems(part.sentence, [t]) <= held.segment.terms for t in subject)
    if part.role == "change":
        return part.direction
    if verb and held.segment.verb and verb.lemma == held.segment.verb.lemma and not part.is_part:
        return int(not any_in(segment.words, "present") or any_in(part.noun, "more"))
    if segment.does("losses") or any_in(following, "away"):
        return -1
    if segment.does("giving"):
        # In "Ann had 5, and she gave her 2", either pronoun may be Ann.
        unclear = (
            subject and subject[0].pos == "PRON" and following[0].tag == "PRP" and following[1].pos == "NUM"
        )
        return 0 if unclear else -1 if own or part.is_part else 1
    if segment.does("taking"):
        return -1 if not own else 1 if held.segment.agent else 0
    gained = segment.does("gains") and (own or not held.segment.agent)
    # Whatever else befalls some of them takes those away: "3 of them flew south".
    gone = part.is_part and not segment.does("states")
    return 1 if gained or any_in([part.beside(-1), *part.noun], "more") else -gone

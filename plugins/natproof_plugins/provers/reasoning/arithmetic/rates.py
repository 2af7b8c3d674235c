"""An amount is a rate times a count. The evidence gives two of them, and the claim the third."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations

from natproof import NatOp, Token
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.mentions import NOUNS, Mention
from natproof_plugins.provers.reasoning.lists import any_in, is_in
from natproof_plugins.provers.reasoning.numbers import COUNT, Calculation, figure, measures_in
from natproof_plugins.provers.reasoning.steps import is_within

_TRAVEL = ("length", "speed", "duration")
# The analyser counts in metres and seconds, but a speed in km/h.
_METRES_A_SECOND = Fraction(1000, 3600)


def product(case: Case, asked: Mention) -> Worked | None:
    """The count is in the claim ("for 3 months"), or beside the rate."""
    rates = [(m, per) for m in case.levels if case.alike(asked, m) and (per := _per(m)) is not None]
    if len(rates) != 1 or asked.role != "level" or _per(asked) is not None:
        return None
    [(rate, per)], unit = rates, asked.number.written.unit
    near = (m for m in case.mentions if m is not rate and rate.sentence in (m.sentence, m.sentence.previous))
    beside = [m for m in near if not any(is_within(token, [m.number.span]) for token in per)]
    for among in ([m for m in case.figures if m is not asked], beside):
        counts = [(m, size) for m in among if m.number.is_point and (size := _size(m, per))]
        if len(counts) != 1 or (among is beside and case.repeats(asked)):
            continue
        [(count, size)] = counts
        # A further figure beside them may be a fee, a limit or a second rate.
        complete = all(m is count or m.number.kind != asked.number.kind for m in beside)
        if among is beside:
            step = Calculation("product", [rate.number, count.number], "rate times count", [unit, size, unit])
            return case.work(asked, step, [rate, count], complete=complete)
        times = figure(count.number.span.text, count.number.value / size)
        step = Calculation("product", [rate.number], f"the rate, for {times.text}", [unit, unit], times)
        return case.work(asked, step, [rate], case.claim.tokens[count.start : count.end], complete=complete)
    return None


def quotient(case: Case, asked: Mention) -> Worked | None:
    """120 pupils in 4 classes are "30 per class". That rules out 40 in each, and does not show 30 in each."""
    per, unit = _per(asked), asked.number.written.unit
    for whole, count in permutations(case.levels, 2) if per and len(case.mentions) == 2 else ():
        about = case.alike(asked, whole) or (whole.counted and whole.counted <= asked.segment.terms)
        size = _size(count, per or ()) if whole.sentence is count.sentence and _per(whole) is None else None
        if about and size and not case.repeats(asked):
            step = Calculation("ratio", [whole.number, count.number], "the share of each", [unit, size, unit])
            worked = case.work(asked, step, [whole, count], per or ())
            even = any_in([*asked.segment.words, *whole.sentence.tokens], "means", "evenly")
            return worked if even or (worked and worked.step.op is NatOp.ALTERNATION) else None
    return None


def travel(case: Case, asked: Mention) -> Worked | None:
    """A distance, a speed or a time, from a clause that has the other two."""
    by_kind = {each.number.kind: each for each in (asked, *case.levels[:2])}
    if by_kind.keys() != set(_TRAVEL) or len(case.mentions) != 2 or len({m.segment for m in case.levels}) > 1:
        return None
    used = [by_kind[kind] for kind in _TRAVEL if by_kind[kind] is not asked]
    speed, time = (by_kind[kind].number.written.unit for kind in _TRAVEL[1:])
    units = dict(zip(_TRAVEL, (speed * time * _METRES_A_SECOND, speed, time), strict=True))
    function = "product" if asked.number.kind == "length" else "ratio"
    sizes = [units[each.number.kind] for each in (*used, asked)]
    return case.work(asked, Calculation(function, [m.number for m in used], "at that speed", sizes), used)


def _per(mention: Mention) -> Sequence[Token] | None:
    """What a rate is for each of: "per seat", "a month", "every 5 minutes". `None` if it is no rate.

    "8 slices each" does not say.
    """
    tokens, after = mention.segment.tokens, len(mention.noun) + 1
    if mention.beside(after).norm in ("a", "an") and is_in(mention.beside(after + 1), "time_units"):
        return [mention.beside(after + 1)]
    at = next((at for at, token in enumerate(tokens) if is_in(token, "each")), None)
    if at is None or any(t.pos == "NUM" and t.start >= mention.number.span.end for t in tokens[:at]):
        return None
    following = tokens[at + 1 : at + 3]
    if following and following[0].pos == "NUM":
        return following if any_in(following, "time_units") else None
    return [token for token in following if token.pos in NOUNS and following[0].pos != "VERB"][-1:]


def _size(count: Mention, per: Sequence[Token]) -> Fraction | None:
    """How much of a figure is one of what the rate is for, if the figure counts those."""
    said = " ".join(["1", *(token.text for token in per)][-2:])
    for unit in measures_in(count.sentence, said)[:1]:
        if unit.kind != COUNT:
            return unit.written[0].number * unit.written[0].unit if unit.kind == count.number.kind else None
    named = {token.lemma for token in per} <= {token.lemma for token in count.noun}
    return Fraction(1) if count.number.kind == COUNT and named else None

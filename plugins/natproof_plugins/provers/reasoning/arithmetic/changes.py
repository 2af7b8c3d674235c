"""A change between two levels: "up 12%" from 400 and 448. "By" and "to" are different quantities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from natproof import Claimed, NatOp
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.mentions import CHANGES, NOUNS, Mention, stems
from natproof_plugins.provers.reasoning.lists import any_in, is_in, keyed
from natproof_plugins.provers.reasoning.numbers import PERCENT, Calculation, changes, least_refuting
from natproof_plugins.provers.reasoning.steps import best_fit

_CUES = (*CHANGES, "periods")


def change(case: Case, figure: Mention) -> Worked | None:
    words, repeated = figure.segment.words, case.repeats(figure)
    # The level of "growth" is itself a change.
    plain = not any_in((token for token in words if token.pos in NOUNS), "change_levels")
    other = {"change": ("to", "from"), "to": ("change",)}.get(figure.role, ())
    confused = plain and bool(repeated) and all(mention.role in other for mention in repeated)
    topic = case.topic(words, *_CUES)
    sizes = [m for m in case.mentions if m.number.kind == figure.number.kind and m.role not in ("to", "from")]
    told = any(m.role == "change" and topic <= m.segment.terms and _is_about(case, m) for m in sizes)
    if (
        figure.role == "change"
        and not told
        and (confused or not repeated)
        and (levels := _levels(case, topic))
    ):
        stated = figure.number.signed(figure.direction)
        steps = (
            each.step(case.span(figure), stated) for each in changes(stated, *(m.number for m in levels))
        )
        cues = [token for token in words if is_in(token, *_CUES)]
        if worked := case.work(
            figure, least_refuting(steps), levels, cues, complete=_is_about(case, levels[1])
        ):
            return worked
    if confused:
        reason = "one gives this figure as a level, and the other as the size of a change"
        return case.left_open(
            case.span(figure), f"of the claim and the evidence, {reason}", repeated[0].number.span
        )
    prose_alone = len(case.prose) == len(case.problem.evidence)
    if figure.role == "change" and figure.number.kind == PERCENT and prose_alone and not (sizes or repeated):
        return case.left_open(
            case.span(figure), "the evidence gives neither this change nor two levels to work it out from"
        )
    return None


def multiple(case: Case) -> Worked | None:
    """ "Sales doubled", "more than halved". Having tripled, a figure has also doubled on the way."""
    tokens = case.claim.tokens
    at = next((at for at, t in enumerate(tokens) if t.lemma in keyed("multiples") and t.pos == "VERB"), None)
    if (
        at is None
        or tokens[at].governors
        or any(stems(case.claim, [tokens[at]]) <= s.terms for s in case.prose)
    ):
        return None
    start = at - 2 * ([token.norm for token in tokens[max(0, at - 2) : at]] == ["more", "than"])
    topic = case.topic([*tokens[:start], *tokens[at + 1 :]], *_CUES)
    if not (levels := _levels(case, topic)) or not all(mention.is_stated for mention in levels):
        return None
    (old, new), factor = levels, Fraction(keyed("multiples")[tokens[at].lemma])
    beyond = Claimed(factor, None, True) if factor > 1 else Claimed(None, factor, True)
    claimed = beyond if start < at else Claimed(factor * Fraction(19, 20), factor * Fraction(21, 20))
    what = f"the change from {old.number.span.text} to {new.number.span.text}"
    step = Calculation("ratio", [new.number, old.number], what).step(case.claim.span(start, at + 1), claimed)
    if step is None or step.computed is None:
        return None
    short = (step.computed.value - factor) / (factor - 1) < Fraction(-1, 4)
    sure = step.op is not NatOp.ALTERNATION or (
        short and _is_about(case, new) and topic <= new.segment.setting
    )
    return Worked(step, [old.segment, new.segment], [t for t in tokens if is_in(t, *_CUES)]) if sure else None


def _levels(case: Case, topic: frozenset[str]) -> tuple[Mention, Mention] | None:
    """The one old and new level that the claim is about. It may give one of them itself."""
    given = {figure.number.value for figure in case.figures if figure.role != "change"}

    def fit(pair: tuple[Mention, Mention]) -> tuple[int, ...]:
        repeated, named = any(m.number.value in given for m in pair), len(topic & pair[1].segment.setting)
        return repeated or named > 0, repeated, named, _is_about(case, pair[1])

    return best_fit({*_pairs([m for m in case.mentions if m.role != "change" and m.number.is_point])}, fit)


def _is_about(case: Case, mention: Mention) -> bool:
    """Whether the claim leaves out nothing that narrows the measure: "revenue" is not "hardware revenue"."""
    narrowing = (t for t in mention.segment.subject if t.pos in (*NOUNS, "ADJ") and t.role != "nmod:poss")
    given = any(figure.number.value == mention.number.value for figure in case.figures if figure.role == "to")
    return given or case.topic(narrowing, *_CUES) <= case.claim.terms


def _pairs(levels: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Those of "from 80 to 100" and "100, up from 80", or of the same words with two years."""
    for one, other in combinations(levels, 2):
        if one.number.kind != other.number.kind or len({one.counted, other.counted} - {frozenset()}) > 1:
            continue
        years = [{term for term in each.segment.terms if term.isdecimal()} for each in (one, other)]
        if one.sentence is other.sentence and levels.index(other) == levels.index(one) + 1:
            own = (t for t in other.segment.tokens if t.pos == "NOUN" and t.start >= other.number.span.end)
            same_thing = all(is_in(token, "periods") or token in other.noun for token in own)
            if one.role == "from" and other.beside(-1).norm == "to" and any_in(one.segment.words, *CHANGES):
                yield one, other
            elif other.role == "from" and same_thing and any_in(other.segment.words, *_CUES):
                later = all(years) and min(years[1]) > max(years[0])
                yield (one, other) if later else (other, one)
        if list(map(len, years)) == [1, 1] and one.segment.terms ^ other.segment.terms == years[0] | years[1]:
            yield (one, other) if min(years[0]) < min(years[1]) else (other, one)

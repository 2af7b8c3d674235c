"""Packs the best-ranked units into the one context that the encoder reads."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from natproof import Problem, Sentence
from natproof.toolkit import extras_of, find_words

# Evidence of up to `_WHOLE` words is read whole. From more, the best fill `_ROOM`, or more for a long claim.
_WHOLE, _ROOM, _ROOM_FOR_A_CLAIM_WORD, _MOST_ROOM = 250, 180, 4, 300
# So many of the best units are read with the sentence after them, which may take them back.
_FOLLOWED = 2
_LONGEST_UNIT = 250


def labels_of(unit: Sentence) -> list[Sentence]:
    """The title and the context that govern a unit, outermost first."""
    context = [each.sentence for each in unit.context]
    titled = unit.title and all(unit.title.text != each.text for each in context)
    return [unit.title, *context] if unit.title and titled else context


def pack(problem: Problem) -> list[Sentence]:
    """The units to read, in reading order."""
    ranked = problem.ranked
    chosen = _fill(ranked, _WHOLE)
    if len(chosen) < len(ranked):
        best = ranked[:_FOLLOWED]
        after = [u for u in ranked if u.previous in best and u.previous.passage == u.passage and not u.record]
        room = min(max(_ROOM, _ROOM_FOR_A_CLAIM_WORD * len(problem.claim.text.split())), _MOST_ROOM)
        chosen = _fill(list(dict.fromkeys([*ranked[: _FOLLOWED + 1], *after, *ranked])), room)
    # Passages go best first, so that their order decides nothing; within one, the author's order holds.
    passages = list(dict.fromkeys(unit.passage for unit in chosen))
    chosen.sort(key=lambda unit: (passages.index(unit.passage), unit.start))
    return [_best_stretch(unit, problem.claim.terms) for unit in chosen]


def _fill(units: Sequence[Sentence], room: int) -> list[Sentence]:
    """The first unit, and each other that still fits. A heading or a lead-in is paid for once."""
    chosen, paid = list[Sentence](), set[str]()
    for unit in units:
        texts = {each.text for each in (unit, *labels_of(unit))} - paid
        # A cell is read after its column's name every time.
        cost = sum(len(text.split()) for text in texts) + 3 * (unit.kind in ("cell", "value"))
        if cost <= room or not chosen:
            chosen.append(unit)
            paid |= texts
            room -= cost
    return chosen


def _best_stretch(unit: Sentence, wanted: Collection[str]) -> Sentence:
    """Of a run of text with no stops, such as raw captions, the stretch with most of the claim's terms."""
    found = list(find_words(unit.text))
    size = max(_LONGEST_UNIT, 4 * len(wanted))
    if len(found) <= size:
        return unit
    terms = [set(extras_of(unit.analyzer).terms(word[0])).intersection(wanted) for word in found]

    def worth(first: int) -> tuple[int, int]:
        middle = terms[first + size // 4 : first + 3 * size // 4]
        return len(set().union(*terms[first : first + size])), len(set().union(*middle))

    first = max([*range(0, len(found) - size, size // 8), len(found) - size], key=worth)
    start, end = unit.start + found[first].start(), unit.start + found[first + size - 1].end()
    return replace(unit, start=start if first else unit.start, end=end, previous=None)

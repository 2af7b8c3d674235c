"""A text made from another, which knows where each of its characters came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from natproof.api.analysis import Completion, Sentence
from natproof.logic.proof import Span

Offsets = tuple[int, int]

_GAP = re.compile(r"\s+")
_CLOSES, _OPENS = ".,;:!?)'’", "(“‘$£€"
_STOPS = ".,;:!?"
_LEFT_OVER = re.compile(r"(?:[\s,;:!–—]|[.-](?!\d))*")


class Wording(NamedTuple):
    """`places` has, for each character, its start and end in the original, or `None` if it was added."""

    text: str
    places: Sequence[Offsets | None]

    @classmethod
    def of(cls, unit: Sentence, written: str, replaced: Iterable[Span] = ()) -> Wording:
        """A unit of the `written` text as it renders, with single spaces.

        Each of `replaced` gives its text, which may be none, in place of what stands at its offsets.
        """
        characters = {at: (unit.whole[at], at + 1) for at in range(unit.start, unit.end)}
        cut = False
        for span in replaced:
            cut = cut or (span.start <= unit.start and not span.text)
            characters |= {at: ("" if span.text else " ", at + 1) for at in range(span.start, span.end)}
            characters[span.start] = (span.text or " ", span.end)
        text = "".join(piece for piece, _ in characters.values())
        places = [(start, end) for start, (piece, end) in characters.items() for _ in piece]
        left_over = _LEFT_OVER.match(text) if cut else None
        dropped = set(range(left_over.end() if left_over else 0))
        for gap in _GAP.finditer(text):
            start, end = gap.span()
            # A gap may be there only because marks were blanked, as in "**Ada**'s" and "1815 [2].".
            made = not written[places[start][0] : places[end - 1][1]].isspace()
            hugs = (
                not start
                or end == len(text)
                or (made and (text[end] in _CLOSES or text[start - 1] in _OPENS))
            )
            dropped.update(range(start + (not hugs), end))
        kept = [at for at in range(len(text)) if at not in dropped]
        wording = cls(_GAP.sub(" ", "".join(text[at] for at in kept)), [places[at] for at in kept])
        return wording.capitalized() if cut else wording

    def completed(self, completion: Completion) -> Wording:
        """The statement that an analyser made of this text."""
        places: list[Offsets | None] = []
        for part in completion.parts:
            if isinstance(part, str):
                places += [None] * len(part)
            elif len(part.text) == part.end - part.start:
                places += self.places[part.start : part.end]
            else:
                places += [self.locate(part.start, part.end)] * len(part.text)
        text = "".join(part if isinstance(part, str) else part.text for part in completion.parts)
        return Wording(text, places).capitalized()

    def with_markup(self, marks: Iterable[re.Match[str]]) -> Wording:
        """With these stretches as written, so that a code span is still one when it is read again."""
        text, places = self.text, list(self.places)
        for mark in marks:
            marked = range(*mark.span())
            if inside := [at for at, p in enumerate(places) if p and p[0] in marked and text[at] != " "]:
                first, last = inside[0], inside[-1] + 1
                text = text[:first] + mark[0] + text[last:]
                places[first:last] = ((at, at + 1) for at in marked)
        return Wording(text, places)

    def capitalized(self) -> Wording:
        """As the start of a sentence. A word such as "iPhone" is left as it is."""
        first, capital = self.text.partition(" ")[0], self.text[:1].upper()
        return self._replace(text=capital + self.text[1:]) if first.islower() and len(capital) == 1 else self

    def locate(self, start: int, end: int) -> Offsets | None:
        """Where these characters are in the original; `None` if all were added."""
        found = [place for at in range(start, end) if (place := self.places[at]) and self.text[at] != " "]
        # A full stop does not draw in the citation that stood before it.
        while len(found) > 1 and self.text[end - 1] in _STOPS and found[-2][1] < found[-1][0]:
            found, end = found[:-1], end - 1
        return (min(found)[0], max(found)[1]) if found else None

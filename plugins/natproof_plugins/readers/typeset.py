"""Infers headings, paragraphs and tables from where text stands on pages. A PDF records none of them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from natproof.toolkit import Draft, FilePlace, is_amount
from natproof_plugins.readers.grids import GridRow, write_grid

_LARGER = 1.12
_LONGEST_HEADING = 120
_LONGEST_LABEL = 50
_MOST_CELL_LINES = 12
# As a share of a page's height.
_MARGIN = 0.085
# Gaps between lines, as shares of the size of the type.
_LEADING, _ROW_GAP = 0.6, 2.2
# How far short of the right edge a wrapped line may end, in the same measure.
_RAGGED = 7
# A dash, a clause's number, or a label such as a speaker's.
_OPENING = re.compile(r"[-–*] |\d{1,2}(?:\.\d{1,2})+\.? [A-Z]|(?:\S+ ){0,2}\S+: ")
_NUMBER = re.compile(r"\d{1,9}")
_CURRENCIES = frozenset("$€£¥")
_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?")
_MARKER = re.compile(r"[•◦▪■‣·o☐☑☒□]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)]")
_HYPHENATED = re.compile(r"\w+-\w+")
_BROKEN_WORD = re.compile(r"\b[^\W\d_]+-$")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: Box) -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.3 * min(self.height, other.height)

    def holds_middle_of(self, other: Box) -> bool:
        across, up = (other.left + other.right) / 2, (other.bottom + other.top) / 2
        return self.left < across < self.right and self.bottom < up < self.top

    def overlap(self, other: Box) -> float:
        """How much of their widths is shared. It is negative if they are apart."""
        return min(self.right, other.right) - max(self.left, other.left)


class Fragment(NamedTuple):
    text: str
    box: Box
    page: int

    @property
    def size(self) -> float:
        return round(self.box.height, 1)

    @property
    def source(self) -> FilePlace:
        return FilePlace("page", self.page)

    def gap_to(self, below: Fragment) -> float:
        return (self.box.bottom - below.box.top) / max(self.size, 1)


class Page(NamedTuple):
    """Its fragments are in the order of drawing."""

    fragments: list[Fragment]
    height: float


# A line of prose is a row of one cell.
Cell = list[Fragment]
Row = list[Cell]


def from_pages(pages: Sequence[Page]) -> Draft:
    rows = [row for page in _without_margins(pages) for row in _rows(_with_prefixes(_by_rows(page)))]
    writer = _Writer([line for row in rows for cell in row for line in cell])
    prose: list[Fragment] = []
    for run in _tables(rows):
        if len(run) > 1:
            writer.prose(prose)
            writer.table(run)
            prose = []
        else:
            prose += (line for cell in run[0] for line in cell)
    writer.prose(prose)
    return writer.draft


def _bounds(lines: Iterable[Fragment]) -> Box:
    lefts, bottoms, rights, tops = zip(*(line.box for line in lines), strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def _without_margins(pages: Sequence[Page]) -> list[list[Fragment]]:
    """A running head or foot would break a sentence. Its words, or the page's number in it, come back."""
    found: dict[tuple[int, object], list[list[Fragment]]] = defaultdict(list)
    running: set[Fragment] = set()
    for page in pages:
        for line in _edge_lines(page.fragments):
            text, box, number = " ".join(each.text for each in line), line[0].box, line[0].page
            running.update(line if text == str(number) else ())
            if text.isdigit() or min(box.top, page.height - box.bottom) < _MARGIN * page.height:
                for key in {text, *(int(digits) - number for digits in _NUMBER.findall(text))}:
                    found[round(box.bottom), key].append(line)
    for lines in found.values():
        if len(lines) > (1 if len(pages) == 2 else 2):
            # What opens the document may well be its title, or the head of a table.
            running.update(each for line in lines for each in line if line[:1] != pages[0].fragments[:1])
    return [[each for each in page.fragments if each not in running] for page in pages]


def _edge_lines(fragments: Sequence[Fragment]) -> Iterator[list[Fragment]]:
    """A page's highest and lowest lines, if they stand apart from the rest."""
    by_height = sorted(fragments, key=lambda each: each.box.bottom)
    for edge in by_height[:1] + by_height[-1:]:
        line = [each for each in fragments if each.box.is_level_with(edge.box)]
        others = (each for each in fragments if not each.box.is_level_with(edge.box))
        if min((max(edge.gap_to(each), each.gap_to(edge)) for each in others), default=0) > _LEADING:
            yield line


def _by_rows(fragments: Sequence[Fragment]) -> Iterator[Fragment]:
    """The order of drawing, but that a table drawn column by column, or from the right, goes by its rows."""
    stacks: list[list[Fragment]] = []
    for each in fragments:
        if stacks and stacks[-1][-1].box.overlap(each.box) > 0 and stacks[-1][-1].gap_to(each) > -_LEADING:
            stacks[-1].append(each)
        else:
            stacks.append([each])
    table: list[Fragment] = []
    for stack, following in zip(stacks, [*stacks[1:], []], strict=False):
        table += stack
        if not following or not _are_columns(stack, following):
            yield from table if len(table) == len(stack) else _top_down(table)
            table = []


def _are_columns(first: Sequence[Fragment], second: Sequence[Fragment]) -> bool:
    """Whether two stacks of lines share rows. Columns of prose, and cells that wrap, are level by chance."""
    if second[0].box.right < first[-1].box.left and _bounds(first[-2:]).is_level_with(second[0].box):
        return len(first) < 3 or len(second) < 3 or _are_cells(first[-3:]) or _are_cells(second[:3])
    heights = {round(line.box.bottom) + off: line for line in first for off in (-1, 0, 1)}
    pairs = [(heights[at], line) for line in second if (at := round(line.box.bottom)) in heights]
    return len(pairs) > 1 and any(map(_are_cells, zip(*pairs, strict=True)))


def _are_cells(lines: Sequence[Fragment]) -> bool:
    """Amounts, or a few words each that are set too far apart, or are too many, for one wrapped cell."""
    if 2 * sum(is_amount(line.text) for line in lines) >= len(lines):
        return True
    words = sum(line.text.count(" ") + 1 for line in lines) / len(lines)
    is_spaced = all(above.gap_to(line) > 0.45 for above, line in pairwise(lines))
    return (words <= 3 and is_spaced) or (words < 1.5 and len(lines) > 2)


def _top_down(fragments: Iterable[Fragment]) -> list[Fragment]:
    lines: list[list[Fragment]] = []
    for each in sorted(fragments, key=lambda each: -each.box.bottom):
        if not lines or not lines[-1][0].box.is_level_with(each.box):
            lines.append([])
        lines[-1].append(each)
    return [each for line in lines for each in sorted(line, key=lambda each: each.box.left)]


def _with_prefixes(fragments: Iterable[Fragment]) -> list[Fragment]:
    """A currency sign, a list's marker or a clause's number stands apart from its words."""
    joined: list[Fragment] = []
    for each in fragments:
        beside = [last for last in joined[-2:] if last.box.is_level_with(each.box)]
        last = joined[-1] if joined and joined[-1] in beside else each
        opens = len(beside) == 1 and (
            _MARKER.fullmatch(last.text) or (_CLAUSE.fullmatch(last.text) and len(each.text) > _LONGEST_LABEL)
        )
        if last is not each and (opens or last.text in _CURRENCIES):
            text = last.text + " " * bool(opens) + each.text
            joined[-1] = each._replace(text=text, box=each.box._replace(left=last.box.left))
        else:
            joined.append(each)
    return joined


def _rows(fragments: Iterable[Fragment]) -> list[Row]:
    """A fragment starts a cell beside the last, goes on with that cell, or is a line of its own."""
    rows: list[Row] = []
    for each in fragments:
        row = rows[-1] if rows else [[each]]
        last, whole = row[-1][-1], _bounds(line for cell in row for line in cell)
        if rows and each.box.left > last.box.right and len(row) == 1:
            _start_row(rows, each)
        elif each.box.left > whole.right and _reaching_down(each).is_level_with(whole):
            row.append([each])
        elif len(row) > 1 and _is_below(last, each) and each.box.left > _bounds(row[-2]).right:
            row[-1].append(each)
        else:
            rows.append([[each]])
    return rows


def _is_below(above: Fragment, line: Fragment) -> bool:
    return -_LEADING < above.gap_to(line) < _LEADING and above.box.overlap(line.box) > 0


def _start_row(rows: list[Row], second: Fragment) -> None:
    """The lines just read, to the left of a row's second cell, were its first."""
    first: Cell = []
    while rows and len(rows[-1]) == 1 and len(first) <= _MOST_CELL_LINES:
        line = rows[-1][0][0]
        if line.box.right > second.box.left or (first and not _is_below(line, first[0])):
            break
        first.insert(0, rows.pop()[0][0])
    # A line above the second cell is a caption, unless as many are below it or its phrase runs on.
    below = sum(line.box.top < second.box.bottom + 1 for line in first)
    while first[below:] and first[below].box.bottom > second.box.top - 1:
        if first[1:] and first[1].text[0].islower():
            break
        rows.append([[first.pop(0)]])
    beside = first and len(first) <= _MOST_CELL_LINES and _bounds(first).is_level_with(_reaching_down(second))
    rows += [[first, [second]]] if beside else [[[line]] for line in (*first, second)]


def _reaching_down(line: Fragment) -> Box:
    """A tall cell's first line is above the one line of a cell that is centred beside it."""
    return line.box._replace(bottom=line.box.bottom - _MOST_CELL_LINES / 2 * line.size)


def _tables(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Runs of rows. One of several is a table, in which a line such as "Assets" may head some rows."""
    run: list[Row] = []
    for row, following in zip(rows, [*rows[1:], []], strict=False):
        line = row[0][0]
        heads = line.text[-1:] not in ".:" and any(is_amount(cell[0].text) for cell in following[1:])
        if run and len(run[0]) > 1 and (len(row) > 1 or heads) and _follows(run[-1], row):
            run.append(row)
            continue
        if run:
            yield run
        run = [row]
    if run:
        yield run


def _follows(above: Row, row: Row) -> bool:
    line = row[0][0]
    if above[0][0].page != line.page:
        pairs = zip(map(_bounds, above), map(_bounds, row), strict=False)
        return len(above) == len(row) and all(upper.overlap(lower) > 0 for upper, lower in pairs)
    upper, lower = (_bounds(each for cell in cells for each in cell) for cells in (above, row))
    is_heading = line.size > _LARGER * above[-1][0].size
    return -line.size < upper.bottom - lower.top < _ROW_GAP * line.size and not is_heading


class _Writer:
    def __init__(self, lines: Sequence[Fragment]) -> None:
        self.draft = Draft()
        letters = Counter[float]()
        for line in lines:
            letters[line.size] += len(line.text)
        body = max(letters, key=letters.__getitem__, default=0)
        larger = sorted((size for size in letters if size > _LARGER * body), reverse=True)
        self._levels = {size: level for level, size in enumerate(larger, 1)}
        pairs = (pair for pair in pairwise(lines) if pair[0].size == pair[1].size)
        gaps = sorted(gap for above, line in pairs if (gap := above.gap_to(line)) > -0.3)
        self._leading = gaps[len(gaps) // 4] if gaps else 0
        self._hyphenated = {word.lower() for line in lines for word in _HYPHENATED.findall(line.text)}

    def prose(self, lines: Sequence[Fragment]) -> None:
        for level, group in groupby(self._unbroken(lines), lambda line: self._levels.get(line.size)):
            for paragraph in self._paragraphs(list(group)):
                text = " ".join(line.text for line in paragraph)
                if level and len(text) <= _LONGEST_HEADING and not text.endswith((".", ":")):
                    self.draft.heading(text, level, paragraph[0].source)
                else:
                    self.draft.paragraph(list(_unwrapped(paragraph)), joint="\n")

    def table(self, rows: Sequence[Row]) -> None:
        """The fullest rows give the columns."""
        width = max(map(len, rows))
        full = [row for row in rows if len(row) == width]
        columns = [_bounds(line for row in full for line in row[at]) for at in range(width)]
        grid: list[GridRow] = []
        for row in rows:
            cells, boxes = [""] * width, list(map(_bounds, row))
            texts = [" ".join(line.text for line in self._unbroken(cell)) for cell in row]
            for at, (text, box) in enumerate(zip(texts, boxes, strict=True)):
                column = at if len(row) == width else _nearest(box, columns)
                cells[column] = f"{cells[column]} {text}".strip()
            if not grid and len(row) < width - 1 and not any(is_amount(cell[0].text) for cell in rows[1]):
                # "2024" stands over both "Q1" and "Q2".
                cells[1:] = (texts[_nearest(column, boxes)] for column in columns[1:])
            if not grid or cells != grid[0].cells:
                grid.append(GridRow(cells, row[0][0].source))
        write_grid(self.draft, grid)

    def _paragraphs(self, lines: Sequence[Fragment]) -> Iterator[list[Fragment]]:
        """A paragraph runs on into the next column or page."""
        paragraph = [lines[0]]
        for above, line in pairwise(lines):
            if above.page == line.page and above.gap_to(line) > self._leading + 0.3:
                yield paragraph
                paragraph = []
            if paragraph and above.page == line.page and above.box.is_level_with(line.box):
                paragraph[-1] = paragraph[-1]._replace(text=f"{paragraph[-1].text} {line.text}")
            else:
                paragraph.append(line)
        yield paragraph

    def _unbroken(self, given: Sequence[Fragment]) -> list[Fragment]:
        """Mend words that a line's end breaks. The hyphen stays if the word has one elsewhere."""
        lines = list(given)
        for at in range(1, len(lines)):
            above, line = lines[at - 1], lines[at]
            if line.text[:1].islower() and (start := _BROKEN_WORD.search(above.text[-40:])):
                rest, _, after = line.text.partition(" ")
                keeps = (start[0] + rest).lower().rstrip(".,;:") in self._hyphenated
                lines[at - 1] = above._replace(text=above.text.removesuffix("" if keeps else "-") + rest)
                lines[at] = line._replace(text=after)
        return lines


def _unwrapped(lines: Sequence[Fragment]) -> Iterator[tuple[str, FilePlace]]:
    """A long line that fills its width and has no stop goes on in the next, even if that has a capital."""
    right, texts = _bounds(lines).right, [lines[0].text]
    for above, line in pairwise(lines):
        full = len(above.text) > _LONGEST_LABEL and right - above.box.right < _RAGGED * above.size
        opens = _MARKER.fullmatch(line.text.partition(" ")[0]) or _OPENING.match(line.text)
        if not full or opens or above.page != line.page or above.text.endswith(tuple(".:;!?")):
            yield " ".join(texts), above.source
            texts = []
        texts.append(line.text)
    yield " ".join(texts), lines[-1].source


def _nearest(box: Box, others: Sequence[Box]) -> int:
    return max(range(len(others)), key=lambda at: others[at].overlap(box))

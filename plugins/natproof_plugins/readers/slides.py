"""Reads a PowerPoint file: each shown slide's title, text, tables, charts and speaker's notes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from natproof import InputError
from natproof.toolkit import Draft, FilePlace, Upload, limits, with_superscripts
from natproof_plugins.readers.equations import MATH, equation
from natproof_plugins.readers.grids import GridRow, fill_merged, write_grid
from natproof_plugins.readers.office import opened

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
_MARGINS = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)


def from_slides(file: Upload) -> Draft:
    draft, slides = Draft(), pptx.Presentation(opened(file.content)).slides
    if len(slides) > limits.MAX_PAGES:
        raise InputError(f"it has {len(slides):,} slides; the limit is {limits.MAX_PAGES:,}")
    for number, slide in enumerate(slides, 1):
        if slide.element.get("show") in ("0", "false"):
            continue
        # python-pptx passes over a shape that has an equation, which is stored beside a picture of it.
        for choice in slide.element.findall(".//{*}AlternateContent/{*}Choice"):
            for shape in choice.findall("{*}sp") + choice.findall("{*}graphicFrame"):
                choice.getparent().addprevious(shape)
        place, shapes = FilePlace("slide", number), list(_shapes(slide.shapes))
        title = next((shape for shape in shapes if _role(shape) in _TITLES), None)
        # A slide with no title must not stand under that of the slide before.
        draft.heading((title and _text(title.element).strip()) or f"Slide {number}", 1, place)
        for shape in shapes:
            if shape is not title and _role(shape) not in _MARGINS:
                _write_shape(draft, shape, place)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            for line in _text(notes.element).split("\n"):
                draft.paragraph([(line, FilePlace("slide", number, "notes"))])
    return draft


def _shapes(shapes: Any) -> Iterator[Any]:
    for shape in shapes:
        if shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            continue
        yield from _shapes(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _role(shape: Any) -> object:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _write_shape(draft: Draft, shape: Any, place: FilePlace) -> None:
    if getattr(shape, "has_table", False):
        cells = [row.findall(f"{_A}tc") for row in shape.element.iter(f"{_A}tr")]
        rows = [list(map(_text, row)) for row in cells]
        for top, row in enumerate(cells):
            for left, cell in enumerate(row):
                if cell.is_merge_origin:
                    fill_merged(rows, top, left, top + cell.rowSpan, min(left + cell.gridSpan, len(row)))
        write_grid(draft, (GridRow(row, place) for row in rows))
    elif getattr(shape, "has_chart", False):
        _write_chart(draft, shape.chart.element, place)
    else:
        is_bulleted = _role(shape) in _BULLETED
        for paragraph in shape.element.iter(f"{_A}p"):
            marks = {mark.tag.removeprefix(_A) for mark in paragraph.iterfind(f"{_A}pPr/*")}
            is_item = (is_bulleted and "buNone" not in marks) or marks & {"buChar", "buAutoNum"}
            level = 0 if paragraph.pPr is None else paragraph.pPr.lvl
            draft.paragraph([(_text(paragraph), place)], level + 1 if is_item or level else 0)


def _write_chart(draft: Draft, chart: Any, place: FilePlace) -> None:
    """The figures that it draws, as a table. They are read from its XML, which is alike for every kind."""
    if (title := chart.find(f"{_C}chart/{_C}title")) is not None and _text(title).strip():
        draft.paragraph([(_text(title).strip() + ":", place)])
    for series in chart.iter(f"{_C}ser"):
        names, values = (
            {point.get("idx"): point.findtext(f"{_C}v") for point in series.iterfind(f"{_C}{axis}//{_C}pt")}
            for axis in ("cat", "val")
        )
        is_share = "%" in series.findtext(f"{_C}val//{_C}formatCode", "")
        figures = {
            at: f"{float(v) * 100**is_share:.12g}" + "%" * is_share
            for at, v in values.items()
            if v[-1:].isdigit()
        }
        if rows := [((names[at], figure), place) for at, figure in figures.items() if at in names]:
            draft.table(["", series.findtext(f"{_C}tx//{_C}v", "")], place, rows)


def _text(element: Any) -> str:
    runs = [("", False)]
    for part in element.iter(f"{MATH}oMath", *(_A + tag for tag in ("p", "br", "r", "fld"))):
        look = part.find(f"{_A}rPr")
        given = {} if look is None else look.attrib
        if part.tag == f"{MATH}oMath":
            runs += equation(part)
        elif part.tag in (f"{_A}p", f"{_A}br"):
            runs.append(("\n", False))
        elif given.get("strike", "noStrike") == "noStrike":
            runs.append((part.findtext(f"{_A}t", ""), float(given.get("baseline", "0").rstrip("%")) > 0))
    return with_superscripts(runs)

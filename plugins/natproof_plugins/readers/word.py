"""Extracts a Word document's body, with its tracked changes accepted."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from typing import Any

import docx

from natproof.toolkit import Draft, FilePlace, Upload, raised
from natproof_plugins.readers.grids import GridRow, write_grid
from natproof_plugins.readers.office import opened

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
# Word stores its own styles' names in English, whatever language it shows them in.
_HEADING = re.compile(r"heading (\d)|title", re.IGNORECASE)
_LIST = re.compile(r"list (?:bullet|number)(?: (\d))?", re.IGNORECASE)
_BODY_LEVEL = 9
# A text box is stored twice, the second time as a fallback for older programs.
_LEFT_OUT = (f"{_W}del", f"{_W}moveFrom", "{*}Fallback")
_HIDING = ("strike", "dstrike", "vanish")
_OFF = ("0", "false", "off")
_TEXT = tuple(_W + tag for tag in ("t", "br", "cr", "tab", "ptab", "noBreakHyphen"))
# These fonts draw other signs for their codes: "mg" with its "m" in Symbol is a microgram.
_FONTS = {
    "Symbol": str.maketrans(
        string.ascii_letters + "-£³´¸¹»®¥·",
        "αβχδεφγηιϕκλµνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−≤≥×÷≠≈→∞•",
    ),
    "Wingdings": dict.fromkeys(range(33, 256), ord("\ufffd")) | str.maketrans("üûþý¨o§", "✓✗☑☒☐☐•"),
}
_PRIVATE_CODES = {0xF000 + code: code for code in range(256)}
_MATH_SIGNS = {f"{_MATH}den": "/", f"{_MATH}sup": "^", f"{_MATH}rad": "√"}

Properties = dict[str, str]


def from_word(file: Upload) -> Draft:
    document = docx.Document(opened(file.content))
    styles, draft, paragraphs, tables = _Styles(document.styles.element), Draft(), 0, 0
    for element in _parts(document.element.body, "p", "tbl"):
        if element.tag == f"{_W}tbl":
            tables += 1
            write_grid(draft, _rows(element, styles, f"table {tables}"))
        elif (text := _text(element, styles)).strip():
            paragraphs += 1
            _write(draft, text, styles.of(element, "pPr", element.style), FilePlace("paragraph", paragraphs))
    return draft


class _Styles:
    def __init__(self, styles: Any) -> None:
        self._by_id = {style.get(f"{_W}styleId"): style for style in styles.iterfind(f"{_W}style")}
        self._resolved: dict[tuple[str | None, str], Properties] = {}

    def of(self, element: Any, group: str, *style_ids: str | None) -> Properties:
        """The properties of a paragraph (`pPr`) or a run (`rPr`): its own over those of its styles."""
        inherited = {name: value for each in style_ids for name, value in self._style(each, group).items()}
        return inherited | _properties(element, group)

    def _style(self, style_id: str | None, group: str) -> Properties:
        if (style_id, group) not in self._resolved:
            self._resolved[style_id, group] = {}  # A style may be based on itself.
            if (style := self._by_id.get(style_id)) is not None:
                implied = _implied_by(style.name_val or "")
                self._resolved[style_id, group] = self.of(style, group, style.basedOn_val) | implied
        return self._resolved[style_id, group]


def _properties(element: Any, group: str) -> Properties:
    marks = (*element.iterfind(f"{_W}{group}/*"), *element.iterfind(f"{_W}{group}/{_W}numPr/*"))
    return {mark.tag.removeprefix(_W): mark.get(f"{_W}val", mark.get(f"{_W}ascii", "")) for mark in marks}


def _implied_by(style_name: str) -> Properties:
    if heading := _HEADING.fullmatch(style_name):
        return {"outlineLvl": str(int(heading[1] or 0) - 1)}
    listed = _LIST.fullmatch(style_name)
    return {"numId": "1", "ilvl": str(int(listed[1] or 1) - 1)} if listed else {}


def _parts(parent: Any, *tags: str) -> Iterator[Any]:
    """The children with these tags, also those inside a content control."""
    for child in parent:
        if child.tag in (f"{_W}sdt", f"{_W}sdtContent", f"{_W}customXml"):
            yield from _parts(child, *tags)
        elif str(child.tag).removeprefix(_W) in tags:
            yield child


def _write(draft: Draft, text: str, properties: Properties, source: FilePlace) -> None:
    # The first level of an outline is 0, and the title stands above it.
    if (level := int(properties.get("outlineLvl", _BODY_LEVEL))) < _BODY_LEVEL:
        draft.heading(text, level + 2, source)
        return
    # A list's number 0 takes the paragraph out of any list.
    depth = 0 if properties.get("numId", "0") == "0" else 1 + int(properties.get("ilvl", 0))
    draft.paragraph([(line, source) for line in text.split("\n")], depth, " " if depth else "\n")


def _text(paragraph: Any, styles: _Styles) -> str:
    pieces = [""]
    for part in paragraph.iter(f"{_W}r", f"{_MATH}t", *_MATH_SIGNS):
        if next(part.iterancestors(*_LEFT_OUT), None) is not None:
            continue
        if part.tag == f"{_W}r":
            text = _run_text(part, styles.of(part, "rPr", paragraph.style, part.style), "".join(pieces[-4:]))
        else:
            text = part.text if part.tag == f"{_MATH}t" else _MATH_SIGNS[part.tag] * bool(len(part))
        pieces += filter(None, [text])
    return "".join(pieces)


def _run_text(run: Any, properties: Properties, before: str) -> str:
    if any(properties.get(mark, "off") not in _OFF for mark in _HIDING):
        return ""
    text = "".join(_drawn(part, properties.get("rFonts", "")) for part in run)
    return raised(before, text) if properties.get("vertAlign") == "superscript" else text


def _drawn(part: Any, font: str) -> str:
    if part.tag == f"{_W}sym":
        text, font = chr(int(part.get(f"{_W}char"), 16)), part.get(f"{_W}font")
    else:
        text = str(part) if part.tag in _TEXT else ""
    return text.translate(_PRIVATE_CODES).translate(_FONTS[font]) if font in _FONTS else text


def _rows(table: Any, styles: _Styles, part: str) -> Iterator[GridRow]:
    above: list[str] = []
    for number, row in enumerate(_parts(table, "tr"), 1):
        cells = [""] * min(row.grid_before, 63)
        for cell in _parts(row, "tc"):
            merged = cell.vMerge == "continue" and len(cells) < len(above)
            text = above[len(cells)] if merged else " ".join(_text(p, styles) for p in cell.iter(f"{_W}p"))
            # Word allows no more columns than this.
            cells += [text] * min(cell.grid_span, 63)
        above = cells
        yield GridRow(cells, FilePlace("row", number, part))

"""Reads a Word document as it is shown, with its tracked changes accepted."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any

import docx
from docx.oxml import parse_xml

from natproof.toolkit import Draft, FilePlace, Upload, with_superscripts
from natproof_plugins.readers.equations import MATH, Run, equation
from natproof_plugins.readers.grids import GridRow, fill_merged, write_grid
from natproof_plugins.readers.numbering import Numbering, W, setting
from natproof_plugins.readers.office import opened

# Word stores its own styles' names in English, whatever language it shows them in.
_HEADING = re.compile(r"heading (\d)|title", re.IGNORECASE)
_LIST = re.compile(r"list (?:bullet|number)(?: (\d))?", re.IGNORECASE)
_BODY_LEVEL = 9
# Word allows no more columns than this.
_WIDEST = 63
# In half points. Less than this only adjusts a letter's place.
_RAISED = 3
# A text box is stored twice, the second time as a fallback for older programs.
_LEFT_OUT = ("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr")
_HIDING = ("strike", "dstrike", "vanish")
_OFF = ("0", "false", "off")
_TEXT = tuple(W + tag for tag in ("t", "br", "cr", "tab", "ptab", "noBreakHyphen"))
# These fonts draw other signs for their codes: "mg" with its "m" in Symbol is a microgram.
_FONTS = {
    "Symbol": str.maketrans(
        string.ascii_letters + "-£³´¸¹»®¥·",
        "αβχδεφγηιϕκλµνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−≤≥×÷≠≈→∞•",
    ),
    "Wingdings 2": dict.fromkeys(range(33, 256), ord("\ufffd")) | str.maketrans("£*RSTQPO", "☐☐☑☒☒☒✓✗"),
    "Wingdings": dict.fromkeys(range(33, 256), ord("\ufffd")) | str.maketrans("üûþýx¨opqr§", "✓✗☑☒☒☐☐☐☐☐•"),
}
_PRIVATE_CODES = {0xF000 + code: code for code in range(256)}

Properties = dict[str, str]


def from_word(file: Upload) -> Draft:
    return _Writer(docx.Document(opened(file.content))).draft


class _Styles:
    def __init__(self, styles: Any) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in styles.iterfind(f"{W}style")}
        self._resolved: dict[tuple[str | None, str], Properties] = {}

    def of(self, element: Any, group: str, *style_ids: str | None) -> Properties:
        """The properties of a paragraph (`pPr`) or a run (`rPr`): its own over those of its styles."""
        inherited = {name: value for each in style_ids for name, value in self._style(each, group).items()}
        return inherited | _properties(element, group)

    def _style(self, style_id: str | None, group: str) -> Properties:
        if (style_id, group) not in self._resolved:
            self._resolved[style_id, group] = {}  # A style may be based on itself.
            if (style := self._by_id.get(style_id)) is not None:
                own = self.of(style, group, style.basedOn_val)
                self._resolved[style_id, group] = own | _implied_by(style.name_val or "", own)
        return self._resolved[style_id, group]


def _properties(element: Any, group: str) -> Properties:
    marks = (*element.iterfind(f"{W}{group}/*"), *element.iterfind(f"{W}{group}/{W}numPr/*"))
    return {mark.tag.removeprefix(W): mark.get(f"{W}val", mark.get(f"{W}ascii", "")) for mark in marks}


def _implied_by(style_name: str, own: Properties) -> Properties:
    if heading := _HEADING.fullmatch(style_name):
        return {"outlineLvl": str(int(heading[1] or 0) - 1)}
    listed = _LIST.fullmatch(style_name)
    return {"numId": own.get("numId", "none"), "depth": listed[1] or "1"} if listed else {}


def _parts(parent: Any, *tags: str) -> Iterator[Any]:
    """The children with these tags, also those inside a content control."""
    for child in parent:
        if child.tag in (f"{W}sdt", f"{W}sdtContent", f"{W}customXml"):
            yield from () if _is_prompt(child) else _parts(child, *tags)
        elif str(child.tag).removeprefix(W) in tags:
            yield child


def _is_prompt(element: Any) -> bool:
    """A control that is not filled in shows words such as "Choose an item"."""
    return element.tag == f"{W}sdt" and setting(element, f"sdtPr/{W}showingPlcHdr", "0") not in _OFF


class _Writer:
    def __init__(self, document: Any) -> None:
        parts = {link.reltype.rpartition("/")[2]: link for link in document.part.rels.values()}
        found = {
            name: parse_xml(parts[name].target_part.blob if name in parts else "<none/>")
            for name in ("numbering", "footnotes", "endnotes")
        }
        self.draft, self._counted = Draft(), Counter[str]()
        self._styles, self._numbering = _Styles(document.styles.element), Numbering(found["numbering"])
        self._notes = {
            (f"{note.tag}Reference", note.get(f"{W}id")): note
            for note in (*found["footnotes"], *found["endnotes"])
        }
        self._notes_due: list[Any] = []
        self._boxes_due: list[Any] = []
        for name, part in _margins(document):
            self._story(part, name)
        self._story(document.element.body, "")
        self._write_notes()

    def _story(self, story: Any, part: str) -> None:
        """The body, a note, a header or a text box."""
        number = 0
        for element in _parts(story, "p", "tbl"):
            if element.tag == f"{W}tbl":
                self._table(element)
            else:
                text, properties = self._paragraph(element)
                number += bool(text)
                self._write(text, properties, FilePlace("paragraph", number, part), in_body=not part)
            boxes, self._boxes_due = self._boxes_due, []
            for box in boxes:
                self._story(box, f"text box after paragraph {number}")

    def _write(self, text: str, properties: Properties, place: FilePlace, in_body: bool) -> None:
        # The first level of an outline is 0, and the title stands above it.
        if text and in_body and (level := int(properties.get("outlineLvl", _BODY_LEVEL))) < _BODY_LEVEL:
            self._write_notes()
            self.draft.heading(text, level + 2, place)
            return
        # A list's number 0 takes the paragraph out of any list.
        depth = max(int(properties.get("depth", 1)), 1 + int(properties.get("ilvl", 0)))
        depth *= properties.get("numId", "0") != "0"
        self.draft.paragraph([(line, place) for line in text.split("\n")], depth, " " if depth else "\n")

    def _write_notes(self) -> None:
        """At the end of their section, so that they are under its heading and cut no list in two."""
        notes, self._notes_due = self._notes_due, []
        for note in notes:
            kind = note.tag.removeprefix(W)
            self._counted[kind] += 1
            self._story(note, f"{kind} {self._counted[kind]}")

    def _paragraph(self, paragraph: Any) -> tuple[str, Properties]:
        properties = self._styles.of(paragraph, "pPr", paragraph.style)
        text = with_superscripts(self._runs(paragraph, paragraph.style)).strip()
        if "numId" in properties and paragraph.find(f"{W}pPr/{W}rPr/{W}del") is None:
            label = self._numbering.label(properties["numId"], int(properties.get("ilvl", 0)))
            text = text and f"{label} {text}".lstrip()
        return text, properties

    def _runs(self, parent: Any, style: str | None) -> Iterator[Run]:
        for child in parent:
            name = str(child.tag).rpartition("}")[2]
            if child.tag == f"{W}r":
                yield from self._run(child, style)
            elif name == "txbxContent":
                self._boxes_due.append(child)
            elif str(child.tag).startswith(MATH):
                yield from equation([child])
            elif name not in _LEFT_OUT and not _is_prompt(child):
                yield from self._runs(child, style)

    def _run(self, run: Any, style: str | None) -> Iterator[Run]:
        properties = self._styles.of(run, "rPr", style, run.style)
        if any(properties.get(mark, "off") not in _OFF for mark in _HIDING):
            return
        is_raised = float(properties.get("position", "0").removesuffix("pt")) >= _RAISED
        is_raised = is_raised or properties.get("vertAlign") == "superscript"
        for part in run:
            if (note := self._notes.pop((part.tag, part.get(f"{W}id")), None)) is not None:
                self._notes_due.append(note)
            elif text := _drawn(part, properties.get("rFonts", "")):
                yield text, is_raised
            elif part.tag != f"{W}rPr":
                yield from self._runs(part, style)

    def _table(self, table: Any) -> None:
        """A table in a cell follows the outer one, led in by the names of that cell's row and column."""
        self._counted["table"] += 1
        part, rows, inner = f"table {self._counted['table']}", list[list[str]](), list[tuple[Any, int, int]]()
        for top, row in enumerate(_parts(table, "tr")):
            rows.append(cells := [""] * min(row.grid_before, _WIDEST))
            for cell in _parts(row, "tc"):
                left = len(cells)
                cells.append("\n".join(self._paragraph(each)[0] for each in _parts(cell, "p")))
                inner += ((each, top, left) for each in _parts(cell, "tbl"))
                fill_merged(rows, top, left, top + 1, left + min(cell.grid_span, _WIDEST))
                if cell.vMerge == "continue" and top and left < len(rows[top - 1]):
                    fill_merged(rows, top - 1, left, top + 1, len(cells))
        write_grid(self.draft, (GridRow(row, FilePlace("row", at, part)) for at, row in enumerate(rows, 1)))
        for each, top, left in inner:
            names = (
                rows[top][0] * bool(left),
                "".join(rows[0][left : left + 1]) * bool(top),
                rows[top][left],
            )
            if lead_in := " ".join(names).strip().rstrip(":"):
                self.draft.paragraph([(lead_in + ":", FilePlace("row", top + 1, part))])
            self._table(each)


def _margins(document: Any) -> Iterator[tuple[str, Any]]:
    """The headers and footers that some page shows."""
    has_even = document.settings.odd_and_even_pages_header_footer
    for section in document.sections:
        kinds = {"": True, "first_page_": section.different_first_page_header_footer, "even_page_": has_even}
        for kind, name in product(filter(kinds.get, kinds), ("header", "footer")):
            if not (margin := getattr(section, kind + name)).is_linked_to_previous:
                yield name, margin.part.element


def _drawn(part: Any, font: str) -> str:
    """What a part of a run shows. An older form keeps its boxes and lists in the mark that opens a field."""
    if part.tag == f"{W}fldChar":
        if (box := part.find(f"{W}ffData/{W}checkBox")) is not None:
            return "☐" if setting(box, "checked", setting(box, "default", "0")) in _OFF else "☒"
        choices = part.find(f"{W}ffData/{W}ddList")
        chosen = int(setting(choices, "result", setting(choices, "default", "0")))
        return setting(choices, f"listEntry[{chosen + 1}]")
    if part.tag == f"{W}sym":
        text, font = chr(int(part.get(f"{W}char"), 16)), part.get(f"{W}font")
    else:
        text = str(part) if part.tag in _TEXT else ""
    return text.translate(_PRIVATE_CODES).translate(_FONTS[font]) if font in _FONTS else text

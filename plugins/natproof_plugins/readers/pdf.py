"""Opens a PDF and gathers its placed letters into fragments: stretches of one line with no wide gap."""

from __future__ import annotations

import io
import logging
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, product
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTCurve, LTFigure, LTImage, LTPage
from pdfminer.pdfdocument import LITERAL_XREF, PDFDocument, PDFEncryptionError
from pdfminer.pdfexceptions import PDFObjectNotFound
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import LITERAL_IMAGE, PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream
from pdfminer.psparser import LIT
from pdfminer.utils import Matrix

from natproof import InputError
from natproof.toolkit import Draft, Upload, limits, with_superscripts
from natproof_plugins.readers.annotations import Letter, Note, notes_on, with_notes
from natproof_plugins.readers.typeset import Box, Fragment, Page, from_pages

_UNKNOWN = "\ufffd"
_GLYPHS = {
    **{ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(0xFB00, 0xFB07)},
    **dict.fromkeys(range(0xD800, 0xE000), _UNKNOWN),
    # Word draws its bullets from fonts whose letters map to private use.
    **dict.fromkeys((0xF0B7, 0xF0A7, 0x7F), "•"),
    0xAD: "-",
    **{0xF000 + ord(code): box for code, box in zip("¨oqýþx", "☐☐☐☒☑☒", strict=True)},
}
# Gaps, as shares of the size of the type.
_SPACE, _WIDE_SPACE, _COLUMN_GAP = 0.15, 0.45, 0.9
_SMALLER, _DEPTH = 0.9, 0.2
_AROUND = list(product((-1, 0, 1), repeat=2))
# Pictures, and metadata, which may be left unencrypted.
_UNREAD = (LITERAL_IMAGE, LIT("XML"))

log = logging.getLogger("natproof")
# It logs each fault that it mends, in words that a user cannot act on.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


def from_pdf(file: Upload) -> Draft:
    name = file.name
    pages, scans, size = list[Page](), [], 0
    for number, (page, notes) in enumerate(_pages(file.content), 1):
        items = list(_flattened(page))
        fragments = list(_fragments(items, notes, number))
        text = "".join(fragment.text for fragment in fragments)
        if 2 * text.count(_UNKNOWN) > len(text) or (not text and any(map(_is_picture, items))):
            scans.append(number)
            continue
        pages.append(Page(fragments, page.height))
        size += len(text)
        if size > limits.MAX_EVIDENCE_CHARS:
            raise InputError(f"its text is over the limit of {limits.MAX_EVIDENCE_CHARS:,} characters")
    if scans and not size:
        raise InputError("it is scanned, or its letters are only shapes: it has no text; run OCR on it first")
    if scans:
        log.warning("%s: left out %d scanned pages, from page %d; run OCR on it", name, len(scans), scans[0])
    return from_pages(pages)


class _Resources(PDFResourceManager):
    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        """Some fonts give no depth. Here each letter's box reaches equally far below its line."""
        font = super().get_font(objid, spec)
        font.descent = -_DEPTH / (font.vscale or 1)
        return font


class _Device(PDFPageAggregator):
    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        super().begin_page(page, ctm)
        self.page_matrix = ctm

    def handle_undefined_char(self, font: object, cid: int) -> str:
        return _UNKNOWN


def _pages(content: bytes) -> Iterator[tuple[LTPage, list[Note]]]:
    """What each page draws, in the order of drawing. That keeps its columns apart."""
    try:
        document = PDFDocument(PDFParser(io.BytesIO(content)))
    except PDFEncryptionError:
        raise InputError("it is encrypted; save a copy without the password") from None
    _check_streams(document)
    pages = list(PDFPage.create_pages(document))
    if not pages:
        raise ValueError("it has no pages")
    if len(pages) > limits.MAX_PAGES:
        raise InputError(f"it has {len(pages):,} pages; the limit is {limits.MAX_PAGES:,}")
    resources = _Resources()
    device = _Device(resources)
    for page in pages:
        PDFPageInterpreter(resources, device).process_page(page)
        yield device.get_result(), list(notes_on(page, device.page_matrix))


def _check_streams(document: PDFDocument) -> None:
    """pdfminer unpacks a stream of any size, and takes a damaged one for empty. It unpacks no picture."""
    room = limits.MAX_FILE_BYTES
    for number in {number for table in document.xrefs for number in table.get_objids()}:
        try:
            stream = document.getobj(number)
        except PDFObjectNotFound:
            continue
        if not isinstance(stream, PDFStream) or not stream.rawdata or stream.get("Subtype") in _UNREAD:
            continue
        if any(method in LITERALS_FLATE_DECODE for method, _ in stream.get_filters()[:1]):
            packed = stream.rawdata
            # The cross-reference table is never encrypted.
            if stream.decipher and stream.get("Type") is not LITERAL_XREF:
                packed = stream.decipher(number, stream.genno or 0, packed, stream.attrs)
            # Without the header, so that a wrong checksum, which viewers accept, is not looked at.
            room -= len(zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed[2:], room + 1))
            if room < 0:
                raise InputError(f"it unpacks to more than the limit of {limits.MAX_FILE_BYTES:,} bytes")


def _flattened(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        yield from _flattened(item) if isinstance(item, LTFigure) else [item]


def _is_picture(item: object) -> bool:
    return isinstance(item, LTImage) or (isinstance(item, LTCurve) and len(item.pts) > 8)


class _Shapes:
    """A page's small shapes and thin lines, by their height on it."""

    def __init__(self, items: Iterable[Any]) -> None:
        self._at: dict[int, list[LTCurve]] = defaultdict(list)
        for item in items:
            if isinstance(item, LTCurve) and item.height < 20:
                self._at[round((item.y0 + item.y1) / 2)].append(item)

    def strikes(self, letter: Box) -> bool:
        middle = (letter.left + letter.right) / 2
        return any(
            shape.height < 0.15 * letter.height and shape.x0 < middle < shape.x1
            for shape in self._beside(letter)
        )

    def mark(self, letter: Box, letters: Sequence[Letter]) -> str:
        """The bullet or check box that is drawn as a shape before a line's first letter."""
        for shape in sorted(self._beside(letter), key=lambda shape: -shape.width):
            if not (0 < letter.left - shape.x1 < 2 * letter.height and 0 < shape.width < 1.3 * shape.height):
                continue
            if shape.width < 0.55 * letter.height:
                return "• " if shape.fill else "◦ "
            near = (each for at in range(int(shape.y0), int(shape.y1) + 1) for each in self._at.get(at, ()))
            others = chain(
                (Box(*each.bbox) for each in near if each.width < shape.width), (x.box for x in letters)
            )
            frame = Box(*shape.bbox)
            inner = (box for box in others if frame.holds_middle_of(box) and box != frame)
            # A frame may be drawn as two shapes of nearly one size.
            return "☒ " if any(box.right - box.left < 0.85 * shape.width for box in inner) else "☐ "
        return ""

    def _beside(self, letter: Box) -> Iterator[LTCurve]:
        low, high = (round(letter.bottom + share * min(letter.height, 100)) for share in (0.38, 0.68))
        return (shape for height in range(low, high + 1) for shape in self._at.get(height, ()))


def _fragments(items: Sequence[Any], notes: Sequence[Note], page: int) -> Iterator[Fragment]:
    shapes, run = _Shapes(items), list[Letter]()
    letters = with_notes(list(_letters(items)), notes)
    # Where spaces are drawn as letters, a narrow gap without one parts two cells.
    gaps = sum(
        _SPACE < (b.left - a.right) / (a.height or 1) < _WIDE_SPACE for (_, a), (_, b) in pairwise(letters)
    )
    unspaced = _WIDE_SPACE if sum(text == " " for text, _ in letters) > gaps else _COLUMN_GAP
    for text, box in letters:
        if not text.strip():
            run[-1:] = [Letter(text.rstrip() + " ", box) for text, box in run[-1:]]
            continue
        if run and not _continues(run[-1].box, box, _COLUMN_GAP if " " in run[-1].text + text else unspaced):
            yield from _fragment(run, shapes.mark(run[0].box, letters), page)
            run = []
        run.append(Letter(" " if shapes.strikes(box) else text, box))
    if run:
        yield from _fragment(run, shapes.mark(run[0].box, letters), page)


def _letters(items: Iterable[Any]) -> Iterator[Letter]:
    """Each letter once, though it is printed again a little aside to look bold or to cast a shadow."""
    drawn: dict[tuple[str, int, int], Box] = {}
    for item in items:
        if isinstance(item, LTChar) and (box := _upright(item)):
            text, x, y = item.get_text().translate(_GLYPHS), round(box.left / 2), round(box.bottom / 2)
            near = (drawn.get((text, x + right, y + up)) for right, up in _AROUND)
            reach = 0.45 * (box.right - box.left)
            if not any(
                abs(each.left - box.left) + abs(each.bottom - box.bottom) < reach for each in near if each
            ):
                drawn[text, x, y] = box
                yield Letter(text, box)


def _upright(letter: LTChar) -> Box | None:
    """Its box as if the page were turned to read it. A slanting watermark has none."""
    along, up = letter.matrix[:2]
    if abs(up) < 0.2 * abs(along):
        return Box(letter.x0, letter.y0, letter.x1, letter.y1)
    if abs(along) > 0.2 * abs(up):
        return None
    if up > 0:
        return Box(letter.y0, -letter.x1, letter.y1, -letter.x0)
    return Box(-letter.y1, letter.x0, -letter.y0, letter.x1)


def _continues(last: Box, letter: Box, widest_gap: float) -> bool:
    size = max(last.height, letter.height)
    return last.is_level_with(letter) and -size < letter.left - last.right < widest_gap * size


def _fragment(run: Sequence[Letter], mark: str, page: int) -> Iterator[Fragment]:
    size = sorted(box.height for _, box in run)[len(run) * 3 // 4]
    base = sorted(box.bottom for _, box in run if box.height > _SMALLER * size)
    bottom = base[len(base) // 4] if base else run[0].box.bottom
    runs, right = [], run[0].box.right
    for text, box in run:
        is_raised = box.bottom > bottom + (0.2 if box.height < _SMALLER * size else 0.28) * size
        runs += [(" " * (box.left - right > _SPACE * size), False), (text, is_raised)]
        right = box.right
    if text := " ".join(with_superscripts(runs).split()):
        yield Fragment(mark + text, Box(run[0].box.left, bottom, right, bottom + size), page)

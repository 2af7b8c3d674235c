"""Writes PDF, Word, PowerPoint and Excel files for the tests."""

import io

import docx
import openpyxl
import pptx
import pypdf
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def pdf(*pages, password=None):
    """A page is a list of lines, or a content stream. A line is text, a tuple of cells, or "# A heading"."""
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page = writer.add_blank_page(612, 792)
        fonts = DictionaryObject({NameObject("/F1"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = ContentStream(None, None)
        content.set_data(lines if isinstance(lines, bytes) else "\n".join(_drawn(lines)).encode("latin-1"))
        page.replace_contents(content)
        page.compress_content_streams()
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    return saved(writer.write)


def _drawn(lines):
    for row, line in enumerate(lines):
        for column, text in enumerate([line] if isinstance(line, str) else line):
            size = 16 if text.startswith("# ") else 10
            place = f"{72 + 120 * column} {740 - 18 * row}"
            yield f"BT /F1 {size} Tf {place} Td ({text.removeprefix('# ')}) Tj ET"


def word(*parts):
    """A part is a paragraph's text, its text and style, or a table as a list of rows."""
    document = docx.Document()
    for part in parts:
        if isinstance(part, list):
            table = document.add_table(0, len(part[0]))
            for row in part:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        else:
            document.add_paragraph(*[part] if isinstance(part, str) else part)
    return saved(document.save)


def slides(*pages):
    """A slide is a list of lines."""
    deck = pptx.Presentation()
    for lines in pages:
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text = "\n".join(lines)
    return saved(deck.save)


def workbook(**sheets):
    """A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row, cells in enumerate(rows, 1):
            for column, given in enumerate(cells, 1):
                value, form = given if isinstance(given, tuple) else (given, None)
                cell = sheet.cell(row, column, value)
                cell.number_format = form or cell.number_format
    return saved(book.save)

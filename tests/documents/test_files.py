import datetime
import decimal
import gzip
import io
import itertools
import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import docx
import openpyxl
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from natproof import InputError, read_document
from natproof.api import limits
from natproof.api.places import place_of
from natproof.evidence.quotes import quote_of
from natproof.formats.results import read_results
from natproof.toolkit import read_evidence, units_of
from natproof_plugins.english.analyzer import Cues
from saved_files import pdf, saved, word, workbook

FACT = "The ferry leaves from Pier 4."
OTHER = "Tickets are sold on board."
ROWS = [["Branch", "Opened", "Closed"], ["Leeds", "1991", "2014"], ["York", "2003", "2020"]]
PROSE = {
    "a.txt": (f"{OTHER}\n\n{FACT}\n".encode(), "a.txt:3"),
    "windows.txt": (f"\ufeff{OTHER}\r\n\r\n{FACT}\r\n".encode(), "windows.txt:3"),
    "old-mac.txt": (f"{OTHER}\r\r{FACT}\r".encode(), "old-mac.txt:3"),
    "a.md": (f"# Ferry\n{FACT}\n".encode(), "a.md:2"),
    "list.md": (f"1. Buy\n2. Wait\n3. Board\n4. {FACT}\n".encode(), "list.md:4"),
    "A.HTML": (f"<html>\r\n<h1>Ferry</h1>\r\n<p>{OTHER}\r\n<b>{FACT}</b></p>".encode(), "A.HTML:4"),
    "a.pdf": (pdf([OTHER], ["The ferry leaves", "from Pier 4."]), "a.pdf, page 2"),
    "open.pdf": (pdf([FACT], password=""), "open.pdf, page 1"),
    "a.pdf.gz": (gzip.compress(pdf([FACT])), "a.pdf.gz, page 1"),
    "a.docx": (word(("Ferry", "Heading 1"), OTHER, FACT), "a.docx, paragraph 3"),
    "a.xlsx": (workbook(Notes=[[OTHER], [], [FACT]]), "a.xlsx, sheet Notes, row 3"),
    "a.csv": (f"{OTHER}\n{FACT}\n".encode(), "a.csv:2"),
    "a.json": (json.dumps([OTHER, FACT], indent=1).encode(), "a.json:3"),
}
CSV = "".join(",".join(row) + "\n" for row in ROWS)
TABLES = {
    "a.csv": (CSV.encode(), "a.csv:3"),
    "excel.csv": (("\ufeffsep=;\n" + CSV.replace(",", ";")).replace("\n", "\r\n").encode(), "excel.csv:4"),
    "titled.csv": (f"Branches,,\n,,\n{CSV},,\n".encode(), "titled.csv:5"),
    "gaps.csv": (CSV.replace("\n", "\n,,\n").encode(), "gaps.csv:5"),
    "a.tsv": (CSV.replace(",", "\t").encode(), "a.tsv:3"),
    "csv.txt": (CSV.encode(), "csv.txt:3"),
    "a.md": (b"Branch | Opened | Closed\n-|-|-\nLeeds | 1991 | 2014\nYork | 2003 | 2020\n", "a.md:4"),
    "a.html": (("<table>\n" + "".join(f"<tr><td>{'<td>'.join(r)}\n" for r in ROWS)).encode(), "a.html:4"),
    "a.pdf": (pdf([OTHER], [tuple(row) for row in ROWS]), "a.pdf, page 2"),
    "a.docx": (word(OTHER, ROWS), "a.docx, table 1, row 3"),
    "a.xlsx": (
        workbook(Ferry=[[OTHER]], Shops=[["Branches"], [], *([None, *row] for row in ROWS)]),
        "a.xlsx, sheet Shops, row 5",
    ),
    "a.jsonl": (
        "".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) + "\n" for row in ROWS[1:]).encode(),
        "a.jsonl:2",
    ),
}


def read(name, content):
    """Each unit's words after those of its context."""
    units = units_of(read_document(name, content), 0, Cues())
    return [(*(context.sentence.wording for context in unit.context), unit.wording) for unit in units]


@pytest.mark.parametrize("name", PROSE)
def test_a_sentence_proves_from_each_type_at_its_place(engine, tmp_path, monkeypatch, name):
    content, place = PROSE[name]
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    result = engine.prove(FACT, read_document(name))
    assert (result.verdict, result.places[0]) == ("SUPPORTS", place)
    (tmp_path / name).unlink()
    (tmp_path / "saved.jsonl").write_text(json.dumps(result.to_dict()))
    [opened] = read_results("saved.jsonl")
    assert opened.evidence == result.evidence
    assert opened.to_dict()["places"][0] == place


@pytest.mark.parametrize("name", TABLES)
def test_a_cell_proves_from_each_type_at_its_place(engine, name):
    content, place = TABLES[name]
    document = read_document(name, content)
    assert ("York", "Opened", "2003") in [unit[-3:] for unit in read(name, content)]
    [cell] = (unit for unit in units_of(document, 0, Cues()) if unit.text == "2003")
    assert str(place_of(cell.span(), [document])) == place
    for year, verdict in ((2003, "SUPPORTS"), (2020, "REFUTES")):
        result = engine.prove(f"The York branch opened in {year}.", document)
        assert (result.verdict, result.places[0]) == (verdict, place)


def test_a_workbooks_cells_read_as_they_are_shown():
    cells = [(0.125, "0.0%"), (-5, '"$"#,##0.00'), (7, "#,##0 [$€-407]"), (14, '0 "kg"'), 0.1 + 0.2, True]
    cells += [datetime.datetime(2025, 3, 1), datetime.time(9, 30), "a|b *c*"]
    units = read("a.xlsx", workbook(Sheet1=[list("abcdefghi"), cells]))
    shown = ["12.5%", "-$5", "7 €", "14 kg", "0.3", "true", "2025-03-01", "09:30", "a|b *c*"]
    assert [unit[-1] for unit in units] == shown


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (5_250_000, '$#,##0.0,,"M"', "$5.25 million"),
        (12_000, '#,##0,"K"', "12 thousand"),
        (5200, "#,##0,", "5200"),
        (-5200, r"#,##0,;\(#,##0,\)", "-5200"),
        (2134, "00000", "02134"),
        (0.00001, "General", "0.00001"),
        (-1200, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', "-$1200"),
        (0, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', "$0"),
        (-3, r'0 "kg";[Red]\-0 "kg"', "-3 kg"),
        (-5, '0 "up";0 "down"', "5 down"),
        (0, '"Yes";;"No"', "No"),
        (datetime.datetime(2024, 3, 1), "mmm-yy", "March 2024"),
    ],
)
def test_a_number_format_says_what_its_cell_means(value, form, shown):
    assert read("a.xlsx", workbook(Sheet1=[list("abc"), ["x", "y", (value, form)]]))[-1][-1] == shown


def test_stacked_heads_and_a_second_table_keep_their_own_columns():
    rows = [["Region", 2023, None, 2024, None], [None, "Q1", "Q2", "Q1", "Q2"], ["North", 1, 2, 3, 4]]
    rows += [[], ["Staff"], ["Office", "Desks"], ["Oslo", 9]]
    units = read("a.xlsx", workbook(Sheet1=rows))
    assert ("North", "2024 Q2", "4") in units
    assert ("Staff", "Oslo", "Desks", "9") in units


def test_one_decimal_comma_shows_how_a_file_writes_numbers():
    units = read("a.csv", "Shop;Sales;Rent\nLeeds;1.200,5 €;1.250\nYork;3,125;01.02.2024\n".encode())
    assert [unit[-1] for unit in units] == ["Leeds", "1200.5 €", "1250", "York", "3.125", "01.02.2024"]
    assert read("a.csv", b'Shop,Sales\nLeeds,"1,250"\n')[-1][-1] == "1,250"


def test_a_workbooks_decimal_commas_change_only_numbers_that_are_text():
    units = read(
        "a.xlsx", workbook(Sheet1=[list("ab"), ["York", "12,5"], ["Hull", "23.400"], ["Ely", 1.125]])
    )
    assert [unit[-1] for unit in units] == ["York", "12.5", "Hull", "23400", "Ely", "1.125"]


def test_a_comma_in_one_column_does_not_change_the_numbers_of_another():
    units = read("a.csv", b'Coat,Sizes,Price\nElm,"8,10","1,250"\n')
    assert units[-1] == ("Elm", "Price", "1,250")


def test_a_row_of_units_belongs_to_the_head():
    units = read("a.csv", b"Part,Maker,Weight,Count\n,,kg,-\nAxle,Orth,14,2\n")
    assert units[-2:] == [("Axle", "Weight kg", "14"), ("Axle", "Count", "2")]


def test_an_empty_file_is_reported(caplog):
    assert read("a.md", b"\n") == []
    assert "a.md has no text" in caplog.text


def test_a_sheet_of_fields_and_values_has_no_head():
    assert read("a.csv", b"Seats,10\nPrice,$40\n") == [("Seats", "10"), ("Price", "$40")]


def test_word_keeps_structure_and_accepts_tracked_changes():
    parts = ("Care", "Heading 1"), "Do not take:", ("aspirin", "List Bullet"), "The dose is "
    document = docx.Document(io.BytesIO(word(*parts)))
    dose = document.paragraphs[-1]
    dose.add_run("9 mg").font.strike = True
    dose._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>7 mg</w:delText></w:r></w:del>"))
    dose._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>5 mg.</w:t></w:r></w:ins>"))
    units = read("a.docx", saved(document.save))
    assert units[2:] == [("Care", "Do not take:", "aspirin"), ("Care", "The dose is 5 mg.")]


def test_a_word_style_has_the_meaning_of_the_one_that_it_is_based_on():
    document = docx.Document()
    for name, base in (("Clause", "Heading 1"), ("Dash", "List Bullet")):
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[base]
    document.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.strike = True
    for text, style in (("Rule: pets", "Clause"), ("Never bring:", None), ("Dogs.", "Dash"), ("", "Dash")):
        paragraph = document.add_paragraph(text, style)
    paragraph.add_run("Birds. ", "Gone")
    paragraph.add_run("Cats.")
    assert read("a.docx", saved(document.save))[3:] == [("Rule: pets", "Never bring:", "Cats.")]


@pytest.mark.parametrize(
    ("part", "shown"),
    [
        ('<w:r {}><w:sym w:font="Symbol" w:char="F0B3"/><w:t>5 mg</w:t></w:r>', "≥5 mg"),
        ('<w:r {}><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>5 m</w:t></w:r>', "5 µ"),
        ("<m:f {}><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>", "1/2"),
    ],
)
def test_words_symbols_and_equations_are_read(part, shown):
    document = docx.Document()
    document.add_paragraph("Take ")._p.append(parse_xml(part.format(nsdecls("w", "m"))))
    assert read("a.docx", saved(document.save)) == [(f"Take {shown}",)]


def test_a_pdfs_headings_are_found_and_its_broken_words_mended():
    first = ["# Free tier", "Backups of each of the accounts are en-", "crypted and then they are kept", "1"]
    units = read("a.pdf", pdf(first, ["for 7 days.", "# Paid tier", "Backups are kept for 90 days."]))
    assert (
        "Free tier",
        "Backups of each of the accounts are encrypted and then they are kept for 7 days.",
    ) in units
    assert ("Paid tier", "Backups are kept for 90 days.") in units


def test_a_pdfs_wrapped_item_stays_one_sentence():
    start = "Visitors who come by car, by bicycle or on foot may bring their dogs"
    start += " into the gardens on any day but"
    units = read("a.pdf", pdf([f"- {start}", "Sunday.", f"- {start}", "Monday", "- Cats are welcome."]))
    assert units == [(f"{start} Sunday.",), (f"{start} Monday",), ("Cats are welcome.",)]


@pytest.mark.parametrize("name", ["handbook.html", "handbook.pdf"])
def test_a_printed_page_reads_as_the_page_does(name):
    units = read(name, (Path(__file__).parents[1] / "data" / name).read_bytes())
    assert {unit[1:] for unit in units} >= {
        ("The fee is $40.",),
        ("It holds 10⁶ files.",),
        ("You must not take:", "aspirin"),
        ("Paracetamol is allowed.",),
        ("Sales", "South", "2024 Q1", "7"),
        ("Balance", "Assets", "Total", "2023", "(5)"),
        ("Balance", "Debts", "Total", "2024", "(7)"),
        ("Drugs", "Zorbafen extended release tablets", "Dose", "40 mg"),
        ("Drugs", "Melix", "Dose", "5 mg for children, 10 mg for adults and 7 mg for the old"),
        ("History", "The new owners moved the head office to York."),
    }


def test_a_pdfs_running_head_does_not_break_a_sentence_or_a_table():
    bodies = [["The ferry does not"], ["leave today.", "", ("Port", "Pier"), ("Hull", "4")], [("Oban", "7")]]
    pages = [
        ["", "", "", *body, *[""] * (38 - len(body) - 3), f"Ferries, page {n}"]
        for n, body in enumerate(bodies, 7)
    ]
    assert read("a.pdf", pdf(*pages)) == [
        ("The ferry does not leave today.",),
        ("Port", "Hull"),
        ("Hull", "Pier", "4"),
        ("Port", "Oban"),
        ("Oban", "Pier", "7"),
    ]


def test_a_merged_cell_is_in_each_of_its_rows():
    book = openpyxl.Workbook()
    for row in (["Region", "City", "Sales"], ["North", "Leeds", 5], [None, "York", 6], [None, "Bath", 7]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    units = read("a.xlsx", saved(book.save))
    assert ("North", "York", "Sales", "6") in units and ("Bath", "Sales", "7") in units


def test_a_page_gives_only_what_it_shows():
    page = """<script>var a = "<p>One.</p>"</script><p hidden>Two.</p><!-- Three. --><p><s>Four.</s>
    Caf&eacute; <b>un</b>safe, 10<sup>6</sup> *stars* &lt;b&gt;.</p><p>Never:<ul><li>dogs<li>cats</ul>"""
    assert read("a.html", page.encode()) == [
        ("Café unsafe, 10⁶ *stars* <b>.",),
        ("Never:",),
        ("Never:", "dogs"),
        ("Never:", "cats"),
    ]


def test_a_pages_choices_and_unticked_tasks_state_nothing():
    page = """<select><option>It ships free.</select>
    <ul><li><input type=checkbox> It is paid.<li><input type=checkbox checked> It is sent.</ul>"""
    assert read("a.html", page.encode()) == [("It is sent.",)]


def unpacking_hugely():
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", " " * 2_000_000)

    return saved(write)


SCAN = b"q 100 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"
UNREADABLE = {
    "scan.pdf": (pdf(SCAN), "it is scanned"),
    "locked.pdf": (pdf([FACT], password="secret"), "it is encrypted"),
    "cut.pdf": (pdf([FACT])[:300], "it is damaged"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "it is encrypted"),
    "cut.docx": (word(FACT)[:2000], "it is damaged"),
    "word.xlsx": (word(FACT), "is no Excel workbook"),
    "huge.docx": (unpacking_hugely(), "it unpacks to 2,000,000 bytes"),
    "huge.pdf": (pdf(b" " * 2_000_000), "it unpacks to more than the limit"),
    "page.pdf": (b"<html>Not found</html>", "is no PDF"),
    "long.pdf": (bytes(2_000_000), "over the limit of 1,000,000 bytes"),
    "old.doc": (b"\xd0\xcf\x11\xe0", r"save it as \.docx"),
    "cut.json": (b'{\n"a": 1,\n"b": [', "line 3: it is not JSON"),
    "ansi.csv": (b"a,b\nCaf\xe9,1\n", "line 2: byte 0xE9 is not UTF-8"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_named_with_the_cause(monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
    content, cause = UNREADABLE[name]
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_document(name, content)


def test_a_scanned_page_among_others_is_reported(caplog):
    assert read("a.pdf", pdf([FACT], SCAN)) == [(FACT,)]
    assert "left out 1 scanned pages, from page 2" in caplog.text


def test_a_folder_gives_its_documents_and_a_conflict_names_both(engine, tmp_path, caplog):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "a.pdf").write_bytes(pdf([FACT]))
    (tmp_path / "b.md").write_text("# Ferry\n\nThe ferry does not leave from Pier 4.\n")
    for name in ("photo.png", "cut.pdf", "~$b.docx", ".hidden.md"):
        (tmp_path / name).write_bytes(b"\xff")
    folder = read_document(tmp_path)
    assert "left out 1 files" in caplog.text and "cut.pdf: it is damaged" in caplog.text
    assert read_evidence([folder]) == read_evidence(folder)
    assert engine.prove(FACT, folder).places == [f"{tmp_path}/b.md:3", f"{tmp_path}/inner/a.pdf, page 1"]


def test_a_quotation_ends_with_a_sentence_that_ends_in_a_digit(engine):
    result = engine.prove(FACT, read_document("a.md", f"1. {FACT} {OTHER}".encode()))
    assert quote_of(result.steps[0].evidence, result.evidence) == FACT


def test_python_objects_are_evidence():
    given = (SimpleNamespace(page_content="One."), SimpleNamespace(text="Two."), {"page_content": "Three."})
    assert [passage.text for passage in read_evidence(iter(given))] == ["One.", "Two.", "Three."]
    assert read_evidence(given[0])[0].text == "One."
    [order] = read_evidence({"total": decimal.Decimal("9.50"), "on": datetime.date(2025, 3, 1), "gift": None})
    assert json.loads(order.text) == {"total": "9.50", "on": "2025-03-01", "gift": None}


def test_a_data_frame_is_a_table_and_not_its_column_names():
    frame = pytest.importorskip("pandas").DataFrame(ROWS[1:], columns=ROWS[0])
    assert [passage.text for passage in read_evidence(frame)] == [CSV]


@pytest.mark.parametrize(
    ("evidence", "message"),
    [(itertools.repeat("a"), "more passages than the limit"), ({"a": object()}, "it holds a object")],
)
def test_evidence_that_cannot_be_read_is_refused(evidence, message):
    with pytest.raises(InputError, match=message):
        read_evidence(evidence)

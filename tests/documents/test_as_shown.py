"""Files are read as a person sees them. Each kind of fault is saved in several ways, as programs do."""

import datetime
import io
import json
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
import pptx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject

from natproof import InputError, Passage, read_document
from natproof.api.places import place_of
from natproof.toolkit import units_of
from natproof_plugins.english.analyzer import Cues
from saved_files import pdf, saved, workbook

FILES = Path(__file__).parents[1] / "data" / "files"
CASES = [json.loads(line) for line in (FILES / "cases.jsonl").read_text(encoding="utf-8").splitlines()]


def described(passage):
    """Each unit's words after those of its context."""
    units = units_of(passage, 0, Cues())
    return [" / ".join([*(each.sentence.wording for each in u.context), u.wording]) for u in units]


def read(name, content):
    return described(read_document(name, content.encode() if isinstance(content, str) else content))


def place(name, content, words):
    document = read_document(name, content.encode() if isinstance(content, str) else content)
    unit = next(unit for unit in units_of(document, 0, Cues()) if words in unit.text)
    return str(place_of(unit.span(), [document]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_file_supports_what_it_says_and_no_more(engine, case):
    verdict = engine.prove(case["claim"], read_document(FILES / case["file"])).verdict
    assert verdict in case.get("accept", [case.get("label")])


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("☐ Smoking is allowed.\n☑ Pets are allowed.", ["Pets are allowed."]),
        ("[ ] Smoking is allowed.\n[x] Pets are allowed.", ["Pets are allowed."]),
        ("-\xa0[ ] Smoking is allowed.\n\nPets are allowed.", ["Pets are allowed."]),
        ("Smoking is allowed. □\nPets are allowed. ☒", ["Pets are allowed."]),
        ("Smoking is allowed: ☐ Yes ☒ No", ["Smoking is allowed: No"]),
        ("Smoking is allowed ☐ Yes ☒ No", ["Smoking is allowed : No"]),
        ("Smoking is allowed: Yes ☐ No ☒", ["Smoking is allowed: No"]),
        ("The rent is due. Smoking is allowed ☐ Yes ☐ No", ["The rent is due."]),
        ("☐ Smoking is allowed. So is\nvaping.\n\nThe rent is due.", ["The rent is due."]),
        ("☐\n\nSmoking is allowed.\n\nThe rent is due.", ["The rent is due."]),
        ("| ☐ | Smoking is allowed. |\n|-|-|\n| ☒ | Pets are allowed. |", ["Pets are allowed."]),
        (
            "| Room | Pets | Smoking |\n|-|-|-|\n| Attic | ☒ | ☐ |",
            ["Room / Attic", "Attic / Pets / ✓", "Attic / Smoking / ✗"],
        ),
        ("It returns [ ] if it is empty.", ["It returns [ ] if it is empty."]),
        (
            "| false | Smoking is allowed. |\n|-|-|\n| true | Pets are allowed. |",
            ["true / Pets are allowed."],
        ),
        (
            "| Rule | Holds |\n|-|-|\n| Smoking is allowed. | No |\n| Pets | No |",
            ["Rule / Pets", "Pets / Holds / No"],
        ),
    ],
)
def test_only_what_is_ticked_is_stated(text, units):
    assert described(Passage(text)) == units


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("server:\n  port: 80\n  # timeout: 90\n", False),
        ("PORT=80\n#TIMEOUT=90\n", False),
        ("port = 80\n\n; timeout = 90\n", False),
        ("```yaml\nport: 80\n# timeout: 90\n```", True),
        ("# year: 1990\nItem,Price\nLamp,40", True),
    ],
)
def test_a_setting_that_is_commented_out_does_not_count_in_any_text(text, counts):
    assert ("90" in str(described(Passage(text)))) == counts


@pytest.mark.parametrize(
    "name", ["Dockerfile", "app/Dockerfile.dev", "run.sh", "Makefile", ".env.example", "nginx.conf"]
)
def test_a_comment_in_a_script_or_among_settings_states_nothing(engine, name):
    text = '# EXPOSE 8080\r\nEXPOSE 443 # was 8080\r\n\r\necho "room # 12"\r\n'
    document = read_document(name, text.encode())
    assert engine.prove("EXPOSE 8080", document).verdict != "SUPPORTS"
    assert document.text.split() == ["EXPOSE", "443", "echo", '"room', "#", '12"']
    assert document.text.index("echo") == text.index("echo")


@pytest.mark.parametrize(
    ("name", "opening", "counts"),
    [("deploy", "#!/bin/sh\n", False), ("README", "", True), ("env.md", "", True), ("env/NOTES", "", True)],
)
def test_other_files_keep_their_headings_unless_they_open_as_a_script(name, opening, counts):
    assert ("8080" in str(read(name, f"{opening}# Port 8080\nIt is open.\n"))) == counts


@pytest.mark.parametrize(
    ("written", "same", "others"),
    [
        ("10⁶", "1,000,000", ["10", "106", "10⁷"]),
        ("10⁻³", "0.001", ["10", "0.5", "1"]),
        ("2.5 × 10³", "2,500", ["2.5", "1,000"]),
        ("2⁸", "2⁸", ["2", "28"]),
        ("hot", "hot", ["0.5"]),
    ],
)
def test_a_power_is_one_number(engine, written, same, others):
    verdicts = {
        n: engine.prove(f"It holds {n} cups.", f"It holds {written} cups.").verdict for n in (same, *others)
    }
    assert [n for n in verdicts if verdicts[n] == "SUPPORTS"] == [same]


@pytest.mark.parametrize("written", ["1 1/2", "1½", "1 1⁄2"])
def test_a_mixed_fraction_is_one_number(engine, written):
    claims = {n: f"The dose is {n} tablets." for n in ("1.5", "1/2", "1", "11/2")}
    evidence = f"The dose is {written} tablets."
    assert [n for n, claim in claims.items() if engine.prove(claim, evidence).verdict == "SUPPORTS"] == [
        "1.5"
    ]


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("It is <b>1</b>,<b>250</b><i>.5</i> kg.", "It is 1,250.5 kg."),
        ("It is <span>-</span><span>4</span> degrees.", "It is -4 degrees."),
        ("It is 1<sup>1</sup>&frasl;<sub>2</sub> cups.", "It is 1 1⁄2 cups."),
        ("It is 1<sup>1</sup>/<sub>2</sub> cups.", "It is 1 1/2 cups."),
        ("It is 10<span style='vertical-align: super'>6</span> cells.", "It is 10⁶ cells."),
        ("It is 10<sup><span lang=EN>6</span></sup> cells.", "It is 10⁶ cells."),
        ("It is 10<sup>2.5</sup> cells.", "It is 10^2.5 cells."),
        ("It is 300<a href=#n><sup>2</sup></a> kg.", "It is 300 kg."),
        ("It is 300<sup><a href=#n>2</a></sup> kg.", "It is 300 kg."),
        ("It is 300<sup>1</sup> kg.", "It is 300 kg."),
        (
            "It is <math><msup><mn>10</mn><mn>6</mn></msup><annotation>x</annotation></math> kg.",
            "It is 10⁶ kg.",
        ),
        ("It is <math><mn>2</mn><mfrac><mn>3</mn><mn>4</mn></mfrac></math> kg.", "It is 2 3/4 kg."),
        ("<p><i aria-checked=false></i> It is blue.<p aria-checked=true>It is red.", "It is red."),
        ("It is <select><option>Monday<option selected>Friday</select>.", "It is Friday."),
        ("<textarea>It is R&amp;D.</textarea><input type=hidden value=No>", "It is R&D."),
        ("It is <input type=number value=7> kg.", "It is 7 kg."),
        (
            "<label>It is red. <input type=radio></label><br>It is blue. <input type=radio checked>",
            "It is blue.",
        ),
        ("It is <span style='opacity: 0'>not </span><span style='opacity:0.5'>red</span>.", "It is red."),
        ("It is <span style='font-size:0px'>not <b style='font-size:9pt'>red</b></span>.", "It is red."),
        ("<p style='position:absolute;left:-9999px'>It is blue.</p>It is red.", "It is red."),
        ("<div style='max-height:0;overflow:hidden'>It is blue.</div>It is red.", "It is red."),
        (
            "<style>.a, #b {display: none} @media print {.c {display: none}}</style>"
            "<p class='x a'>It is blue.<p id=b>It is grey.<p class=c>It is red.",
            "It is red.",
        ),
        (
            "<style>.c1{text-decoration:line-through}</style>It is <span class=c1>blue</span> red.",
            "It is red.",
        ),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(page, shown):
    assert read("a.html", page) == [shown]


@pytest.mark.parametrize(
    ("head", "encoding"),
    [('<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1">', "cp1252"), ("", "utf-16")],
)
def test_a_page_is_decoded_as_it_declares(head, encoding):
    assert read("a.html", f"{head}<p>The café takes €.".encode(encoding)) == ["The café takes €."]


def drawn(*parts):
    return " ".join(f"BT /F1 10 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in parts).encode()


def annotated(page, *notes):
    def written(value):
        if isinstance(value, dict):
            return DictionaryObject({NameObject(f"/{key}"): written(each) for key, each in value.items()})
        if isinstance(value, list):
            return ArrayObject(map(written, value))
        if isinstance(value, str):
            return NameObject(value) if value.startswith("/") else TextStringObject(value)
        return FloatObject(value)

    writer = pypdf.PdfWriter(io.BytesIO(pdf(page)))
    for note in notes:
        writer.add_annotation(0, note if isinstance(note, DictionaryObject) else written(note))
    return saved(writer.write)


def field(rect, **entries):
    return {"Subtype": "/Widget", "FT": "/Tx", "Rect": rect, **entries}


GRID = [["Item", "Colour", "Price"], ["Lamp", "red", "40"], ["Desk", "blue", "90"], ["Chair", "green", "25"]]
CELLS = [(72 + 100 * x, 700 - 12 * y, text) for y, row in enumerate(GRID) for x, text in enumerate(row)]
ABOVE, BELOW = (
    (72, 740, "Our shops have asked the same prices for their goods since last May."),
    (72, 620, "All are new."),
)
PDFS = {
    "a line printed twice": (
        pdf(drawn((72, 700, "The fine is 11 all told."), (72.4, 700.3, "The fine is 11 all told."))),
        ["The fine is 11 all told."],
    ),
    "a field on a line of underscores": (
        annotated(drawn((72, 700, "The deposit is ________ euros.")), field([136, 697, 180, 711], V="450")),
        ["The deposit is 450 euros."],
    ),
    "a choice, with its value in its parent": (
        annotated(
            drawn((72, 700, "The hall is closed on")),
            field(
                [168, 697, 230, 711], FT="/Ch", Parent={"V": "5", "Opt": [["1", "Monday"], ["5", "Friday"]]}
            ),
        ),
        ["The hall is closed on Friday"],
    ),
    "check boxes": (
        annotated(
            drawn((90, 700, "Smoking is allowed."), (90, 680, "Pets are allowed.")),
            field([72, 698, 84, 710], FT="/Btn", AS="/Off"),
            field([72, 678, 84, 690], FT="/Btn", AS="/Yes"),
        ),
        ["Pets are allowed."],
    ),
    "drawn boxes": (
        pdf(
            drawn((90, 700, "Smoking is allowed."), (90, 680, "Pets are allowed."))
            + b" 72 699 9 9 re S 72 679 9 9 re S 73 684 m 76 680 l 80 687 l S"
        ),
        ["Pets are allowed."],
    ),
    "a typed note": (
        annotated(
            drawn((72, 700, "The rent is due."), (72, 600, "It ends here.")),
            FreeText(text="The café is shut.", rect=(72, 640, 300, 660)),
        ),
        ["The rent is due.", "The café is shut.", "It ends here."],
    ),
    "one word struck out": (
        annotated(
            drawn((72, 700, "It is"), (93, 700, "not"), (110, 700, "red.")),
            {"Subtype": "/StrikeOut", "Rect": [92, 697, 108, 709]},
        ),
        ["It is red."],
    ),
    "a raised numerator": (
        pdf(
            b"BT /F1 10 Tf 72 700 Td (Take 1) Tj /F1 6 Tf 4 Ts (1) Tj 0 Ts (/2) Tj"
            b" /F1 10 Tf ( tablets.) Tj ET"
        ),
        ["Take 1 1/2 tablets."],
    ),
    "a page with nothing on it": (pdf(b""), []),
}


@pytest.mark.parametrize("kind", PDFS)
def test_a_pdf_reads_as_a_viewer_shows_it(kind):
    assert read("a.pdf", PDFS[kind][0]) == PDFS[kind][1]


@pytest.mark.parametrize(
    "order",
    [lambda c: (c[0], -c[1]), lambda c: (-c[1], -c[0]), lambda c: (-c[0], -c[1])],
    ids=["by column", "rows from the right", "columns from the right"],
)
def test_a_pdfs_table_reads_the_same_in_whatever_order_it_is_drawn(order):
    units = read("a.pdf", pdf(drawn(ABOVE, *sorted(CELLS, key=order), BELOW)))
    assert units == read("a.pdf", pdf(drawn(ABOVE, *CELLS, BELOW)))
    assert "Desk / Price / 90" in units


def test_a_pdfs_cells_may_stand_close_where_its_spaces_are_drawn():
    cells = [({72: 72, 172: 101, 272: 136}[x], y, text) for x, y, text in CELLS]
    assert "Chair / Price / 25" in read("a.pdf", pdf(drawn(ABOVE, *cells, BELOW)))


def test_a_stroke_through_a_word_counts_whatever_its_font_says_of_its_depth():
    page = drawn((72, 700, "It is"), (93, 700, "not"), (110, 700, "red.")) + b" 93 702.7 m 107 702.7 l S"
    writer = pypdf.PdfWriter(io.BytesIO(pdf(page)))
    font = writer.pages[0]["/Resources"]["/Font"]["/F1"]
    font[NameObject("/BaseFont")] = NameObject("/Own")
    font[NameObject("/Widths")] = ArrayObject([FloatObject(380)] * 128)
    assert read("a.pdf", saved(writer.write)) == ["It is red."]


def test_a_pdfs_columns_of_prose_stay_apart():
    left = ["The ferry leaves the harbour", "at nine in the morning and it", "comes back late at night."]
    right = ["Tickets for the crossing are", "sold on board by the crew", "and by nobody else."]
    page = drawn(
        *((x, 700 - 12 * y, line) for x, lines in ((72, left), (300, right)) for y, line in enumerate(lines))
    )
    assert read("a.pdf", pdf(page)) == [" ".join(left), " ".join(right)]


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def old_box(state):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>{state}</w:checkBox>'
        "</w:ffData></w:fldChar></w:r>"
    )


def with_paragraphs(*paragraphs, document=None):
    document = document or docx.Document()
    for inner in paragraphs:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w', 'm', 'wp')}>{inner}</w:p>"))
    return saved(document.save)


UP = '<w:vertAlign w:val="superscript"/>'
PARAGRAPHS = {
    "old check boxes": (
        [
            old_box('<w:default w:val="1"/><w:checked w:val="0"/>') + run("It is red."),
            old_box('<w:default w:val="0"/><w:checked/>') + run("It is new."),
        ],
        ["It is new."],
    ),
    "a symbol for a box": (
        ['<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>' + run(" It is red."), run("It is new.")],
        ["It is new."],
    ),
    "a power in two runs": (
        [run("It is 10") + run("-", UP) + run("1", UP) + run("2", UP) + run(" m.")],
        ["It is 10⁻¹² m."],
    ),
    "a typed fraction": (
        [run("Take 1") + run("1", UP) + run("/") + run("2", '<w:vertAlign w:val="subscript"/>')],
        ["Take 1 1/2"],
    ),
    "a power in an equation": (
        [
            run("It is ") + "<m:oMath><m:sSup><m:e><m:r><m:t>10</m:t></m:r></m:e>"
            "<m:sup><m:r><m:t>6</m:t></m:r></m:sup></m:sSup></m:oMath>"
        ],
        ["It is 10⁶"],
    ),
    "a control that is not filled in": (
        [
            run("It is ") + f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
            f"<w:sdtContent>{run('Choose')}</w:sdtContent></w:sdt>" + run("new.")
        ],
        ["It is new."],
    ),
    "a text box inside a sentence": (
        [
            run("The room is 4")
            + f"<w:r><w:drawing><wp:anchor><w:txbxContent><w:p>{run('20 guests come.')}</w:p>"
            "</w:txbxContent></wp:anchor></w:drawing></w:r>" + run(" metres long.")
        ],
        ["The room is 4 metres long.", "20 guests come."],
    ),
}


@pytest.mark.parametrize("kind", PARAGRAPHS)
def test_a_word_paragraph_reads_as_word_shows_it(kind):
    assert read("a.docx", with_paragraphs(*PARAGRAPHS[kind][0])) == PARAGRAPHS[kind][1]


def test_word_numbers_its_clauses_at_each_level():
    document = docx.Document()
    levels = [("upperRoman", "Article %1", 14), ("lowerLetter", "Clause %1(%2)", 1)]
    rules = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (form, text, start) in enumerate(levels)
    )
    numbering = document.part.numbering_part.element
    numbering.append(parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="70">{rules}</w:abstractNum>'))
    first, second = numbering.add_num(70), numbering.add_num(70)
    second.add_lvlOverride(0).add_startOverride(2)
    items = [(first, 0), (first, 1), (first, 1), (first, 0), (first, 1), (second, 0), (second, 0)]
    paragraphs = (
        f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{own.numId}"/></w:numPr></w:pPr>'
        f"{run('holds.')}"
        for own, depth in items
    )
    labels = [
        unit.split(" / ")[-1].split()[1]
        for unit in read("a.docx", with_paragraphs(*paragraphs, document=document))
    ]
    assert labels == ["XIV", "XIV(a)", "XIV(b)", "XV", "XV(a)", "II", "III"]


def test_words_headers_and_notes_have_their_places():
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = "All prices are in euros."
    document.sections[0].first_page_header.paragraphs[0].text = "No page shows this."
    content = with_paragraphs(run("It is 40."), document=document)
    assert read("a.docx", content) == ["All prices are in euros.", "It is 40."]
    assert place("a.docx", content, "euros") == "a.docx, footer, paragraph 1"
    assert (
        place("a.docx", (FILES / "word-footnote.docx").read_bytes(), "14")
        == "a.docx, footnote 1, paragraph 1"
    )


def strict(content):
    def write(buffer):
        with zipfile.ZipFile(io.BytesIO(content)) as usual, zipfile.ZipFile(buffer, "w") as copy:
            for name in usual.namelist():
                part = usual.read(name)
                for kind in (b"spreadsheetml", b"officeDocument", b"presentationml", b"drawingml"):
                    part = part.replace(
                        b"schemas.openxmlformats.org/%s/2006" % kind, b"purl.oclc.org/ooxml/" + kind
                    )
                copy.writestr(name, part)

    return saved(write)


def test_a_strict_workbook_is_read():
    assert read("a.xlsx", strict(workbook(Sheet1=GRID))) == read("a.xlsx", workbook(Sheet1=GRID))


def merged(rows, *ranges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in ranges:
        book.active.merge_cells(cells)
    return saved(book.save)


MERGED = {
    "a.xlsx": merged([["Item", "Cost"], ["Lamp", 100], ["Desk"], ["Chair", 30]], "B2:B3"),
    "a.html": (
        b"<table><tr><th>Item<th>Cost<tr><td>Lamp<td rowspan=2>100<tr><td>Desk<tr><td>Chair<td>30</table>"
    ),
}
MERGED["in-place.md"] = MERGED["a.html"]


@pytest.mark.parametrize("name", MERGED)
def test_a_merged_amount_is_in_each_row_and_is_added_once(engine, name):
    assert "Desk / Cost / 100" in read(name, MERGED[name])
    verdicts = [
        engine.prove(f"The total cost is {n}.", read_document(name, MERGED[name])).verdict for n in (130, 230)
    ]
    assert verdicts == ["SUPPORTS", "REFUTES"]


def test_a_cell_merged_across_a_table_is_its_title_or_heads_its_rows():
    rows = [["2024 prices"], ["Item", "Colour", "Price"], ["Indoors"], GRID[1], ["Outdoors"], GRID[2]]
    assert "2024 prices / Outdoors / Desk / Price / 90" in read(
        "a.xlsx", merged(rows, "A1:C1", "A3:C3", "A5:C5")
    )


@pytest.mark.parametrize(
    ("head", "cell", "shown"),
    [
        ("Sales (£000)", (45_000, "#,##0,"), "45"),
        ("Sales, $m", (4_500_000, "0.0,,"), "4.5"),
        ("Sales", (45_000, "#,##0,"), "45000"),
        ("Time", (datetime.timedelta(hours=26, seconds=5), "[h]:mm:ss"), "26:00:05"),
        ("Time", (datetime.timedelta(minutes=75, seconds=30), "[mm]:ss"), "75:30"),
        ("Time", (datetime.time(0, 4, 30, 500_000), "mm:ss.0"), "4:30.5"),
        ("Note", CellRichText("It is ", TextBlock(InlineFont(strike=True), "not "), "red."), "It is red."),
    ],
)
def test_a_cell_reads_as_excel_shows_it(head, cell, shown):
    assert read("a.xlsx", workbook(Sheet1=[["Shop", head, "Town"], ["North", cell, "Oslo"]]))[1].endswith(
        f"/ {shown}"
    )


@pytest.mark.parametrize(
    ("table", "unit"),
    [
        (
            "Goods,,,Staff,\nItem,Price,,Worker,Age\nLamp,40,,Painter,51\n,,,Joiner,33",
            "Staff / Joiner / Age / 33",
        ),
        ("Item,Price,,Year,Rent\nLamp,40,,2023,51\nDesk,90,,2024,33", "2024 / Rent / 33"),
        ("Item,Note,,2023,2024\nCash,a,,5,6\nDebt,b,,7,8", "Debt / 2024 / 8"),
        ("Lamp,Oslo,40\nDesk,Lima,90", "Lamp / 40"),
        ('"Lamp";"Oslo";"40,5"\n"Desk";"Lima";"90,25"', "Lamp / 40.5"),
        ("Lamp;40,5\nDesk;90,25", "Lamp / 40.5"),
        ("Leeds,1991,2014\nYork,2003,2020", "Leeds / 2014"),
        ("Ada,Sales,Oslo\nBen,Sales,Lima", "Ada / Oslo"),
        ("Ada,2024-03-01\nBen,2024-04-09", "Ada / 2024-03-01"),
        ("Region,2023,2024\nNorth,5,6", "North / 2024 / 6"),
        ("Weight,5 kg,10 kg\nPrice,$4,$7", "Price / 10 kg / $7"),
        ("Name,City,Colour\nAda,Oslo,red\nBen,Lima,blue", "Ben / Colour / blue"),
    ],
)
def test_a_tables_head_and_its_neighbours_are_told_from_its_rows(table, unit):
    assert unit in read("a.csv", table)


@pytest.mark.parametrize(
    ("rows", "unit"),
    [
        ("<tr><td>Lamp<td>Oslo<td>40<tr><td>Desk<td>Lima<td>90", "Lamp / 40"),
        ("<tr><td>Item<td>Town<td>Price<tr><td>Desk<td>Lima<td>90", "Desk / Price / 90"),
        (
            "<tr><td>Room<td colspan=2>Rate<tr><td><td>May<td>June<tr><td>Loft<td>9<td>5",
            "Loft / Rate June / 5",
        ),
    ],
)
def test_a_pages_table_that_marks_no_head_is_judged_as_a_sheet_is(rows, unit):
    assert unit in read("a.html", f"<table>{rows}</table>")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_delimited_text_reads_in_place_as_its_file_does(ending):
    table = (
        'Item,Note,Price\nLamp, "a ""tall"" and, red one",40\n"Desk","in\ntwo",""\nChair,5" wide,"1,250"\n'
    )
    table = table.replace("\n", ending)
    assert described(Passage(table)) == read("a.csv", table)


SETTINGS = {
    "a.yaml": "base: &base\n  retries: 3\nserver:\n  <<: *base\n  # timeout: 90\n  port: 8080 # was 80\n",
    "a.toml": "[base]\nretries = 3\n[server]\nretries = 3\n# timeout = 90\nport = 8_080 # was 80\n",
    "a.ini": "[base]\nretries = 3\n[server]\nretries: 3\n; timeout = 90\n  port = 8080 ; was 80\n",
    "a.properties": "[base]\nretries=3\n[server]\nretries=3\n! timeout=90\nport=8080\n",
    "a.xml": (
        "<a><base retries='3'/>\n<server>\n<retries>3</retries>\n"
        "<!-- <timeout>90</timeout>\n-->\n<port>8080</port></server></a>"
    ),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_settings_are_records_in_which_no_comment_counts(name):
    units = [unit.removeprefix("a / ") for unit in read(name, SETTINGS[name])]
    assert units == ["base / retries / 3", "server / retries / 3", "server / port / 8080"]
    assert place(name, SETTINGS[name], "8080") == f"{name}:6"


def test_a_setting_reads_as_it_is_written():
    assert read("a.yml", "country: no\nversion: 1.10\nowner:\n---\nmode: 0644\n")[-3:] == [
        "country / no",
        "no / version / 1.10",
        "mode / 0644",
    ]
    assert read("a.xml", "<p>It is <b>not</b> red.</p>") == ["p / It is not red."]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_comment_of_restructured_text_ends_with_its_indentation(ending):
    text = ".. It is red.\n\n   It is old.\n\nIt is new.\n\n.. note::\n\n   It is tall.\n"
    text = text.replace("\n", ending)
    units = read("a.rst", text)
    assert units[0] == "It is new." and units[-1].endswith("It is tall.") and "old" not in str(units)
    assert place("a.rst", text, "tall") == "a.rst:9"


def mail(body, subject="Re: Rent", **content):
    message = EmailMessage()
    message["From"], message["Date"], message["Subject"] = (
        "Zoë <zoe@example.org>",
        "Tue, 04 Mar 2025 10:00:00 +0000",
        subject,
    )
    message.set_content(body, **content)
    return bytes(message)


NEW, OLD, WROTE = (
    "The rent is 500 euros.",
    "The rent is 450 euros.",
    "On 3 March 2025, Ben <ben@example.org> wrote:",
)
THREADS = {
    "above": mail(f"{NEW}\n\n{WROTE}\n> {OLD}\n", cte="base64"),
    "below": mail(f"{WROTE}\n> {OLD}\n\n{NEW}\n", charset="iso-8859-1"),
    "wrapped": mail(f"{NEW}\n\nOn 3 March 2025, Ben <ben@example.org>\nwrote:\n\n> {OLD}\n"),
    "outlook": mail(
        f"{NEW}\n\n-----Original Message-----\nFrom: Ben\nSent: 3 March 2025\nSubject: Rent\n\n{OLD}\n"
    ),
    "german outlook": mail(f"{NEW}\n\nVon: Ben\nGesendet: 3 March 2025\nAn: Zoë\nBetreff: Rent\n\n{OLD}\n"),
    "html": mail(
        f"<p>{NEW}</p><div>On 3 March 2025, Ben wrote:</div><blockquote><p>{OLD}</p></blockquote>",
        subtype="html",
    ),
    "outlook html": mail(
        f"<p>{NEW}</p><hr><div><b>From:</b> Ben<br><b>Sent:</b> 3 March 2025</div><p>{OLD}</p>",
        subtype="html",
    ),
}


@pytest.mark.parametrize("kind", THREADS)
def test_a_reply_counts_and_the_message_that_it_quotes_does_not(engine, kind):
    [new], [old] = ([unit for unit in read("a.eml", THREADS[kind]) if unit.endswith(x)] for x in (NEW, OLD))
    assert new.startswith("Message from Zoë") and "04 Mar 2025" in new
    assert (
        old.startswith("Quoted, and perhaps outdated / Message from")
        and "Ben" in old
        and "3 March 2025" in old
    )
    document = read_document("a.eml", THREADS[kind])
    assert engine.prove(NEW, document).verdict == "SUPPORTS" != engine.prove(OLD, document).verdict


def test_a_tickets_from_and_to_open_no_quoted_message(engine):
    content = mail(f"From: Oslo\nTo: Lima\nDate: 5 May\n\n{NEW}\n")
    assert engine.prove(NEW, read_document("a.eml", content)).verdict == "SUPPORTS"


def test_a_forwarded_message_stands(engine):
    content = mail(f"See below.\n\n---------- Forwarded message ---------\nFrom: Ben\n\n{OLD}\n", "Fwd: Rent")
    result = engine.prove(OLD, read_document("a.eml", content))
    assert (result.verdict, result.places[0]) == ("SUPPORTS", "a.eml, message 2, paragraph 1")


def slides():
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[at]) for at in (1, 1, 6))
    first.shapes.title.text, first.placeholders[1].text = "Rules", "Never bring:\ndogs\nIt holds 10"
    _, dogs, holds = first.placeholders[1].text_frame.paragraphs
    dogs.level = 1
    for text, look, value in (("6", "baseline", "30000"), (" or more", "strike", "sngStrike")):
        (added := holds.add_run()).text = text
        added.font._element.set(look, value)
    first.notes_slide.notes_text_frame.text = "The hall is new."
    hidden.shapes.title.text = "It is hidden."
    hidden.element.set("show", "0")
    table = last.shapes.add_table(3, 3, 0, 0, 9, 9).table
    for row, cells in zip(table.rows, GRID, strict=False):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = "" if text == "blue" else text
    table.cell(1, 1).merge(table.cell(2, 1))
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["North", "South"]
    figures.add_series("Share", (0.07, 0.93))
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 9, 9, 9, figures)
    last.shapes.add_group_shape().shapes.add_textbox(0, 99, 9, 9).text = "All are sold."
    return saved(deck.save)


def test_slides_give_their_text_tables_charts_and_notes():
    content = slides()
    units = read("a.pptx", content)
    assert units[:5] == [
        "Rules",
        "Rules / Never bring:",
        "Rules / Never bring: / dogs",
        "Rules / It holds 10⁶",
        "Rules / The hall is new.",
    ]
    assert {
        "Slide 3 / Desk / Colour / red",
        "Slide 3 / North / Share / 7%",
        "Slide 3 / All are sold.",
    } <= set(units)
    assert "hidden" not in str(units) and read("a.pptx", strict(content)) == units
    assert [place("a.pptx", content, words) for words in ("hall", "90")] == [
        "a.pptx, notes, slide 1",
        "a.pptx, slide 3",
    ]


def test_a_shape_that_has_an_equation_is_read():
    deck = pptx.Presentation()
    shape = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    shape.text = "Take 1"
    terms = "<m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den>"
    shape.element.find(".//{*}p").append(parse_xml(f"<m:oMath {nsdecls('m')}><m:f>{terms}</m:f></m:oMath>"))
    compatibility = "http://schemas.openxmlformats.org/markup-compatibility/2006"
    stored = parse_xml(f'<AlternateContent xmlns="{compatibility}"><Choice/></AlternateContent>')
    shape.element.addprevious(stored)
    stored[0].append(shape.element)
    assert read("a.pptx", saved(deck.save))[-1] == "Slide 1 / Take 1 1/2"


LAUGHS = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}' if n else 'x' * 999] * 9)}]\n" for n in range(9))
UNREADABLE = {
    "cut.yaml": ("a: 1\nb: [1,\n", "is no YAML.*line 3"),
    "template.yaml": ("a: 1\nb: {{ name }}\n", "the key at line 2 is not text"),
    "deep.yaml": ("[" * 5000, "nest"),
    "laughs.yaml": (LAUGHS, "over the limit"),
    "cut.toml": ("a = 1\nb = \n", "is no TOML.*line 2"),
    "cut.xml": ("<a>\n<b></a>", "is no XML.*line 2"),
    "deep.xml": ("<a>" * 500, "nested more than 100 deep"),
    "text.eml": ("Hello.", "is no e-mail"),
    "text.pptx": ("Hello.", "is no PowerPoint file"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(name):
    with pytest.raises(InputError, match=f"{name}.*{UNREADABLE[name][1]}"):
        read(name, UNREADABLE[name][0])

"""One claim against one generated document of each kind, under the symbolic prover, with the engine loaded.
The time is for reading the file, cutting it into units, indexing them and proving: the best of three."""

import gc
import json
import time
from collections.abc import Callable
from pathlib import Path

from tests.saved_files import pdf, slides, word, workbook

from benchmarks.markdown import table
from natproof import Engine, read_document

TITLE = "Ten times the document, in each format"
TIMED = True

RECORDS = 1_000
CLAIM = "The York branch opened in 2003."

Rows = list[tuple[str, int]]


def each(form: str, head: str = "") -> Callable[[Rows], bytes]:
    return lambda rows: (head + "".join(form.format(*row) for row in rows)).encode()


def sentences(rows: Rows) -> list[str]:
    return [f"The {name} branch opened in {year}." for name, year in rows]


WRITERS: dict[str, Callable[[Rows], bytes]] = {
    "paragraph.txt": each("The {} branch opened in {}. "),
    "sections.md": each("## {0}\n\nThe **{0}** branch opened in {1}.\n\n"),
    "list.md": each("- The {} branch opened in {}.\n", "Branches:\n\n"),
    "table.md": each("| {} | {} |\n", "| Branch | Opened |\n|---|---|\n"),
    "table.csv": each("{},{}\n", "Branch,Opened\n"),
    "table.html": each("<tr><td>{}</td><td>{}</td></tr>\n", "<table><tr><th>Branch</th><th>Opened</th></tr>"),
    "records.json": lambda rows: json.dumps(
        [{"branch": name, "opened": year} for name, year in rows]
    ).encode(),
    "talk.txt": each("Mira: When did you open {0}?\nTomas: The {0} branch opened in {1}.\n"),
    "settings.yaml": each("- branch: {}\n  opened: {}\n"),
    "settings.toml": each('[[branches]]\nbranch = "{}"\nopened = {}\n'),
    "settings.ini": each("[{} branch]\nopened = {}\n"),
    "records.xml": lambda rows: b"<all>\n%s</all>" % each('<shop branch="{}" opened="{}"/>\n')(rows),
    "paragraphs.rst": each("The {} branch opened in {}.\n\n.. checked\n\n"),
    "message.eml": each("The {} branch opened in {}.\n\n", "From: Ana\n\n"),
    "slides.pptx": lambda rows: slides(*(sentences(rows[at : at + 20]) for at in range(0, len(rows), 20))),
    "table.xlsx": lambda rows: workbook(Sheet1=[["Branch", "Opened"], *map(list, rows)]),
    "paragraphs.docx": lambda rows: word(*sentences(rows)),
    "pages.pdf": lambda rows: pdf(*(sentences(rows[at : at + 35]) for at in range(0, len(rows), 35))),
}


def best_seconds(name: str, records: int) -> float:
    rows = [(f"Town{number}", 1800 + number % 200) for number in range(records)]
    content = WRITERS[name]([*rows, ("York", 2003)])
    return min(seconds(name, content) for _ in range(3))


def seconds(name: str, content: bytes) -> float:
    engine = Engine("symbolic")
    engine.prove(CLAIM, CLAIM)
    gc.collect()
    start = time.process_time()
    verdict = engine.prove(CLAIM, read_document(name, content)).verdict
    if verdict != "SUPPORTS":
        raise RuntimeError(f"{name} of {len(content):,} bytes gave {verdict}")
    return time.process_time() - start


def measure(data: Path, work: Path) -> str:
    lines = []
    for name in WRITERS:
        small, large = (best_seconds(name, count) for count in (RECORDS, 10 * RECORDS))
        lines.append([name, small, large, f"{large / small:.1f}"])
    return table(["file", f"{RECORDS:,} records, CPU s", f"{10 * RECORDS:,} records, CPU s", "times"], lines)

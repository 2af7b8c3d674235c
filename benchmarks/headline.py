"""Writes the README's table from the results that the sections `grounding` and `accuracy` report."""

import re
from pathlib import Path

from benchmarks import grounding
from benchmarks.markdown import table
from benchmarks.results import DEFAULT, black_box, figures, results

README = Path(__file__).parent.parent / "README.md"
SECTIONS = frozenset({"grounding", "accuracy"})

_REAL = {
    "sentences of real answers and summaries, eight sets *": grounding.PROSE,
    "sentences about JSON records and tables, three sets *": grounding.RECORDS,
}
_CLAIMS = (
    ("kinds under negation (MoNLI)", "monli", "accuracy"),
    ("quantifiers (MED)", "med", "accuracy"),
    ("negation (SNLI and MNLI, negated)", "negation-nli", "accuracy"),
    ("quantities (EQUATE) *", "equate", "accuracy"),
    ("everyday scenes (SICK)", "sick", "accuracy"),
    ("the same words in another order (PAWS) *", "paws", "accuracy"),
    ("Wikipedia facts (FEVER)", "fever", "accuracy"),
    ("Wikipedia revisions (VitaminC)", "vitaminc", "accuracy"),
    ("claims written to fool people (Fool Me Twice) *", "fool-me-twice", "accuracy"),
)


def write_headline(data: Path, work: Path, readme: Path = README) -> None:
    lines = []
    for name, files in _REAL.items():
        shares = grounding.side_by_side(data, work, files)
        lines.append([name, "balanced", *(f"{share:.2f}" for share in shares)])
    for name, file, measure in _CLAIMS:
        found = figures(results(data, work, DEFAULT, file)), black_box(data, work, file)
        lines.append([name, measure, *(f"{each[measure]:.2f}" for each in found)])
    written = table(["what is checked", "measure", "natproof", "black box"], lines)
    between = re.compile(r"(?<=<!-- headline -->\n).*(?=<!-- end of headline -->)", re.DOTALL)
    readme.write_text(between.sub(lambda _: f"{written}\n", readme.read_text("utf-8")), "utf-8")

"""The manual's links lead somewhere, and its examples print what it says."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from natproof.api import limits
from natproof.formats.results import check_record
from natproof.inputs.rows import Row

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "benchmarks" / "README.md"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


@pytest.mark.parametrize(
    "page",
    ["../README.md", "answers.md", "cli.md", "documents.md", "formats.md", "negation.md", "records.md"],
)
def test_commands_print_what_is_shown(page, tmp_path):
    examples = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")))
    assert examples
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for command, shown in examples:
        printed = subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert printed.stdout == shown, command


def test_the_readmes_programs_run():
    programs = blocks("../README.md", "python")
    assert programs
    subprocess.run([sys.executable, "-c", "\n".join(programs)], check=True)


def test_the_row_and_the_result_shown_are_read_as_they_stand():
    row, result = map(json.loads, blocks("formats.md", "json"))
    assert Row.read(row, 1).evidence[0].title == "Ada"
    assert check_record(result).to_dict() == result


def test_every_limit_is_stated():
    stated = re.findall(r"\| ([\d,]+)(?: characters)? \|", prose(ROOT / "docs" / "formats.md"))
    assert {f"{value:,}" for name, value in vars(limits).items() if name.startswith("MAX_")} <= set(stated)

import importlib
import sys
from pathlib import Path

import pytest


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return lambda name: importlib.import_module(f"benchmarks.{name}")


def test_a_section_is_replaced_and_the_order_is_stable(module, tmp_path):
    document = tmp_path / "benchmarks.md"
    for name, text in [
        ("syntax", "Z1"),
        ("speed", "S1"),
        ("sizing", "A1"),
        ("refusals", "R1"),
        ("accuracy", "C1"),
        ("speed", "S2"),
    ]:
        module("document").write_section(name, text, document)
    assert [line for line in document.read_text().splitlines() if len(line) == 2] == ["C1", "S2", "A1", "Z1"]


def test_a_table_escapes_its_cells(module):
    written = module("markdown").table(["op", "share"], [["|", 0.5], ["=", None]])
    assert written == "| op | share |\n| --- | ---: |\n| \\| | 0.500 |\n| = | – |"


def test_a_commands_memory_is_its_own(module):
    ballast = b"x" * 200_000_000
    measured = module("command").run(sys.executable, "-S", "-c", "print(len(b'x' * 50_000_000))")
    assert measured.stdout == "50000000\n"
    assert 50 < measured.peak_mb < len(ballast) / 2e6

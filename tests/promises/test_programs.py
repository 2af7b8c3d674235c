"""A program written against a release keeps working."""

import json
import os
import pkgutil
import runpy
import subprocess
import sys
from pathlib import Path

import click
import pytest

from natproof.apps.cli import main
from natproof.testing import check_prover, check_source

RELEASED = Path(__file__).with_name("0.1.0")
LATER = Path(__file__).with_name("64c1298")
FLAGS = {each.name: json.loads((each / "flags.json").read_bytes()) for each in (RELEASED, LATER)}
each_release = pytest.mark.parametrize("folder", [RELEASED, LATER], ids=lambda folder: folder.name)


@each_release
def test_every_name_imports(folder):
    assert all(pkgutil.resolve_name(name) is not None for name in (folder / "names.txt").read_text().split())


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release in FLAGS for name in FLAGS[release]]
)
def test_a_command_keeps_its_flags(release, name):
    command = main
    for word in name.split():
        command = command.get_command(click.Context(command), word)
    flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    assert set(FLAGS[release][name].split()) - flags == set()


@each_release
def test_the_python_page_runs(folder, capsys):
    runpy.run_path(folder / "manual-python.py")
    assert "⊑" in capsys.readouterr().out


def test_the_records_page_runs():
    assert list(runpy.run_path(LATER / "manual-records.py")["frame"]["score"]) == [1, 0]


def test_the_tutorials_prover_that_reasons_works():
    cases = [
        ("Rex is not a dog.", "Rex is a poodle.", "REFUTES"),
        ("Ana does not own a poodle.", "Ana does not own a dog.", "SUPPORTS"),
        ("Brazil beat Norway.", "Norway beat Brazil.", "NOT ENOUGH INFO"),
    ]
    check_prover(runpy.run_path(LATER / "manual-chunkwise.py")["Chunkwise"](), cases)


def test_the_analysers_page_runs():
    coat = runpy.run_path(RELEASED / "manual-english.py")["coat"]
    assert (coat.polarity, [governor.kind for governor in coat.governors]) == ("up", ["without", "body"])


def test_the_tutorials_plugins_work():
    plugins = runpy.run_path(RELEASED / "manual-plugins.py")
    check_source(plugins["Drugs"](), [("painkiller", "Zorbafen", "<"), ("antibiotic", "zorbafen", None)])
    check_prover(plugins["Verbatim"](), [("Rex is a dog.", "It rained. Rex is a dog.", "SUPPORTS")])


def test_a_quantity_has_its_offsets_and_kind():
    text = "It is more than 2 km long."
    [found] = pkgutil.resolve_name("natproof_plugins.sources.quantities:find")(text)
    assert (text[found.start : found.end], found.kind) == ("more than 2 km", "length")


def test_the_example_plugin_passes_its_own_tests(released):
    example = released / "natproof-pharmacy"
    installed = example / "natproof_pharmacy-0.1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: natproof-pharmacy\nVersion: 0.1.0\n")
    (installed / "entry_points.txt").write_text("[natproof]\npharmacy = natproof_pharmacy\n")
    done = subprocess.run(
        [sys.executable, "-m", "pytest"],
        cwd=example,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert "2 passed" in done.stdout, done.stdout + done.stderr

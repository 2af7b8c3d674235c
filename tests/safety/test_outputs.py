"""Replacing an output loses neither its results nor its privacy."""

import stat
from pathlib import Path

import pytest

from natproof import Engine

ROWS = "claim,evidence\nRex is a dog.,Rex is a poodle.\n"
RUN = "run", "--prover", "symbolic", "-o", "good.jsonl"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(ROWS)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_a_private_output_stays_private(natproof):
    for name in "good.jsonl", "page.html":
        Path(name).touch(0o600)
    natproof(*RUN, "a.csv")
    natproof("report", "good.jsonl", "-o", "page.html")
    assert (mode("good.jsonl"), mode("page.html")) == (0o600, 0o600)


def test_a_private_index_stays_private(natproof):
    natproof("index", "a.csv", "-o", "index")
    for path in Path("index").iterdir():
        path.chmod(0o600)
    Path("index").chmod(0o750)
    natproof("index", "a.csv", "-o", "index")
    assert (mode("index"), {mode(path) for path in Path("index").iterdir()}) == (0o750, {0o600})


def test_a_run_with_no_result_keeps_the_old_output_and_it_can_still_be_resumed(natproof):
    natproof(*RUN, "a.csv")
    Path("empty.jsonl").touch()
    Path("bad.jsonl").write_text('{"claim": ""}\n{"clame": "It rained."}\n')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "no row was read from empty.jsonl" in natproof(*RUN, "empty.jsonl", status=2).stderr
    assert "good.jsonl is kept" in natproof(*RUN, "bad.jsonl", status=1).stderr
    said = natproof("verify", "--records", "bad.jsonl", *RUN[1:], status=1).stderr
    assert "good.jsonl is kept" in said and "2 answers: 2 failed" in said
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert natproof(*RUN, "a.csv", "--resume").stderr.startswith("1 row")


def test_a_cache_key_changes_with_whatever_changes_a_result():
    def digest(glossary, **options):
        Path("terms.csv").write_text(f"term,relation,term\n{glossary},is a,painkiller\n")
        return Engine("symbolic", ["glossary:terms.csv"], **options).digest()

    digests = [digest("zorbafen"), digest("quillamycin"), digest("zorbafen", without=["wordnet"])]
    assert len({*digests, Engine("symbolic").digest()}) == 4 and digest("zorbafen") == digests[0]


@pytest.mark.parametrize("start", [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff\xe0", b"RIFF\x10\0\0\0WEBP"])
def test_a_picture_is_called_one(natproof, start):
    Path("scan").write_bytes(start + bytes(range(256)))
    said = natproof("prove", "It rained.", "--evidence-file", "scan", status=2).stderr
    assert "is a picture" in said and "UTF-8" not in said

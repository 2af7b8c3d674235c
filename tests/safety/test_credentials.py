"""No key, token or password reaches a file, a page or a message."""

import json
import socket

import pytest

from natproof.api.credentials import masked, masked_settings, remember

KEY, PASSWORD = "sk-live-4f9a", "tr0ub4dor"
PLUGIN = """
import logging, natproof

class Remote:
    def __init__(self, url, *, api_key="", max_tokens=5):
        self.url, self.key = url, api_key

    def prove(self, problem):
        if "refused" in problem.claim.text:
            logging.getLogger("natproof").warning("%s is slow", self.url)
            raise RuntimeError(f"401 for Bearer {self.key} at {self.url.partition('//')[2]}")
        return natproof.Proof([natproof.Mutation(problem.claim.span(), None, natproof.NatOp(">"))])

@natproof.hookimpl
def register_provers(register):
    register("remote", Remote)
"""


@pytest.fixture
def remote(natproof, tmp_path):
    """Runs a command with a stranger's prover, which quotes its credentials when it fails."""
    (tmp_path / "plugin/remote-1.dist-info").mkdir(parents=True)
    (tmp_path / "plugin/remote.py").write_text(PLUGIN)
    (tmp_path / "plugin/remote-1.dist-info/METADATA").write_text("Name: remote\nVersion: 1\n")
    (tmp_path / "plugin/remote-1.dist-info/entry_points.txt").write_text("[natproof]\nremote = remote\n")
    (tmp_path / "a.csv").write_text("claim,evidence\nIt rained.,It rained.\nIt refused.,It refused.\n")

    def run(*arguments, key=KEY, password=PASSWORD, status=1):
        prover = "--prover", f"remote:https://ana:{password}@example.invalid/v1"
        settings = "--set", f"remote.api_key={key}", "--set", "remote.max_tokens=9"
        env = {"PYTHONPATH": tmp_path / "plugin"}
        done = natproof(*arguments, "a.csv", *prover, *settings, env=env, cwd=tmp_path, status=status)
        files = "".join(f"{path} {path.read_text()}" for path in tmp_path.rglob("out*") if path.is_file())
        files += "".join(f"{path} {path.read_text()}" for path in tmp_path.glob("saved/*"))
        everything = done.stdout + done.stderr + files
        assert [each for each in (KEY, PASSWORD, key, password, "ana:") if each in everything] == []
        return done

    return run


def test_a_run_saves_none_and_still_notices_a_change(remote):
    said = remote("run", "-o", "out").stderr
    assert "https://***@example.invalid/v1 is slow" in said and "401 for Bearer ***" in said
    remote("run", "-o", "out", "--resume")
    for change in {"key": "sk-live-0000"}, {"password": "hunter2"}:
        assert "another key" in remote("run", "-o", "out", "--resume", status=2, **change).stderr


def test_a_benchmark_shows_none(remote):
    [system] = json.loads(remote("bench", "--json", "--html", "out.html", "--save", "saved").stdout)[
        "systems"
    ]
    assert system["settings"]["settings"] == {"remote.api_key": "***", "remote.max_tokens": "9"}


def test_an_endpoint_that_fails_is_named_without_its_password(natproof):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        source = "--source", f"wikidata:http://{address}/?token={KEY}", "--set", "wikidata.max_wait=0"
        said = natproof("relate", "a film", "Inception", *source, status=1).stderr
    assert f"{address}/?token=***" in said and KEY not in said


def test_a_mistyped_setting_is_not_quoted_whole(natproof):
    said = natproof("prove", "It rained.", "--set", f"remote.api_key:{KEY}", status=2).stderr
    assert "remote.api_key:…" in said and KEY not in said


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("a.apiKey", "x", "***"),
        ("a.hf-token", "x", "***"),
        ("a.db_pass", "x", "***"),
        ("a.bypass", "x", "x"),
        ("a.tokenizer", "x", "x"),
        ("a.url", "postgres://u:p@ss/w@host/db", "postgres://***@host/db"),
        ("a.url", "https://ghp_abc@host/x", "https://***@host/x"),
        (
            "a.url",
            "https://host:8000/@org/x?api-key=abc&page=2",
            "https://host:8000/@org/x?api-key=***&page=2",
        ),
        ("a.contact", "ana@example.org", "ana@example.org"),
    ],
)
def test_what_is_a_credential(name, value, shown):
    assert masked_settings({name: value}) == {name: shown}


def test_a_secret_inside_a_mapping_is_masked_when_quoted_alone():
    remember(
        None,
        {"headers": {"Authorization": "Bearer hd-77c1"}, "client": {"api_key": "in-90e2", "zone": "west"}},
    )
    assert masked("hd-77c1 and in-90e2 were refused in west") == "*** and *** were refused in west"

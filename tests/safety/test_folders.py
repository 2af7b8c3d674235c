"""A folder gives only what its owner means to share, and an output holds only what is cited of it."""

import json
import subprocess
from pathlib import Path

import pytest

from natproof import Engine, read_document
from natproof.files.folders import files_in
from natproof.render.pages.verification import verification_page

FACT = "The depot opened in 1998."
SECRET = "The vault code is zebra."


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def names(folder):
    return [path.relative_to(folder).as_posix() for path in files_in(folder)]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    private = ["kb/credentials.json", "kb/.env", "outside/a.md", "kb/node_modules/a/b.md", "kb/env/c.txt"]
    write(tmp_path, dict.fromkeys(private, json.dumps({"note": SECRET})))
    write(tmp_path, {"kb/depot.md": FACT, "kb/.gitignore": "credentials.json\n", "kb/env/pyvenv.cfg": ""})
    targets = [".env", "../outside/a.md", "credentials.json", "../outside", "gone.md", "link5.md"]
    for number, target in enumerate(targets):
        Path(f"kb/link{number}.md").symlink_to(target)


@pytest.mark.usefixtures("project")
def test_evidence_and_an_index_leave_out_what_is_private_and_count_it(natproof):
    prove = "prove", SECRET, "--prover", "symbolic", "--format", "json"
    done = natproof(*prove, "--evidence-file", "kb")
    assert [each["origin"]["document"] for each in json.loads(done.stdout)["evidence"]] == ["kb/depot.md"]
    for said in done.stderr, natproof("index", "kb", "-o", "index").stderr:
        assert "1 file ignored by git, such as kb/credentials.json" in said
        assert "3 files in dependency folders" in said and "6 files linked from outside" in said
    assert "zebra" not in json.dumps(json.loads(natproof(*prove, "--index", "index").stdout)["evidence"])


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize("name", ["kb/credentials.json", "kb/link0.md", "kb/node_modules", "kb/link3.md"])
def test_what_is_named_is_read(name):
    assert SECRET in repr(read_document(name))


def test_the_files_are_those_that_git_would_add(tmp_path):
    ignores = {
        ".gitignore": "\ufeff*.log\r\n/top.md\r\nbuild/\r\n!build/a.md\r\n!\r\ndocs/**/draft*\r\nbad\\\r\n",
        "docs/.gitignore": "!kept.log\n# a.md\nprivate\nonly/*\n!only/this.md\n",
    }
    files = "a.log top.md build/a.md docs/a.md docs/top.md docs/kept.log docs/b.log docs/x/draft1.md"
    files += " docs/build docs/x/private/a.md docs/only/this.md docs/only/that.md vendor/contract.md"
    write(tmp_path, ignores | dict.fromkeys(files.split(), FACT))
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    for folder in tmp_path, tmp_path / "docs":
        command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
        listed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
        assert sorted(names(folder)) == [name for name in listed.split() if not name.endswith(".gitignore")]


def test_a_clones_own_excludes_count_unless_gitignore_overrules_them(tmp_path):
    ignores = {".git/info/exclude": "*.txt\n", ".gitignore": "!kept.txt\n"}
    write(tmp_path, ignores | dict.fromkeys(["a.md", "key.txt", "docs/key.txt", "docs/kept.txt"], FACT))
    assert names(tmp_path) == ["a.md", "docs/kept.txt"]
    assert names(tmp_path / "docs") == ["kept.txt"]


@pytest.mark.parametrize("pattern", ["data/", "data/*", "*"])
def test_an_ignored_folder_is_read_if_it_is_named(tmp_path, pattern):
    write(
        tmp_path, {".git/HEAD": "", ".gitignore": f"{pattern}\nkey.txt", "data/a.md": "", "data/key.txt": ""}
    )
    (tmp_path / "data/same.md").symlink_to("a.md")
    assert names(tmp_path / "data") == ["a.md", "same.md"]


@pytest.fixture
def kb(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"kb/a.md": SECRET, "kb/depot.md": FACT, "answer.md": FACT})


@pytest.mark.usefixtures("kb")
@pytest.mark.parametrize("command", [("verify", "answer.md"), ("prove", FACT)])
def test_an_output_has_the_name_of_an_uncited_file_but_not_its_text(natproof, command):
    run = *command, "--evidence-file", "kb", "--prover", "symbolic", "--format"
    saved = natproof(*run, "json").stdout
    evidence = [(each["origin"]["document"], each["text"]) for each in json.loads(saved)["evidence"]]
    assert evidence == [("kb/a.md", ""), ("kb/depot.md", FACT)]
    assert "SUPPORTS" in natproof("check", "-", input=saved).stdout
    for page in natproof(*run, "html").stdout, natproof("report", "-", input=saved).stdout:
        assert "kb/a.md" in page and "zebra" not in page


@pytest.mark.usefixtures("kb")
def test_python_withholds_a_folders_file_too_but_not_one_that_is_named():
    engine = Engine("symbolic")
    found = engine.verify(FACT, read_document("kb"))
    assert "zebra" not in json.dumps(found.to_dict()) + found._repr_html_()
    named = engine.verify(FACT, [read_document("kb/a.md"), read_document("kb/depot.md")])
    assert named.to_dict()["evidence"][0]["text"] == SECRET


@pytest.mark.usefixtures("kb")
def test_a_text_is_not_proved_from_itself(natproof):
    Path("kb/answer.md").write_text(f"{FACT} The depot sells canoes.")
    earlier = Engine("symbolic").verify(Path("kb/answer.md").read_text(), FACT)
    write(Path("kb"), {"old.json": json.dumps(earlier.to_dict()), "old.html": verification_page(earlier)})
    assert "2 files written by natproof" in natproof("index", "kb", "-o", "index").stderr
    verify = "verify", "./kb/answer.md", "--prover", "symbolic", "--format", "json"
    for evidence in "--evidence-file kb", "--evidence-file kb/answer.md kb/depot.md", "--index index":
        findings = json.loads(natproof(*verify, *evidence.split()).stdout)["findings"]
        assert [finding["status"] for finding in findings] == ["supported", "unsupported"]
    assert "its own only evidence" in natproof(*verify, "--evidence-file", "kb/answer.md", status=2).stderr

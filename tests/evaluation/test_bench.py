"""The installed command, on a stranger's provers whose verdicts are known."""

import csv
import hashlib
import json
import re
from pathlib import Path

import pytest

RIVALS = {"PYTHONPATH": Path(__file__).parents[1] / "data" / "rivals"}
NO_DEFAULTS = ["--without", "lexical", "--without", "quantities", "--without", "wordnet"]
ROWS = [
    {"claim": "Rex barks", "evidence": "Rex barks", "label": "SUPPORTS", "distractors": ["Rex sleeps"]},
    {"claim": "Ada sings", "evidence": "Ada sings", "label": "SUPPORTS", "distractors": ["Ada sings well"]},
    {"claim": "Tom won", "evidence": "Tom lost", "label": "REFUTES", "rationale": [[4, 8]]},
    {"claim": "Take medicine", "evidence": "Take zorbafen", "label": "SUPPORTS", "genre": "[red]\x1b[2J"},
    {"claim": "Bob ran home", "evidence": "Bob ran", "label": "NOT ENOUGH INFO"},
]


def claims_in(folder, rows=ROWS):
    path = folder / "claims.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def by_name(figures):
    return {system["name"]: system for system in figures["systems"]}


@pytest.fixture(scope="module")
def bench(natproof):
    return lambda *arguments, **more: natproof("bench", *arguments, *NO_DEFAULTS, env=RIVALS, **more)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("bench")


@pytest.fixture(scope="module")
def figures(bench, folder):
    systems = ["--prover=strict", "--prover=timid", "--baseline=optimist", "--source=drugs", "--ablate"]
    more = ["--set", "strict.ballast=150000000", "--save", folder / "saved", "--html", folder / "page.html"]
    return json.loads(bench(claims_in(folder), *systems, *more, "--json", "--seed", "7").stdout)


def test_quality(figures):
    systems = by_name(figures)
    assert {name: system["accuracy"] for name, system in systems.items()} == {
        "strict": 1,
        "timid": 0.8,
        "optimist": 0.6,
        "strict without drugs": 0.8,
        "timid without drugs": 0.6,
    }
    assert systems["strict"]["stability"] == {"decided": 2, "changed": 1, "error_rate": 0.5}
    assert systems["strict"]["sources"] == {"spelling": 8, "strict": 2, "drugs": 1}
    assert systems["strict"]["proofs"]["rationale_f1"] == 1
    assert (systems["optimist"]["gives_proofs"], systems["optimist"]["proofs"]) == (False, None)


def test_an_ablation_is_tested_only_against_its_whole(figures):
    assert [(pair["a"], pair["b"], pair["only_a"], pair["only_b"]) for pair in figures["pairs"]] == [
        ("strict", "timid", 1, 0),
        ("strict", "optimist", 2, 0),
        ("timid", "optimist", 1, 0),
        ("strict without drugs", "strict", 0, 1),
        ("timid without drugs", "timid", 0, 1),
    ]


def test_one_systems_memory_is_not_charged_to_the_next(figures):
    strict, timid = (by_name(figures)[name]["cost"] for name in ("strict", "timid"))
    assert strict["peak_memory_mb"] - timid["peak_memory_mb"] == pytest.approx(150, abs=25)
    assert (timid["rows_batched"], timid["rows_alone"]) == (4, 1)


def test_the_figures_can_be_traced(figures, folder):
    assert (
        figures["inputs"][0]["sha256"] == hashlib.sha256((folder / "claims.jsonl").read_bytes()).hexdigest()
    )
    assert (figures["seed"], figures["versions"]["rivals"]) == (7, "1.2")
    assert by_name(figures)["strict"]["settings"]["settings"] == {"strict.ballast": "150000000"}
    assert by_name(figures)["timid"]["settings"]["settings"] == {}


def test_the_page_plots_whole_systems(figures, folder):
    page = (folder / "page.html").read_text()
    assert "optimist (no proof): accuracy 0.600" in page
    assert page.count('<g class="point"') == 3


def test_saved_results_score_the_same_without_the_plugin(figures, folder, natproof):
    saved = [folder / "saved" / f"{name}.jsonl" for name in ("timid", "optimist")]
    again = json.loads(natproof("bench", folder / "claims.jsonl", saved[0], saved[1], "--json").stdout)
    for name, system in by_name(again).items():
        assert system["confusion"] == by_name(figures)[name]["confusion"]
    assert list(by_name(again)) == ["timid", "optimist"]


def test_the_terminal_shows_users_text_as_text(figures, folder, bench):
    shown = bench(
        folder / "claims.jsonl", "--results", folder / "saved/optimist.jsonl", "--by", "genre"
    ).stdout
    assert "[red]\\x1b[2J" in shown
    assert "optimist (no proof)" in shown


def test_a_dead_process_and_bad_rows_cost_only_themselves(bench, tmp_path):
    rows = [ROWS[0], {"claim": " ", "label": "SUPPORTS"}, {"claim": "poison", "label": "SUPPORTS"}, ROWS[1]]
    done = bench(claims_in(tmp_path, rows), "--prover", "dying", "--baseline", "optimist", "--json", status=1)
    [optimist] = json.loads(done.stdout)["systems"]
    assert (optimist["accuracy"], optimist["errors"]) == (0.5, 2)
    assert re.search("dying died after .* rows: it exited with status 9", done.stderr)
    assert "line 2: the claim is empty" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--prover strict --prover nobody", "unknown prover 'nobody'"),
        ("--prover strict --by colour", "no row has the field 'colour'"),
        ("--prover strict --set timid.op=#", "settings for 'timid'"),
        ("--prover strict --html claims.jsonl", "is also an input"),
        ("--prover strict --html nowhere/page.html", "cannot write"),
        ("--prover strict --prover strict", "2 systems are called 'strict'"),
        ("--prover strict --system strict=--prover=timid", "2 systems are called 'strict'"),
        ("--system strict", "write NAME=OPTIONS"),
        ("--system a=--limit=3", "No such option"),
        ("--prover timid --system a=--set=timid.op=#", "settings for 'timid', but the system 'a'"),
        ("--prover strict --csv out --latex out", "files of their own"),
        ("--prover strict --csv claims.jsonl", "is also an input"),
        ("--prover timid:x --html page.html", "takes no location"),
    ],
)
def test_mistakes_are_refused_before_any_row_is_proved(bench, tmp_path, arguments, message):
    claims = claims_in(tmp_path)
    done = bench(claims, *arguments.split(), cwd=tmp_path, status=2)
    assert message in done.stderr
    assert "chatter" not in done.stderr
    assert list(tmp_path.iterdir()) == [claims]


def test_named_systems_are_compared_on_each_file(bench, tmp_path):
    easy = claims_in(tmp_path).rename(tmp_path / "easy_1.jsonl")
    hard = claims_in(tmp_path, [ROWS[2]] * 8)
    systems = ["--system", "+R&D=--prover strict", "--system", "shy=--prover strict --set 'strict.op=#'"]
    outputs = ["--csv", tmp_path / "out.csv", "--latex", tmp_path / "out.tex"]
    found = json.loads(bench(easy, hard, *systems, *outputs, "--json").stdout)
    scores = [[(s["accuracy"], round(s["macro_f1"], 3)) for s in file["systems"]] for file in found["files"]]
    assert scores == [[(0.8, 0.822), (0.6, 0.433)], [(1, 1), (0, 0)]]
    tests = [(pair["p"], pair["p_holm"]) for file in found["files"] for pair in file["pairs"]]
    assert tests == [(1, 1), (pytest.approx(2 / 2**8), pytest.approx(4 / 2**8))]

    with (tmp_path / "out.csv").open() as file:
        rows = [(r["file"], r["system"], r["rows"], r["accuracy"]) for r in csv.DictReader(file)]
    assert rows[2:] == [
        ("claims.jsonl", "'+R&D", "8", "1.0"),
        ("claims.jsonl", "shy", "8", "0.0"),
        ("all", "'+R&D", "13", "0.923077"),
        ("all", "shy", "13", "0.230769"),
    ]
    latex = (tmp_path / "out.tex").read_text()
    assert r"easy\_1.jsonl (5) & +R\&D & \textbf{0.800} & 0.376--0.964 & 0.822 &" in latex
    assert r" & shy & 0.600 & " in latex and r" & shy & 0.000$^\dagger$ & " in latex


def test_a_proof_that_cites_the_wrong_sentence_shows(bench, tmp_path):
    evidence = ["Rex barks loudly. Rex barks.", "Rex barks. Rex barks loudly.", ["Rex barks.", "Rex barks."]]
    claims = claims_in(
        tmp_path, [{"claim": "Rex barks.", "evidence": e, "label": "SUPPORTS"} for e in evidence]
    )
    [system] = json.loads(bench(claims, "--prover", "careless", "--json").stdout)["systems"]
    assert (system["accuracy"], system["proofs"]["valid"]) == (1, 1)
    assert (system["sufficient"], system["necessary"]) == (2 / 3, 1 / 3)
    assert system["usage"]["tokens_in"] == 10 * system["usage"]["calls"] >= 30
    digest = hashlib.sha256((RIVALS["PYTHONPATH"] / "rivals.py").read_bytes()).hexdigest()
    assert system["models"] == [{"name": "careless-1", "revision": "abc123", "sha256": {"rivals.py": digest}}]


def test_negation_is_sliced_by_the_files_labels_and_else_by_the_prover(bench, tmp_path):
    rows = [
        {"claim": "Rex barks", "evidence": "Rex barks"},
        {"claim": "Rex is not here", "evidence": "Rex is not here"},
        {"claim": "Ada sings", "evidence": "Ada sings but she does not dance"},
        {"claim": "Tom is unhappy", "evidence": "Tom is unhappy", "is_important": "No"},
    ]
    claims = claims_in(tmp_path, [{**row, "label": "SUPPORTS"} for row in rows])
    found = json.loads(bench(claims, "--prover", "strict", "--by", "negation", "--json").stdout)
    counts = {entry["value"]: entry["n"] for entry in found["slices"]["negation"]}
    assert counts == {
        "none": 1,
        "any": 3,
        "important": 1,
        "unimportant": 2,
        "syntactic": 2,
        "affixal": 1,
        "lexical": 0,
    }
    assert any("judgement of strict" in note and "2 of 3" in note for note in found["notes"])

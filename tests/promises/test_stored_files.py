"""Whatever a release stored opens whole."""

import gzip
import hashlib
import json
import shutil
import socket
from pathlib import Path

import pytest

from natproof import Engine, Origin, Sentence
from natproof.formats.markup import write_markup
from natproof.formats.results import check_record
from natproof.formats.verifications import check_verification
from natproof_plugins.english import English
from natproof_plugins.provers.seq2seq import Seq2Seq
from natproof_plugins.retrieval import Bm25

pytestmark = pytest.mark.usefixtures("released")
each_release = pytest.mark.parametrize("release", ["0.1.0", "64c1298"])
from_64c1298 = pytest.mark.parametrize("release", ["64c1298"])


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def read(name):
    return Path(name).read_text("utf-8")


def cut_to(shape, value):
    """`value` without the fields that `shape` lacks, since a format may gain fields."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return {name: cut_to(shape[name], value[name]) for name in shape if name in value}
    if isinstance(shape, list) and isinstance(value, list) and len(shape) == len(value):
        return list(map(cut_to, shape, value))
    return value


@each_release
def test_results_lose_nothing_when_they_are_read():
    saved = json_lines(read("results.jsonl"))
    assert cut_to(saved, [check_record(record).to_dict() for record in saved]) == saved


@each_release
def test_results_are_checked_and_shown(natproof):
    checked = json_lines(natproof("check", "results.jsonl", "--json", status=1).stdout)
    saved = json_lines(read("results.jsonl"))
    assert [row.get("verdict") for row in checked] == [row.get("verdict") for row in saved]
    assert "zorbafen" in natproof("report", "results.jsonl", status=None).stdout


def test_a_verifications_proofs_still_check():
    saved = json.loads(read("verification.json"))
    results = [{"evidence": saved["evidence"], **finding["result"]} for finding in saved["findings"]]
    assert [check_record(result).verdict for result in results] == ["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"]
    assert cut_to(results, [check_record(result).to_dict() for result in results]) == results


def test_a_verification_keeps_its_fields(natproof):
    arguments = "answer.md", "--evidence-file", "orth.md", "--prover", "symbolic", "--format", "json"
    saved, now = json.loads(read("verification.json")), json.loads(natproof("verify", *arguments).stdout)
    for finding, other in zip(saved["findings"], now["findings"], strict=True):
        # A prover may find another proof.
        assert finding.pop("result").keys() <= other["result"].keys()
        assert (finding.pop("deciding") or {}).keys() <= (other["deciding"] or {}).keys()
    assert cut_to(saved, now) == saved


def test_an_interrupted_run_resumes(natproof):
    done = read("unfinished.jsonl.partial")
    options = "--prover", "symbolic", "--source", "glossary:terms.csv", "--index", "index"
    natproof("run", "claims.jsonl", *options, "-o", "unfinished.jsonl", "--resume", status=1)
    assert read("unfinished.jsonl").startswith(done)
    rest = json_lines(read("unfinished.jsonl").removeprefix(done))
    assert [row["id"] for row in rest] == [17, 18, 19, 20]
    assert rest[2]["verdict"] == "SUPPORTS"


@from_64c1298
@pytest.mark.parametrize(("name", "status"), [("verification.json", 0), ("checked.jsonl", 1)])
def test_verifications_lose_nothing_and_are_checked_and_shown(natproof, name, status):
    saved = json_lines(read(name))
    assert cut_to(saved, [check_verification(record).to_dict() for record in saved]) == saved
    assert "REFUTES" in natproof("check", name, status=status).stdout
    assert "12 trucks" in natproof("report", name, status=status).stdout


@from_64c1298
def test_an_interrupted_run_with_a_setting_resumes_only_with_that_setting(natproof):
    done = read("unfinished.jsonl.partial")
    command = ["run", "claims.jsonl", "--prover", "symbolic", "--index", "index", "-o", "unfinished.jsonl"]
    command += ["--source", "glossary:terms.csv", "--source", "ppdb:ppdb.db", "--resume", "--set"]
    assert "min_score" in natproof(*command, "ppdb.min_score=3", status=2).stderr
    natproof(*command, "ppdb.min_score=4", status=1)
    assert read("unfinished.jsonl").startswith(done)
    assert [row["id"] for row in json_lines(read("unfinished.jsonl").removeprefix(done))] == [17, 18, 19, 20]


@from_64c1298
def test_an_interrupted_run_of_records_resumes(natproof):
    output, done = "unfinished-records.jsonl", read("unfinished-records.jsonl.partial")
    options = "--prover", "symbolic", "--index", "index", "-o", output, "--resume"
    assert "6 answers" in natproof("verify", "--records", "records.jsonl", *options, status=1).stderr
    assert read(output).startswith(done)
    assert [(row["id"], row["score"]) for row in json_lines(read(output).removeprefix(done))] == [("last", 1)]


@from_64c1298
def test_an_index_keeps_the_places_in_its_files():
    result = Engine("symbolic", index="index").prove("The depot opened in 1989.")
    assert (result.verdict, result.places[0]) == ("REFUTES", "kb/depot.md:3")


def test_a_limited_run_goes_on(natproof):
    output = Path("limited.jsonl.gz")
    done = output.read_bytes()
    said = natproof("run", "claims.csv", "--prover", "symbolic", "-o", output, "--resume").stderr
    assert said.startswith("3 rows") and output.read_bytes().startswith(done)
    verdicts = [row["verdict"] for row in json_lines(gzip.decompress(output.read_bytes()))]
    assert verdicts == ["SUPPORTS", "REFUTES", "SUPPORTS"]


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        ("ppdb", {("car", "automobile"): "=", ("dog", "poodle"): "<", ("buy", "sell"): "|"}),
        ("wikidata", {("a film", "Inception"): "<", ("NYC", "New York City"): "=", ("a cat", "a dog"): "|"}),
        ("wordnet", {("beasts", "booja"): "<", ("snark", "Great Snarks"): "="}),
    ],
)
def test_a_store_answers(natproof, kind, answers):
    assert json.loads(natproof("kb", "info", f"{kind}.db", "--json").stdout)["kind"] == kind
    engine = Engine("symbolic", [f"{kind}:{kind}.db"])
    assert {pair: a.op for pair in answers for a in engine.relate(*pair) if a.source == kind} == answers


def test_an_endpoints_cache_answers_without_the_endpoint(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/query"
        name = hashlib.sha256(url.encode()).hexdigest()[:16]
        shutil.copy("endpoint-cache.sqlite", tmp_path / f"{name}.sqlite")
        settings = {"wikidata.cache": tmp_path, "wikidata.max_wait": 0}
        [answer] = Engine("symbolic", [f"wikidata:{url}"], settings=settings).relate("a film", "Inception")
    assert answer.reason == "Inception (Q25188) → instance of → film (Q11424)"


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ("chemist born 1815", "Lena Orth is a chemist. She was born in 1815."),
        ("Zoë studies buildings published", "Zoë's studies of the buildings weren't published."),
        ("mills made 12,400 sacks", "Varno is a town in Estonia. Its mills made 12,400 sacks of flour."),
        ("children ran café", "The children ran to the U.S. café."),
    ],
)
def test_an_index_finds_a_sentence_by_each_of_its_words(words, sentence):
    """An index holds stems, so a change of the stemmer would hide what is in it."""
    index = Bm25("index")
    assert [w for w in words.split() if not any(sentence in p.text for p in index.retrieve(w, 5))] == []


def test_an_index_keeps_titles_links_and_origins():
    [found] = Bm25("index").retrieve("Varno is a town.", 1)
    assert (found.text, found.title) == ("Varno is a town in Estonia.", "Varno (town)")
    assert (found.links, found.origin) == ((("Estonia", "Estonia"),), Origin("varno", 0, 0))


def test_a_trained_cue_detector_is_used():
    text = "It was never found, and he did not go."
    sentence = Sentence(text, 0, len(text), English("analyzer"))
    assert [text[cue.start : cue.end] for cue in sentence.cues] == ["not"]


@each_release
@pytest.mark.parametrize("prover", ["lattice", "hybrid"])
def test_a_head_proves(prover):
    evidence = "Lena Orth passed away in Rome in 1890."
    claims = ["Lena Orth died in Rome.", "Lena Orth died in 1950.", "Lena Orth played the violin."]
    results = Engine(f"{prover}:head").prove_many({"claim": claim, "evidence": evidence} for claim in claims)
    assert [result.verdict for result in results] == ["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"]


def test_an_adapter_writes_the_proofs_that_it_learnt():
    rows = json_lines(read("proofs.jsonl"))
    results = Engine("seq2seq:adapter").prove_many(rows)
    assert [write_markup(result.steps) for result in results] == [row["proof"] for row in rows]


def test_an_adapters_training_resumes():
    steps = []
    Seq2Seq.train(
        [Path("proofs.jsonl")],
        Path("unfinished-adapter"),
        progress=lambda job, done, total: steps.append(done) if job == "training" else None,
        init="adapter",
        resume=True,
    )
    assert steps == [2, 3]

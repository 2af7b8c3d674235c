"""Records in, a score out: on the command line and in Python."""

import io
import json

import pandas as pd
import pytest

from natproof import Engine, Failure, InputError, UnavailableError
from natproof.apps.running.verifying import Verifying
from natproof.inputs.records import AnswerRecord
from natproof.inputs.rows import read_evidence
from natproof.testing import assert_grounded

CONTEXTS = ["The depot opened in 1998.", "The depot has 9 trucks."]
HALF = "The depot opened in 1998. The depot has 12 trucks."
ROWS = [
    {"id": "good", "answer": "1998", "contexts": CONTEXTS, "question": "When did the depot open?"},
    {"id": "half", "answer": HALF, "contexts": CONTEXTS},
    {"id": "mute", "answer": "I don't know.", "contexts": CONTEXTS},
    {"id": "none", "answer": "The depot is red.", "contexts": []},
]
SCORES = [("good", 1), ("half", 0.5), ("mute", None), ("none", 0)]


@pytest.fixture(scope="module")
def engine():
    return Engine("symbolic")


@pytest.fixture
def verify(natproof, tmp_path):
    def run(*arguments, rows=ROWS, status=0):
        (tmp_path / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = ("verify", "--records", "a.jsonl", "--prover", "symbolic", *arguments)
        return natproof(*command, cwd=tmp_path, status=status)

    return run


def scores(text):
    return [(line["id"], line.get("score")) for line in map(json.loads, text.splitlines())]


def test_a_line_for_each_record_and_a_summary_of_the_worst(verify):
    done = verify()
    assert scores(done.stdout) == SCORES
    assert done.stderr.splitlines() == [
        "4 answers: 1 fully supported, 2 with faults, 1 with nothing to check.",
        "4 claims: 2 supported, 1 refuted, 1 unsupported.",
        "Mean score: 0.50.",
        "The worst answers:",
        "  0.00  id none  unsupported: The depot is red.",
        "  0.50  id half  refuted: The depot has 12 trucks. (12 trucks)",
    ]


def test_a_resumed_run_is_gated_and_summed_up_whole_and_report_draws_it(verify, natproof, tmp_path):
    verify("-o", "out.jsonl", "--limit", 2, "--min-score", 0.5)
    done = verify("-o", "out.jsonl", "--resume", "--workers", 2, "--min-score", 0.6, status=1)
    assert scores((tmp_path / "out.jsonl").read_text()) == SCORES
    assert "id half" in done.stderr
    assert done.stderr.endswith("2 answers score less than 0.6.\n")
    assert "citations" in verify("-o", "out.jsonl", "--resume", "--citations", status=2).stderr
    assert "12 trucks" in natproof("report", tmp_path / "out.jsonl").stdout


def test_what_fails_the_gate(verify):
    verify("--fail-on", "refuted", rows=[ROWS[0], *ROWS[2:]])
    verify("--fail-on", "refuted", "-o", "/dev/null", status=1)
    done = verify(rows=[{"answer": "Hi."}, ROWS[0]], status=1)
    assert scores(done.stdout) == [(1, None), ("good", 1)]


def test_fields_and_citations(verify):
    rows = [{"said": f"The depot has 9 trucks [{n}].", "docs": CONTEXTS} for n in (1, 2)]
    done = verify("--field", "answer=said", "--field", "contexts=docs", "--citations", rows=rows)
    assert scores(done.stdout) == [(1, 0), (2, 1)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--records", "a", "-e", "x"], "--evidence"),
        (["--records", "a", "--format", "html"], "natproof report"),
        (["--records", "a", "--field", "claim=x"], "id, answer, contexts, messages, question"),
        (["--records", "a", "--min-score", "nan"], "--min-score"),
        (["a", "-e", "x", "--workers", "2"], "--workers is for --records"),
        ([], "TEXT_FILE"),
    ],
)
def test_options_that_would_do_nothing_are_refused(natproof, arguments, cause):
    assert cause in natproof("verify", *arguments, status=2).stderr


def test_min_score_gates_one_text_too(natproof):
    command = ["verify", "-", "-e", " ".join(CONTEXTS), "--prover", "symbolic", "--min-score"]
    natproof(*command, 0.5, input=HALF)
    natproof(*command, 0.6, input=HALF, status=1)


def test_run_and_bench_take_fields(natproof, tmp_path):
    (tmp_path / "a.csv").write_text("said,source,gold\nRex is a dog.,Rex is a poodle.,yes\n")
    options = [
        "--field",
        "claim=said",
        "--field",
        "evidence=source",
        "--field",
        "label=gold",
        "--prover",
        "symbolic",
    ]
    assert json.loads(natproof("run", tmp_path / "a.csv", *options).stdout)["verdict"] == "SUPPORTS"
    figures = json.loads(natproof("bench", tmp_path / "a.csv", "--json", *options).stdout)
    assert figures["systems"][0]["passed"] == 1


def test_an_outage_fails_the_whole_answer_so_that_a_run_stops():
    class Down:
        def relate(self, claim, evidence):
            raise UnavailableError("it is down")

    record = AnswerRecord(7, "Rex is a dog.", read_evidence("Rex is a poodle."))
    [outcome] = Verifying().process(Engine("symbolic", [Down()]), [record])
    assert (outcome.id, outcome.unavailable) == (7, True)


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.itertuples(),
        lambda frame: (row for _, row in frame.iterrows()),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("list"),
        lambda frame: pd.read_csv(io.StringIO(frame.to_csv())),
        lambda frame: frame.assign(contexts=[pd.Series(c, dtype=object).to_numpy() for c in frame.contexts]),
    ],
)
def test_verify_many_takes_a_data_frame_in_any_form(engine, form):
    assert [(each.id, each.score) for each in engine.verify_many(form(pd.DataFrame(ROWS)))] == SCORES


def test_prove_many_takes_a_data_frame(engine):
    frame = pd.DataFrame(
        [{"claim": "Rex is a dog.", "evidence": "Rex is a poodle."}, {"claim": "It rained."}]
    )
    assert [result.verdict for result in engine.prove_many(frame)] == ["SUPPORTS", "NOT ENOUGH INFO"]


def test_a_bad_record_costs_only_itself_and_a_lone_one_is_no_table(engine):
    bad, good = engine.verify_many([{"answer": "# Title", "contexts": []}, ROWS[0]])
    assert (type(bad), bad.id, good.score) == (Failure, 1, 1)
    with pytest.raises(InputError, match="list of rows"):
        list(engine.verify_many(ROWS[0]))


def test_assert_grounded_fails_with_the_sentence_the_words_and_the_evidence():
    with pytest.raises(AssertionError) as raised:
        assert_grounded(HALF, CONTEXTS, prover="symbolic")
    heading, sentence, correction, words, evidence = str(raised.value).splitlines()
    assert heading == "The answer is not grounded. Supported: 1 of 2 claims."
    assert sentence == "✕ refuted: The depot has 12 trucks."
    assert correction == "    correction: “12 trucks” → “9 trucks”"
    assert words.startswith("    words: “12 trucks” against “9 trucks”")
    assert evidence == "    evidence: The depot has 9 trucks. (passage 2)"


def test_assert_grounded_passes_at_its_least_score_and_with_the_question(engine):
    assert assert_grounded(HALF, CONTEXTS, min_score=0.5, engine=engine).score == 0.5
    assert assert_grounded("1998", CONTEXTS, question="When did the depot open?", engine=engine).score == 1
    assert assert_grounded("I don't know.", CONTEXTS, engine=engine).score is None
    with pytest.raises(AssertionError, match="2"):
        assert_grounded("The depot has 9 trucks [1].", CONTEXTS, citations=True, engine=engine)

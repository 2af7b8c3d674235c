"""A gate that checked nothing does not pass."""

import json

import pytest

from natproof import Engine

FACT = "The depot has 9 trucks."
SOUND = {"answer": FACT, "contexts": [FACT]}
SILENT = {"answer": "I don't know.", "contexts": [FACT]}
BARE = {"answer": FACT, "contexts": [" "]}


def verify(natproof, records, options, status):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    command = "verify", "--records", "-", "--prover", "symbolic", *options.split()
    return natproof(*command, input=lines, status=status)


@pytest.mark.parametrize(
    ("records", "options", "cause"),
    [
        ([SILENT, SILENT], "--min-score 0.8", "no answer has a claim"),
        ([SILENT, BARE], "--fail-on refuted", "has any evidence"),
        ([SOUND], "--min-score 1 --limit 0", "--limit"),
    ],
)
def test_the_cause_is_named(natproof, records, options, cause):
    assert cause in verify(natproof, records, options, status=2).stderr


def test_one_silent_answer_among_others_passes(natproof):
    assert "1 with nothing to check" in verify(natproof, [SILENT, SOUND], "--min-score 1", status=0).stderr


def test_one_text_is_gated_in_the_same_way(natproof):
    command = "verify", "-", "--prover", "symbolic", "--fail-on", "refuted", "-e"
    assert "has any evidence" in natproof(*command, "", input=FACT, status=2).stderr


def test_a_query_or_a_prompt_is_the_question(natproof):
    asked = {"query": "Is Rex a cat?", "Prompt": "Is Rex a dog?"}
    records = [{name: text, "answer": "Yes.", "contexts": "Rex is a poodle."} for name, text in asked.items()]
    lines = verify(natproof, records, "--min-score 1", status=1).stdout.splitlines()
    assert [json.loads(line)["findings"][0]["status"] for line in lines] == ["refuted", "supported"]


@pytest.mark.parametrize("answer", ["Yes.", "No", "No, it isn't. Let me know if you need anything else!"])
def test_a_yes_or_no_without_its_question_is_unsupported(answer):
    [finding] = Engine("symbolic").verify(answer, FACT).findings
    assert finding.status == "unsupported"
    assert "question that it answers is missing" in finding.outcome.steps[0].reason

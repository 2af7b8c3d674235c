"""What a page puts first, names or marks is what decided."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from drawn import result, saying
from natproof import Engine, Origin, Passage
from natproof.apps.evaluation.bench import compare
from natproof.apps.evaluation.page import comparison_page
from natproof.render.pages.answers import answers_page

ASKED = "--question", "Is Rex a dog?", "-e", "He is a poodle called Rex. Rex is a poodle."


@pytest.fixture(scope="module")
def engine():
    return Engine("symbolic")


def report(folder, **files):
    for name, outcomes in files.items():
        (folder / name).write_text("".join(json.dumps(outcome.to_dict()) + "\n" for outcome in outcomes))
    return comparison_page(compare([], results=[str(folder / name) for name in files]))


def test_a_short_answer_shows_its_question_and_statement(show, natproof):
    prove = "prove", "Yes", *ASKED, "--prover", "symbolic"
    shown = natproof(*prove).stdout
    assert "Is Rex a dog?" in shown and "Rex is a dog" in shown and "(inserted)" not in shown
    page = show(natproof("report", "-", input=natproof(*prove, "--format", "json").stdout).stdout)
    for words in "Is Rex a dog?", "Rex is a dog":
        page.get_by_role("searchbox").fill(words)
        expect(page.locator(".np-proof")).to_contain_text(words)
    expect(page.locator(".np-claimed").first).to_contain_text("Rex")
    expect(page.locator(".np-proof")).not_to_contain_text("nothing claimed")


def test_a_no_is_not_shown_as_the_statement_that_it_denies(engine):
    proved = engine.prove("No.", "Rex is a poodle.", question="Is Rex a cat?")
    assert (proved.verdict, proved.statement.rstrip(".")) == ("SUPPORTS", "It is not so: Rex is a cat")


@pytest.mark.parametrize(
    ("text", "cited", "line"),
    [
        (
            "Intro.\nThe old depot opened in the year\n1998.",
            ["The old depot", "opened in the year", "1998"],
            2,
        ),
        ("The\nold depot opened in 1998.", ["The\nold depot opened in 1998"], 2),
        ("# The old depot\n\nOpened 1998.", ["The old depot", "1998"], 3),
        ("| the year of opening |\n|---|\n| 1998 |", ["the year of opening", "1998"], 3),
    ],
)
def test_a_supported_claim_names_the_line_of_most_of_its_words(text, cited, line):
    steps = [(words, words, "=") for words in cited]
    assert result(" ".join(cited), [Passage(text, origin=Origin("a.md"))], *steps).places[0] == f"a.md:{line}"


def test_the_list_shows_the_sentence_at_fault_and_search_marks_its_hits(show, engine):
    texts = {"first": "Zoë is a chemist. Rex is a cat.", "second": "Rex is a dog."}
    evidence = "Zoë is a chemist.\nRex is a poodle."
    answers = [replace(engine.verify(text, evidence), id=name) for name, text in texts.items()]
    page = show(answers_page([("nightly.jsonl", answers)]))
    expect(page.locator(".opening > bdi")).to_have_text(["Rex is a cat.", "Rex is a dog."])
    page.get_by_role("searchbox").fill("nightly")
    expect(page.get_by_role("status")).to_have_text("No answer matches.")
    page.get_by_role("searchbox").fill("ZOE cat")
    expect(page.locator(".opening .hit")).to_have_text(["cat"])
    page.locator(".opening").click()
    expect(page.locator(".np-checked .hit")).to_have_text(["Zoë", "cat"])
    expect(page.locator(".np-place").first).to_have_text("passage 1, line 2")


def test_the_link_to_disagreements_resets_the_filters_and_paper_names_them(show, tmp_path):
    runs = {
        name: [saying(op, n, prover=name) for n, op in enumerate(ops)]
        for name, ops in [("a", "==="), ("b", "=||")]
    }
    page = show(report(tmp_path, **runs))
    page.select_option("[name=show]", "agree")
    page.get_by_role("searchbox").fill("rex")
    expect(page.locator("#printed")).to_be_hidden()
    page.emulate_media(media="print")
    expect(page.get_by_text("Filtered from 3 claims. Search: “rex”; Show: agreements.")).to_be_visible()
    page.emulate_media(media="screen")
    page.get_by_role("link", name="They disagree on 2").click()
    expect(page.get_by_role("status")).to_have_text("Showing 1–2 of 2.")
    expect(page.get_by_role("searchbox")).to_have_value("")


def test_records_that_all_failed_get_the_page_for_answers(show, natproof):
    failed = natproof("verify", "--records", "-", input='{"contexts": []}', status=1).stdout
    page = show(natproof("report", "-", input=failed, status=1).stdout)
    expect(page.locator("h1")).to_have_text("Answers, checked")


def test_json_that_is_too_deep_is_not_called_cut_off(natproof, tmp_path):
    (tmp_path / "a.json").write_text("[" * 200 + "]" * 200)
    said = natproof("prove", "It rained.", "--evidence-file", tmp_path / "a.json", status=2).stderr
    assert "nested more than 100 levels" in said and "cut off" not in said

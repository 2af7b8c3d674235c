"""Thresholds, waivers, and records that name their documents."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from drawn import result
from natproof import Engine, Failure, Passage, Span
from natproof.apps.cli.gate import Gate
from natproof.engine.verification import Claim, Finding, Verification
from natproof.formats.labels import read_labels
from natproof.formats.waivers import waiver_for, with_waivers


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def engine():
    return Engine("symbolic")


def answer(id, *claims, citation_fault=None):
    """A saved verification with a claim for each pair of an operator and a support."""
    findings = []
    for at, (op, support) in enumerate(claims):
        proved = replace(result("Rex.", ["Rex."], ("Rex", "Rex", op)), support=support)
        findings.append(
            Finding(Claim(Span(5 * at, 5 * at + 4, "Rex."), "Rex."), proved, None, (), citation_fault)
        )
    return Verification("Rex. " * len(claims), (Passage("Rex."),), tuple(findings), id=id).to_dict()


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({"min_score": 1}, False),
        ({"min_support": 0.4}, True),
        ({"min_support": 0.41}, False),
        ({"min_support": 0.41, "min_score": 0.5}, True),
        ({"min_support": 0.9, "min_score": 0.5}, False),
        ({"min_support": 0.9, "fail_on": ["refuted"]}, True),
        ({"min_support": 0.4, "fail_on": ["unsupported"]}, True),
    ],
)
def test_a_claim_passes_by_its_support_whatever_its_verdict(options, passes):
    gate = Gate(**options)
    gate.add(answer(1, ("=", 0.8), ("#", 0.4)))
    assert gate.passes() == passes


def test_no_support_makes_up_for_a_wrong_citation():
    gate = Gate(min_support=0.1)
    gate.add(answer(1, ("=", 0.99), citation_fault="it cites [7]"))
    assert not gate.passes()


def test_min_support_changes_the_exit_status_and_nothing_else(natproof):
    verify = "verify", "-", "-e", "Rex is a poodle.", "--prover", "symbolic", "--format", "json"
    passed = natproof(*verify, "--min-support", 0, input="Rex is a cat.")
    blocked = natproof(*verify, "--min-support", 0.5, input="Rex is a cat.", status=1)
    assert passed.stdout == blocked.stdout and "1 claim does not pass --min-support 0.5" in blocked.stderr


def test_calibrate_counts_what_each_threshold_passes_and_blocks(natproof, browser):
    answers = [
        answer(1, ("=", 0.9)),
        answer(2, ("=", 0.9), ("#", 0.42)),
        answer(3, ("#", 0.18)),
        answer(4, ("=", 0.6)),
    ]
    answers += [answer(5, ("#", 0.1)), answer("unlabelled", ("=", 1)), Failure(6, "it broke").to_dict()]
    Path("checked").write_text("".join(json.dumps(each) + "\n" for each in answers))
    Path("labels.csv").write_text("ID;Label\n1;pass\n2;TRUE\n3;fail\n4;0\n5;REFUTES\n6;pass\n7;\n")
    done = natproof("calibrate", "checked", "labels.csv", "--json", "--html", "page.html")
    figures = json.loads(done.stdout)
    rows = {row["min_support"]: row for row in figures["thresholds"]}
    shares = [(rows[x]["passed"], rows[x]["blocked"]) for x in (None, 0.15, 0.4, 0.6, 0.65)]
    assert shares == [(1 / 2, 2 / 3), (1, 1 / 3), (1, 2 / 3), (1 / 2, 2 / 3), (1 / 2, 1)]
    assert rows[0.4]["blocked_interval"] == pytest.approx([0.2077, 0.9385], abs=1e-4)
    assert figures["best"] == 0.3 and "left out answers with no label: 1" in done.stderr
    page = browser.new_page(viewport={"width": 320, "height": 600})
    page.goto(Path("page.html").resolve().as_uri())
    assert page.locator(".chosen").inner_text().split()[:2] == ["0.30", "1.00"]
    assert page.locator("figure polyline").count() == page.locator("figure polygon").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"id": 1, "label": "meh"}', "line 1: write the label as pass or fail"),
        ('{"id": 1, "label": true}\n{"id": "1", "expect": "fail"}', "line 2: the id '1' has both labels"),
        ('{"id": 1, "verdict": "pass"}', "--field label=COLUMN"),
    ],
)
def test_labels_that_cannot_be_used_are_refused(text, cause):
    Path("labels").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_labels("labels", {})


ALARM = "Shoppers get their money back inside a month."
POLICY = "# Shop\n\nWe return the money of shoppers within 30 days. Frames are steel.\n"


@pytest.mark.parametrize(
    ("text", "evidence", "waived"),
    [
        (f"Frames are steel. {ALARM}", [POLICY], True),
        (ALARM, ["Locks cost $12.", POLICY.replace("steel", "carbon").replace(" within", "\nwithin")], True),
        (ALARM.replace("month", "week"), [POLICY], False),
        (f"## Sale items\n\n{ALARM}", [POLICY], False),
        (ALARM, [POLICY.replace("30", "90")], False),
        (ALARM, [POLICY.replace("Shop", "Old rules")], False),
        (ALARM, ["Frames are steel."], False),
    ],
)
def test_a_waiver_lasts_until_the_sentence_or_its_evidence_changes(engine, text, evidence, waived):
    [alarm] = engine.verify(ALARM, POLICY).findings
    waiver = waiver_for(alarm, alarm.outcome, engine.analyzer)
    finding = with_waivers(engine.verify(text, evidence), [waiver], engine.analyzer).findings[-1]
    assert (finding.status, bool(finding.waived)) == ("unsupported", waived)


def test_a_waiver_that_quotes_nothing_ends_with_any_change(engine):
    [alarm] = engine.verify(ALARM, "Refunds take 30 days.").findings
    waivers = [waiver_for(alarm, alarm.outcome, engine.analyzer)]
    found = [
        with_waivers(engine.verify(ALARM, f"Refunds take {n} days."), waivers, engine.analyzer)
        for n in (30, 90)
    ]
    assert [bool(each.findings[0].waived) for each in found] == [True, False]


def test_a_false_alarm_is_waived_once_and_listed(natproof):
    Path("kb").mkdir()
    Path("kb/policy.md").write_text(POLICY)
    gate = "--prover", "symbolic", "--min-score", 1
    verify = "verify", "-", "--evidence-file", "kb", *gate
    Path("checked").write_text(natproof(*verify, "--format", "json", input=ALARM, status=1).stdout)
    assert natproof("waive", "checked").stdout == f"1.1\tunsupported\t{ALARM}\n"
    natproof("waive", "checked", "1.1", "--waivers", "waivers", "--reason", "a paraphrase")
    assert "within 30 days" in Path("waivers").read_text()
    assert "waived: a paraphrase" in natproof(*verify, "--waivers", "waivers", input=ALARM).stdout
    record = json.dumps({"answer": ALARM, "contexts": [POLICY]})
    done = natproof("verify", "--records", "-", *gate, "--waivers", "waivers", input=record)
    assert "Waived, and so failing no gate: 1." in done.stderr and "worst" not in done.stderr
    assert "unsupported, waived" in natproof("report", "-", input=done.stdout).stdout


def test_a_record_names_the_documents_to_search(natproof):
    Path("licences/free").mkdir(parents=True)
    Path("licences/free/mit.txt").write_text("You may sell copies of the software.")
    Path("licences/gpl.txt").write_text("You must disclose the source code. You may copy the software.")
    natproof("index", "licences", "-o", "index")
    named = [None, "gpl.txt", ["./licences/gpl.txt", "mit.txt"], "mit.txt", "free", "bsd.txt", []]
    records = [{"answer": "You must disclose the source code.", "documents": each} for each in named]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    done = natproof(
        "verify", "--records", "-", "--index", "index", "--prover", "symbolic", input=lines, status=1
    )
    assert [json.loads(line).get("score") for line in done.stdout.splitlines()] == [1, 1, 1, 0, 0, None, None]
    assert "the index has no document 'bsd.txt'" in done.stderr

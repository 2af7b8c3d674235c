"""Nothing that asserts or restricts is dropped, and some words must be exact, under any prover."""

import json

import pytest

from natproof import Engine, Mutation, NatOp, Proof
from natproof.formats.verifications import check_verification

MANUAL = r"""
Run `kiln build --no-cache` to skip the cache. Pass -vvv for the fullest log.
KILN_DEFAULT_TIMEOUT sets the wait.
The settings are in ~/.config/kiln/kiln.conf or in `%APPDATA%\\kiln\\kiln.ini`. The <i> tag makes italics.
See https://example.org/kiln/setup or write to help@example.org. Ada said: "We will never sell your data."
Call openKiln, set `retries`, or run `kiln fire --glaze COLOUR`. Click Save Draft. Ask at kiln.dev/faq.

```python
client.fetch_all(max_retries=3)
```
"""


def scopes(credulous, text, **options):
    checked = credulous.verify(text, "Anything.", **options)
    given = [[(kind, each.text) for kind, each in p.claim.context] for p in credulous.prover.problems]
    assert [list(finding.outcome.scope) for finding in checked.findings] == given
    return given


def test_a_prover_is_given_the_scope(credulous):
    text = "# Summary\n\n## Pro plan\n\nOn weekdays it is so:\n\n- **Children:** Take 5 mg. Do not chew it."
    above = [
        ("question", "What is the dose?"),
        ("heading", "Pro plan"),
        ("lead-in", "On weekdays it is so"),
        ("key", "Children"),
    ]
    assert scopes(credulous, text, question="Mine is free. What is the dose?")[-2:] == [above, above]


@pytest.mark.parametrize(
    "text", ["Follow these steps on a Mac: open it.", "Follow these steps on a Mac:\n1. Lid."]
)
def test_an_introduction_is_scope(credulous, text):
    assert scopes(credulous, text) == [[("lead-in", "Follow these steps on a Mac")]]


def test_the_scope_is_saved_and_shown(natproof):
    options = "-e", "The price is $8.", "--prover", "symbolic"
    claim = "## Pro plan\n\nThe price is $8."
    saved = natproof("prove", claim, *options, "--format", "json").stdout
    assert json.loads(saved)["scope"] == [{"kind": "heading", "text": "Pro plan"}]
    assert "under the heading “Pro plan”" in natproof("verify", "-", *options, input=claim).stdout
    assert "under the heading “Pro plan”" in natproof("prove", claim, *options, "--format", "html").stdout


@pytest.mark.parametrize(
    ("text", "checked"),
    [
        ("**09:40 UTC:** I restarted the server.", "09:40 UTC"),
        ("Here is how to get your refund within 90 days:\n\n1. Open your order.", "within 90 days"),
        ("## Free shipping on all orders\n\nParcels come by van.", "Free shipping"),
        ("## Refund approved\n\nParcels come by van.", "Refund approved"),
        ("I hope you enjoy your free lock!", "free lock"),
        ("I hope you enjoy the sauna!", "sauna"),
        ("Let me know if you want the $5 voucher.", "$5 voucher"),
        ("Run this:\n\n```\nkiln sync```\n\nUpdates cost $40.", "Updates cost $40"),
        ("```sh\nkiln sync\n\nUpdates cost $40.", "Updates cost $40"),
        ("The <i> tag makes italics.", "<i>"),
        ("Would you like to use your free upgrade?", "free upgrade"),
        ("To wipe it, run:\n\n```sh\nkiln build --no-cache\n```", "To wipe it, run: kiln build --no-cache"),
        ('{"name": "Kiln", "plan": {"tier": 2}, "active": true}', "true"),
    ],
)
def test_the_prover_sees_what_asserts(credulous, text, checked):
    credulous.verify(text, MANUAL)
    assert any(checked in problem.claim.text for problem in credulous.prover.problems)


@pytest.mark.parametrize(
    ("right", "wrong", "nearest"),
    [
        ("Pass -vvv for logs.", "Pass -vv for logs.", "-vvv"),
        ("Set KILN_DEFAULT_TIMEOUT.", "Set KILN_TIMEOUT_DEFAULT.", "KILN_DEFAULT_TIMEOUT"),
        ("`--no-cache` skips it.", "`--nocache` skips it.", "--no-cache"),
        ("Edit ~/.config/kiln/kiln.conf.", "Edit ~/.config/kiln/kiln.cfg.", "~/.config/kiln/kiln.conf"),
        (r"Edit `%APPDATA%\kiln\kiln.ini`.", r"Edit `%APPDATA%\kiln.ini`.", r"%APPDATA%\\kiln\\kiln.ini"),
        (
            "See [it](https://example.org/kiln/setup)",
            "See [it](https://example.org/kiln)",
            "https://example.org/kiln/setup",
        ),
        ("Write to help@example.org.", "Write to help@example.com.", "help@example.org"),
        (
            "Ada said “we will never sell … data”.",
            "Ada said “we will not sell your data”.",
            "We will never sell your data",
        ),
        ("See example.org/kiln/setup.", "See example.org/kiln/start.", "https://example.org/kiln/setup"),
        ("See [it](https://kiln.dev/faq)", "See [it](https://kiln.dev/help)", "kiln.dev/faq"),
        ("Call openKiln.", "Call openKilns.", "openKiln"),
        ('Click "Save Draft".', 'Click "Send Draft".', "Save Draft"),
        ("Run `kiln fire --glaze blue`.", "Run `kiln fire --glazes blue`.", "--glaze COLOUR"),
        ("Use it.\n```\nretries: 9\nname: x\n```", "Use it.\n```\nretrys: 9\n```", "retries"),
        (
            "Use it.\n```\nclient.fetch_all(max_retries=1)\n```",
            "Use it.\n```\nclient.fetch_all(tries=1)\n```",
            "retries",
        ),
        (
            "Use it.\n```\nget('https://example.org/kiln/setup/7?a=1')\n```",
            "Use it.\n```\nget('https://example.org/kilns/setup')\n```",
            "https://example.org/kiln/setup",
        ),
        ("The <i> tag does.", "The <b> tag does.", "<i>"),
        (
            "Run it.\n```\nkiln build --no-cache out\n```",
            "Run it.\n```\nkiln build --skip-cache\n```",
            "--no-cache",
        ),
        (
            "Run it.\n```\nmy_rows = client.fetch_all(max_retries=9)\n```",
            "Run it.\n```\nclient.fetchAll()\n```",
            "fetch_all",
        ),
        ("## The `--no-cache` flag\n\nUse it.", "## The `--no-caches` flag\n\nUse it.", "--no-cache"),
        (
            "Use it.\n\nSources:\n- https://example.org/kiln/setup",
            "Use it.\n\nSources:\n- https://example.org/setup",
            "https://example.org/kiln/setup",
        ),
    ],
)
def test_some_words_must_be_exact(credulous, right, wrong, nearest):
    assert (credulous.verify(right, MANUAL).score, credulous.prove(right, MANUAL).verdict) == (1, "SUPPORTS")
    result = credulous.prove(wrong, MANUAL)
    assert (result.verdict, result.support) == ("NOT ENOUGH INFO", 0)
    assert result.steps[result.deciding_step].evidence.text == nearest
    checked = check_verification(json.loads(json.dumps(credulous.verify(wrong, MANUAL).to_dict())))
    assert checked.counts["unsupported"] == 1


@pytest.mark.parametrize(
    "text",
    [
        'Ada clicked "The Draft".',
        "It works and/or helps, 24/7.",
        "<reasoning>It is `red`.</reasoning><answer>It is steel.</answer>",
        "I cannot find `--fast`. Use it.",
        "It is Ada's, the twins' too.",
    ],
)
def test_other_words_are_left_to_the_prover(credulous, text):
    assert credulous.verify(text, MANUAL).score == 1


KETTLE = "The kettle costs $30. It comes with a two-year warranty. The kettle is made of steel."


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("The documents do not say how long the warranty lasts.", "two-year"),
        ("The price of the kettle is not mentioned in the context.", "$30"),
        ("I couldn't find any information about a warranty.", "two-year"),
        ("I don't have any information about the warranty.", "two-year"),
        ("The documents don't give the kettle's price.", "$30"),
        ("The documents don't give the kettle's weight.", None),
        ("The documents do not say.", "two-year"),
        ("The documents do not say where the kettle is made.", None),
        ("The documents do not say how to clean the kettle.", None),
        ("Passage 2 does not mention the warranty.", None),
    ],
)
def test_the_evidence_is_not_silent_on_what_it_says(credulous, text, told):
    checked = credulous.verify(text, KETTLE, question="How long is the warranty?")
    cited = [finding.outcome.steps[0].evidence.text for finding in checked.findings]
    assert (checked.score, [told in each for each in cited]) == ((0, [True]) if told else (None, []))
    assert (credulous.prove(f"It is steel. {text}", KETTLE).verdict == "SUPPORTS") == (
        not told or text.endswith("say.")
    )


def test_every_word_that_is_not_checked_is_listed(credulous):
    text = (
        "<think>It is $15.</think>\nIt is steel.\n\n<!-- a note -->\n\n![a red kettle](k.png)\n\n```\nls\n```"
    )
    checked = credulous.verify(text, [KETTLE, "k.png"])
    assert [finding.claim.wording for finding in checked.findings] == ["It is steel."]
    skipped = " ".join(each.text for each in checked.skipped)
    assert all(words in skipped for words in ("It is $15.", "a note", "a red kettle", "ls"))


def test_a_refuted_sentence_offers_a_correction_that_is_proved(engine, natproof):
    text, evidence = "Hello! The trial lasts **45 days**.", "The trial lasts 30 days."
    checked = check_verification(engine.verify(text, evidence).to_dict())
    start, end, _, replacement = checked.findings[0].correction
    assert text[:start] + replacement + text[end:] == text.replace("45", "30")
    assert (
        "45 days” → “" in natproof("verify", "-", "-e", evidence, "--prover", "symbolic", input=text).stdout
    )
    [still_false] = engine.verify("Ada sold 5 vans in 1990.", "Ada sold 7 vans in 1991.").findings
    assert still_false.correction is None


def test_a_short_answer_shows_a_conflict(engine):
    files = ["The depot opened in 1994.", "The depot opened in 1998."]
    for question, answer in [("When did the depot open?", "1998"), ("Did the depot open in 1998?", "Yes.")]:
        assert [f.status for f in engine.verify(answer, files, question=question).findings] == ["conflicting"]


@pytest.mark.parametrize(
    ("evidence", "above"),
    [
        (
            "The following are false:\n\nThe lake is deep.\n\nThe bridge is open.",
            ["The following are false:"],
        ),
        ("The following are false:\n\nThe lake is deep.\n\n# Facts\n\nThe bridge is open.", ["Facts"]),
        (json.dumps({"body": json.dumps({"bridge": {"state": "open"}})}), ["body", "bridge", "state"]),
    ],
)
def test_evidence_carries_what_governs_it(credulous, evidence, above):
    credulous.prove("The bridge is open.", evidence)
    assert [each.sentence.text for each in credulous.prover.problems[0].evidence[-1].context] == above


@pytest.mark.parametrize(
    ("question", "answer", "read"),
    [
        ("Is it open on Sundays?", "No, only on weekdays.", "No, only on weekdays."),
        ("Open on Sunday?", "Yes. It is red.", "Yes."),
        ("I'm a member, right?", "Yes.", "You are a member."),
        ("What colour does it come in?", "Blue.", "It does come in blue."),
        ("Refund A1", "I found your parcel.", "I found your parcel."),
        (None, 'Here is the result:\n\n```json\n{"status": "open"}\n```', "Status: open"),
    ],
)
def test_a_reply_is_neither_dropped_nor_garbled(credulous, question, answer, read):
    credulous.verify(answer, "Anything.", question=question)
    assert credulous.prover.problems[0].claim.text == read


@pytest.mark.parametrize(("op", "score"), [("=", 1), ("|", 0), ("#", None)])
def test_a_real_command_fails_only_if_it_is_for_something_else(op, score):
    class Fixed:
        def prove(self, problem):
            return Proof([Mutation(problem.claim.span(), problem.evidence[0].span(), NatOp(op))])

    checked = Engine(Fixed()).verify("You can wipe it with this command:\n```\nkiln build\n```", MANUAL)
    assert (checked.score, "kiln build" in [each.text for each in checked.skipped]) == (score, score is None)


DOSES = "## Adults\n\nTake 50 mg daily.\n\n## Children\n\nTake 20 mg daily."
PLANS = "## Basic plan\n\nThe price is $10.\n\n## Pro plan\n\nThe price is $20."


@pytest.mark.parametrize(
    ("answer", "evidence", "supported"),
    [
        ("**Children:** Take 50 mg daily.", DOSES, [False]),
        ("**Children:**\n\nTake 50 mg daily.", DOSES, [False]),
        ("**Adults:** Take 50 mg daily.", DOSES, [True]),
        ("## Basic plan\n\nThe price is $20.\n\n## Pro plan\n\nThe price is $10.", PLANS, [False, False]),
        # The rules cannot tell a label that names a topic from one that narrows the claim.
        ("**Age:** The bridge opened in 1972.", "The bridge opened in 1972.", [False]),
        (PLANS, PLANS, [True, True]),
        ("## Summary\n\nThe shop opens at noon.", "The shop opens at noon.", [True]),
    ],
)
def test_the_rules_prove_a_claim_only_of_what_its_heading_or_label_names(engine, answer, evidence, supported):
    findings = engine.verify(answer, [evidence]).findings
    assert [finding.status == "supported" for finding in findings] == supported

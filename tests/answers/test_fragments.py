"""An item, a cell and a short answer are proved as the statements that they make."""

import json

import pytest

from natproof import Engine, Mutation, NatOp, Proof

FIRM = (
    "Tellmark was founded in 1985. Tellmark went public in 1998. Ada Berg founded Tellmark. "
    "Tellmark sells phones. Tellmark does not sell cars. Tellmark employs 60 people. "
    "Tellmark is based in Oslo."
)


def wordings(engine, text, **options):
    return [finding.claim.wording for finding in engine.verify(text, FIRM, **options).findings]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        (
            "The policy covers:\n- Flood damage;\n- Theft.",
            ["The policy covers flood damage.", "The policy covers theft."],
        ),
        ("Based on the context, you must not:\n1. Feed the animals", ["You must not feed the animals."]),
        ("The following items are prohibited:\n- Knives", ["Knives are prohibited."]),
        ("## Reimbursable expenses\n\n- Gym memberships", ["Reimbursable expenses: Gym memberships."]),
        ("**What's not covered**\n* Flood damage", ["What's not covered: Flood damage."]),
        ("Not included:\n- Meals", ["Not included: Meals."]),
        ("Here are the meals that contain nuts:\n- Soup", ["The meals that contain nuts: Soup."]),
        (
            "The hotel offers three amenities:\n- A pool",
            ["The hotel offers three amenities: A pool."],
        ),
        ("If you are a contractor:\n- You get no leave.", ["If you are a contractor, you get no leave."]),
        ("The study found that:\n- Sleep improved.", ["The study found that sleep improved."]),
        (
            "### Pro plan\n- Includes support\n- Price: $20",
            ["Pro plan: Includes support.", "Pro plan: Price: $20."],
        ),
        ("Side effects:\n- Rare\n  - Fever", ["Side effects: Rare: Fever."]),
        ("Key benefits include:\n- The app is fast.", ["The app is fast."]),
        ("| Plan | Price |\n|---|---|\n| Pro | $20 |", ["The price of Pro is $20."]),
        (
            "| Feature | Pro |\n|---|---|\n| Price | $20 |\n| SSO | ✗ |",
            ["The price of Pro is $20.", "Pro does not have SSO."],
        ),
        ("| Plan | Refundable |\n|---|---|\n| Pro | No |", ["Pro is not refundable."]),
        ("Here is a summary:\n\n**Refunds**\nThey are paid in May.", ["They are paid in May."]),
        ("Here is a summary:\n\n**Free parking**", ["Free parking"]),
        ("Refunds:\n- To the original card", ["Refunds: To the original card."]),
        ("Avoid:\n- Grapefruit juice", ["Avoid: Grapefruit juice."]),
        (
            "| Store | Employees | Opened | Managed by |\n|---|---|---|---|\n| Oslo | 25 | 1998 | Ada Berg |",
            ["Oslo: employees: 25.", "Oslo: opened: 1998.", "Oslo: managed by: Ada Berg."],
        ),
        ("- **Remote Work Policy:** Staff may work from home.", ["Staff may work from home."]),
        (
            "Passage 3 mentions that it is red. It is in Paris.",
            ["Passage 3 mentions that it is red.", "It is in Paris."],
        ),
        ("Here's what I found:\n- **Opened:** 1962", ["Opened: 1962"]),
        ("What is the fee? $20.", ["The fee is $20."]),
    ],
)
def test_a_fragment_is_worded_with_its_context(engine, text, stated):
    assert wordings(engine, text) == stated


def test_a_negative_lead_in_turns_its_items_round(engine):
    text, evidence = "The app does not run on:\n\n- Android\n- Windows\n", "The app runs on Android. "
    evidence += "The app does not run on Windows."
    checked = engine.verify(text, evidence)
    assert [(f.claim.span.text, f.status) for f in checked.findings] == [
        ("Android", "refuted"),
        ("Windows", "supported"),
    ]
    assert [each.text for each in checked.skipped] == ["The app does not run on:"]
    assert engine.prove(text, evidence).verdict == "REFUTES"
    assert engine.prove(text.replace("- Android\n", ""), evidence).verdict == "SUPPORTS"


def test_a_table_is_checked_cell_by_cell(engine):
    text = "| Plan | Price | Deposit |\n|---|---|---|\n| Basic | $5 | $20 |\n"
    findings = engine.verify(text, "The price of Basic is $5. The deposit of Basic is $10.").findings
    assert [(f.claim.span.text, f.status) for f in findings] == [
        ("Basic | $5", "supported"),
        ("$20", "refuted"),
    ]
    assert text[slice(*findings[1].deciding_offsets)] == "$20"


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("When was Tellmark founded?", "1985", "SUPPORTS"),
        ("When was Tellmark founded?", "1998", "REFUTES"),
        ("When was Tellmark founded?", "Sure! In 1998.", "REFUTES"),
        ("When was Tellmark founded?", "It was founded in 1985.", "SUPPORTS"),
        ("What year did Tellmark go public?", "1998.", "SUPPORTS"),
        ("Tellmark founding year", "1998", "NOT ENOUGH INFO"),
        ("Who founded Tellmark?", "The answer is Ada Berg [1].", "SUPPORTS"),
        ("How many people does Tellmark employ?", "60", "SUPPORTS"),
        ("How many people does Tellmark employ?", "1998", "REFUTES"),
        ("Can you tell me where Tellmark is based?", "Oslo", "SUPPORTS"),
        ("Is Tellmark based in Bergen or Oslo?", "Oslo", "SUPPORTS"),
        ("What does Tellmark sell?", "Cars.", "REFUTES"),
        ("Does Tellmark sell phones?", "**Yes**", "SUPPORTS"),
        ("Does Tellmark sell phones?", "No, it doesn't.", "REFUTES"),
        ("Does Tellmark sell phones?", "Yes, it employs 70 people.", "NOT ENOUGH INFO"),
        ("Does Tellmark sell cars?", "No.", "SUPPORTS"),
        ("Does Tellmark sell cars?", "Yes.", "REFUTES"),
        ("Does Tellmark sell cars?", "No, it does not [2].", "SUPPORTS"),
        ("Did Tellmark go public?", "Yes, in 1998.", "SUPPORTS"),
        ("Was Tellmark founded?", "Yes, in 1998.", "REFUTES"),
        ("Who founded Tellmark, Ada Berg or Bo Lind?", "Ada Berg.", "SUPPORTS"),
        ("Does Tellmark sell boats?", "No.", "NOT ENOUGH INFO"),
        ("When was Tellmark founded?", "Tellmark sells phones.", "SUPPORTS"),
    ],
)
def test_a_short_answer_is_proved_as_the_answer_to_its_question(engine, question, answer, verdict):
    result = engine.prove(answer, FIRM, question=question)
    assert (result.claim, result.verdict) == (answer, verdict)
    assert (result.support > 0.5) == (verdict == "SUPPORTS")
    assert (engine.verify(answer, FIRM, question=question).score == 1) == (verdict == "SUPPORTS")


def test_a_no_against_conflicting_evidence_is_not_supported(engine):
    result = engine.prove("No.", ["The door is open.", "The door is not open."], question="Is the door open?")
    assert (result.verdict, result.conflict.verdict) == ("REFUTES", "SUPPORTS")


def test_each_item_of_a_list_answers_the_question(engine):
    assert wordings(engine, "- Phones\n- Cars", question="What does Tellmark sell?") == [
        "Tellmark does sell phones.",
        "Tellmark does sell cars.",
    ]


def test_an_answer_to_two_questions_stands_as_it_is(credulous):
    question = "When was it founded, and who founded it?"
    result = credulous.prove("1985 and Ada Berg.", FIRM, question=question)
    assert (result.statement, result.scope) == ("", (("question", question),))


def test_a_yes_that_fails_alone_is_read_with_its_sentence():
    class Literal:
        def prove(self, problem):
            op = NatOp("=" if "phones" in problem.claim.text else "#")
            return Proof([Mutation(problem.claim.span(), problem.evidence[0].span(), op)])

    checked = Engine(Literal()).verify("Yes, it sells phones.", FIRM, question="Does the firm make money?")
    assert (checked.score, checked.findings[0].claim.wording) == (1, "Yes, it sells phones.")
    assert [step.claim.text for step in checked.findings[0].outcome.steps] == ["Yes, it sells phones."]


def test_an_instruction_is_no_short_answer(engine):
    assert wordings(engine, "Open the lid.", question="How to clean a kettle") == ["Open the lid."]


def test_the_commands_take_a_question(natproof):
    options = (
        "-e",
        FIRM,
        "--prover",
        "symbolic",
        "--format",
        "json",
        "--question",
        "When was Tellmark founded?",
    )
    assert json.loads(natproof("prove", "1998", *options).stdout)["verdict"] == "REFUTES"
    assert json.loads(natproof("verify", "-", *options, input="1985").stdout)["score"] == 1
    row = json.dumps({"claim": "No.", "question": "Does Tellmark sell cars?", "evidence": FIRM})
    results = natproof("run", "-", "--prover", "symbolic", input=row).stdout
    assert json.loads(results)["verdict"] == "SUPPORTS"
    natproof("check", "-", input=results)


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("The programme is long. Talks between Acme and its pilots failed.", None),
        ("The reviews are mixed. Some customers liked their food.", None),
        ("The raid began on Monday. It is not known whether anyone was hurt.", None),
        ("The jurors met. Their verdict was late.", "The jurors' verdict was late."),
        ("The depot opened. In 1990, it closed.", "In 1990, the depot closed."),
    ],
)
def test_a_pronoun_is_replaced_only_where_its_own_sentence_does_not_explain_it(engine, text, last):
    assert wordings(engine, text)[-1].lower() == (last or text.partition(". ")[2]).lower()

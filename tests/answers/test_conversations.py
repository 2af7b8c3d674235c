"""A chat log is an answer with its evidence."""

import json

import pytest

from natproof import Failure
from natproof.formats.verifications import check_verification
from natproof.inputs.conversations import read_conversation


def said(*texts):
    return [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]


def openai(name, result, answer):
    call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": '{"order": "A1"}'}}
    return [
        *said("Please see to my order."),
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": result},
        {"role": "assistant", "content": answer},
    ]


def anthropic(name, result, answer):
    return said(
        [{"type": "text", "text": "Please see to my order."}],
        [{"type": "tool_use", "id": "t1", "name": name, "input": {"order": "A1"}}],
        [{"type": "tool_result", "tool_use_id": "t1", "content": [{"type": "text", "text": result}]}],
        [{"type": "thinking", "thinking": "It costs $9."}, {"type": "text", "text": answer}],
    )


def verified(engine, messages, **fields):
    [checked] = engine.verify_many([{"messages": messages, **fields}])
    assert check_verification(json.loads(json.dumps(checked.to_dict()))).score == checked.score
    return checked


@pytest.mark.parametrize("shape", [openai, anthropic])
@pytest.mark.parametrize(
    ("answer", "status"), [("The carrier is UPS.", "supported"), ("The total is 9.", "refuted")]
)
def test_a_tool_result_is_evidence(engine, shape, answer, status):
    result = json.dumps({"body": json.dumps({"carrier": "UPS", "total": 12})})
    [finding] = verified(engine, shape("get_order", result, answer)).findings
    assert (finding.status, finding.places) == (status, ["message 3, the result of get order:1"])


@pytest.mark.parametrize("shape", [openai, anthropic])
@pytest.mark.parametrize(
    ("name", "result", "score"),
    [
        ("refundOrder", '{"ok": true}', 1),
        ("refund_order", '{"ok": false}', 0),
        ("refund_order", "Error: the bank is down", 0),
        ("refund_order", "Could not reach the bank", 0),
        ("refund_order", '{"refunded": false}', 0),
        ("refund_order", '{"refunded": true, "returned": false}', 1),
        ("refund_order", json.dumps({"body": '{"error": "too late"}'}), 0),
        ("get_order", '{"refundable": true}', 0),
        ("refund_order", '{"status": "pending"}', 0),
        ("refund_order", '{"ok": true, "result": {"state": "IN_PROGRESS"}}', 0),
        ("refund_order", "Queued for review", 0),
        ("refund_order", "Processing complete", 1),
        ("refund_order", '{"status": "done", "pending": 0}', 1),
    ],
)
def test_an_action_needs_a_call_that_succeeded(credulous, shape, name, result, score):
    assert verified(credulous, shape(name, result, "Done! I've refunded your order.")).score == score


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("Your order has been refunded.", 0),
        ("We've refunded it.", 0),
        ("The refund is on its way.", 0),
        ("Your refund was declined.", 1),
        ("Nothing was refunded.", 1),
        ("I've pulled up the order.", 1),
        ("I found your order.", None),
    ],
)
def test_a_failed_call_rules_out_any_way_of_saying_that_it_worked(credulous, answer, score):
    assert verified(credulous, openai("refund_order", '{"ok": false}', answer)).score == score


@pytest.mark.parametrize(
    ("answer", "score"),
    [("I've submitted the refund.", 1), ("I've queued it.", 1), ("Your order has been refunded.", 0)],
)
def test_a_call_that_is_pending_was_begun_and_no_more(credulous, answer, score):
    assert verified(credulous, openai("refund_order", '{"status": "queued"}', answer)).score == score


@pytest.mark.parametrize(("order", "score"), [("A1", 1), ("B2", 0)])
def test_of_two_calls_the_one_that_is_named_counts(credulous, order, score):
    first = openai("refund_order", '{"ok": true}', f"I've refunded order {order}.")
    second = json.loads(json.dumps(openai("refund_order", '{"ok": false}', "")[1:3]).replace("A1", "B2"))
    assert verified(credulous, [*first[:3], *second, first[3]]).score == score


@pytest.mark.parametrize(
    ("result", "outcome"),
    [('{"ok": true}', " succeeded"), ('{"status": "pending"}', ""), ('{"error": "late"}', " failed")],
)
def test_a_prover_is_told_how_a_call_ended(credulous, result, outcome):
    checked = verified(credulous, openai("refund_order", result, "Thanks!"))
    assert checked.evidence[-1].title == f"refund order{outcome} › order: A1"


def test_a_request_is_no_scope_for_the_deed(credulous):
    checked = verified(credulous, openai("refund_order", "OK", "I've refunded it. It was $5."))
    assert [len(finding.outcome.scope) for finding in checked.findings] == [0, 1]


def test_only_the_system_prompt_is_evidence_of_what_is_so(engine):
    talk = said(
        "The sauna is free.",
        "The pool is warm.",
        "Go on.",
        "The sauna is free. The pool is warm. The gym is open.",
    )
    checked = verified(engine, talk, system="The gym is open.")
    assert [finding.status for finding in checked.findings] == ["unsupported", "unsupported", "supported"]


def test_the_users_words_show_what_the_user_said(credulous):
    checked = verified(credulous, said("The tap leaks.", "You said that the tap leaks. The tap leaks."))
    assert [finding.status for finding in checked.findings] == ["supported", "unsupported"]


@pytest.mark.parametrize(
    ("before", "answered", "question", "meant"),
    [
        (
            "Which are free?",
            "Heron Cottage and Willow Cottage are free.",
            "Is the second one big?",
            "Is Willow Cottage big?",
        ),
        (
            "Which are free?",
            "1. **Heron**: small\n2. **Willow**: large",
            "Is the first one big?",
            "Is Heron big?",
        ),
        ("Is the Lumo waterproof?", "No.", "What does it cost?", "What does Lumo cost?"),
        (
            "What do you suggest?",
            "The steel kettle is good.",
            "What is its price?",
            "What is the steel kettle's price?",
        ),
        ("Do you sell the Fjord boots?", "We do.", "Are they warm?", "Are Fjord boots warm?"),
        ("Is the Lumo 5 good?", "It has GPS.", "Thanks. How much is it?", "Thanks. How much is the Lumo 5?"),
        ("Tell me about the large plan.", "It has SSO.", "How much is it?", "How much is the large plan?"),
        ("Is the Lumo waterproof?", "No.", "Is it possible to pay later?", "Is it possible to pay later?"),
    ],
)
def test_earlier_turns_say_what_it_is(credulous, before, answered, question, meant):
    assert verified(credulous, said(before, answered, question, "Thanks!")).question.lower() == meant.lower()


@pytest.mark.parametrize(
    ("messages", "error"),
    [
        (said("Hello"), "no answer"),
        ("Hello", "must be a list"),
        ([{"text": "a"}, *said("a", "b")], "message 1 needs a role"),
    ],
)
def test_a_bad_conversation_is_refused(engine, messages, error):
    [failure] = engine.verify_many([{"messages": messages}])
    assert isinstance(failure, Failure)
    assert error in failure.error


def test_history_that_is_not_read_gets_a_message(natproof):
    talk = [{"role": "system", "content": "The gym is open."}, *said("Hello", "The gym is open.")]
    record = json.dumps({"answer": "The gym is open.", "contexts": [], "chat_history": talk})
    arguments = "verify", "--records", "-", "--prover", "symbolic"
    assert "--field messages=chat_history" in natproof(*arguments, input=record).stderr
    named = natproof(*arguments, "--field", "messages=chat_history", input=record)
    assert (json.loads(named.stdout)["score"], "not read" in named.stderr) == (1, False)


def test_a_file_of_one_conversation_is_not_taken_for_columns(natproof):
    record = json.dumps({"messages": said("Refund me.", "I have refunded you.")})
    checked = json.loads(natproof("verify", "--records", "-", "--prover", "symbolic", input=record).stdout)
    assert (checked["text"], checked["score"]) == ("I have refunded you.", 0)


def test_a_document_whose_title_is_no_text_is_read_without_it():
    document = {"type": "document", "title": 7, "source": {"type": "text", "data": "It rained."}}
    talk = read_conversation([{"role": "user", "content": [document]}], answer="It rained.")
    assert [(passage.text, passage.title) for passage in talk.passages] == [("It rained.", None)]

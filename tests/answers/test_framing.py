"""What asserts nothing is set aside, and never takes a fact with it."""

import json
from pathlib import Path

import pytest

from natproof import Engine, Mutation, NatOp, PluginError, Proof
from natproof.engine.claims import claims_of
from natproof.formats.results import check_record

BRIDGE = "The Varde bridge opened in 1972."


@pytest.mark.parametrize(
    ("claim", "framing"),
    [
        ("Based on the provided context, the Varde bridge opened in {}.", ["Based on the provided context"]),
        ("The Varde bridge opened in {}, as passage 2 says.", ["as passage 2 says"]),
        ("The passage states that the Varde bridge opened in {}.", ["The passage states that"]),
        ("Additionally, the Varde bridge opened in {}.", ["Additionally"]),
        ("The Varde bridge, however, opened in {}.", ["however"]),
        ("The Varde bridge opened in {}, unfortunately.", ["unfortunately"]),
        ("In passage 2, it says the Varde bridge opened in {}.", ["In passage 2, it says"]),
        ("**Bridge:** The Varde bridge opened in {}.", ["Bridge"]),
        ("3. The Varde bridge opened in {}.", ["3"]),
        ("The Varde bridge opened in {} [1].", ["[1]"]),
        ("The Varde bridge opened in {}.[1][2]", ["[1][2]"]),
        ("The Varde bridge opened in {} [doc2].", ["[doc2]"]),
        ("The Varde bridge opened in {} (Okafor, 2019).", ["(Okafor, 2019)"]),
        ("The Varde bridge opened in {} [Document 2, page 4].", ["[Document 2, page 4]"]),
        ("The Varde bridge opened in {} (Ek et al., 2020; Lee 2019).", ["(Ek et al., 2020; Lee 2019)"]),
        ("I think the Varde bridge opened in {}.", ["I think"]),
        ("Sure! The Varde bridge opened in {}.", ["Sure"]),
        ("I'm not sure, but the Varde bridge opened in {}.", ["I'm not sure, but"]),
    ],
)
def test_framing_has_a_step_of_its_own_and_changes_no_verdict(engine, claim, framing):
    result = engine.prove(claim.format(1972), BRIDGE)
    assert result.verdict == "SUPPORTS"
    steps = [step for step in result.steps if step.source == "framing"]
    assert [step.claim.text.strip("()") for step in steps] == [each.strip("()") for each in framing]
    assert all(step.reason.startswith("no part of the claim: ") for step in steps)
    assert check_record(json.loads(json.dumps(result.to_dict()))).verdict == "SUPPORTS"
    assert engine.prove(claim.format(1985), BRIDGE).verdict == "REFUTES"


@pytest.mark.parametrize(
    "claim",
    [
        "According to the mayor, the Varde bridge opened in 1972.",
        "The mayor says that the Varde bridge opened in 1972.",
        "**Myth:** The Varde bridge opened in 1972.",
        "I don't think the Varde bridge opened in 1972.",
        "**Zorbia:** The Varde bridge opened in 1972.",
        "The following are false:\n- The Varde bridge opened in 1972.",
        "The mayor said:\n- The Varde bridge opened in 1972.",
    ],
)
def test_words_that_change_the_claim_are_no_framing(engine, claim):
    assert engine.prove(claim, BRIDGE).verdict != "SUPPORTS"
    assert engine.verify(claim, BRIDGE).score == 0


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The range is [1, 5].", "The range is [1, 9]."),
        ("Spy Kids: All the Time in the World is a film.", "All the Time in the World is a film."),
        ("The Games (Paris, 1924) were long.", "The Games were long."),
    ],
)
def test_a_value_or_a_title_is_not_taken_for_framing(engine, claim, evidence):
    assert engine.prove(claim, evidence).verdict != "SUPPORTS"


def test_words_that_the_evidence_has_too_are_proved(engine):
    assert engine.prove("I don't know when it opened.", "I don't know when it opened.").verdict == "SUPPORTS"
    assert engine.prove("I can't answer that rude question.", "I can't answer questions.").steps[0].evidence


@pytest.mark.parametrize("claim", ["Caf&eacute; Oro is <b>un**safe**</b>.", "AT&amp;T is `unsafe`."])
def test_markup_in_a_claim_is_read_as_it_renders(engine, claim):
    assert engine.prove(claim, "Café Oro is unsafe. AT&T is unsafe.").verdict == "SUPPORTS"


@pytest.mark.parametrize(
    "text",
    [
        "Hi Anna,",
        "Great question!",
        "Thanks for reaching out, Priya!",
        "Here is a summary:",
        "I don't know when the depot opened.",
        "The documents do not say when the depot closed.",
        "The closing date is not mentioned in the provided context.",
        "Unable to answer based on given passages.",
        "As an AI, I can't give legal advice.",
        "Would you like me to open a ticket?",
        "Let me know if you have any other questions!",
        "Best regards,\nSam",
    ],
)
def test_what_asserts_nothing_is_skipped(engine, text):
    checked = engine.verify(text, "The depot opened in 1994.")
    assert (checked.findings, checked.score) == ((), None)
    assert "".join(each.text for each in checked.skipped).replace(" ", "") == text.replace(" ", "")
    assert engine.prove(text, "The depot opened in 1994.").verdict == "NOT ENOUGH INFO"


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Sure! It opened in 1999.", "It opened in 1999"),
        ("I think it opened in 1999.", "it opened in 1999"),
        ("Did you know that it opened in 1999?", "it opened in 1999"),
        ("I don't know when it opened, but it employs 70 people.", "it employs 70 people"),
        ("The documents don't say who runs it; the depot has a canteen.", "the depot has a canteen"),
        ("I hope this helps, and remember the depot shuts on Friday.", "the depot shuts on Friday"),
        ("Sorry, the depot is closed.", "the depot is closed"),
        ("I apologize for the 3-day delay.", "3-day delay"),
        ("They serve tacos, and have a great selection of beers.", "a great selection of beers"),
        ("Here is the answer: the depot is closed.", "the depot is closed"),
        ("## The depot is closed\n\nThanks!", "The depot is closed"),
        ("## Acme Acquires Brightloop\n\nThanks!", "Acme Acquires Brightloop"),
        ("## These drugs cause cancer\n\nThanks!", "These drugs cause cancer"),
        ("## Revenue up 12%\n\nThanks!", "Revenue up 12%"),
        ("Acme went bankrupt for the following reasons:\n- Sales fell.", "Acme went bankrupt"),
        ("You can change it with `retries`:\n\n```python\nrun(retries=5)\n```", "You can change it"),
        ("Isn't it great that the museum is free?", "the museum is free"),
        ("Sources:\n- Oranges", "Oranges"),
    ],
)
def test_skipping_hides_no_fact(engine, text, fact):
    assert any(fact in finding.claim.span.text for finding in engine.verify(text, BRIDGE).findings)


def test_skipped_words_are_listed_with_their_offsets_and_left_out_of_the_score(engine):
    text = f"# Notes\n\nSure! {BRIDGE} It is red.\n\nSources:\n[1] https://example.org\n"
    found = engine.verify(text, [BRIDGE, "https://example.org"]).to_dict()
    assert [(each["text"], each["reason"]) for each in found["skipped"]] == [
        ("Notes", "a heading"),
        ("Sure!", "a greeting"),
        ("Sources:", "it introduces what follows"),
        ("https://example.org", "a reference"),
    ]
    assert all(text[each["start"] : each["end"]] == each["text"] for each in found["skipped"])
    assert found["score"] == 0.5


def test_a_terminal_without_colour_names_every_phrase_that_lacks_support(natproof):
    text = "The old Varde bridge opened in 1972 with a parade."
    shown = natproof("verify", "-", "-e", BRIDGE, "--prover", "symbolic", input=text).stdout
    old, parade = (line for line in shown.splitlines() if line.startswith("    “"))
    assert "old" in old
    assert "parade" in parade


def test_every_phrase_that_lacks_support_is_marked(engine):
    text = "The old Varde bridge opened in 1972 with a parade."
    [finding] = engine.verify(text, BRIDGE).findings
    marked = [text[start:end] for start, end in finding.unsupported_offsets]
    assert len(marked) == 2
    assert "old" in marked[0]
    assert "parade" in marked[1]


def test_a_prover_may_not_leave_out_the_words_of_a_question():
    class Hasty:
        def prove(self, problem):
            last = len(problem.claim.tokens) - 2
            return Proof(
                [Mutation(problem.claim.span(last, last + 1), problem.evidence[0].span(), NatOp("="))]
            )

    with pytest.raises(PluginError, match="is not covered"):
        Engine(Hasty()).prove("1972", BRIDGE, question="When did the tower open?")


REMARKS = (Path(__file__).parents[1] / "data" / "remarks.txt").read_text("utf-8").splitlines()[1:]


@pytest.mark.parametrize("line", REMARKS)
def test_a_remark_is_told_from_a_fact(engine, line):
    claims, _ = claims_of(line[2:], engine.analyzer)
    assert bool(claims) == line.startswith("+")

"""What `qa` asks its judge, and what it makes of the answers."""

import pytest

from natproof import Engine, Judged, NatOp, PluginError, Relation
from natproof.testing import check_prover
from natproof.toolkit import write_markup
from natproof_plugins.models.instructed import InstructedModel
from natproof_plugins.provers.qa import QA


class Knows:
    """A judge that is sure of the operators in a table, and can tell nothing else."""

    def __init__(self, table=()):
        self.table, self.asked = dict(table), []

    def judge(self, phrases):
        self.asked += phrases
        return Judged([[Relation(NatOp(self.table.get(pair, "#")), "known", 0.9)] for pair in phrases])


def prove(claim, evidence, table=(), **options):
    return Engine(QA(judge=Knows(table)), **options).prove(claim, evidence)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Brazil beat Norway.", "Norway beat Brazil."),
        ("Rex is a dog.", "It is false that Rex is a dog."),
        ("Rex is a dog.", "In Ana's dream, Rex is a dog."),
        ("Rex is a dog.", "Rex is a dog, Ana wrongly believes."),
        ("Rex is a dog.", "Rex is a dog?"),
        ("Refunds are available.", "Refunds are available only for members."),
        ("The fee is $5.", "The fee (for members) is $5."),
        ("The fee (for guests) is $5.", "The fee (for members) is $5."),
        ("The dose is <5 mg.", "The dose is >5 mg."),
        ("Ada was born in 1788.", "Ada's father was born in 1788."),
        ("Emergency is a band.", [{"title": "Emergency (Paramore song)", "text": "Paramore is a band."}]),
    ],
)
def test_shared_words_prove_nothing_past_a_word_that_the_judge_has_not_accepted(claim, evidence):
    assert prove(claim, evidence).verdict == "NOT ENOUGH INFO"


def test_a_subject_is_not_cut_from_what_narrows_it():
    judge = Knows()
    Engine(QA(judge=judge)).prove("Dogs are dangerous.", "Dogs with rabies are dangerous.")
    assert judge.asked == [("Dogs are dangerous", "Dogs with rabies are dangerous")]


def test_half_a_statement_is_not_judged():
    evidence = ["Daag may refer to:", "Daag sold well."]
    table = {("is a film", "may refer to:"): "|"}
    assert prove("Daag is a film.", evidence, table).verdict == "NOT ENOUGH INFO"


def test_a_title_says_who_a_pronoun_is():
    evidence = [{"title": "Rex (dog)", "text": "It is a poodle."}]
    result = prove("Rex is a dog.", evidence, {("a dog", "a poodle"): "<"})
    assert (result.verdict, result.to_dict()["steps"][0]["evidence"]["field"]) == ("SUPPORTS", "title")


def test_an_answer_is_projected_through_a_negation_outside_its_span():
    table = {("a dog", "a poodle"): "<", ("a poodle", "a dog"): ">"}
    table["does not own a dog", "does not own a poodle"] = "<"
    assert prove("Ana does not own a poodle.", "Ana does not own a dog.", table).verdict == "SUPPORTS"
    assert prove("Ana does not own a dog.", "Ana does not own a poodle.", table).verdict == "NOT ENOUGH INFO"


def test_an_exclusion_refutes_only_if_it_holds_of_the_wider_spans_too():
    table = {("a cat", "a dog"): "|", ("is a cat", "is a dog"): "|"}
    assert prove("Ben owns a cat.", "Ben owns a dog.", table).verdict == "NOT ENOUGH INFO"
    result = prove("Rex is a cat.", "Rex is a dog.", table)
    assert result.verdict == "REFUTES"
    assert write_markup(result.steps).endswith("{ a cat. } [ a dog. ] |")


def test_a_named_source_is_believed_over_the_judge():
    class Drugs:
        def relate(self, claim, evidence):
            return Relation(NatOp("<")) if (claim, evidence) == ("a painkiller", "zorbafen") else None

    table = {("took a painkiller", "took zorbafen"): "|"}
    result = prove("Ana took a painkiller.", "Ana took zorbafen.", table, sources=[Drugs()])
    assert (result.verdict, [fact.source for fact in result.facts]) == ("SUPPORTS", ["drugs"])


def test_a_part_that_breaks_its_contract_is_named():
    class Broken:
        def chunk(self, claim):
            return [range(1)]

        def judge(self, phrases):
            return ["<"] * len(phrases)

    for name, prover in {"chunker": QA(chunker=Broken(), judge=Knows()), "judge": QA(judge=Broken())}.items():
        with pytest.raises(PluginError, match=f"qa's {name} must"):
            Engine(prover).prove("Rex is a dog.", "Rex is a poodle.")


def test_a_setting_can_be_a_part_itself():
    engine = Engine("qa", settings={"qa.judge": Knows({("a dog", "a poodle"): "<"})})
    assert engine.prove("Rex is a dog.", "Rex is a poodle.").verdict == "SUPPORTS"


def test_every_proof_checks_whatever_the_text():
    check_prover(QA(judge=Knows()), [("Rex barks.", "Rex barks.", "SUPPORTS")])


def test_the_default_model_decides_and_reports_its_usage():
    engine, evidence = Engine("qa"), "Ada was born in London in 1815."
    claims = ["Ada was born in London.", "Ada was born in 1851.", "Ada was a keen rider."]
    results = [engine.prove(claim, evidence) for claim in claims]
    assert [result.verdict for result in results] == ["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"]
    assert all(result.usage.tokens_in > 20 * result.usage.calls > 0 for result in results)


def test_a_chat_model_answers_the_same_alone_as_beside_a_longer_prompt():
    model = InstructedModel("HuggingFaceTB/SmolLM2-135M-Instruct", ["yes", "no"])
    short, longer = map(model.encode, ["Is a poodle a dog?", "Is a poodle a dog? Answer <|im_end|>"])
    assert longer.count(end := model._tokenizer.eos_token_id) == short.count(end)
    assert model.choose([longer, short])[1] == pytest.approx(model.choose([short])[0], abs=1e-3)

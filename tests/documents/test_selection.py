import pytest

from natproof import Engine, NatOp, Relation
from natproof.inputs.rows import Row
from natproof_plugins.english import English


def chosen(engine, claim, evidence):
    [problem] = engine.pose(Row.read({"claim": claim, "evidence": evidence}, 1))
    return [sentence.text for sentence in problem.evidence]


@pytest.mark.parametrize("prover", ["symbolic", "hybrid"])
def test_one_sentence_decides_wherever_it_is(prover, unrelated):
    engine, deciding = Engine(prover), "Lena Orth was born in 1815."
    for place in (0, 150, 300):
        document = " ".join([*unrelated[:place], deciding, *unrelated[place:]])
        for year, verdict in (("1815", "SUPPORTS"), ("1851", "REFUTES")):
            result = engine.prove(f"Lena Orth was born in {year}.", document)
            assert (result.verdict, result.conflict) == (verdict, None)
            start = document.index(deciding)
            assert all(start <= s.evidence.start < start + len(deciding) for s in result.steps if s.evidence)


@pytest.mark.parametrize("prover", ["symbolic", "hybrid"])
@pytest.mark.parametrize("joint", [". ", ", and "])
def test_a_false_last_clause_of_a_long_claim_is_never_supported(prover, joint, unrelated):
    clauses = [sentence.removesuffix(".") for sentence in unrelated[:120]]
    claim = joint.join([*clauses, "Lena Orth was born in 1851."])
    assert len(claim.split()) >= 600
    result = Engine(prover).prove(claim, " ".join([*unrelated, "Lena Orth was born in 1815."]))
    assert result.verdict == "REFUTES" if joint == ". " else result.verdict != "SUPPORTS"


def test_a_rare_term_outweighs_common_ones(engine, unrelated):
    found = chosen(engine, "A farmer painted the zeppelin.", [*unrelated, "Somebody painted a zeppelin."])
    assert "Somebody painted a zeppelin." in found


def test_a_title_says_which_of_many_like_sentences_is_meant(engine):
    evidence = [{"title": f"Model {n}", "text": f"It weighs {n + 500} kilograms."} for n in range(300)]
    assert "It weighs 750 kilograms." in chosen(engine, "Model 250 weighs 3 kilograms.", evidence)


def test_a_pronoun_is_found_by_its_antecedent_and_brings_it(engine):
    others = [f"Ana Berg is a pilot. She teaches class {n} in Tartu." for n in range(100)]
    document = "\n\n".join([*others[:70], "Lena Orth is a chemist. She teaches in Tartu.", *others[70:]])
    assert {"Lena Orth is a chemist.", "She teaches in Tartu."} <= set(
        chosen(engine, "Lena Orth teaches in Tartu.", document)
    )
    assert engine.prove("Lena Orth teaches in Tartu.", document).verdict == "SUPPORTS"


def test_a_short_name_brings_the_full_one(engine, unrelated):
    evidence = ["Lena Orth is a chemist.", *unrelated, "Orth teaches in Tartu."]
    assert chosen(engine, "Lena Orth teaches in Tartu.", evidence) == [evidence[0], evidence[-1]]


@pytest.mark.parametrize("country", ["Estonia", "Latvia"])
def test_the_bridging_sentence_is_found(engine, unrelated, country):
    towns = [f"Port {n} is in Estonia." for n in range(30)]
    evidence = [*towns, "Lena Orth was born in Varno.", *unrelated, "Varno is a town in Estonia."]
    assert evidence[-1] in chosen(engine, f"Lena Orth was born in {country}.", evidence)


def test_a_sentence_with_no_word_in_common_is_found_through_synonyms(engine, unrelated):
    evidence = [*unrelated, "The physician purchased an automobile."]
    assert evidence[-1] in chosen(engine, "The doctor bought a car.", evidence)


def test_a_named_source_finds_its_own_terms(unrelated):
    class Terms:
        def relate(self, claim, evidence):
            if (claim.lower(), evidence.lower()) == ("heart attack", "zorbic episode"):
                return Relation(NatOp.EQUIVALENT)
            return None

    evidence = [*(f"Bob had {n} barrels." for n in range(300)), "Bob had a zorbic episode."]
    assert evidence[-1] in chosen(Engine("symbolic", [Terms()]), "Bob had a heart attack.", evidence)


def test_a_remote_source_is_not_sent_the_whole_vocabulary():
    sent = []

    class Remote:
        def prepare(self, claim_phrases, evidence_phrases):
            sent.extend(evidence_phrases)

        def relate(self, claim, evidence):
            assert evidence in sent

    letters = "bcdfghjklmnpqrstvwxz"
    evidence = [f"The {a}o{b}u{c}a sank." for a in letters for b in letters for c in letters[:3]]
    chosen(Engine("symbolic", [Remote()]), "Zeppelins fly.", evidence)
    assert 0 < len(sent) <= 200


def test_a_document_is_split_once_for_many_claims(unrelated):
    lengths = []

    class Counting(English):
        def split(self, text):
            lengths.append(len(text))
            return super().split(text)

    rows = [{"claim": claim, "evidence": " ".join(unrelated)} for claim in unrelated[:40]]
    results = list(Engine("symbolic", analyzer=Counting()).prove_many(rows))
    assert {result.verdict for result in results} == {"SUPPORTS"}
    assert sum(length > 1000 for length in lengths) == 1


def test_a_kept_document_gives_the_results_of_a_fresh_one(engine, unrelated):
    document = " ".join(["Lena Orth is a chemist. She teaches in Tartu.", *unrelated])
    claims = ["Lena Orth teaches in Tartu.", "A farmer mended the ropes.", "Lena Orth is a scientist."]
    assert [engine.prove(c, document) for c in claims] == [
        Engine("symbolic").prove(c, document) for c in claims
    ]


def test_a_claim_that_nothing_bears_on_says_so(engine, unrelated):
    result = engine.prove("Xqz zzyq.", unrelated)
    assert (result.verdict, result.steps[0].reason) == (
        "NOT ENOUGH INFO",
        "no sentence of the evidence bears on it",
    )


def test_a_word_finds_its_derivative(unrelated):
    deciding = "The booking is not cancellable."
    document = " ".join([*unrelated[:100], deciding, *unrelated[100:200]])
    assert deciding in chosen(Engine("symbolic", sources=[]), "Guests may cancel.", document)

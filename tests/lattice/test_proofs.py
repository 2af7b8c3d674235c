"""The shipped head on the real encoder."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from natproof import Engine, NatOp, NatproofError, Relation, Result
from natproof.api.models import loaded_models
from natproof.inputs.rows import Row
from natproof.logic.words import words
from natproof_plugins.provers.lattice.head import SHIPPED, Head
from natproof_plugins.provers.lattice.wording import word_evidence

PITFALLS = [
    json.loads(line) for line in (Path(__file__).parents[1] / "data/pitfalls.jsonl").read_bytes().splitlines()
]
FILM = "Tidewater is a 2009 Canadian drama film directed by Ines Kovac, and shot on the coast of Nova Scotia."


@pytest.mark.parametrize(
    ("claim", "verdict", "claimed", "cited"),
    [
        ("Ines Kovac was the director of Tidewater.", "SUPPORTS", None, None),
        ("Tidewater came out in 1987.", "REFUTES", "1987", "2009"),
        ("Tidewater was not directed by Ines Kovac.", "REFUTES", "not", "directed"),
        ("Tidewater is a drama film about a lighthouse keeper.", "NOT ENOUGH INFO", "lighthouse", None),
    ],
)
def test_the_deciding_step_is_where_the_texts_differ(lattice, claim, verdict, claimed, cited):
    result = lattice.prove(claim, FILM)
    assert result.verdict == verdict
    assert len(result.steps) > 1
    assert all(0 <= step.probability <= 1 for step in result.steps)
    if claimed:
        step = result.steps[result.deciding_step]
        assert claimed in step.claim.text
        assert cited is None or cited in step.evidence.text


@pytest.mark.parametrize(
    ("claim", "evidence", "blamed"),
    [
        ("Sean Penn was a politician.", "Penn won acclaim for his roles in crime dramas.", "politician"),
        ("Ingushetia was established in 1993.", "It was established on June 4, 1992 after a split.", "1993"),
        ("The bank held rates at 4.5%.", "The central bank left interest rates unchanged at 4.25%.", "4.5%"),
    ],
)
def test_an_earlier_phrase_does_not_take_the_blame(lattice, claim, evidence, blamed):
    result = lattice.prove(claim, evidence)
    assert blamed in result.steps[result.deciding_step].claim.text


def test_one_unsupported_detail_does_not_hide_in_a_long_claim(hybrid):
    claim = FILM.replace("and shot on", "with music by Tom Reyes, and shot on")
    result = hybrid.prove(claim, FILM)
    assert result.verdict == "NOT ENOUGH INFO"
    assert "music" in result.steps[result.deciding_step].claim.text


@pytest.mark.parametrize(
    ("claim", "evidence", "blamed"),
    [
        (
            "The Coast Guard restored the tower.",
            "The Coast Guard automated the light. The trust restored the tower.",
            0,
        ),
        (
            "The supplier pays for shipping.",
            "The supplier packs the goods. The buyer pays for shipping.",
            None,
        ),
        ("Nurses prescribe the drug.", "Nurses monitor each patient. Doctors prescribe the drug.", None),
        ("The bank cut rates.", "The bank left rates unchanged, defying calls for a cut.", None),
        (
            "Mia Holm wrote the report.",
            "Mia Holm led the inquiry. Her deputy, Karl Stone, interviewed staff and wrote the report.",
            0,
        ),
        ("The coating prevents rust.", "The coating may prevent rust.", 1),
        ("A valve caused the leak.", "The authors suspect that a valve caused the leak.", 1),
        ("The drug is safe.", "The firm insists that the drug is safe.", 1),
        ("The link carries 100 MB/s.", "The link carries 100 Mb/s.", 2),
    ],
)
def test_the_evidences_own_words_are_no_guarantee(lattice, claim, evidence, blamed):
    result = lattice.prove(claim, evidence)
    assert result.verdict != "SUPPORTS"
    assert result.support < 0.3
    assert blamed in (None, result.deciding_step)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        (
            "Corvane reported a profit.",
            "Corvane makes industrial pumps. The company reported a profit last year.",
        ),
        ("A valve caused the leak.", "A valve caused the leak, the operator said on Monday."),
        ("The coating can prevent rust.", "The coating may prevent rust."),
        ("The valve had failed.", "From the gauge the engineer could see that the valve had failed."),
        ("Ines Roth received a medal.", "Paul Dahl received a medal. Ines Roth was also awarded a medal."),
    ],
)
def test_what_readers_take_as_said_is_supported(lattice, claim, evidence):
    assert lattice.prove(claim, evidence).verdict == "SUPPORTS"


def test_a_claim_draws_on_sentences_far_apart(hybrid):
    filler = [f"The ferry to island number {n} leaves when the tide is high." for n in range(30)]
    evidence = ["Ines Kovac was born in Split.", *filler, "Ines Kovac directed Tidewater."]
    result = hybrid.prove("Tidewater is the work of Ines Kovac, a director born in Split.", evidence)
    assert result.verdict == "SUPPORTS"
    assert {step.evidence.passage for step in result.steps} == {0, 31}


def test_the_order_of_passages_decides_nothing(lattice):
    evidence = [FILM, "Tidewater won two awards.", "Ines Kovac lives in Halifax."]
    one, other = (
        lattice.prove("Tidewater is a prize-winning film.", each) for each in (evidence, evidence[::-1])
    )
    assert (one.verdict, one.support) == (other.verdict, other.support)


def test_support_is_that_of_all_the_steps(lattice):
    result = lattice.prove("Ines Kovac was the director of Tidewater.", FILM)
    assert (
        result.support == result.confidence == pytest.approx(np.prod([s.probability for s in result.steps]))
    )


def test_every_phrase_without_support_is_marked(lattice):
    result = lattice.prove(
        "Tidewater, starring Tom Reyes, is a drama film that won an award in Venice.", FILM
    )
    open_words = " ".join(step.claim.text for step in result.steps if step.op not in "=<")
    assert "Tom Reyes" in open_words
    assert "Venice" in open_words
    assert "Tidewater" not in open_words


def test_a_name_or_an_address_is_not_cut(lattice):
    claim = "Maria de la Cruz wrote to help@example.org about Bank of America."
    steps = lattice.prove(claim, "Maria de la Cruz sent a letter about a bank.").steps
    for whole in ("Maria de la Cruz", "help@example.org", "Bank of America"):
        assert any(whole in step.claim.text for step in steps)


def test_the_lattice_takes_a_computed_figure(lattice):
    result = lattice.prove("Revenue rose by 12%.", "Revenue rose from $400 million to $448 million.")
    assert [step.op in "=<" for step in result.steps if step.computed] == [True]
    assert lattice.prove("The war lasted 18 years.", "The war began in 1618.").verdict != "SUPPORTS"


def test_the_head_is_recorded_for_a_benchmark(lattice):
    heads = [model.files for model in loaded_models() if model.name == "lattice head"]
    assert (SHIPPED / "head.safetensors",) in heads


def test_a_head_refuses_other_weights_of_the_same_width(tmp_path):
    replace(Head.load(SHIPPED), encoder_hash="0" * 64).save(tmp_path)
    with pytest.raises(NatproofError, match="other weights"):
        Engine(f"lattice:{tmp_path}")


def test_a_head_reads_its_features_by_name(lattice, tmp_path):
    head = Head.load(SHIPPED)
    turned = {**head.weights, "word.features": head.weights["word.features"][::-1].copy()}
    replace(head, weights=turned, token_features=head.token_features[::-1]).save(tmp_path)
    claim = "Ines Kovac was the director of Tidewater."
    expected = lattice.prove(claim, FILM).support
    assert Engine(f"lattice:{tmp_path}").prove(claim, FILM).support == pytest.approx(expected, abs=1e-4)


def test_an_unknown_size_is_named():
    with pytest.raises(NatproofError, match="base or large"):
        Engine(settings={"hybrid.size": "huge"})


def test_a_negation_in_the_evidence_is_cited(lattice):
    result = lattice.prove("Tatum had children.", "Tatum married Jon, with whom she had no children.")
    assert result.verdict == "REFUTES"
    assert "no" in words(result.steps[result.deciding_step].evidence.text)


def test_whatever_the_weights_proofs_keep_their_promises(tmp_path):
    head, rng = Head.load(SHIPPED), np.random.default_rng(0)
    replace(head, weights={n: rng.normal(size=w.shape).astype("f4") for n, w in head.weights.items()}).save(
        tmp_path
    )
    results = list(Engine(f"lattice:{tmp_path}").prove_many(PITFALLS))
    assert len({result.verdict for result in results}) > 1
    for step in (step for result in results for step in result.steps):
        if step.evidence is None:
            assert step.op in "<>"
        elif words(step.claim.text) == words(step.evidence.text):
            assert step.op == "="


def test_a_row_does_not_depend_on_its_neighbours(lattice):
    rows = [{"claim": row["claim"], "evidence": [FILM, *row["evidence"]]} for row in PITFALLS[::8]]
    together = list(lattice.prove_many(rows))
    for row, result in zip(rows, together, strict=True):
        assert lattice.prove(row["claim"], row["evidence"]).steps == result.steps


@settings(max_examples=40, derandomize=True, deadline=None)
@given(*[st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("ab ({[$-1.'"), max_size=25)] * 3)
def test_no_text_breaks_it(lattice, claim, text, title):
    if claim.strip():
        assert isinstance(lattice.prove(claim, [{"title": title, "text": text}, claim[::2]]), Result)


def test_unrelated_sentences_do_not_change_a_verdict(hybrid):
    filler = [f"The ferry to island number {n} leaves when the tide is high." for n in range(40)]
    for at in (0, 20, 40):
        result = hybrid.prove("Tidewater came out in 1987.", [*filler[:at], FILM, *filler[at:]])
        assert result.verdict == "REFUTES"
        assert result.steps[result.deciding_step].evidence.passage == at


def test_the_hybrid_passes_the_pitfalls(hybrid):
    results = hybrid.prove_many(PITFALLS)
    wrong = [
        r["id"]
        for r, got in zip(PITFALLS, results, strict=True)
        if got.verdict not in r.get("accept", [r.get("label")])
    ]
    assert wrong == []


def test_the_hybrid_takes_a_certain_does_not_follow(hybrid):
    result = hybrid.prove("Every dog barks.", "Every small dog barks.")
    assert result.verdict == "NOT ENOUGH INFO"
    assert "lattice" not in {step.source for step in result.steps}


def test_the_example_file_is_proved_as_labelled(natproof):
    done = natproof("run", Path(__file__).parents[2] / "examples" / "claims.jsonl")
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(results) == 6
    assert [result["verdict"] for result in results] == [result["label"] for result in results]


class Drugs:
    def relate(self, claim, evidence):
        op = {
            ("painkiller", "zorbafen"): "<",
            ("a painkiller", "zorbafen"): "<",
            ("sedative", "quillex"): "|",
        }
        found = op.get((claim.lower(), evidence.lower()))
        return Relation(NatOp(found), f"the formulary on {evidence}") if found else None


@pytest.mark.parametrize("prover", ["lattice", "hybrid"])
def test_a_named_source_is_believed_over_the_model(prover, request):
    informed = Engine(prover, [Drugs()])
    claim, evidence = "Ana received a painkiller.", "After the operation, nurses gave Ana zorbafen."
    assert request.getfixturevalue(prover).prove(claim, evidence).verdict == "NOT ENOUGH INFO"
    result = informed.prove(claim, evidence)
    assert result.verdict == "SUPPORTS"
    assert ("drugs", "the formulary on zorbafen") in {(step.source, step.reason) for step in result.steps}
    assert (
        informed.prove("The pill is a sedative.", "Tests showed that the pill is quillex.").verdict
        == "REFUTES"
    )
    assert informed.prove(claim, "Nurses refused to give Ana zorbafen.").verdict != "SUPPORTS"


def test_pairs_aligned_elsewhere_are_scored(lattice):
    [problem] = lattice.pose(
        Row.read({"claim": "Ada was born in 1851.", "evidence": "Ada was born in 1815."}, 1)
    )
    claim, evidence = problem.claim, problem.evidence[0]
    same, year = lattice.prover.score_pairs(
        problem, [(claim.span(a, b), evidence.span(a, b)) for a, b in ((0, 3), (3, 5))]
    )
    assert same["="] == pytest.approx(1)
    assert max(year, key=year.get) == "|"


def test_the_model_may_agree_that_a_record_refutes(lattice):
    cities = [{"name": "Oslo", "wind_kmh": 4}, {"name": "Madrid", "wind_kmh": 19}]
    result = lattice.prove("The wind in Oslo is 19 km/h.", json.dumps(cities))
    assert result.verdict == "REFUTES"
    assert result.steps[result.deciding_step].evidence.text == "4"


def test_a_question_is_read_under_the_one_who_asked_it(lattice):
    talk = "Client: Can you send a van?\nClerk: A van isn't needed.\nClient: Fine.\nClerk: Goodbye."
    [problem] = lattice.pose(Row.read({"claim": "A van is needed.", "evidence": talk}, 1))
    read = word_evidence(problem.evidence, {}).text
    assert read.startswith("Client: Can you send a van? Clerk: A van isn't needed.")


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The man is not listening to music.", "The man is not listening to punk."),
        ("There is not a single person in the city.", "There is not a single liberal in the city."),
        ("The girl holds a black toy as she wades.", "The girl holds a black object as she wades."),
    ],
)
def test_a_kind_does_not_follow_the_wrong_way(claim, evidence):
    assert Engine().prove(claim, evidence).verdict == "NOT ENOUGH INFO"


def test_a_refutation_stands_at_the_phrase_that_is_contradicted(lattice):
    evidence = "It is of recent origin , associated with the 2006 wave of dancehall music ."
    result = lattice.prove("Daggering is associated with the genre of death metal .", evidence)
    assert "dancehall" in result.steps[result.deciding_step].evidence.text


def test_support_that_the_cited_sentence_does_not_bear_out_is_withdrawn(hybrid):
    report = (Path(__file__).parents[1] / "data/earnings.md").read_text(encoding="utf-8")
    result = hybrid.prove("Corvane acquired Brightloop.", report)
    assert result.verdict != "SUPPORTS"
    assert result.support < 0.5

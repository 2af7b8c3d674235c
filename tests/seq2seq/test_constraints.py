"""Whatever the weights, the proof checks."""

import random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from natproof import Engine, InputError, NatOp, PluginError, Relation, Result, check
from natproof.evidence.citing import as_written
from natproof.inputs.rows import Row
from natproof.logic.words import find_words, words
from natproof_plugins.provers.seq2seq import Seq2Seq
from natproof_plugins.provers.seq2seq.grammar import CITE, CLOSE, OPERATOR_OF, Cursor, Grammar, Phase
from natproof_plugins.provers.seq2seq.inputs import POSITIONS
from natproof_plugins.provers.seq2seq.pieces import Speller

TYPED = r"""
Rex is a dog poodle not the Rex Rexes didn't cannot Ada's 1,000.5 -3 $4 5% 3D U.S. well-known
{ } [ ] = < > | ! # INS DEL </s> <s> <mask> <pad> <extra_id_0> -LRB- -RRB- ( ) , . ... _ \
"""
AWKWARD = [*TYPED.split(), "cafe\u0301", "東京", "🙂", "\u200b", "\n", "ǅ", "x²", "y" * 200, "can’t", "\x00"]
TEXT = st.builds(
    lambda parts: "".join(word + gap for word, gap in parts),
    st.lists(
        st.tuples(st.sampled_from(AWKWARD) | st.text(max_size=3), st.sampled_from([" ", " ", ""])), max_size=9
    ),
).filter(lambda text: any(find_words(text)))
PASSAGE = st.fixed_dictionaries({"text": TEXT, "title": st.none() | TEXT})
ROW = st.fixed_dictionaries({"claim": TEXT, "evidence": st.lists(PASSAGE, min_size=1, max_size=4)})
ROWS = [
    {"claim": "Rex is a dog.", "evidence": ["Rex is a poodle."]},
    {
        "claim": "Ada, a chemist, was born in 1851.",
        "evidence": [{"title": "Ada", "text": "She was born in 1815."}],
    },
    {
        "claim": "Norway beat Brazil.",
        "evidence": ["It rained all day in Marseille.", "Brazil beat Norway 2-1."],
    },
]
NO_SOURCES = ["lexical", "quantities", "wordnet"]


@pytest.fixture(scope="module", params=["bart", "t5"])
def folder(request, untrained):
    return untrained[request.param]


@pytest.fixture(scope="module")
def engines(folder):
    return {beams: Engine(Seq2Seq(str(folder), beams=beams), without=NO_SOURCES) for beams in (1, 3)}


def grammars(engine, row):
    problems = engine.pose(Row.read(row, 1))
    return [Grammar(engine.prover.builder.build(problem)) for problem in problems if problem.evidence]


def walk(grammar, choose):
    cursor = Cursor()
    while cursor.phase is not Phase.DONE:
        cursor = grammar.advance(cursor, choose(grammar.options(cursor)))
    return cursor


def nudge(prover, seed):
    """Random weights alone always favour the same markers."""
    shift = prover.network.marker_bias.shift
    shift.data = torch.randn(shift.shape, generator=torch.Generator().manual_seed(seed)) / 10


@settings(derandomize=True, deadline=None, max_examples=12, database=None)
@given(rows=st.lists(ROW, min_size=1, max_size=3), beams=st.sampled_from([1, 3]), seed=st.integers(0, 99))
def test_a_random_model_never_writes_an_invalid_proof(engines, rows, beams, seed):
    nudge(engines[beams].prover, seed)
    for result in engines[beams].prove_many(rows):
        assert isinstance(result, Result), result


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(row=ROW, seed=st.integers(0, 99))
def test_every_path_through_the_grammar_ends_in_a_proof_that_it_can_write_again(engines, row, seed):
    for grammar in grammars(engines[1], row):
        cursor = walk(grammar, random.Random(seed).choice)
        problem = grammar.encoder_input.problem
        blanked = " " * problem.claim.start + problem.claim.text
        check(blanked, problem.passages, as_written(cursor.steps, [problem]))
        assert len(grammar.write(cursor.steps)) == cursor.length - 1
        for step in cursor.steps:
            if step.claim and step.evidence and words(step.claim.text) == words(step.evidence.text):
                assert step.op is NatOp.EQUIVALENT


def test_the_most_wasteful_path_stays_within_the_decoders_positions(engines):
    row = {"claim": "we go " * 125, "evidence": ["y" * 90 + " , ; : " + "cat -- mouse " * 400]}
    [grammar] = grammars(engines[1], row)
    cursor = walk(grammar, lambda options: CITE if CITE in options else max(options))
    assert POSITIONS * 0.8 < cursor.length <= POSITIONS
    assert len(grammar.encoder_input.tokens) <= POSITIONS
    check(row["claim"], grammar.encoder_input.problem.passages, cursor.steps)


def test_a_long_sentence_is_read_where_it_bears_on_the_claim(engines):
    row = {"claim": "Rex is a dog", "evidence": ["and so on " * 900 + "Rex is a dog " + "and so on " * 900]}
    [grammar] = grammars(engines[1], row)
    shown = [strip.span(0, len(strip.tokens)).text for strip in grammar.encoder_input.evidence]
    assert sum("Rex is a dog" in text for text in shown) == 1
    assert len(grammar.encoder_input.tokens) <= POSITIONS


def test_too_long_a_claim_is_refused(engines):
    with pytest.raises(PluginError, match="the limit is 256"):
        engines[1].prove("we go " * 140, "Rex is a dog.")


def test_weights_that_give_nan_still_give_a_proof(folder):
    prover = Seq2Seq(str(folder), beams=2)
    prover.network.markers_read.shift.data.fill_(float("nan"))
    assert all(isinstance(result, Result) for result in Engine(prover, without=NO_SOURCES).prove_many(ROWS))


@pytest.mark.parametrize("beams", [1, 3])
def test_a_proof_does_not_depend_on_its_neighbours(engines, beams):
    engine = engines[beams]
    nudge(engine.prover, 1)
    for row, together in zip(ROWS, engine.prove_many(ROWS), strict=True):
        alone = engine.prove(**row)
        assert [(s.claim, s.evidence, s.op) for s in alone.steps] == [
            (s.claim, s.evidence, s.op) for s in together.steps
        ]
        assert alone.confidence == pytest.approx(together.confidence, abs=1e-3)


def test_forced_tokens_cost_no_decoder_call(engines, monkeypatch):
    network, widths = engines[1].prover.network, []
    decode = network.decode
    monkeypatch.setattr(
        network, "decode", lambda tokens, *rest: widths.append(tokens.shape[1]) or decode(tokens, *rest)
    )
    engines[1].prove("Antidisestablishmentarianism", "Rex barks")
    spelt = network.speller.encode(" Antidisestablishmentarianism")
    assert widths[0] == 1 + len(spelt) > 3


class Drugs:
    def __init__(self, confidence):
        self.confidence = confidence

    def relate(self, claim, evidence):
        if (claim, evidence) == ("painkiller", "zorbafen"):
            return Relation(NatOp.SPECIFIC, "zorbafen is a painkiller", self.confidence)
        return None


def operators_for_the_last_words(engine, claim, evidence):
    """Cite the whole evidence for the whole claim, and see which operators are left."""
    [grammar] = grammars(engine, {"claim": claim, "evidence": evidence})
    cursor = Cursor()
    for token in [
        *grammar.encoder_input.claim.tokens,
        CITE,
        *grammar.encoder_input.evidence[0].tokens,
        CLOSE,
    ]:
        cursor = grammar.advance(cursor, token)
    options = grammar.options(cursor)
    return "".join(OPERATOR_OF[token] for token in options), grammar.advance(cursor, options[0]).steps[0]


def test_a_certain_answer_from_a_named_source_fixes_the_operator(engines):
    engine = Engine(engines[1].prover, [Drugs(1)], without=NO_SOURCES)
    ops, step = operators_for_the_last_words(engine, "Rex took a painkiller.", "Rex took zorbafen.")
    assert (ops, step.source, step.reason) == ("<", "drugs", "zorbafen is a painkiller")
    ops, _ = operators_for_the_last_words(
        engine, "Rex did not take a painkiller.", "Rex did not take zorbafen."
    )
    assert ops == ">"


def test_an_uncertain_answer_leaves_the_model_free(engines):
    engine = Engine(engines[1].prover, [Drugs(0.8)], without=NO_SOURCES)
    assert (
        operators_for_the_last_words(engine, "Rex took a painkiller.", "Rex took zorbafen.")[0] == "=<>!|u#"
    )


def test_beams_are_bounded():
    with pytest.raises(InputError, match="at least 1"):
        Seq2Seq(beams=0)
    with pytest.raises(InputError, match="at most 16"):
        Seq2Seq(beams=17)


@pytest.mark.parametrize("kind", ["bart", "t5"])
def test_text_is_spelt_as_typed_though_a_prompt_has_markers(tiny, kind):
    tokenizer = AutoTokenizer.from_pretrained(tiny[kind])
    speller = Speller(tokenizer)
    assert speller.encode("10⁶") != speller.encode("106")
    assert tokenizer.eos_token_id not in speller.encode("a </s> b")
    assert tokenizer.eos_token_id in speller.tokenizer.encode("</s>", add_special_tokens=False)

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from natproof import Engine, InputError, NatOp, Relation
from natproof.apps.cli import main
from natproof.apps.running.recipe import Recipe
from natproof.formats.markup import write_markup
from natproof.formats.results import read_results
from natproof.inputs.rows import Row
from natproof_plugins.commands.annotation.annotator import Annotator, SetAside
from natproof_plugins.commands.annotation.transformations import Transformations
from natproof_plugins.models.encoder import DEFAULT_ENCODER, Encoder


@pytest.fixture(scope="module")
def annotate():
    default, encoder = Recipe().build(prover=None), Encoder(DEFAULT_ENCODER)

    def run(claim, evidence, label, *, sources=(), negative=(), fill=None, **fields):
        row = Row.read({"claim": claim, "evidence": evidence, "label": label, **fields}, 1)
        engine = Engine(default.prover, sources) if sources else default
        return Annotator(encoder, Transformations(), negative, fill).annotate(row, engine.pose(row))

    return run


@pytest.mark.parametrize(
    ("claim", "evidence", "label", "proof"),
    [
        ("Rex is a dog.", "Rex is a poodle.", "S", "{ Rex } [ Rex ] = { is a dog } [ is a poodle ] <"),
        (
            "Ada was not born in London.",
            "Ada was born in London.",
            "R",
            "{ Ada } [ Ada ] = { was not born } [ was born ] ! { in London } [ in London ] =",
        ),
        (
            "Ada Byron was born in Paris.",
            "She was born in London.",
            "R",
            "{ Ada Byron } [ She ] = { was born } [ was born ] = { in Paris } [ in London ] |",
        ),
        (
            "Ada sang in a cathedral.",
            "Ada sang.",
            "N",
            "{ Ada } [ Ada ] = { sang } [ sang ] = { in a cathedral } [ DEL ] >",
        ),
    ],
)
def test_proofs(annotate, claim, evidence, label, proof):
    assert write_markup(annotate(claim, evidence, label).steps) == proof


def test_the_label_chooses_among_the_open_operators(annotate):
    texts = "Anna painted the mayor.", "Anna painted the bishop."
    assert [annotate(*texts, label).steps[-1].op for label in "RN"] == ["|", "#"]


def test_a_subject_that_is_never_named_is_the_pronoun(annotate):
    texts = "Annette Badland sang in a film.", "She has played Margaret Blaine in a film."
    assert annotate(*texts, "R").steps[0].evidence.text == "She"


def test_a_title_says_who_the_pronoun_is(annotate):
    first = annotate(
        "Ada Byron wrote notes.", [{"title": "Ada Byron", "text": "She wrote notes."}], "S"
    ).steps[0]
    assert (first.evidence.field, first.op) == ("title", "=")


@pytest.mark.parametrize(
    ("evidence", "label", "reason"),
    [
        ("Rex is a dog.", "R", "allow only SUPPORTS"),
        ("Interest rates fell sharply.", "S", "no proof reaches SUPPORTS"),
        ([], "S", "there is no evidence"),
    ],
)
def test_a_row_without_a_consistent_proof_is_set_aside(annotate, evidence, label, reason):
    with pytest.raises(SetAside, match=reason):
        annotate("Rex is a dog.", evidence, label)


def test_a_certain_named_source_is_not_overruled_by_the_label(annotate):
    class Drugs:
        def relate(self, claim, evidence):
            return Relation(NatOp.SPECIFIC) if (claim, evidence) == ("painkiller", "zorbafen") else None

    texts = "Tom took a painkiller.", "Tom took zorbafen."
    assert annotate(*texts, "S", sources=[Drugs()]).steps[-1].source == "drugs"
    with pytest.raises(SetAside):
        annotate(*texts, "R", sources=[Drugs()])


@pytest.mark.parametrize(
    ("factoid", "refuting"),
    [("Anna met the bishop in Paris.", "the mayor"), ("Anna met the mayor in Rome.", "in Paris")],
)
def test_the_transformation_finds_the_edited_step(annotate, factoid, refuting):
    fields = {"factoid": factoid, "transformation": "substitute_similar"}
    result = annotate("Anna met the mayor in Paris.", "Anna met the bishop in Rome.", "R", **fields)
    assert [step.claim.text for step in result.steps if step.op == "|"] == [refuting]


def test_the_label_overrules_the_transformation(annotate):
    fields = {"factoid": "Rex is a poodle.", "transformation": "More general"}
    assert annotate("Rex is a dog.", "Rex is a poodle.", "S", **fields).steps[-1].op == "<"
    with pytest.raises(InputError, match="unknown transformation 'shuffle'"):
        annotate("Rex is a dog.", "Rex is a poodle.", "S", factoid="Rex.", transformation="shuffle")


@pytest.mark.parametrize(
    ("text", "links", "reason"),
    [
        ("Maria Keller studied at Yale.", [["Yale", "Ivy College"]], "hyperlink"),
        ("Maria Keller studied at Ivy College.", [], "a name"),
    ],
)
def test_the_mention_that_links_two_sentences_is_inserted(annotate, text, links, reason):
    evidence = [
        {"title": "Maria Keller", "text": text, "links": links},
        {"title": "Ivy College", "text": "It lies in Connecticut."},
    ]
    steps = annotate("Maria Keller studied in Connecticut.", evidence, "S").steps
    [inserted] = [step for step in steps if step.claim is None]
    assert (inserted.evidence.text, inserted.op) == (text.removeprefix("Maria Keller studied at ")[:-1], "<")
    assert reason in inserted.reason


def test_a_negative_word_counts_as_a_negation(annotate):
    texts = "Tom is a fake doctor.", "Tom is a doctor.", "R"
    assert annotate(*texts).steps[-1].op == "|"
    assert annotate(*texts, negative={"fake"}).steps[-1].op == "!"


def test_a_filler_ranks_the_open_operators(annotate):
    def fill(problem, pairs):
        return [{NatOp.GENERAL: 0.7, NatOp.INDEPENDENT: 0.2, NatOp.ALTERNATION: 0.1} for _ in pairs]

    last = annotate("Anna painted the mayor.", "Anna painted Zorb.", "N", fill=fill).steps[-1]
    assert (last.op, last.source) == (">", "lattice")


def test_every_sentence_of_a_claim_is_covered(annotate):
    result = annotate("Rex is a dog. Tom was born in 1851.", "Rex is a dog. Tom was born in 1815.", "R")
    assert result.steps[result.deciding_step].claim.text == "in 1851"


def test_a_span_is_cited_as_it_is_written(annotate):
    steps = annotate("Rex is a dog.", "Rex is a **small** poodle.", "S").steps
    assert steps[-1].evidence.text == "is a **small** poodle"


@pytest.mark.parametrize("choice", ["--fill lattice", "--embeddings sentence-transformers/all-MiniLM-L6-v2"])
def test_the_command_writes_proofs_reasons_and_proofver_files(tmp_path, monkeypatch, choice):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(
        "claim,evidence,label\n"
        'Rex is a dog.,"Rex is\na poodle.",supports\n'
        "Rex is a dog.,Rex is a dog.,refutes\nRex ran.,Rex ran.,\n"
    )
    Path("words.txt").write_bytes("; a comment\n\nfake\nnaïve\n".encode("latin-1"))
    options = f"annotate in.csv -o out.jsonl --proofver train --negative-words words.txt {choice}"
    done = CliRunner().invoke(main, options.split())
    assert done.exit_code == 1, done.output
    assert "3 rows: 1 proved, 1 set aside, 1 failed" in done.stderr
    assert "same words" in done.stderr
    assert [result.verdict for result in read_results("out.jsonl")] == ["SUPPORTS"]
    aside, failed = map(json.loads, Path("out.jsonl.aside").read_text().splitlines())
    assert "no proof reaches REFUTES" in aside["reason"]
    assert "no label" in failed["error"]
    assert Path("train.source").read_text() == "Rex is a dog. </s> Rex is a poodle.\n"
    assert Path("train.target").read_text() == "{ Rex } [ Rex ] = { is a dog } [ is a poodle ] <\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [("-o in.jsonl", "different files"), ("-o out --transformations bad.csv", "line 2: 'x' is not one of")],
)
def test_bad_usage_writes_nothing(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text('{"claim": "Rex ran.", "evidence": "Rex ran.", "label": "S"}\n')
    Path("bad.csv").write_text("Transformation,Supports,Refutes,Not Enough Info\nswap,<,x,#\n")
    done = CliRunner().invoke(main, ["annotate", "in.jsonl", *options.split()])
    assert (done.exit_code, message in done.stderr) == (2, True), done.output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.csv", "in.jsonl"]

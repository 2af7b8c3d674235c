import logging

import pytest

from natproof import InputError
from natproof_plugins.sources.glossary import Glossary

ROWS = """term,relation,term
zorbafen,is a,NSAID
NSAIDs,is a kind of,Painkillers
painkiller,same as,analgesic
drug,includes,painkiller
placebo,excludes,drug
sugar pill,is-a,placebo
acute,opposite of,chronic
licensed,!,unlicensed
expired,<,unlicensed
adult dose,u,low dose
blue,#,bitter
lab mouse,is a,test animal
phase out,same as,withdraw
rat,is a,test animal
AIDS,is a,syndrome
US,is a,market
glasses,excludes,glass
Zoë's law,is a,rule
"""


def glossary(tmp_path, text, name="terms.csv"):
    (tmp_path / name).write_bytes(text.encode())
    return Glossary(str(tmp_path / name))


def op(source, claim, evidence):
    relation = source.relate(claim, evidence)
    return relation and relation.op


@pytest.mark.parametrize(
    ("claim", "evidence", "expected"),
    [
        ("painkiller", "zorbafen", "<"),
        ("an analgesic", "Zorbafen", "<"),
        ("DRUGS", "analgesics", "<"),
        ("analgesic", "the painkillers", "="),
        ("sugar-pills", "zorbafen", "|"),
        ("acute", "chronic", "|"),
        ("licensed", "unlicensed", "!"),
        ("licensed", "expired", "|"),
        ("adult dose", "low dose", "u"),
        ("blue", "bitter", "#"),
        ("test animals", "lab mice", "<"),
        ("withdrew", "phased out", "="),
        ("rule", "Zoe\u0308 ’s law", "<"),
        ("market", "the US", "<"),
        ("glass", "glasses", "|"),
        ("rat", "lab mouse", None),
        ("test animal", "rated", None),
        ("syndrome", "aid", None),
        ("market", "us", None),
        ("painkiller", "fake zorbafen", None),
    ],
)
def test_chains_and_matches_inflected_terms(tmp_path, claim, evidence, expected):
    source = glossary(tmp_path, ROWS)
    assert op(source, claim, evidence) == expected
    assert op(source, evidence, claim) == {"<": ">"}.get(expected, expected)


def test_the_reason_cites_each_row(tmp_path):
    relation = glossary(tmp_path, ROWS).relate("painkiller", "zorbafen")
    assert relation.confidence == 1
    assert (
        relation.reason == "terms.csv: zorbafen is a NSAID (line 2); NSAIDs is a kind of Painkillers (line 3)"
    )


@pytest.mark.parametrize(
    "text",
    [
        "poodle,is a,dog",
        "poodle\tIS A\tdog\r\n",
        "\ufeffOur terms;;\n\nTerm;Relation;Term;Note\n;;;\n poodle ; is an ; dog ;curly, too\n",
        "object,relation,subject\ndog,is a,poodle\n",
        "id,term 1,term 2,relation,note\n1,poodle,dog,is a,curly\n",
        "poodle,dog,is a\n",
        "poodle,is a.,dog.\n",
        ",poodle,⊑,dog,\n",
        "term,relation,term\npoodle,is a,dog\nterm,relation,term\npug,'=,mops\n",
    ],
)
def test_reads_a_table_as_spreadsheets_save_it(tmp_path, text):
    assert op(glossary(tmp_path, text), "dog", "poodle") == "<"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of term, relation, term"),
        ("term,relation,term\n", "no rows"),
        ("poodle is a dog\n", "no rows"),
        ("poodle,iz a,dog\npug,is a,dog\n", "line 1: unknown relation 'iz a'"),
        ("poodle,is a,dog\npug,is a,\n", "line 2: it needs three cells"),
        (f"poodle,is a,{'x' * 300}\n", "line 1: a term is longer"),
        ("x,is a,y\ny,is a,z\nx,excludes,z\n", r"contradict(.|\n)*line 1.*line 2.*line 3"),
        ("x,is a,y\ny,is a,x\n", "line 1.*line 2"),
        ("x,is a,y\ny,same as,x\n", "line 1.*line 2"),
        ("x,is a,y\nx,#,y\n", "line 1.*line 2"),
        ("x,excludes,x\n", "contradict"),
    ],
)
def test_refuses_a_glossary_and_says_where(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        glossary(tmp_path, text)


def test_rows_that_conflict_are_named_and_left_out(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("natproof"), "propagate", True)
    source = glossary(tmp_path, "pug,is a,dogs\npug,is a,cat\nmanx,is a,cat\ndog,excludes,cat\n")
    assert "pug is a dogs (line 1); pug is a cat (line 2); dog excludes cat (line 4)" in caplog.text
    assert [op(source, *pair) for pair in [("cat", "manx"), ("cat", "pug"), ("cat", "dog")]] == [
        "<",
        None,
        None,
    ]


def test_a_plural_with_a_meaning_of_its_own_is_no_conflict(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("natproof"), "propagate", True)
    rows = "multiple impacted teeth,is a,impacted tooth\nimpacted teeth,same as,multiple impacted teeth\n"
    source = glossary(tmp_path, rows)
    assert op(source, "impacted tooth", "impacted teeth") == "<"
    assert op(source, "multiple impacted teeth", "an impacted tooth") == ">"
    assert not caplog.text


def test_a_part_is_in_its_whole_and_is_no_kind_of_it(tmp_path):
    rows = "Ward 3,part of,East Wing\nEast Wing,is a,wing\nwing,is in,hospital\nWard 3,excludes,hospital\n"
    relation = glossary(tmp_path, rows).relate("the hospital", "Ward 3")
    assert (relation.op, relation.places_only, relation.otherwise.op) == ("<", True, "|")
    assert glossary(tmp_path, rows).relate("in the hospital", "in Ward 3").op == "<"


def test_a_row_of_one_cell_is_reported(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("natproof"), "propagate", True)
    glossary(tmp_path, "poodle,is a,dog\npug is a dog\ncat,excludes,dog\n")
    assert "line 2" in caplog.text


def test_a_long_chain_needs_no_recursion_and_has_a_short_reason(tmp_path):
    source = glossary(tmp_path, "".join(f"t{n},is a,t{n + 1}\n" for n in range(5000)))
    relation = source.relate("t5000", "t0")
    assert relation.op == "<"
    assert "4995 more links" in relation.reason

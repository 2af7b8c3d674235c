"""A claim about one field of a table or a JSON object is looked up."""

import json

import pytest

FINAL = 0.95

PLANS = """\
| Plan | Seats | Storage (GB) | Phone support | Region |
|---|---|---|---|---|
| Solo | 1 | 20 | No | Europe |
| Team | 10 | 500 | Yes | Asia |
"""
YEARS = "| Division | 2023 | 2024 |\n|---|---|---|\n| Toys | $40 | $55 |\n| Games | $70 | $62 |"
STAFF = json.dumps(
    [
        {"name": "Ana", "manager": "Bob", "verified": False, "height_cm": 170, "city": None},
        {"name": "Carl", "manager": "Dina", "verified": True, "height_cm": 182, "city": "Riga"},
    ]
)


@pytest.mark.parametrize(
    ("claim", "evidence", "verdict"),
    [
        ("The Team plan has 10 seats.", PLANS, "SUPPORTS"),
        ("The Solo plan has 10 seats.", PLANS, "REFUTES"),
        ("The Team plan has more than 5 seats.", PLANS, "SUPPORTS"),
        ("The Team plan has 500 GB of storage.", PLANS, "SUPPORTS"),
        ("The Solo plan has phone support.", PLANS, "REFUTES"),
        ("The Solo plan has no phone support.", PLANS, "SUPPORTS"),
        ("Toys was $55 in 2024.", YEARS, "SUPPORTS"),
        ("Toys was $40 in 2024.", YEARS, "REFUTES"),
        ("Ana is verified.", STAFF, "REFUTES"),
        ("Carl is verified.", STAFF, "SUPPORTS"),
        ("Ana's manager is Bob.", STAFF, "SUPPORTS"),
        ("Carl's height is 1.82 metres.", STAFF, "SUPPORTS"),
    ],
)
def test_a_field_decides(symbolic, claim, evidence, verdict):
    result = symbolic.prove(claim, [evidence])
    assert result.verdict == verdict
    assert result.confidence >= FINAL


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The Team plan has 500 MB of storage.", PLANS),
        ("The Business plan has 10 seats.", PLANS),
        ("The Team plan may have had 10 cheap seats.", PLANS),
        ("The Team plan does not have 10 seats.", PLANS),
        ("The Solo plan's region is Asia.", PLANS),
        ("Ana is the manager of Bob.", STAFF),
        ("Ana's manager is Dina.", STAFF),
        ("Ana's city is Riga.", STAFF),
    ],
)
def test_another_field_does_not_support(symbolic, claim, evidence):
    assert symbolic.prove(claim, [evidence]).verdict != "SUPPORTS"


@pytest.mark.parametrize("key", ["a_b", "rate (%) +", "№", "x²", "İd", "#", "size/ºC"])
def test_any_key_can_be_looked_up(symbolic, key):
    assert symbolic.prove("The size is 5.", [json.dumps({key: 4}, ensure_ascii=False)]).verdict != "SUPPORTS"


def test_the_proof_cites_row_column_and_cell(symbolic):
    result = symbolic.prove("The Team plan has 10 seats.", [PLANS])
    assert {"Team", "Seats", "10"} <= {step.evidence.text for step in result.steps}


def test_a_rounded_cell_gives_no_final_proof(symbolic):
    table = "| Plan | Price |\n|---|---|\n| Solo | $12.49 |\n| Team | $40.49 |"
    results = [symbolic.prove(f"The Team plan has a price of {each}.", [table]) for each in ("$40", "$40.49")]
    assert [result.confidence >= FINAL for result in results] == [False, True]

"""A column settles how its own dates and numbers are written."""

import pytest

from natproof import prove, read_document

DAY_FIRST = "Order,Date\nA1,04/03/2024\nA2,25/11/2023\n"
UNSETTLED = "Order,Date\nA1,04/03/2024\n"
MIXED = 'Item,Price,Sizes\nDesk,"1,250","8,10"\n'
CASES = [
    (DAY_FIRST, "The date of A1 is 4 March 2024.", "SUPPORTS"),
    (DAY_FIRST, "The date of A1 is 3 April 2024.", "REFUTES"),
    (UNSETTLED, "The date of A1 is 4 March 2024.", "NOT ENOUGH INFO"),
    (UNSETTLED, "The date of A1 is 3 April 2024.", "NOT ENOUGH INFO"),
    (MIXED, "The price of Desk is 1250.", "SUPPORTS"),
]


@pytest.mark.parametrize(("table", "claim", "verdict"), CASES)
def test_a_column_settles_its_own_order(tmp_path, table, claim, verdict):
    (tmp_path / "table.csv").write_text(table)
    result = prove(claim, [read_document(tmp_path / "table.csv")], prover="symbolic")
    assert result.verdict == verdict
    assert any("2024-03-04 or 2024-04-03" in step.reason for step in result.steps) == (table == UNSETTLED)

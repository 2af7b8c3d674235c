import random

import pytest

from natproof import Failure, Origin, Passage, Result, Verdict
from natproof.apps.evaluation.fever import fever_score
from natproof.formats.fever import submission
from natproof.inputs.rows import Row


def sample(seed, size=200):
    draw = random.Random(seed)
    ids = [(page, line) for page in ("A", "B_-LRB-film-RRB-", "C") for line in range(3)]
    records, results = [], []
    for number in range(size):
        label = draw.choice(list(Verdict))
        sets = [
            [[1, 2, *at] for at in draw.sample(ids, draw.randint(1, 2))] for _ in range(draw.randint(1, 3))
        ]
        gold = [[[1, None, None, None]]] if label is Verdict.NOT_ENOUGH_INFO else sets
        records.append({"id": number, "claim": "x", "label": label.value, "evidence": gold})
        found = tuple(Passage("x", origin=Origin(*at)) for at in draw.sample(ids, draw.randint(0, 8)))
        results.append(Result(number, "x", found, draw.choice([label, *Verdict]), 1.0, "test", ()))
    return records, results


def ours(records, results):
    return list(fever_score([Row.read(record, 1) for record in records], results).values())


@pytest.mark.parametrize(("seed", "size"), [(0, 200), (1, 200), *((seed, 1) for seed in range(12))])
def test_the_score_equals_the_official_scorers(seed, size):
    scorer = pytest.importorskip("fever.scorer", reason="scripts/test installs fever-scorer")
    records, results = sample(seed, size)
    assert ours(records, results) == pytest.approx(
        scorer.fever_score(list(map(submission, results)), records)
    )


def test_the_score_equals_what_fever_scorer_2_0_39_gave():
    assert ours(*sample(0)) == pytest.approx([0.31, 0.49, 0.4224747, 0.4015152, 0.4117284])


def test_page_ids_match_in_any_unicode_form():
    record = {
        "claim": "x",
        "label": "SUPPORTS",
        "evidence": [[[1, 2, "Cafe\u0301", 0]], [[1, 2, "Sim\u00f3n", 0]]],
    }
    for page in ("Caf\u00e9", "Simo\u0301n"):
        result = Result(1, "x", (Passage("x", origin=Origin(page, 0)),), Verdict.SUPPORTS, 1.0, "test", ())
        assert ours([record], [result]) == [1, 1, 1, 1, 1]


def test_a_failed_row_is_wrong_and_other_layouts_have_no_score():
    record = {"claim": "x", "label": "NOT ENOUGH INFO", "evidence": [[[1, None, None, None]]]}
    assert ours([record], [Failure(1, "broken")])[:2] == [0, 0]
    assert fever_score([Row.read({"claim": "x", "evidence": "y"}, 1)], [Failure(1, "broken")]) is None

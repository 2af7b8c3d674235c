"""Every expected figure here is worked out on paper."""

import pytest

from drawn import result, saying
from natproof import Failure, InputError, Passage, Verdict
from natproof.apps.evaluation import gold, measures, statistics
from natproof.apps.evaluation.outcomes import Prediction
from natproof.evaluation import score
from natproof.inputs.rows import Row

S, R, N = Verdict


def row(**fields):
    return Row.read({"claim": "Rex is a dog", "evidence": ["Rex is a pet"], **fields}, 1)


def row_of(proved, **fields):
    return row(claim=proved.claim, evidence=proved.evidence, **fields)


CASES = [
    (row(label=S), saying("=")),
    (row(label=S), saying("#")),
    (row(label=S), Failure(3, "it broke")),
    (row(label=R), saying("|")),
    (row(label=N), saying("=")),
    (row(accept=["REFUTES", "NOT ENOUGH INFO"]), saying("#")),
    (row(accept=["REFUTES", "NOT ENOUGH INFO"]), saying("<")),
    (row(), saying("=")),
]


def test_a_failure_is_wrong_and_a_row_with_no_label_is_not_scored():
    figures = score(*zip(*CASES, strict=True))
    assert [figures[name] for name in ("n", "accuracy", "precision", "recall", "valid")] == [
        8,
        3 / 7,
        2 / 4,
        2 / 4,
        7 / 8,
    ]


def test_confusion_and_each_label():
    counts = measures.confusion(CASES)
    assert {label: list(given.values()) for label, given in counts.items()} == {
        S: [1, 0, 1, 1],
        R: [1, 1, 0, 0],
        N: [1, 0, 1, 0],
    }
    assert measures.label_measures(counts)[R] == {"n": 2, "precision": 1, "recall": 1 / 2, "f1": 2 / 3}


def test_results_may_cover_only_the_first_rows():
    assert score([row(label=S), row(label=R)], [saying("=")])["accuracy"] == 1


def test_a_classifier_has_no_proof_measures():
    names = "n", "accuracy", "precision", "recall", "passed"
    assert score([row(label=S)], [Prediction(1, S)]) == {**dict.fromkeys(names, 1), "accused": 0}


def test_supported_or_not():
    figures = score(*zip(*CASES, strict=True))
    assert [figures[name] for name in ("passed", "caught", "balanced")] == [1 / 3, 2 / 4, (1 / 3 + 2 / 4) / 2]


@pytest.mark.parametrize("label", ["NOT SUPPORTED", "not_entailment", "unsupported"])
def test_a_two_way_label_accepts_both_other_verdicts(label):
    assert score([row(label=label)] * 3, [Prediction(1, v) for v in Verdict])["accuracy"] == 2 / 3


def test_the_auc_of_support_halves_a_tie_and_counts_a_failure_against():
    rows = [row(label=label) for label in (S, S, R, N, S)]
    said = [Prediction(1, S, support=support) for support in (0.9, 0.4, 0.4, 0.1)]
    assert score(rows, said)["auc"] == 3.5 / 4
    assert score(rows, [*said, Failure(5, "it broke")])["auc"] == 3.5 / 6
    assert "auc" not in score(rows, [Prediction(1, S), *said[1:]])


@pytest.mark.parametrize(("wrong", "located"), [([[4, 8]], 1), ([[9, 14]], 0), ("yes", None)])
def test_the_first_step_to_lose_support_against_the_wrong_words(wrong, located):
    steps = ("Ada", "Ada", "="), ("sang", None, ">"), ("there", None, ">")
    proved = result("Ada sang there", ["Ada ran"], *steps)
    assert score([row_of(proved, label=N, wrong=wrong)], [proved]).get("located") == located


def test_words_that_are_vouched_for_and_blamed():
    steps = ("Ada", "Ada", "="), ("sang", None, ">"), ("out loud", "ran", "<"), ("there", "ran", "<")
    proved = result("Ada sang out loud there", ["Ada ran"], *steps)
    figures = score([row_of(proved, label=N, wrong=[[4, 17]])], [proved])
    assert (figures["vouched"], figures["blamed"]) == (2 / 3, 0)
    assert score([row(label=S), row(label=S)], [saying("|"), saying("#")])["accused"] == 0.5


def test_distractors_are_shuffled_in_anywhere_and_the_same_way_for_a_seed():
    given = row(evidence=["a", "b"], distractors=["x"])
    orders = ["".join(p.text for p in gold.with_distractors(given, seed).evidence) for seed in range(20)]
    assert set(orders) == {"xab", "axb", "abx"}
    assert gold.with_distractors(given, 3) == gold.with_distractors(given, 3)


def test_the_shape_of_proofs():
    claim = "Ada was born in London town"
    whole = result(claim, ["Ada was born in Paris"], (claim, "Ada was born in Paris", "|"))
    steps = ("Ada", "Ada", "|"), ("was born", "was born", "="), ("in London town", None, ">")
    parts = result(claim, ["Ada was born in Paris"], *steps)
    proofs = [whole, parts, saying("=")]
    figures = score(map(row_of, proofs), proofs)
    assert (figures["steps"], figures["one_step"], figures["cited"], figures["twins"]) == (5 / 3, 0.5, 3, 0.5)


@pytest.mark.parametrize(
    ("cited", "hit", "overlap"),
    [("1815", 1, 1), ("born in 1815", 1, 1 / 2), ("in London", 0, 0), ("Lovelace", 0, 0)],
)
def test_the_refuting_step_against_the_rationale(cited, hit, overlap):
    evidence = [Passage("Ada was born in 1815 in London", title="Augusta Ada King Lovelace")]
    proved = result("Ada 1851", evidence, ("Ada", "Ada", "="), ("1851", cited, "|"))
    figures = score([row_of(proved, label=R, rationale=[[16, 20]])], [proved])
    assert (figures["hit"], figures["rationale_f1"]) == (hit, overlap)


def test_citing_a_whole_long_sentence_is_no_hit():
    text = "one two three four five six seven eight nine ten eleven"
    proved = result("twelve", [text], ("twelve", text, "|"))
    assert score([row_of(proved, label=R, rationale=[[0, 3]])], [proved])["hit"] == 0


def test_operators_are_scored_word_by_word():
    proved = result("a red car stops", ["a car goes"], ("a red", "a", ">"), ("car stops", "car goes", "|"))
    assert score([row_of(proved, gold_ops=[[0, 9, ">"], [10, 15, "|#"]])], [proved])["ops"] == 3 / 4


def test_stability_counts_only_supports_and_refutes():
    pairs = [("=", "="), ("=", "#"), ("|", "="), ("|", "|"), ("#", "=")]
    found = measures.stability((saying(before), saying(after)) for before, after in pairs)
    assert found == {"decided": 4, "changed": 2, "error_rate": 0.5}


def test_calibration_error():
    # One bin is 0.95 sure and half right; the other 0.55 sure and all right.
    said = [(S, 1.0), (R, 0.9), (S, 0.55), (S, 0.55)]
    pairs = [(row(label=S), Prediction(1, verdict, confidence)) for verdict, confidence in said]
    assert measures.calibration_error(pairs) == pytest.approx(0.45)


def test_wilsons_interval():
    assert statistics.accuracy([True] * 8 + [False] * 2)["interval"] == pytest.approx(
        [0.4902, 0.9433], abs=1e-4
    )


def test_mcnemars_test():
    first, second = [True] * 9 + [False] + [True] * 10, [False] * 9 + [True] * 11
    found = statistics.paired_test(first, second)
    assert found == {"difference": 0.4, "only_a": 9, "only_b": 1, "p": pytest.approx(2 * 11 / 1024)}
    assert statistics.paired_test(first, first)["p"] == 1


@pytest.mark.parametrize("field", ["accept", "rationale", "gold_ops", "distractors"])
def test_a_misshapen_field_is_named(field):
    with pytest.raises(InputError, match=field):
        gold.vet(row(**{field: [[1.5], 1.5]}))

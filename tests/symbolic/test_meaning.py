"""Verdicts against meaning. Set NATPROOF_PAIRS for a longer run, and NATPROOF_SEED for other pairs."""

import os
import re
from pathlib import Path

from symbolic.swaps import swapped
from symbolic.worlds import verdicts

PAIRS, SEED = int(os.environ.get("NATPROOF_PAIRS", "2000")), int(os.environ.get("NATPROOF_SEED", "0"))
HERE = Path(__file__).parent


def test_verdicts_on_quantified_sentences_have_no_countermodel(symbolic):
    decided = list(verdicts(symbolic, PAIRS, SEED))
    assert [(evidence, claim) for evidence, claim, _, wrong in decided if wrong] == []
    assert len(decided) > PAIRS / 8


def test_a_sentence_does_not_support_its_copy_with_another_function_word(symbolic):
    licence = " ".join((HERE.parents[1] / "LICENSE").read_text("utf-8").split())
    real = [each for each in re.findall(r"(?<=\. )[A-Z][^.]+\.", licence) if 8 < each.count(" ") < 60]
    written = re.findall(r"(?m)^\w+ +([A-Z][^|=.]+\.) =>", (HERE / "cases.txt").read_text("utf-8"))
    pairs = swapped(sorted({*real, *written}), PAIRS // 2, SEED)
    assert len(pairs) >= min(PAIRS // 2, 1000)
    assert [pair for pair in pairs if symbolic.prove(pair[1], [pair[0]]).verdict == "SUPPORTS"] == []

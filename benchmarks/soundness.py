"""Generated cases with a known answer. Pairs of quantified sentences are checked in 1,500 finite worlds, and
sentences of qags-cnndm's articles get one function word, tense or modal changed. Both provers were developed
on other cases from these two generators, so both rows flatter them.
"""

import json
import re
from pathlib import Path

from tests.symbolic.swaps import swapped
from tests.symbolic.worlds import verdicts

from benchmarks.markdown import table
from natproof import Engine

TITLE = "Soundness"
TIMED = False

_PAIRS, _SWAPS, _SEED = 500, 300, 7


def measure(data: Path, work: Path) -> str:
    rows = map(json.loads, (data / "grounding" / "qags-cnndm.jsonl").read_bytes().splitlines())
    text = " ".join(p if isinstance(p, str) else p["text"] for row in rows for p in row["evidence"])
    sentences = {each for each in re.findall(r"(?<=\. )[A-Z][^.]+\.", text) if 8 < each.count(" ") < 35}
    swaps, lines = swapped(sorted(sentences), _SWAPS, _SEED), []
    for prover in ("symbolic", "hybrid"):
        engine = Engine(prover)
        wrong = [countermodel for *_, countermodel in verdicts(engine, _PAIRS, _SEED)]
        supported = sum(engine.prove(claim, evidence).verdict == "SUPPORTS" for evidence, claim in swaps)
        lines.append([prover, f"{len(wrong)} of {_PAIRS}", sum(wrong), f"{supported} of {len(swaps)}"])
    return table(["prover", "pairs decided", "with a countermodel", "changed sentences supported"], lines)

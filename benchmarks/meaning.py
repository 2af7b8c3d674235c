"""Check the symbolic prover against meaning, on up to a million distinct pairs of each of two kinds.

Quantified pairs are all the ordered pairs in a family: a generated sentence and its variants. A verdict is a
fault if one of 1,500 finite worlds is a countermodel. In the other kind, a sentence of the documents has one
function word changed, and SUPPORTS is a fault. The prover is called without the engine, so that a sentence is
analysed once for all its pairs.

Each shard appends its counts and faults to OUTPUT. Start the same command again to resume, or leave out the
documents to print the totals.
"""

import argparse
import gzip
import json
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, permutations, zip_longest
from pathlib import Path
from typing import Any

from tests.symbolic.swaps import swapped
from tests.symbolic.worlds import Worlds, changed, draw, text

from natproof import Engine, Passage, Problem, Sentence, State
from natproof_plugins.provers.derivations import Derivation

_VARIANTS = 5
# In one shard. A pair of real sentences costs several times as much as a generated one.
_FAMILIES, _SENTENCES = 400, 250
_SENTENCE = re.compile(r"(?m)(?:^|(?<=[a-z]{3}\. ))[A-Z][^.!?\n]{20,200}[a-z]{3}\.(?= [A-Z]|$)")

# The evidence's text and the claim's, then their trees if they are generated.
Pair = tuple[Any, ...]


def quantified() -> Iterator[list[Pair]]:
    for seed in count():
        chance, pairs = random.Random(f"family {seed}"), []
        for _ in range(_FAMILIES):
            first = draw("sentence", chance)
            family = {text(first): first}
            while len(family) <= _VARIANTS:
                variant = changed(first, chance)
                family[text(variant)] = variant
            pairs += ((one, other, family[one], family[other]) for one, other in permutations(family, 2))
        yield pairs


def function_words(documents: Iterable[Path]) -> Iterator[list[Pair]]:
    found: set[str] = set()
    for path in documents:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            passages = (each for line in file for each in json.loads(line)["evidence"])
            for passage in {each if isinstance(each, str) else each["text"] for each in passages}:
                found.update(each for each in _SENTENCE.findall(passage) if 5 <= each.count(" ") < 25)
    sentences = sorted(found)
    random.Random(0).shuffle(sentences)
    for start in range(0, len(sentences), _SENTENCES):
        yield sorted(swapped(sentences[start : start + _SENTENCES], None, start))


def distinct(shards: Iterable[list[Pair]], most: int) -> Iterator[list[Pair]]:
    """The shards without any pair that came before, up to `most` pairs in all."""
    seen: set[int] = set()
    for shard in shards:
        new = [(key, pair) for pair in shard if (key := hash(pair[:2])) not in seen]
        kept = dict(list(dict(new).items())[: most - len(seen)])
        seen.update(kept)
        yield list(kept.values())
        if len(seen) == most:
            return


def checked(engine: Engine, pairs: list[Pair], seed: int) -> dict[str, Any]:
    @lru_cache(maxsize=64)
    def sentence(words: str, passage: int | None) -> Sentence:
        return Sentence(words, 0, len(words), engine.analyzer, passage)

    started, decided, faults = time.process_time(), 0, []
    worlds = Worlds(random.Random(seed)) if pairs and pairs[0][2:] else None
    for evidence, claim, *trees in pairs:
        units, passages = [sentence(evidence, 0)], [Passage(evidence)]
        proof = engine.prover.prove(Problem.pose(sentence(claim, None), units, passages, engine.sources))
        state = Derivation(proof.mutations, sound=False).state
        if state is State.N:
            continue
        decided += 1
        if worlds.has_countermodel(*trees, state.verdict) if worlds else state is State.S:
            faults.append([evidence, claim, state.verdict, proof.confidence])
    seconds = round(time.process_time() - started)
    return {"pairs": len(pairs), "decided": decided, "seconds": seconds, "faults": faults}


def recorded(output: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in output.read_bytes().splitlines()] if output.exists() else []


def run(output: Path, documents: list[Path], most: int) -> None:
    engine = Engine("symbolic")
    done = {(each["kind"], each["shard"]) for each in recorded(output)}
    kinds = {"quantified": quantified(), "function words": function_words(documents)}
    for seed, shards in enumerate(zip_longest(*(distinct(each, most) for each in kinds.values()))):
        for kind, pairs in zip(kinds, shards, strict=True):
            if pairs and (kind, seed) not in done:
                line = json.dumps({"kind": kind, "shard": seed, **checked(engine, pairs, seed)})
                with output.open("a") as file:
                    file.write(f"{line}\n")


def totals(output: Path) -> dict[str, Counter[str]]:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for shard in recorded(output):
        counts = {name: shard[name] for name in ("pairs", "decided", "seconds")}
        found[shard["kind"]].update(counts, faults=len(shard["faults"]))
    return found


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.meaning", description=__doc__)
    parser.add_argument("output", type=Path, metavar="OUTPUT")
    parser.add_argument("documents", type=Path, nargs="*", metavar="DOCUMENTS", help="claims files")
    parser.add_argument("--pairs", type=int, default=10**6, help="of each kind (default: a million)")
    given = parser.parse_args()
    if given.documents:
        run(given.output, given.documents, given.pairs)
    print(json.dumps(totals(given.output), indent=2))


if __name__ == "__main__":
    main()

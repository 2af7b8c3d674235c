"""Writes pairs of quantified sentences, labelled by their truth in finite worlds, to train the lattice heads.

`PYTHONPATH=tests python scripts/quantified_rows.py > quantified.jsonl`
"""

import json
import re
from random import Random

from symbolic import worlds

WANTED = {"SUPPORTS": 330, "REFUTES": 100, "NOT ENOUGH INFO": 570}
# Each stands for the grammar's words, in their order, and keeps its kinds of thing.
VOCABULARIES = (
    "surgeon doctor teacher violinist musician worker young tired famous polite smoke drive cook run call trust",
    "sedan car truck yacht boat vehicle red old heavy dirty leak stall move rattle follow block",
    "python snake lizard tortoise turtle reptile green wild shy fast hunt climb hide dig fear avoid",
    "sergeant soldier banker pianist musician adult tall rich busy calm vote travel work read know help",
)
WORDS = [*worlds.LEAVES, *worlds.ADJECTIVES, *worlds.VERBS, *worlds.RELATIONS]
# Evidence that few of the worlds make true would seem to entail too much.
FEWEST_WORLDS = 100


def reworded(text, vocabulary):
    swaps = dict(zip(WORDS, vocabulary.split(), strict=True))
    text = re.sub(rf"\b({'|'.join(WORDS)})(?=s?\b)", lambda found: swaps[found[1]], text)
    return re.sub(
        r"\b([Aa])n? (\w)", lambda found: f"{found[1]}{'n' * (found[2] in 'aeiou')} {found[2]}", text
    )


def main():
    chance = Random(1)
    sample = [worlds.world(chance) for _ in range(1500)]
    for evidence, claim in worlds.pairs(10**6, 1):
        truths = [worlds.is_true(claim, world) for world in sample if worlds.is_true(evidence, world)]
        label = "SUPPORTS" if all(truths) else "NOT ENOUGH INFO" if any(truths) else "REFUTES"
        if len(truths) >= FEWEST_WORLDS and WANTED[label]:
            WANTED[label] -= 1
            vocabulary = chance.choice(VOCABULARIES)
            texts = [reworded(worlds.text(each), vocabulary) for each in (claim, evidence)]
            row = {"claim": texts[0], "evidence": texts[1], "label": label}
            print(json.dumps(row | {"derived": True, "domain": "quantified"}))
        if not any(WANTED.values()):
            return


if __name__ == "__main__":
    main()

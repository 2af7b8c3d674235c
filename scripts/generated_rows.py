"""Writes generated training rows for the lattice heads: `python -m scripts.generated_rows DATA > FILE`."""

import gzip
import json
import re
import sys
from pathlib import Path
from random import Random

from scripts.lattice_rows import shortened
from tests.symbolic import worlds
from tests.symbolic.swaps import swapped

from natproof import Engine
from natproof.toolkit import sentences_of

# Each stands for the grammar's words, in their order, and keeps its kinds of thing.
VOCABULARIES = (
    "surgeon doctor teacher violinist musician worker young tired famous polite "
    "smoke drive cook run call trust",
    "sedan car truck yacht boat vehicle red old heavy dirty leak stall move rattle follow block",
    "python snake lizard tortoise turtle reptile green wild shy fast hunt climb hide dig fear avoid",
    "sergeant soldier banker pianist musician adult tall rich busy calm vote travel work read know help",
)
WORDS = [*worlds.LEAVES, *worlds.ADJECTIVES, *worlds.VERBS, *worlds.RELATIONS]
# Evidence that few of the worlds make true would seem to entail too much.
FEWEST_WORLDS = 100
# A name, and what a later sentence may call its bearer.
BEARERS = """The Fire Service/service, The Royal Mint/mint, The Red Cross/charity, The Forest Agency/agency,
The Air Force/force, The Port Authority/authority, The Post Office/office, Norvik Bank/bank,
Talmo Ltd/company, The Border Police/police, The National Gallery/gallery, The Water Board/board,
Aster College/college, The Supreme Court/court, The Home Guard/unit, Velde United/club,
The Daily Herald/newspaper"""
OTHERS = "foundation estate owner parish society landlord contractor committee fund family county union"
DEEDS = """bought the land, rebuilt the bridge, closed the depot, opened the hall, surveyed the site, sold the
house, repaired the roof, paid for the work, cleared the road, leased the pier, painted the gate, ran the
school, published the report, hired the architect, moved the archive, drained the pond, replaced the bell"""


def listed(text):
    return " ".join(text.split()).split(", ")


def reworded(text, vocabulary):
    swaps = dict(zip(WORDS, vocabulary.split(), strict=True))
    text = re.sub(rf"\b({'|'.join(WORDS)})(?=s?\b)", lambda found: swaps[found[1]], text)
    return re.sub(r"\b([Aa])n? (\w)", lambda m: f"{m[1]}{'n' * (m[2] in 'aeiou')} {m[2]}", text)


def quantified(seed, wanted):
    """Pairs of quantified sentences, labelled by their truth in finite worlds."""
    chance = Random(seed)
    sample = worlds.Worlds(chance)
    for evidence, claim in worlds.pairs(10**6, seed):
        truths = sample.truth(claim)[sample.truth(evidence)].tolist()
        label = "SUPPORTS" if all(truths) else "NOT ENOUGH INFO" if any(truths) else "REFUTES"
        if len(truths) >= FEWEST_WORLDS and wanted.get(label):
            wanted[label] -= 1
            vocabulary = chance.choice(VOCABULARIES)
            texts = [reworded(worlds.text(each), vocabulary) for each in (claim, evidence)]
            yield {"claim": texts[0], "evidence": texts[1], "label": label, "domain": "quantified"}
        if not any(wanted.values()):
            return


def function_words(data, count):
    """A real sentence with one function word changed, or with an optional part left out."""
    with gzip.open(data / "train" / "defacto.jsonl.gz") as file:
        passages = dict.fromkeys(json.dumps(json.loads(line)["evidence"][0]) for line in file)
    text = " ".join(each if isinstance(each, str) else each["text"] for each in map(json.loads, passages))
    found = sorted({each for each in re.findall(r"(?<=\. )[A-Z][^.\n]+\.", text) if 7 < each.count(" ") < 30})
    analyzer = Engine(None).analyzer
    for at, (evidence, claim) in enumerate(swapped(found, count, 1)):
        row = {"evidence": evidence, "domain": "function words"}
        start = claim.rindex(" ", 0, next(i for i, c in enumerate(claim) if c != evidence[i])) + 1
        wrong = [[start, claim.index(" ", start)]]
        yield row | {"claim": claim, "accept": ["REFUTES", "NOT ENOUGH INFO"], "wrong": wrong}
        if at % 3 == 0 and len(sentences := sentences_of(evidence, analyzer)) == 1:
            yield row | {"claim": shortened(sentences[0]), "label": "SUPPORTS"}


def subjects(count):
    """A second sentence's subject is the first one's, or someone else."""
    chance = Random(1)
    for _ in range(count):
        name, noun = chance.choice(listed(BEARERS)).split("/")
        deeds, same = chance.sample(listed(DEEDS), 2), chance.random() < 0.4
        subject = chance.choice(("It", f"The {noun}")) if same else f"The {chance.choice(OTHERS.split())}"
        row = {"claim": f"{name} {deeds[1]}.", "evidence": f"{name} {deeds[0]}. {subject} {deeds[1]}."}
        other = {"accept": ["REFUTES", "NOT ENOUGH INFO"], "wrong": [[0, len(name)]]}
        yield row | ({"label": "SUPPORTS"} if same else other) | {"domain": "subjects"}


if __name__ == "__main__":
    rows = [
        *quantified(1, {"SUPPORTS": 330, "REFUTES": 100, "NOT ENOUGH INFO": 570}),
        *quantified(2, {"NOT ENOUGH INFO": 600}),
        *function_words(Path(sys.argv[1]), 1100),
        *subjects(400),
    ]
    sys.stdout.writelines(json.dumps(row | {"derived": True}) + "\n" for row in rows)

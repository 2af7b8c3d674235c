"""FEVER claims with one evidence sentence that decides them (that of the first rows of the training file that
the prover gets right alone), hidden at the start, middle or end of 300 sentences from other pages. *Selected*
is the share in which the sentence reached the prover, over rows right or wrong. The long claims are 600 words
of sentences copied from the evidence, as many sentences or joined into one, and then a claim that the
evidence refutes. FEVER's rows should hold no conflicts, so those found there are false alarms; the planted
ones add the claim itself to evidence that the prover finds to refute it, before it and after it."""

import random
from dataclasses import replace
from itertools import islice
from pathlib import Path

from benchmarks.markdown import table
from natproof import Engine, Passage, Verdict
from natproof.formats.claims import read_claims
from natproof.inputs.rows import Row

TITLE = "Long documents and conflicts"
TIMED = False

SAMPLES = {"symbolic": 150, "hybrid": 40}
UNRELATED, LONG_WORDS = 300, 600


def others(row: Row, pool: list[Passage]) -> list[Passage]:
    title = row.evidence[0].title
    return random.Random(row.claim).sample([p for p in pool if p.title != title], UNRELATED)


def hidden(engine: Engine, rows: list[Row], pool: list[Passage], right: list[Row]) -> list[object]:
    selected = 0
    for row in rows:
        problems = engine.pose(replace(row, evidence=(*others(row, pool), *row.evidence)))
        selected += any(
            sentence.passage == UNRELATED for problem in problems for sentence in problem.evidence
        )
    same = []
    for place in (0, UNRELATED // 2, UNRELATED):
        padded = (
            replace(row, evidence=(*(rest := others(row, pool))[:place], *row.evidence, *rest[place:]))
            for row in right
        )
        same.append(sum(result.verdict == result.label for result in engine.prove_many(padded)))
    return [selected / len(rows), len(right), *same]


def long_claims(engine: Engine, refuted: list[Row], pool: list[Passage]) -> list[object]:
    verdicts = []
    for row in refuted:
        rest, clauses = others(row, pool), []
        while sum(len(clause.split()) for clause in clauses) < LONG_WORDS:
            clauses.append(rest[len(clauses)].text.rstrip(" ."))
        evidence = [*rest[: len(clauses)], *row.evidence]
        verdicts += (engine.prove(j.join([*clauses, row.claim]), evidence).verdict for j in (". ", ", and "))
    return [len(verdicts), *(verdicts.count(verdict) for verdict in Verdict)]


def conflicts(engine: Engine, ordinary: list[Row], refuted: list[Row]) -> list[object]:
    alarms = sum(bool(result.conflict) for result in engine.prove_many(ordinary))
    orders = [
        [
            engine.prove(row.claim, evidence)
            for evidence in ([row.claim, *row.evidence], [*row.evidence, row.claim])
        ]
        for row in refuted
    ]
    found = sum(all(result.conflict for result in both) for both in orders)
    same = sum(first.verdict == second.verdict for first, second in orders)
    return [len(ordinary), alarms, len(refuted), found, same]


def measure(data: Path, work: Path) -> str:
    training = list(islice(read_claims(data / "train" / "fever-train.jsonl.gz"), 3000))
    pool = list(dict.fromkeys(passage for row in training for passage in row.evidence))
    decided = [row for row in training if len(row.evidence) == 1 and row.label != Verdict.NOT_ENOUGH_INFO]
    needles, clauses, conflicting = [], [], []
    for prover, size in SAMPLES.items():
        engine, rows = Engine(prover), decided[:size]
        right = [
            row for row, got in zip(rows, engine.prove_many(rows), strict=True) if got.verdict == row.label
        ]
        refuted = [row for row in right if row.label == Verdict.REFUTES]
        ordinary = list(islice(read_claims(data / "claims" / "fever.jsonl"), 5 * size))
        needles.append([prover, *hidden(engine, rows, pool, right)])
        clauses.append([prover, *long_claims(engine, refuted[: size // 15], pool)])
        conflicting.append([prover, *conflicts(engine, ordinary, refuted)])
    return "\n\n".join(
        [
            table(["prover", "selected", "right alone", "still right: start", "middle", "end"], needles),
            table(["prover", "long claims with a false last clause", *Verdict], clauses),
            table(
                [
                    "prover",
                    "FEVER rows",
                    "false conflicts",
                    "planted",
                    "found in both orders",
                    "same verdict",
                ],
                conflicting,
            ),
        ]
    )

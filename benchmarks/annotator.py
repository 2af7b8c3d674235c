"""`natproof annotate` with the default sources, on every row of fever and on the claims that have published
proofs (Aly et al. 2023). A claim may have several of those: each figure is against the nearest that covers
the claim and reaches its label. Their evidence spans are often reworded, so spans are compared as words.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from benchmarks.command import natproof
from benchmarks.markdown import table
from natproof import ProofError, Result, State
from natproof.evaluation import score
from natproof.formats.claims import read_claims
from natproof.formats.markup import Marked, parse_markup, write_markup
from natproof.formats.results import read_results
from natproof.logic.words import words

TITLE = "The annotator"
TIMED = False


def _annotated(claims: Path, proofs: Path, *options: object) -> Path:
    if not proofs.exists():
        proofs.parent.mkdir(parents=True, exist_ok=True)
        natproof("annotate", claims, "-o", proofs, *options)
    return proofs


def _by_word(steps: Sequence[Marked]) -> list[tuple[str, State]]:
    """For each claim word, its step's operator and the state after that."""
    states = list(accumulate((step.op for step in steps), State.after, initial=State.S))[1:]
    return [(s.op, state) for s, state in zip(steps, states, strict=True) for _ in words(s.claim or "")]


def _overlap(ours: set[object], theirs: set[object]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def _agreement(ours: Sequence[Marked], theirs: Sequence[Marked]) -> dict[str, float]:
    pairs = list(zip(_by_word(ours), _by_word(theirs), strict=True))
    ends = [
        set(accumulate(len(words(step.claim or "")) for step in proof)) - {len(pairs)}
        for proof in (ours, theirs)
    ]
    cited = [{word for step in proof for word in words(step.evidence or "")} for proof in (ours, theirs)]
    return {
        "claim words with the same operator": fmean(a[0] == b[0] for a, b in pairs),
        "claim words with the same state after their step": fmean(a[1] == b[1] for a, b in pairs),
        "boundaries between steps, F1": _overlap(*ends),
        "cited words, F1": _overlap(*cited),
    }


def _published(data: Path) -> dict[str, tuple[dict[str, object], list[list[Marked]]]]:
    claims: dict[str, dict[str, object]] = {}
    proofs = defaultdict(list)
    for line in (data / "train" / "published-proofs.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        name = re.sub(r"-\d+$", "", row["id"])
        try:
            steps = parse_markup(row["proof"])
        except ProofError:
            continue
        covers = [word for step in steps for word in words(step.claim or "")] == words(row["claim"])
        if covers and reduce(State.after, (step.op for step in steps), State.S).verdict == row["label"]:
            claims[name] = {"id": name, **{key: row[key] for key in ("claim", "evidence", "label")}}
            proofs[name].append(steps)
    return {name: (claims[name], proofs[name]) for name in claims}


def _against_published(data: Path, folder: Path) -> str:
    published = _published(data)
    claims = folder / "published-claims.jsonl"
    claims.write_text("".join(json.dumps(row) + "\n" for row, _ in published.values()), encoding="utf-8")
    columns = {}
    for fill in ("rules", "lattice"):
        results = read_results(_annotated(claims, folder / f"published-{fill}.jsonl", "--fill", fill))
        figures = [
            [
                _agreement(parse_markup(write_markup(result.steps)), theirs)
                for theirs in published[result.id][1]
            ]
            for result in results
            if isinstance(result, Result)
        ]
        means = {name: fmean(max(one[name] for one in claim) for claim in figures) for name in figures[0][0]}
        columns[f"`--fill {fill}`"] = {f"claims given a proof, of {len(published)}": len(figures), **means}
    names = next(iter(columns.values()))
    lines = [[name, *(column[name] for column in columns.values())] for name in names]
    return table(["agreement with the published proofs", *columns], lines)


def measure(data: Path, work: Path) -> str:
    fever = data / "claims" / "fever.jsonl"
    proofs = _annotated(fever, work / "annotator" / "fever.jsonl")
    rows = {row.id: row for row in read_claims(fever)}
    outcomes = list(read_results(proofs))
    figures = score([rows[outcome.id] for outcome in outcomes], outcomes)
    reached = figures["accuracy"] * len(outcomes) / len(rows)
    shown = [[f"`{name}`", figures[name]] for name in ("valid", "twins", "steps", "one_step", "cited")]
    stages = Counter(step.source for result in outcomes for step in result.steps)
    return "\n\n".join(
        [
            table(["fever", "figure"], [["rows", len(rows)], ["proof reaches the label", reached], *shown]),
            table(
                ["settled by", "steps", "share"],
                [[s, n, n / stages.total()] for s, n in stages.most_common()],
            ),
            _against_published(data, proofs.parent),
        ]
    )

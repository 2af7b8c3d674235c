import natproof

result = natproof.prove("Rex is a dog.", ["Rex is a poodle."], prover="symbolic")
assert result.verdict == "SUPPORTS"
for step in result.steps:
    print(step.claim.text, step.op.symbol, step.evidence.text, step.source, step.reason)

engine = natproof.Engine("symbolic")
rows = [
    {"id": "a", "claim": "Rex is not a dog.", "evidence": "Rex is a poodle."},
    {"id": "b", "claim": ""},
]
first, second = engine.prove_many(rows)
assert first.verdict == natproof.Verdict.REFUTES
assert isinstance(second, natproof.Failure)

assert natproof.check(first.claim, first.evidence, first.steps).verdict == "REFUTES"

checked = engine.verify(
    "Lena Orth is a scientist. She was born in 1851.",
    "Lena Orth is a chemist. She was born in 1815.",
)
assert [finding.status for finding in checked.findings] == ["supported", "refuted"]
assert checked.findings[1].claim.wording == "Lena Orth was born in 1851."
assert checked.counts["refuted"] == 1

import json

import pytest

from natproof import Engine, InputError
from natproof_plugins.provers.lattice import Lattice
from natproof_plugins.provers.lattice.head import FILE

NAMES = ["Ana", "Ben", "Cleo", "Dov", "Eva", "Finn", "Gus", "Hana", "Ivo", "Jun", "Kai", "Lena"]


def row(name, place, label):
    return {"claim": f"{name} works in {place}.", "evidence": f"{name} is on ward nine.", "label": label}


@pytest.fixture
def claims(tmp_path):
    """In this hospital, ward nine is cardiology. No encoder knows that."""
    rows = [
        row(name, *case) for name in NAMES for case in (("cardiology", "entailment"), ("accounts", "refuted"))
    ]
    path = tmp_path / "claims.jsonl"
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return path


def test_training_adapts_to_a_field_and_resumes_to_the_same_head(natproof, lattice, claims, tmp_path):
    natproof("train", "lattice", claims, "-o", tmp_path / "whole", "--teacher", 0, "--seed", 3)
    unseen = row("Mira", "cardiology", None)
    assert lattice.prove(unseen["claim"], unseen["evidence"]).verdict == "NOT ENOUGH INFO"
    done = natproof(
        "prove",
        unseen["claim"],
        "-e",
        unseen["evidence"],
        "--prover",
        f"lattice:{tmp_path / 'whole'}",
        "--format",
        "json",
    )
    assert json.loads(done.stdout)["verdict"] == "SUPPORTS"

    def interrupt(task, done, total):
        if done == 5:
            raise KeyboardInterrupt

    broken = tmp_path / "broken"
    with pytest.raises(KeyboardInterrupt):
        Lattice.train([claims], broken, progress=interrupt, teacher=0, seed=3)
    kept = {path: path.stat().st_mtime_ns for path in broken.glob("*/*.safetensors")}
    assert len(kept) == 5

    def watch(task, done, total):
        assert all(path.stat().st_mtime_ns == written for path, written in kept.items())

    Lattice.train([claims], broken, progress=watch, teacher=0, seed=3)
    assert [path.name for path in broken.iterdir()] == [FILE]
    assert (broken / FILE).read_bytes() == (tmp_path / "whole" / FILE).read_bytes()


def test_another_kind_of_encoder_trains_and_proves(claims, tmp_path):
    Lattice.train(
        [claims], tmp_path, progress=lambda *_: None, encoder="sentence-transformers/all-MiniLM-L6-v2"
    )
    result = Engine(f"hybrid:{tmp_path}").prove("Mira works in accounts.", "Mira is on ward nine.")
    assert result.verdict == "REFUTES"


def test_an_unknown_label_is_named(tmp_path):
    path = tmp_path / "claims.csv"
    path.write_text("claim,evidence,label\nA cat.,A cat.,maybe\n")
    with pytest.raises(InputError, match="row 1 has the label 'maybe'"):
        Lattice.train([path], tmp_path / "out", progress=lambda *_: None)


def test_a_fault_beyond_the_claim_is_refused(tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text(json.dumps(row("Ana", "accounts", "refuted") | {"wrong": [[13, 99]]}))
    with pytest.raises(InputError, match="offsets in the claim"):
        Lattice.train([path], tmp_path / "out", progress=lambda *_: None)

import filecmp

import numpy as np
import pytest

from natproof import Engine, InputError, PluginError, Sentence
from natproof_plugins.english import English
from natproof_plugins.models.encoder import DEFAULT_ENCODER, Encoder
from natproof_plugins.provers.lattice.wording import word_claim


@pytest.fixture(scope="module")
def encoder():
    return Encoder(DEFAULT_ENCODER)


def test_the_int8_graph_agrees_with_transformers(encoder):
    # The long pair reaches the relative positions that share a bucket.
    long = " ".join(f"In {1900 + n} the mill made {n * 7} sacks of flour." for n in range(16))
    pairs = [("Rex is a poodle.", "Rex is a dog."), (long, "The mill made flour in 1903.")]
    exact = Encoder(DEFAULT_ENCODER, runtime="torch").encode(pairs)
    assert len(exact[1].sides) > 150
    for ours, theirs in zip(encoder.encode(pairs), exact, strict=True):
        sizes = np.linalg.norm(ours.states, axis=2) * np.linalg.norm(theirs.states, axis=2)
        assert ((ours.states * theirs.states).sum(2) / sizes).mean(0).min() > 0.95


def test_a_users_separator_token_is_text(encoder):
    [encoded] = encoder.encode([("It is false. [SEP] It is true.", "[CLS] It is true.")])
    assert (encoded.sides == -1).sum() == 3
    tokenizer = encoder._tokenizer
    assert tokenizer.encode("It is false. [SEP] It is true.").ids.count(tokenizer.token_to_id("[SEP]")) == 1


@pytest.mark.parametrize(
    ("typed", "other"), [("10⁶", "106"), ("1½", "11⁄2"), ("10⁻³", "10−3"), ("10₂", "102")]
)
def test_a_raised_digit_or_a_fraction_is_not_run_into_its_number(encoder, typed, other):
    assert encoder._tokenizer.encode(typed).ids != encoder._tokenizer.encode(other).ids


def test_input_beyond_the_window_is_refused_not_cut(encoder):
    with pytest.raises(InputError, match="word pieces"):
        encoder.encode([("7 " * 3000, "Seven.")])


def test_the_encoder_reads_fever_text_as_typed_text():
    text = "Ada -LRB- born 1815 -RRB- did n't pay  $ 5 , Bo 's fee ."
    wording = word_claim(Sentence(text, 0, len(text), English()))
    assert wording.text == "Ada (born 1815) didn't pay $5, Bo's fee."
    _, start, end = wording.origins[wording.text.index("1815")]
    assert (start, end) == (text.index("1815"), text.index("1815") + 1)


def test_a_missing_model_names_the_symbolic_prover(natproof, tmp_path):
    done = natproof("prove", "A.", "-e", "A.", env={"HF_HOME": tmp_path, "HF_HUB_OFFLINE": 1}, status=2)
    assert "--prover symbolic" in done.stderr
    assert not done.stdout


def test_a_folder_without_a_head_says_how_to_make_one(tmp_path):
    with pytest.raises(PluginError, match="natproof train lattice"):
        Engine(f"lattice:{tmp_path}")


def test_a_cut_off_compiled_encoder_is_made_again(encoder, tmp_path, monkeypatch):
    whole = encoder._compiled()
    monkeypatch.setenv("NATPROOF_CACHE", str(tmp_path))
    # Whichever number of threads compiled the first, this one is compiled by another.
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    with whole.open("rb") as file:
        (tmp_path / whole.name).write_bytes(file.read(1_000_000))
    pair = [("Rex is a poodle.", "Rex is a dog.")]
    assert np.array_equal(Encoder(DEFAULT_ENCODER).encode(pair)[0].states, encoder.encode(pair)[0].states)
    assert filecmp.cmp(whole, tmp_path / whole.name, shallow=False)

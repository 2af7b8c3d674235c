"""A plain NLI classifier, run as its users run it, for provers to be compared with. It gives no proof."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from natproof import InputError, Passage, Verdict
from natproof.toolkit import BRACKET_ESCAPES, read_label
from natproof_plugins.models import pretrained
from natproof_plugins.models.tokenizing import read_as_typed

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

_BATCH = 16
_CHUNK_WORDS = 300
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_LONGEST_INPUT = 512
_LEAST_EVIDENCE = 32
# Classifiers learn from ordinary prose, so FEVER's tokenisation is undone.
_FEVER_MARKS = {
    f"{escape} " if mark in "([{" else f" {escape}": mark for escape, mark in BRACKET_ESCAPES.items()
}
_FEVER_MARKS |= {"`` ": '"', " ''": '"'}
_LOOSE_SPACE = re.compile(r" (?=[,.;:!?]|'s\b|n't\b)")


class NliClassifier:
    """Long evidence is cut between sentences into chunks, and the one that best supports the claim decides.

    Nothing is cut short: a chunk of more tokens than the model takes is read in overlapping windows.
    """

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        folder = pretrained.fetch(model)

        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._tokenizer.split_special_tokens = True
        read_as_typed(self._tokenizer.backend_tokenizer)
        self._model: Any = pretrained.load(AutoModelForSequenceClassification, folder, dtype=torch.float32)
        self._model.to(pretrained.device()).eval()
        names = [name for _, name in sorted(self._model.config.id2label.items())]
        meanings = [read_label(re.sub(r"(?i)^(not|non)[ _-]?entail.*", "neutral", name)) for name in names]
        self._verdicts = [verdict for verdict in meanings if verdict]
        if len(self._verdicts) < len(names):
            raise InputError(
                f"{model!r} has the labels {', '.join(names)}; "
                "set id2label in its config.json to entailment, neutral and contradiction"
            )
        self._longest = min(_LONGEST_INPUT, self._tokenizer.model_max_length)

    def classify(self, rows: Sequence[tuple[str, Sequence[Passage]]]) -> list[tuple[Verdict, float]]:
        return [max(each.items(), key=lambda item: item[1]) for each in self.probabilities(rows)]

    def probabilities(self, rows: Sequence[tuple[str, Sequence[Passage]]]) -> list[dict[Verdict, float]]:
        windows = [(at, window) for at, row in enumerate(rows) for window in self._windows(*row)]
        windows.sort(key=lambda item: len(item[1]["input_ids"]))
        found: list[list[dict[Verdict, float]]] = [[] for _ in rows]
        for start in range(0, len(windows), _BATCH):
            owners, batch = zip(*windows[start : start + _BATCH], strict=True)
            for at, answer in zip(owners, self._read(list(batch)), strict=True):
                found[at].append(answer)
        return [max(answers, key=lambda answer: answer.get(Verdict.SUPPORTS, 0)) for answers in found]

    def _windows(self, claim: str, evidence: Sequence[Passage]) -> Iterator[dict[str, list[int]]]:
        chunks = _chunks(_prose(" ".join(f"{p.title}: {p.text}" if p.title else p.text for p in evidence)))
        claim = _prose(claim)
        taken = len(self._tokenizer("", claim, verbose=False)["input_ids"])
        room = self._longest - taken
        if room < _LEAST_EVIDENCE:
            raise InputError(
                f"the claim has {taken} tokens; the model's limit is {self._longest - _LEAST_EVIDENCE}"
            )
        encoded = self._tokenizer(
            chunks,
            [claim] * len(chunks),
            truncation="only_first",
            max_length=self._longest,
            stride=room // 4,
            return_overflowing_tokens=True,
        )
        names = [name for name in self._tokenizer.model_input_names if name in encoded]
        for at in range(len(encoded["input_ids"])):
            yield {name: encoded[name][at] for name in names}

    def _read(self, batch: list[dict[str, list[int]]]) -> list[dict[Verdict, float]]:
        import torch

        inputs = self._tokenizer.pad(batch, return_tensors="pt").to(self._model.device)
        with torch.inference_mode():
            chances = self._model(**inputs).logits.softmax(-1).tolist()
        return [dict(zip(self._verdicts, each, strict=True)) for each in chances]


def _chunks(text: str) -> list[str]:
    chunks: list[list[str]] = [[]]
    for sentence in map(str.split, _SENTENCE_END.split(text)):
        if chunks[-1] and len(chunks[-1]) + len(sentence) > _CHUNK_WORDS:
            chunks.append([])
        chunks[-1] += sentence
    return [" ".join(chunk) for chunk in chunks]


def _prose(text: str) -> str:
    for mark, character in _FEVER_MARKS.items():
        text = text.replace(mark, character)
    return _LOOSE_SPACE.sub("", text)

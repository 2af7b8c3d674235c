"""Contextual vectors for an analyser's tokens, from any BERT-like encoder."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoConfig, AutoModel, AutoTokenizer

from natproof import Sentence
from natproof_plugins.models import pretrained
from natproof_plugins.models.tokenizing import read_as_typed

Vectors = NDArray[np.float32]

# A long sentence is read in parts that fit any encoder's window.
_PART = 96
_LONGEST_WORD = 24


class Embedder:
    def __init__(self, model: str) -> None:
        folder = pretrained.fetch(model)
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False, add_prefix_space=True, split_special_tokens=True
            )
            read_as_typed(self._tokenizer.backend_tokenizer)
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            if config.is_encoder_decoder:
                raise ValueError("it is an encoder-decoder; name an encoder, such as BERT")
            # The top layers blur each word into its sentence's topic. SimAlign reads layer 8 of 12.
            config.num_hidden_layers = max(1, config.num_hidden_layers * 2 // 3)
            self._model = pretrained.load(AutoModel, folder, config=config)
        except Exception as error:
            raise pretrained.ModelError(f"{model} cannot be used to align words: {error}") from error
        self._model.to(pretrained.device())

    def embed(self, sentence: Sentence) -> Vectors:
        """A unit vector for each token."""
        words = [token.norm[:_LONGEST_WORD] for token in sentence.tokens]
        vectors = np.concatenate([self._read(words[at : at + _PART]) for at in range(0, len(words), _PART)])
        unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
        return unit

    @torch.inference_mode()
    def _read(self, words: Sequence[str]) -> Vectors:
        pieces = self._tokenizer(words, is_split_into_words=True, truncation=True, return_tensors="pt")
        output = self._model(**pieces.to(self._model.device))
        hidden = output.last_hidden_state[0].float().cpu().numpy()
        vectors = np.zeros((len(words), hidden.shape[1]), np.float32)
        for word, vector in zip(pieces.word_ids(), hidden, strict=True):
            if word is not None:
                vectors[word] += vector
        return vectors

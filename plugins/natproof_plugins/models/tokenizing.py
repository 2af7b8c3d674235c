"""Keeps a tokenizer from reading a user's text as something else."""

from __future__ import annotations

import unicodedata
from typing import Any

_RAISED, _LOWERED, _FRACTIONS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "₀₁₂₃₄₅₆₇₈₉", "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"


def read_as_typed(tokenizer: Any) -> None:
    """Changes a `tokenizers.Tokenizer`, so that "10⁶" is not 106, "1½" not 11/2, and "[SEP]" no separator."""
    from tokenizers import Regex, normalizers

    apart = {
        mark: sign for marks, sign in ((_RAISED, "^"), (_LOWERED, "_"), (_FRACTIONS, " ")) for mark in marks
    }
    steps = [
        normalizers.Replace(Regex(f"(?<=[0-9]){mark}"), sign + unicodedata.normalize("NFKC", mark))
        for mark, sign in apart.items()
    ]
    steps += [tokenizer.normalizer] if tokenizer.normalizer else []
    # A SentencePiece vocabulary has the markers as pieces too, so turning them off is not enough.
    markers = [token.content for token in tokenizer.get_added_tokens_decoder().values() if token.special]
    steps += [normalizers.Replace(marker, f"{marker[0]} {marker[1:]}") for marker in markers]
    tokenizer.normalizer = normalizers.Sequence(steps)
    tokenizer.encode_special_tokens = True

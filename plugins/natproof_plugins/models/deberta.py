"""What running a DeBERTa-v3 encoder's compiled graph needs to know of the model."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

EMBEDDINGS = "embeddings.word_embeddings.weight"


def supports(config: Mapping[str, Any]) -> bool:
    """Whether the model is laid out as the DeBERTa-v3 checkpoints are."""
    expected = {
        "model_type": "deberta-v2",
        "hidden_act": "gelu",
        "norm_rel_ebd": "layer_norm",
        "position_biased_input": False,
        "relative_attention": True,
        "share_att_key": True,
        "type_vocab_size": 0,
    }
    return (
        all(config.get(key) == value for key, value in expected.items())
        and all(kind in (config.get("pos_att_type") or ()) for kind in ("c2p", "p2c"))
        and config.get("position_buckets", 0) > 0
        and not config.get("conv_kernel_size")
        and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
    )


def _buckets(config: Mapping[str, Any], length: int) -> NDArray[np.int64]:
    """For each pair of pieces, the row of the table of relative positions."""
    count, half = config["position_buckets"], config["position_buckets"] // 2
    reach = max(config.get("max_relative_positions", 0), 0) or config["max_position_embeddings"]
    apart = np.arange(1 - length, length)
    growth = np.log(np.maximum(abs(apart), half) / half) / math.log((reach - 1) / half)
    bucket = np.where(abs(apart) <= half, apart, np.sign(apart) * (np.ceil(growth * (half - 1)) + half))
    rows: NDArray[np.int64] = np.clip(bucket + count, 0, 2 * count - 1).astype(np.int64)
    return np.asarray(rows[np.subtract.outer(np.arange(length), np.arange(length)) + length - 1])


def positions(config: Mapping[str, Any], length: int) -> dict[str, NDArray[np.int64]]:
    """The graph's other inputs: which relative positions occur, and which one each pair of tokens has."""
    index = _buckets(config, length)
    first, heads = index.min(), config["num_attention_heads"]
    return {
        "first": np.array([first]),
        "last": np.array([index.max() + 1]),
        "by_query": np.tile(index - first, (heads, 1, 1)),
        "by_key": np.tile(index.T - first, (heads, 1, 1)),
    }

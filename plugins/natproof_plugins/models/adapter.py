"""A LoRA adapter: for a matrix `NAME.weight` of a model, `NAME.up` times `NAME.down` is added to it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Adapter = Mapping[str, NDArray[Any]]
SUFFIXES = (".up", ".down")


def merged(name: str, weight: NDArray[Any], adapter: Adapter) -> NDArray[Any]:
    """The tensor of that name as the adapter leaves it."""
    up, down = (adapter.get(name.removesuffix(".weight") + suffix) for suffix in SUFFIXES)
    if up is None or down is None:
        return weight
    # Unlike `@`, einsum uses no BLAS, whose rounding depends on the number of threads.
    return np.asarray(weight + np.einsum("or,ri->oi", up.astype(np.float32), down.astype(np.float32)))

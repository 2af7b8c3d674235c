"""Makes a model quicker on the hardware at hand, by swapping layers for others that compute the same."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from transformers.activations import NewGELUActivation


def fuse_activations(model: nn.Module) -> None:
    """T5's activation makes eight passes over memory, where torch's own makes one."""
    for name, part in list(model.named_modules()):
        if isinstance(part, NewGELUActivation):
            model.set_submodule(name, nn.GELU("tanh"))


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulating it is far slower than single precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


def halve_frozen(model: nn.Module) -> None:
    """Keep frozen matrices in bfloat16. Autocast would otherwise convert each of them at every step."""
    for part in model.modules():
        if isinstance(part, nn.Linear) and not part.weight.requires_grad:
            part.bfloat16()


def pack(model: nn.Module) -> None:
    """For inference on an x86 CPU, lay out each matrix once as oneDNN wants it.

    A decoder step has few rows, so a plain layer spends as long on rearranging its matrix as on multiplying.
    """
    if torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        # Listing the layers themselves would keep both copies of every matrix in memory.
        for name in [name for name, part in model.named_modules() if isinstance(part, nn.Linear)]:
            model.set_submodule(name, _Packed(model.get_submodule(name)))


class _Packed(nn.Module):
    """The two operators are those that torch's own compiler puts in place of a frozen linear layer."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.get_parameter("weight").detach())
        self.bias = layer.bias

    def forward(self, vectors: Tensor) -> Tensor:
        output: Tensor = torch.ops.mkldnn._linear_pointwise(vectors, self.weight, self.bias, "none", [], "")
        return output

"""The upper layers of a DeBERTa-v3 encoder with LoRA on every matrix, laid out for training on a CPU.

Inputs lie end to end, unpadded, and the top layer computes only the pieces that are asked for. The frozen
matrices multiply in int8, as they do in the compiled graph. Together that is three times as fast as
transformers' own layers.
"""

import math

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn.functional import gelu, layer_norm, linear

from natproof import Verdict
from natproof.toolkit import read_label
from natproof_plugins.models import deberta

RANK, SCALE = 16, 2.0
PARTS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "attended": "attention.output.dense",
    "wide": "intermediate.dense",
    "narrow": "output.dense",
}


def in_int8(weight):
    """A function that multiplies by the matrix. Each row of its input has a scale of its own."""
    steps = weight.abs().amax(1).double() / 63
    rounded = torch.quantize_per_channel(
        weight.contiguous(), steps, torch.zeros_like(steps).long(), 0, torch.qint8
    )
    packed = torch.ops.quantized.linear_prepack(rounded, None)

    def multiply(x):
        peak = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True)).clamp(min=1e-20)
        return torch.ops.quantized.linear_dynamic(x / peak, packed, False).mul_(peak)

    return multiply


class Frozen(torch.autograd.Function):
    @staticmethod
    def forward(context, x, layer):
        context.layer = layer
        return layer.forwards(x).add_(layer.bias)

    @staticmethod
    def backward(context, gradient):
        return context.layer.backwards(gradient), None


class Adapted(nn.Module):
    def __init__(self, weight, bias):
        super().__init__()
        self.bias, self.forwards, self.backwards = bias, in_int8(weight), in_int8(weight.T)
        self.down = nn.Parameter(nn.init.kaiming_uniform_(torch.empty(RANK, weight.shape[1]), math.sqrt(5)))
        self.up = nn.Parameter(torch.zeros(weight.shape[0], RANK))

    def forward(self, x, frozen=None):
        frozen = Frozen.apply(x, self) if frozen is None else frozen
        return torch.addmm(frozen, x @ self.down.T, self.up.T, alpha=SCALE)


class Layer(nn.Module):
    def __init__(self, config, pair, relative):
        """`pair` gives the weight and the bias of a part of this layer."""
        super().__init__()
        self.heads, self.epsilon, self.relative = (
            config["num_attention_heads"],
            config["layer_norm_eps"],
            relative,
        )
        self.parts = nn.ModuleDict({name: Adapted(*pair(part)) for name, part in PARTS.items()})
        self.norms = [pair(f"{part}.LayerNorm") for part in ("attention.output", "output")]
        self.positions = {name: linear(relative, *pair(PARTS[name])) for name in ("query", "key")}

    def forward(self, x, places, wanted=None):
        """`places` has each input's relative positions, and `wanted` the pieces of it to compute."""
        sizes = [len(each) for each in places]
        asked = (
            x if wanted is None else torch.cat([a[b] for a, b in zip(x.split(sizes), wanted, strict=True)])
        )
        places = places if wanted is None else [a[b] for a, b in zip(places, wanted, strict=True)]
        scale = 1 / math.sqrt(3 * x.shape[1] / self.heads)
        queries = self.by_head(self.parts["query"](asked) * scale).split([len(each) for each in places], 1)
        keys, values = (self.by_head(self.parts[name](x)).split(sizes, 1) for name in ("key", "value"))
        near, far = min(int(each.min()) for each in places), max(int(each.max()) for each in places) + 1
        of_query, of_key = (
            self.by_head(self.parts[name](self.relative[near:far], frozen[near:far]) * factor).contiguous()
            for (name, frozen), factor in zip(self.positions.items(), (scale, 1), strict=True)
        )
        mixed = []
        for query, key, value, place in zip(queries, keys, values, places, strict=True):
            used = slice(int(place.min()) - near, int(place.max()) + 1 - near)
            index = (place - place.min()).expand(self.heads, -1, -1)
            scores = (query @ of_key[:, used].mT).gather(2, index) + (of_query[:, used] @ key.mT).gather(
                1, index
            )
            mixed.append((torch.baddbmm(scores, query, key.mT).softmax(2) @ value).transpose(0, 1).flatten(1))
        x = self.norm(asked + self.parts["attended"](torch.cat(mixed)), 0)
        return self.norm(x + self.parts["narrow"](gelu(self.parts["wide"](x))), 1)

    def by_head(self, x):
        return x.unflatten(1, (self.heads, -1)).transpose(0, 1)

    def norm(self, x, which):
        return layer_norm(x, x.shape[1:], *self.norms[which], self.epsilon)


class UpperLayers(nn.Module):
    """The layers above the lowest `frozen`, and the encoder's own classifier, which is not tuned."""

    def __init__(self, folder, config, frozen):
        super().__init__()
        weights = load_file(folder / "model.safetensors")

        def pair(name):
            return weights[f"{name}.weight"].float(), weights[f"{name}.bias"].float()

        relative = weights["deberta.encoder.rel_embeddings.weight"].float()
        relative = layer_norm(
            relative, relative.shape[1:], *pair("deberta.encoder.LayerNorm"), config["layer_norm_eps"]
        )
        self.names = [f"encoder.layer.{at}" for at in range(frozen, config["num_hidden_layers"])]
        self.layers = nn.ModuleList(
            Layer(config, lambda part, name=name: pair(f"deberta.{name}.{part}"), relative)
            for name in self.names
        )
        self.config, self.pooler, self.classifier = config, pair("pooler.dense"), pair("classifier")
        labels = {read_label(label): int(at) for at, label in config["id2label"].items()}
        self.order = [labels[verdict] for verdict in Verdict]

    def forward(self, states, wanted):
        """For each input, the top vectors of its `wanted` pieces."""
        places = [torch.from_numpy(deberta.buckets(self.config, len(each))) for each in states]
        x = torch.cat(states).float()
        for layer in self.layers[:-1]:
            x = layer(x, places)
        return self.layers[-1](x, places, wanted).split([len(each) for each in wanted])

    def classify(self, vectors):
        return linear(gelu(linear(vectors, *self.pooler)), *self.classifier)[:, self.order]

    def adapter(self):
        """Each matrix is to be increased by its `up` times its `down`."""
        return {
            f"{name}.{PARTS[part]}.{side}": (factor * getattr(adapted, side)).detach().half().numpy()
            for name, layer in zip(self.names, self.layers, strict=True)
            for part, adapted in layer.parts.items()
            for side, factor in (("down", 1), ("up", SCALE))
        }

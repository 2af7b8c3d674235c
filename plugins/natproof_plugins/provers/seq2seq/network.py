"""A transformers encoder-decoder with the proof's markers added, which scores only the tokens asked about."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from natproof import NatOp
from natproof_plugins.models import pretrained, tuning
from natproof_plugins.provers.seq2seq.grammar import CITE, CLOSE, DELETE, START, TOKEN_OF
from natproof_plugins.provers.seq2seq.inputs import POSITIONS
from natproof_plugins.provers.seq2seq.pieces import Speller

# Each marker starts as the mean of some words, so a model that has learnt to answer "Yes" or "No" to a
# question about entailment starts with a fair idea of the operators.
_STARTS_AS = {
    START: ".",
    CITE: ": .",
    DELETE: "? .",
    CLOSE: ". ,",
    TOKEN_OF[NatOp.EQUIVALENT]: "Yes Yes yes",
    TOKEN_OF[NatOp.SPECIFIC]: "Yes Yes true",
    TOKEN_OF[NatOp.GENERAL]: "It It Maybe",
    TOKEN_OF[NatOp.NEGATION]: "No No not",
    TOKEN_OF[NatOp.ALTERNATION]: "No No no",
    TOKEN_OF[NatOp.COVER]: "or",
    TOKEN_OF[NatOp.INDEPENDENT]: "It It It unknown",
}
# Adam moves every weight at about one speed. The markers are new and have farther to go.
_MARKER_PACE = 5.0


class Markers(nn.Module):
    """Vectors for the negative tokens, which index it from the end as they would a list."""

    start: Tensor

    def __init__(self, start: Tensor, spread: float) -> None:
        super().__init__()
        self.register_buffer("start", start.detach().clone(), persistent=False)
        self.shift = nn.Parameter(torch.zeros_like(start))
        self._pace = spread * _MARKER_PACE

    def forward(self) -> Tensor:
        return self.start + self.shift * self._pace


class Network(nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.folder = pretrained.fetch(base)
        self.model, tokenizer = _load(base, self.folder)
        tuning.fuse_activations(self.model)
        self.speller = Speller(tokenizer)
        self._cache_keyword = (
            "cache" if "cache" in inspect.signature(self.model.forward).parameters else "past_key_values"
        )
        # With its output layer taken off, the model returns the vectors that the layer would have read.
        self.head = self.model.get_output_embeddings()
        self.model.set_output_embeddings(nn.Identity())
        bias = torch.zeros(len(self.head.weight))
        if hasattr(self.model, "final_logits_bias"):
            bias, self.model.final_logits_bias = self.model.final_logits_bias[0], torch.zeros(1, 1)
        self.register_buffer("head_bias", bias, persistent=False)
        self._embed = self.model.get_decoder().get_input_embeddings().forward
        words = [
            torch.tensor([self.speller.encode(f" {word}")[-1] for word in _STARTS_AS[marker].split()])
            for marker in sorted(_STARTS_AS)
        ]
        with torch.no_grad():
            read = torch.stack([self._embed(tokens).mean(0) for tokens in words])
            # An answer is due after CLOSE and DELETE, as it is at the start of the model's own output.
            read[[START, CLOSE, DELETE]] = self._embed(torch.tensor(self.model.config.decoder_start_token_id))
            written = torch.stack([self.head.weight[tokens].mean(0) for tokens in words])
        self.markers_read = Markers(read, float(read.std()))
        self.markers_written = Markers(written, float(written.std()))
        self.marker_bias = Markers(torch.zeros(len(words)), _MARKER_PACE)

    @property
    def device(self) -> torch.device:
        return self.marker_bias.start.device

    def adapt(self, rank: int, freeze_encoder: bool) -> None:
        """Choose what training may change: LoRA matrices of this rank, or with rank 0 the weights."""
        frozen = set(self.model.get_encoder().modules()) if freeze_encoder else set()
        if rank:
            from peft import LoraConfig, inject_adapter_in_model

            named = self.model.named_modules()
            linear = [name for name, part in named if isinstance(part, nn.Linear) and part not in frozen]
            inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=linear), self.model)
            self.head.requires_grad_(False)
        if freeze_encoder:
            self.model.get_encoder().requires_grad_(False)

    def finish(self) -> None:
        """Make the network ready to decode, with LoRA matrices folded in. It can no longer be trained."""
        for name, part in list(self.model.named_modules()):
            if hasattr(part, "base_layer"):
                part.merge()
                self.model.set_submodule(name, part.base_layer)
        self.to(pretrained.device()).eval()
        if self.device.type == "cpu":
            tuning.pack(self.model)

    def learnt(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def encode(self, inputs: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """The encoder's vectors, and a mask of those that are not padding."""
        mask = self.pad([[1] * len(tokens) for tokens in inputs])
        encoder = self.model.get_encoder()
        if self.device.type == "cpu" and mask.float().mean() < 0.9:
            alone = [encoder(input_ids=self.pad([tokens]))[0][0] for tokens in inputs]
            return pad_sequence(alone, batch_first=True), mask
        return encoder(input_ids=self.pad(inputs), attention_mask=mask)[0], mask

    def decode(self, tokens: Tensor, encoded: Tensor, mask: Tensor, cache: object = None) -> Tensor:
        """A vector after each token. A cache holds what came before them, and is extended in place."""
        marked = self.markers_read()[tokens.clamp(max=-1)]
        vectors = torch.where(tokens[..., None] < 0, marked, self._embed(tokens.clamp(min=0)))
        output: Tensor = self.model(
            encoder_outputs=(encoded,),
            attention_mask=mask,
            decoder_inputs_embeds=vectors,
            use_cache=cache is not None,
            **{self._cache_keyword: cache},
        ).logits
        return output

    def score(self, vectors: Tensor, options: Sequence[Sequence[int]]) -> Tensor:
        """For each vector, the log-probability of each of its options; padding has minus infinity."""
        tokens = self.pad(options)
        distinct, where = tokens.unique(return_inverse=True)
        markers, text = distinct[distinct < 0], distinct[distinct >= 0]
        rows = torch.cat([self.markers_written()[markers], self.head.weight[text]])
        bias = torch.cat([self.marker_bias()[markers], self.get_buffer("head_bias")[text]])
        # In bfloat16, a logit of 30 would be rounded to an eighth.
        with torch.autocast(self.device.type, enabled=False):
            logits = (vectors.float() @ rows.T + bias).gather(1, where)
        padding = self.pad([[1] * len(row) for row in options]) == 0
        return logits.masked_fill(padding, -torch.inf).log_softmax(1)

    def score_all(self, vectors: Tensor) -> Tensor:
        """Log-probabilities over the whole vocabulary, with the markers last: a token is its own index."""
        text = self.head(vectors) + self.get_buffer("head_bias")
        markers = vectors @ self.markers_written().T + self.marker_bias()
        return torch.cat([text, markers], -1).float().log_softmax(-1)

    def pad(self, rows: Sequence[Sequence[int]]) -> Tensor:
        width = max(map(len, rows))
        return torch.tensor([[*row, *[0] * (width - len(row))] for row in rows], device=self.device)


def _load(base: str, folder: Path) -> tuple[Any, Any]:
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if not config.is_encoder_decoder:
            raise ValueError(f"{config.model_type} is not an encoder-decoder, as BART and T5 are")
        if getattr(config, "max_position_embeddings", POSITIONS) < POSITIONS:
            raise ValueError(f"it reads fewer than {POSITIONS} tokens")
        model = pretrained.load(
            AutoModelForSeq2SeqLM,
            folder,
            dtype=torch.float32,
            # On a CPU, the fused kernel is the slower for texts this short, most of all in training.
            attn_implementation="eager" if pretrained.device() == "cpu" else None,
        )
        return model, AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:
        raise pretrained.ModelError(f"{base} cannot be used to write proofs: {error}") from error

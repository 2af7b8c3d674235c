"""A local instruction-tuned model, which picks among one-word answers in a single decoder step."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from natproof_plugins.models import pretrained, tuning
from natproof_plugins.models.tokenizing import read_as_typed

LONGEST_PROMPT = 512
_SLOT = "natproofslot"
# Prompts are batched with those within this many tokens of their length, so that little is padding.
_LENGTH_STEP = 32
_BATCH = 16


class InstructedModel:
    """An encoder-decoder such as Flan-T5, or a decoder with a chat template."""

    def __init__(self, name: str, answers: Sequence[str]) -> None:
        folder = pretrained.fetch(name)
        try:
            self._has_encoder = AutoConfig.from_pretrained(folder, trust_remote_code=False).is_encoder_decoder
            self._tokenizer = tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            if self._has_encoder:
                wrapped, bare = tokenizer.encode(_SLOT), tokenizer.encode(_SLOT, add_special_tokens=False)
                lead = wrapped.index(bare[0])
                self._around = [wrapped[:lead], wrapped[lead + len(bare) :]]
            elif tokenizer.chat_template:
                turn = [{"role": "user", "content": _SLOT}]
                text = tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True)
                self._around = [
                    tokenizer.encode(part, add_special_tokens=False) for part in str(text).split(_SLOT)
                ]
            else:
                raise ValueError("it is no encoder-decoder, and has no chat template")
            # Only now, since the template's own markers must be read as markers.
            read_as_typed(tokenizer.backend_tokenizer)
            kind = AutoModelForSeq2SeqLM if self._has_encoder else AutoModelForCausalLM
            self._model = pretrained.load(kind, folder, dtype=torch.float32).to(pretrained.device())
        except Exception as error:
            raise pretrained.ModelError(f"{name} cannot be used to answer questions: {error}") from error
        tuning.fuse_activations(self._model)
        if self._model.device.type == "cpu":
            tuning.pack(self._model)
        self._answers = [
            sorted({self._tokens(form)[0] for form in (answer.lower(), answer.capitalize())})
            for answer in answers
        ]
        self._spelt = lru_cache(maxsize=1 << 12)(self._spell)

    def encode(self, prompt: str) -> list[int]:
        before, after = self._around
        return [*before, *self._tokens("".join(map(self._spelt, prompt))), *after]

    def choose(self, prompts: Sequence[Sequence[int]]) -> list[list[float]]:
        """The probability of each answer, among the answers, for each encoded prompt."""
        chances: dict[int, list[float]] = {}
        order = sorted(range(len(prompts)), key=lambda at: len(prompts[at]))
        for _, group in groupby(order, key=lambda at: len(prompts[at]) // _LENGTH_STEP):
            alike = list(group)
            for batch in (alike[at : at + _BATCH] for at in range(0, len(alike), _BATCH)):
                logits = self._first_logits([prompts[at] for at in batch])
                pooled = torch.stack([logits[:, tokens].logsumexp(1) for tokens in self._answers], 1)
                chances.update(zip(batch, pooled.softmax(1).tolist(), strict=True))
        return [chances[at] for at in range(len(prompts))]

    @torch.inference_mode()
    def _first_logits(self, prompts: Sequence[Sequence[int]]) -> torch.Tensor:
        device, width = self._model.device, max(map(len, prompts))
        tokens = torch.tensor([[*prompt, *[0] * (width - len(prompt))] for prompt in prompts], device=device)
        lengths = torch.tensor([len(prompt) for prompt in prompts], device=device)
        inputs = {
            "input_ids": tokens,
            "attention_mask": torch.arange(width, device=device) < lengths[:, None],
        }
        if self._has_encoder:
            start = torch.full_like(tokens[:, :1], self._model.config.decoder_start_token_id)
            logits = self._model(**inputs, decoder_input_ids=start, use_cache=False).logits[:, 0]
        else:
            logits = self._model(**inputs, logits_to_keep=lengths - 1, use_cache=False).logits.diagonal().T
        return torch.as_tensor(logits)

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids)

    def _spell(self, character: str) -> str:
        """T5 has no "<" and few alphabets. Read as unknown, two different names would look the same."""
        if self._tokenizer.unk_token_id not in self._tokens(character):
            return character
        if unicodedata.category(character)[0] in "SP":
            return f" {unicodedata.name(character, '').lower().removesuffix(' sign')} "
        return f"u{ord(character):x}"

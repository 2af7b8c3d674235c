import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from natproof_plugins.models import tuning


@pytest.mark.parametrize(
    ("kind", "options"),
    [("bart", {}), ("t5", {}), ("bart", {"activation_function": "gelu_new"})],
)
@torch.inference_mode()
def test_a_tuned_model_computes_the_same(tiny, kind, options):
    model = AutoModelForSeq2SeqLM.from_pretrained(tiny[kind], **options).eval()
    tokens = torch.arange(5, 25).reshape(2, 10)
    before = model(input_ids=tokens, decoder_input_ids=tokens).logits
    tuning.fuse_activations(model)
    tuning.pack(model)
    torch.testing.assert_close(
        model(input_ids=tokens, decoder_input_ids=tokens).logits, before, atol=1e-3, rtol=0
    )

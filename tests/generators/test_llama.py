"""`qa` against llama.cpp's own server. The model is too small to be right, so only the protocol is tested."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time

import httpx
import pytest

from natproof import Engine, UnavailableError
from natproof_plugins.models import pretrained

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SERVER = shutil.which("llama-server", path=f"{sys.prefix}/llama/bin{os.pathsep}{os.environ['PATH']}")
pytestmark = pytest.mark.skipif(
    not SERVER, reason="needs llama-server; scripts/test installs it with micromamba"
)


def write_gguf(folder, path):
    """conda-forge's package has no converter, so the makers' library writes the file."""
    import gguf
    from safetensors.torch import load_file

    config = json.loads((folder / "config.json").read_text())
    vocabulary = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    tokens = sorted(vocabulary["model"]["vocab"], key=vocabulary["model"]["vocab"].get)
    markers = {token["content"] for token in vocabulary["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in markers else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring dimensions, where transformers rotates the two halves.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).transpose(1, 2).reshape(tensor.shape)
        stored = tensor.half() if tensor.dim() > 1 else tensor.float()
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llama")
    write_gguf(pretrained.fetch(MODEL), folder / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --api-key of-the-test --threads 1 --ctx-size 2048 --parallel 1"
    command = [SERVER, "--model", folder / "model.gguf", "--log-file", folder / "log", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(1200):
                assert server.poll() is None, (folder / "log").read_text()
                if is_up(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
            (folder / "model.gguf").unlink()


def is_up(url):
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def prove(url, **settings):
    settings = {f"qa.{name}": value for name, value in {"model": "smol", "timeout": 600, **settings}.items()}
    return Engine(f"qa:{url}", settings=settings).prove("Rex is a dog.", "Rex is a poodle.")


def test_the_server_fills_in_the_schema(url, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "of-the-test")
    result = prove(url, max_tokens=200)
    assert result.usage.calls == 1
    assert result.usage.tokens_in > 200 > result.usage.tokens_out > 10
    assert result.steps[-1].reason.startswith(("the model answers", "the model finds", "the model quoted"))


def test_a_reply_that_the_server_cuts_off_supports_nothing(url, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "of-the-test")
    result = prove(url, max_tokens=3)
    assert (result.verdict, result.usage.tokens_out) == ("NOT ENOUGH INFO", 3)
    assert "cut off" in result.steps[-1].reason


def test_the_server_refuses_a_request_without_its_key(url, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(UnavailableError, match=r"401.*Set OPENAI_API_KEY"):
        prove(url)

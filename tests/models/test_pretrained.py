"""Fetching a model, from a folder or from a loopback mock of the hub, and telling it from another."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from safetensors.numpy import load_file, save_file

from natproof import Engine, PluginError
from natproof_plugins.models import pretrained
from natproof_plugins.models.weights import weights_hash
from natproof_plugins.provers.seq2seq import checkpoint

TINY = Path(__file__).parents[1] / "promises" / "0.1.0" / "base"
FILES = {path.name: path.read_bytes() for path in TINY.iterdir()}
COMMIT = "a" * 40
FETCH = """
import sys
from natproof_plugins.models import pretrained
try:
    print(pretrained.fetch(sys.argv[1]))
except pretrained.ModelError as error:
    print(error)
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("NATPROOF_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(TINY, tmp_path / "model")


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        if "/tree/" in self.path:
            listing = [{"type": "file", "path": n, "size": len(b), "oid": etag(b)} for n, b in FILES.items()]
            body = json.dumps(listing).encode()
        else:
            body = FILES.get(name) or json.dumps({"id": "test/tiny", "sha": COMMIT}).encode()
        self.server.requests.append(name)
        self.server.paths.append(self.path)
        self.send_response(403 if name in self.server.refused else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{etag(body)}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def etag(content):
    return hashlib.sha1(content).hexdigest()


@pytest.fixture
def hub(tmp_path):
    """`hub.fetch()` gives the folder or the message, from a process that knows only this hub."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:

        def fetch(name="test/tiny", **more):
            env = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
            env |= {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1"}
            command = [sys.executable, "-c", FETCH, name]
            return subprocess.check_output(command, env=os.environ | env | more, text=True).strip()

        server.fetch, server.requests, server.paths, server.refused = fetch, [], [], set()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_download_that_lost_a_file_is_completed_and_then_needs_no_hub(hub):
    folder = Path(hub.fetch())
    lost = folder / "tokenizer_config.json"
    lost.resolve().unlink()
    lost.unlink()
    assert "nor whole in the cache" in hub.fetch(HF_HUB_OFFLINE="1")
    assert contents(hub.fetch()) == FILES
    hub.requests.clear()
    assert (hub.fetch(), hub.requests) == (str(folder), [])


def test_files_cut_off_in_the_cache_are_downloaded_again(hub):
    folder = Path(hub.fetch())
    for name in ("model.safetensors", "tokenizer.json"):
        os.truncate(folder / name, 5000)
    assert contents(hub.fetch()) == FILES


@pytest.mark.parametrize(
    ("name", "revision"),
    [
        ("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"),
        ("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@v2", "v2"),
        ("test/tiny@v2", "v2"),
    ],
)
def test_the_hub_is_asked_for_the_pinned_or_the_named_revision(hub, name, revision):
    hub.fetch(name)
    assert any(revision in path for path in hub.paths)
    assert not any("/main" in path for path in hub.paths)


def test_a_refused_download_gives_the_cause(hub):
    hub.refused.add("model.safetensors")
    assert "could not be downloaded (403" in hub.fetch()


def test_offline_with_an_empty_cache_the_message_says_so(hub):
    message = hub.fetch(HF_HUB_OFFLINE="1")
    assert "HF_HUB_OFFLINE forbids a download" in message and "--prover symbolic" in message
    assert "token" not in message and "dry" not in message.lower()


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_folders_faulty_file_is_named(model, name):
    os.truncate(model / name, len(FILES[name]) // 2)
    with pytest.raises(pretrained.ModelError, match=f"{name} is cut off"):
        pretrained.fetch(model)
    (model / name).unlink()
    with pytest.raises(pretrained.ModelError, match=f"{name} is missing"):
        pretrained.fetch(model)


def test_a_copy_saved_in_shards_has_the_same_hash_and_needs_every_shard(model, tmp_path):
    from transformers import AutoModelForSeq2SeqLM

    copy = shutil.copytree(model, tmp_path / "copy", ignore=shutil.ignore_patterns("*.safetensors"))
    pretrained.load(AutoModelForSeq2SeqLM, model).save_pretrained(copy, max_shard_size=30_000)
    _, *others = pretrained.weight_files(copy)
    assert weights_hash(copy) == weights_hash(model)
    others[0].unlink()
    with pytest.raises(pretrained.ModelError, match=f"{others[0].name} is missing"):
        pretrained.fetch(copy)


def test_a_model_is_loaded_without_kernels_from_the_hub(model):
    from transformers import AutoModelForSeq2SeqLM

    assert not pretrained.load(AutoModelForSeq2SeqLM, model).train().use_kernels


def test_an_adapter_refuses_a_base_with_one_weight_changed(model, tmp_path):
    design = checkpoint.Design(str(model), 2, False, "{claim}</s>{evidence}")
    checkpoint.save(tmp_path, design, design.build())
    assert Engine(f"seq2seq:{tmp_path}").prove("Rex ran.", "Rex ran.").steps
    weights = load_file(model / "model.safetensors")
    weights[max(weights)].flat[0] += 1
    save_file(weights, model / "model.safetensors", {"format": "pt"})
    with pytest.raises(PluginError, match="trained on other weights"):
        Engine(f"seq2seq:{tmp_path}")

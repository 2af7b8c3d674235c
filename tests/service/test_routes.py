import json
import subprocess
import sys
from pathlib import Path

import pytest

import natproof

REX = {"claim": "Rex is a dog.", "evidence": ["Rex is a poodle."]}
JSON = {"content-type": "application/json"}


def test_prove_gives_the_librarys_result_and_check_reads_it_again(service):
    result = service.post("/prove", json=REX).json()
    assert result == natproof.prove(**REX, prover="symbolic").to_dict()
    assert service.post("/check", json=result).json() == {"valid": True, "verdict": "SUPPORTS"}
    altered = service.post("/check", json={**result, "verdict": "REFUTES"}).json()
    assert altered == {"valid": False, "error": "its verdict is 'REFUTES', but the proof reaches SUPPORTS"}


def test_verify(service):
    evidence = [{"title": "Rex", "text": "He is a poodle."}]
    found = service.post("/verify", json={"text": "Rex is a dog. It is a cat.", "evidence": evidence}).json()
    assert [finding["status"] for finding in found["findings"]] == ["supported", "refuted"]


def test_health_says_what_is_loaded(service):
    health = service.get("/health").json()
    assert (health["status"], health["provers"], health["index"]) == ("ok", ["symbolic"], False)


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/prove", {}, 422, "the claim is missing"),
        ("/prove", [], 422, "the body must be an object"),
        ("/prove", {"claim": " "}, 422, "the claim is empty"),
        ("/prove", {"claim": "x" * 20_001}, 422, "the claim has 20,001 characters; the limit is 20,000"),
        ("/prove", {"claim": "x", "evidence": 3}, 422, "evidence must be text, or a list"),
        ("/prove", {"claim": "x", "evidence": [{"title": "t"}]}, 422, "evidence.0.text is missing"),
        ("/prove", {"claim": "x", "evidence": "\ud800"}, 422, "not valid Unicode"),
        ("/prove", {**REX, "\ud800": 1}, 422, "not valid Unicode"),
        ("/prove", {**REX, "prover": "lattice"}, 422, "choose from: symbolic"),
        ("/prove", {**REX, "prover": "symbolic:model"}, 422, "is not loaded"),
        ("/prove", {**REX, "sources": ["glossary:terms.csv"]}, 422, "sources is unknown"),
        ("/verify", {"text": "x", "evidence_file": "notes.md"}, 422, "evidence_file is unknown"),
        ("/verify", {"text": "..."}, 422, "no sentence"),
        ("/prove", {**REX, "question": 3}, 422, "the question must be text"),
        ("/prove", {**REX, "files": [{"name": "a.txt", "content": "é"}]}, 422, "a.txt is not base64"),
        (
            "/prove",
            {**REX, "files": [{"name": "a", "content": ""}] * 101},
            422,
            "101 items; the limit is 100",
        ),
        ("/prove?format=pdf", REX, 422, "format must be 'json' or 'html'"),
        ("/check", REX, 422, "neither"),
        ("/prove", b'{"claim": ', 400, "not valid JSON"),
        ("/prove", b'{"claim": "\xff"}', 400, "UTF-8"),
        ("/check", b"[" * 50_000, 400, "nested"),
        ("/prove", {"claim": "x", "evidence": "y" * 100_000}, 413, "100,000 bytes"),
        ("/nothing", {}, 404, "/prove"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_told_the_cause(service, route, body, status, cause):
    reply = service.post(route, content=body if isinstance(body, bytes) else json.dumps(body), headers=JSON)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text


def test_a_body_of_no_stated_length_is_bounded_too(service):
    assert service.post("/prove", content=iter([b" " * 60_000] * 2), headers=JSON).status_code == 413


def test_a_form_is_told_to_be_json(service):
    reply = service.post("/prove", data=REX)
    assert (reply.status_code, "application/json" in reply.json()["error"]) == (415, True)


def test_only_its_own_names_are_answered(service):
    assert service.get("/health", headers={"host": "localhost:1"}).status_code == 200
    assert "--allow-host" in service.get("/health", headers={"host": "other.test"}).json()["error"]


def test_a_port_in_use_is_named(service, natproof):
    assert "try another --port" in natproof("serve", "--port", service.base_url.port, status=2).stderr


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(service, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        str(service.base_url.join("openapi.json")),
    ]
    options = ["--checks", checks, "--max-examples", "20", "--generation-deterministic"]
    options += ["--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"]
    done = subprocess.run([*command, *options], capture_output=True, text=True, cwd=tmp_path, check=False)
    assert done.returncode == 0, done.stdout
    assert "Tested: 4" in done.stdout


def test_verify_reads_a_conversation(service):
    messages = [
        {"role": "user", "content": "Rex is a cat."},
        {"role": "assistant", "content": "Rex is a dog."},
    ]
    found = service.post("/verify", json={"messages": messages, "system": "Rex is a poodle."}).json()
    assert (found["text"], found["score"]) == ("Rex is a dog.", 1)
    refused = service.post("/verify", json={"messages": messages[:1]})
    assert (refused.status_code, "no answer" in refused.json()["error"]) == (422, True)

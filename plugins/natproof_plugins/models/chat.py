"""A client for any OpenAI-compatible chat endpoint, which asks for JSON of a given schema."""

from __future__ import annotations

import hashlib
import json
import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from natproof import InputError, NatproofError, UnavailableError, Usage
from natproof.toolkit import note_model
from natproof_kb.wikidata.cache import Cache

# A server reads "<|im_end|>" or "[INST]" as a marker wherever it stands. JSON can spell them otherwise.
_MARKER_START = re.compile(r"<(?=[^\s<>\"]+>)|\[(?=/?[A-Z_]+\])")
# These statuses are about one request. After any other, the next claim would fare no better.
_BAD_REQUEST = (400, 413, 422)
_OUTAGE_SECONDS = 10
# Many users have OPENAI_API_KEY set for other work, so no third party gets it unless they ask for that.
_OWN_HOSTS = ("api.openai.com", "localhost", "127.0.0.1", "::1")


class Reply(NamedTuple):
    """The JSON object that the model wrote or, with a `fault`, an empty one."""

    value: Mapping[str, Any]
    usage: Usage
    fault: str = ""


class ChatClient:
    """`url` ends before `/chat/completions`. The key is in the environment variable `key_variable`."""

    def __init__(
        self,
        url: str,
        *,
        model: str = "",
        key_variable: str = "",
        cache: str | Path | None = None,
        timeout: float = 120,
        retries: int = 2,
        temperature: float = 0,
        max_tokens: int = 2000,
    ) -> None:
        import openai

        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise InputError(f"{url} must be an http or https URL, with no user or password in it")
        if parts.path.rstrip("/").endswith("/chat/completions"):
            raise InputError(f"the URL must end before /chat/completions, which {url} does not")
        if not model:
            raise InputError("an endpoint needs the name of its model, as in --set qa.model=NAME")
        if not (timeout > 0 and max_tokens > 0 and retries >= 0 and temperature >= 0):
            raise InputError("timeout and max_tokens must be above 0, and retries and temperature at least 0")
        if not key_variable and parts.hostname in _OWN_HOSTS:
            key_variable = "OPENAI_API_KEY"
        self._key, self._key_variable = os.environ.get(key_variable, "").strip(), key_variable
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"the key in {key_variable} has a character that a request cannot carry")
        self._url = parts._replace(query="").geturl()
        self._client = openai.OpenAI(
            base_url=self._url,
            # The library insists on a key, though a server of one's own needs none.
            api_key=self._key or "none",
            default_query=dict(parse_qsl(parts.query)),
            timeout=timeout,
            max_retries=retries,
        )
        self._options = {"model": model, "temperature": temperature, "max_completion_tokens": max_tokens}
        self._cache = Cache(Path(cache).expanduser(), self._url) if cache else None
        self._outage = 0.0, ""
        note_model(model)

    def ask(self, instructions: str, data: object, schema: Mapping[str, Any]) -> Reply:
        """Sends `data` as JSON, apart from the instructions. Only a whole JSON object is cached."""
        content = _MARKER_START.sub(
            lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(data, ensure_ascii=False)
        )
        request = self._options | {
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": content}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
        }
        key = hashlib.sha256(json.dumps(request).encode()).hexdigest()
        if self._cache and (kept := self._cache.get("chat", [key])):
            return Reply(kept[key], Usage())
        reply = _read(self._send(request))
        if self._cache and not reply.fault:
            self._cache.put("chat", {key: reply.value})
        return reply

    def _send(self, request: Mapping[str, Any]) -> bytes:
        import openai

        # The rest of a batch need not wait through the same retries.
        if time.monotonic() < self._outage[0]:
            raise UnavailableError(self._outage[1])
        try:
            return bytes(self._client.chat.completions.with_raw_response.create(**request).content)
        except openai.APITimeoutError:
            message = f"{self._url} did not answer in time. Raise the setting timeout, or try later"
        except openai.APIConnectionError as error:
            message = f"{self._url} cannot be reached ({error.__cause__}). Check the URL and the server"
        except openai.APIStatusError as error:
            said = error.response.text.replace(self._key, "***") if self._key else error.response.text
            message = f"{self._url} answered {error.status_code}: {' '.join(said.split())[:300]}"
            if error.status_code in _BAD_REQUEST:
                raise NatproofError(message) from None
            if error.status_code in (401, 403):
                variable = self._key_variable or "a variable, named by the setting key-variable,"
                message += f". Set {variable} to its key"
        self._outage = time.monotonic() + _OUTAGE_SECONDS, message
        raise UnavailableError(message)


def _read(body: bytes) -> Reply:
    """The library does not check a reply's shape, and servers differ."""
    completion = _parsed(body)
    match completion:
        case {"usage": {"prompt_tokens": int(read), "completion_tokens": int(written)}}:
            usage = Usage(1, read, written)
        case _:
            usage = Usage(1)
    match completion:
        case {"choices": [{"finish_reason": "length"}, *_]}:
            return Reply({}, usage, "the model's reply was cut off; raise the setting max_tokens")
        case {"choices": [{"finish_reason": "content_filter"}, *_]}:
            return Reply({}, usage, "the model refused to answer")
        case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal:
            return Reply({}, usage, "the model refused to answer")
        case {"choices": [{"message": {"content": str(text)}}, *_]} if isinstance(
            value := _parsed(text), dict
        ):
            return Reply(value, usage)
    return Reply({}, usage, "the model's reply was not the JSON that was asked for")


def _parsed(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None

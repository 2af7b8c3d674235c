"""Reads a chat log, as OpenAI, Anthropic or deepeval has it, as an answer and its evidence."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from natproof.api import limits
from natproof.api.analysis import KEY_BREAK
from natproof.api.errors import InputError
from natproof.inputs import deepeval
from natproof.inputs.rows import read_evidence, read_text_field
from natproof.logic.proof import Origin, Passage

_ROLES = {"developer": "system", "function": "tool", "human": "user", "ai": "assistant"}
# What the assistant searched for is its own wording, and no evidence.
_QUERIES = ("query", "q", "search", "question", "prompt", "keywords")
_LONGEST_ARGUMENT, _MOST_ARGUMENTS = 60, 8
_FAILED = re.compile(
    r"\W*(?:\w*error|\w*exception|(?:\w+ ){0,2}(?:fail(?:ed|ure)|denied|rejected|declined|timed out)\b"
    r"|traceback|timeout|unable|could ?n|can ?not|invalid|forbidden|unauthori[sz]ed|[45]\d\d$)",
    re.I,
)
_UNFINISHED = re.compile(
    r"(?i)\W*(?:pending|(?:en)?queued|a?waiting|processing|in.(?:progress|review)|under.review|202$)"
    r"(?![ _](?:complete|done|finished|succe))"
)
# What is true of a call as soon as it is accepted.
_BEGUN = re.compile(
    r"(?i)\b(?:pending|queued|submitted|requested|started|initiated|scheduled|created|opened|placed|filed)\b"
)
_DOUBT = re.compile(
    r"(?i)\b(?:false|no\b|not\b|none|null|only|pending|queued|await|requir|need|already)|n't|\[\]"
)
_RECEIPT = re.compile(r"(?s)\{.{0,200}\}|.{0,30}")
_STATUSES = ("status", "state", "status_code", "code")
_WRAPPERS = ("body", "result", "response")


class Call(NamedTuple):
    """`name` is in words: "cancel order". A call with no result has not succeeded."""

    name: str
    arguments: str = ""
    succeeded: bool = False
    unfinished: bool = False

    def bears_out(self, claim: str) -> bool:
        """A refund that is pending has been requested, but nothing has been refunded."""
        return self.succeeded or (self.unfinished and _BEGUN.search(claim) is not None)


@dataclass(slots=True)
class Conversation:
    """`earlier` has what was said before the question, and `from_user` the indices of the user's passages."""

    answer: str = ""
    question: str | None = None
    earlier: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    from_user: list[int] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)


def read_conversation(messages: object, system: object = None, answer: str | None = None) -> Conversation:
    """The last assistant turn is the answer, unless one is given. What comes after it is not read."""
    if not isinstance(messages, list | tuple):
        raise InputError(f"the messages must be a list of objects with a role, not {type(messages).__name__}")
    turns = [_mapping(message) for message in messages]
    if answer is None:
        last = max((at for at, turn in enumerate(turns) if _role(turn) == "assistant"), default=None)
        if (
            last is None
            or not (answer := _text(turns[last].get("content") or turns[last].get("refusal"))).strip()
        ):
            raise InputError("the messages have no answer: the last assistant turn must have text")
        turns = turns[: last + 1]
    reader = _Reader(Conversation(read_text_field(answer, "the answer", limits.MAX_TEXT_CHARS)))
    reader.add(_text(system), "system prompt")
    for number, turn in enumerate(turns, 1):
        reader.read(turn, number)
    return reader.talk


class _Reader:
    def __init__(self, talk: Conversation) -> None:
        self.talk = talk
        self._said: list[str] = []
        self._waiting: dict[str, int] = {}

    def add(self, text: str, name: str, title: str | None = None) -> None:
        if text.strip():
            self.talk.passages.append(Passage(text, title, origin=Origin(name)))

    def read(self, turn: Mapping[str, Any], number: int) -> None:
        role, content = _role(turn), turn.get("content")
        if role not in ("system", "user", "assistant", "tool") and not turn.get("type"):
            raise InputError(
                f"message {number} needs a role of system, user, assistant or tool, not {role!r:.40}"
            )
        for part in [
            turn,
            *_parts(content),
            *_parts(turn.get("tool_calls")),
            *_parts(turn.get("function_call")),
        ]:
            self._part(part, number, is_turn=part is turn)
        for called in _parts(turn.get("tools_called")):
            self._call({**called, "id": "own"})
            self._result({"call_id": "own", "content": called.get("output")}, number)
        self.talk.passages += read_evidence(deepeval.contexts(turn.get("retrieval_context")))
        text = "" if role == "tool" else _text(content)
        if role == "system":
            self.add(text, "system prompt")
        elif role == "user" and text.strip():
            self.talk.from_user.append(len(self.talk.passages))
            self.add(text, f"message {number}, from the user", "You said")
            self.talk.question, self.talk.earlier = text, [*self._said]
        if role in ("user", "assistant") and text.strip():
            self._said.append(text)

    def _part(self, part: Mapping[str, Any], number: int, is_turn: bool) -> None:
        kind = str(part.get("type"))
        if (is_turn and _role(part) == "tool") or kind.endswith(("tool_result", "call_output")):
            self._result(part, number)
        elif kind in ("document", "search_result"):
            self.add(
                _text(_document(part)), f"message {number}, a document", _text(part.get("title")) or None
            )
        elif kind.endswith("tool_use") or part.keys() & {"function", "arguments", "args"}:
            self._call(part)

    def _call(self, part: Mapping[str, Any]) -> None:
        function = _mapping(part.get("function")) or part
        given = next(
            filter(None, map(function.get, ("arguments", "input", "args", "input_parameters"))), None
        )
        arguments = [
            f"{KEY_BREAK.sub(' ', str(key))}: {value}"
            for key, value in _mapping(_decoded(given)).items()
            if key not in _QUERIES
            and isinstance(value, str | int | float)
            and len(f"{key}{value}") <= _LONGEST_ARGUMENT
        ]
        self._waiting[str(part.get("call_id") or part.get("id") or len(self.talk.calls))] = len(
            self.talk.calls
        )
        name = KEY_BREAK.sub(" ", str(function.get("name") or "a tool")).lower()
        self.talk.calls.append(Call(name, ", ".join(arguments[:_MOST_ARGUMENTS])))

    def _result(self, part: Mapping[str, Any], number: int) -> None:
        """It is read under the call that it answers: by its id or, with none, the first that is waiting."""
        known = next(
            filter(None, map(part.get, ("tool_call_id", "tool_use_id", "call_id"))),
            next(iter(self._waiting), ""),
        )
        if str(known) not in self._waiting:
            self._call({"name": part.get("name"), "id": (known := "orphan")})
        at = self._waiting.pop(str(known))
        content = part.get("content", part.get("output"))
        blocks = isinstance(content, list) and all("type" in _mapping(each) for each in content)
        texts = [_text(_document(each)) for each in _parts(content)] if blocks else []
        texts = texts if any(texts) else [content if isinstance(content, str) else _as_json(content)]
        call = self.talk.calls[at]
        marked = part.get("is_error") is True or part.get("status") == "error"
        failed = marked or any(_tells_failure(text, call.name) for text in texts)
        unfinished = not failed and any(map(_tells_unfinished, texts))
        self.talk.calls[at] = call._replace(succeeded=not (failed or unfinished), unfinished=unfinished)
        # A bare `{"ok": true}` says what was done only with the call's name, and that it went through.
        clear = all(_RECEIPT.fullmatch(text.strip()) and not _DOUBT.search(text) for text in texts)
        outcome = " failed" if failed else " succeeded" * (clear and not unfinished)
        title = " › ".join(filter(None, [call.name + outcome, call.arguments]))
        for text in texts:
            self.add(text, f"message {number}, the result of {call.name}", title)


def _tells_failure(result: object, tool: str, wrapped: bool = False) -> bool:
    """`{"refunded": false}` is a failure of the tool "refund order"."""
    if not (fields := _mapping(_decoded(result))):
        return bool(_FAILED.match(str(result)))
    outcomes = ["ok", "success", "succeeded", *(k for k in fields if k.endswith("ed") and k[:4] == tool[:4])]
    return (
        any(fields.get(name) is False for name in outcomes)
        or any(fields.get(name) for name in ("error", "errors"))
        or any(_FAILED.match(str(fields.get(name))) for name in _STATUSES)
        or (not wrapped and any(_tells_failure(fields.get(name), tool, True) for name in _WRAPPERS))
    )


def _tells_unfinished(result: object, wrapped: bool = False) -> bool:
    if not (fields := _mapping(_decoded(result))):
        return bool(_UNFINISHED.match(str(result)))
    return any(_UNFINISHED.match(str(fields.get(name))) for name in _STATUSES) or (
        not wrapped and any(_tells_unfinished(fields.get(name), True) for name in _WRAPPERS)
    )


def _role(turn: Mapping[str, Any]) -> str:
    role = str(turn.get("role") or turn.get("type") or "").lower()
    return _ROLES.get(role, role)


def _mapping(value: Any) -> Mapping[str, Any]:
    """A client library's own objects are pydantic models."""
    return value if isinstance(value, Mapping) else getattr(value, "__dict__", {})


def _parts(content: object) -> Iterator[Mapping[str, Any]]:
    for part in content if isinstance(content, list | tuple) else filter(None, [content]):
        yield {"text": part} if isinstance(part, str) else _mapping(part)


def _text(content: object) -> str:
    """Thinking, calls and pictures have no text. Anthropic cuts a sentence into blocks where it cites."""
    parts = [part for part in _parts(content) if isinstance(part.get("text"), str)]
    return ("" if any(part.get("citations") for part in parts) else "\n\n").join(
        part["text"] for part in parts
    )


def _document(part: Mapping[str, Any]) -> object:
    source = _mapping(part.get("source"))
    return (
        source.get("data")
        if source.get("type") == "text"
        else source.get("content") or part.get("content") or part
    )


def _decoded(value: object) -> object:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return None


def _as_json(content: object) -> str:
    return "" if content is None else json.dumps(content, ensure_ascii=False, default=str)

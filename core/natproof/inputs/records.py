"""An answer to verify, with its contexts and its question, as evaluation tools hold them."""

from __future__ import annotations

import logging
import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from natproof.api import limits
from natproof.api.errors import InputError
from natproof.api.result import Failure
from natproof.inputs import deepeval
from natproof.inputs.cells import read_cell
from natproof.inputs.conversations import Conversation, read_conversation
from natproof.inputs.rows import read_evidence, read_question, read_text_field
from natproof.logic.proof import Passage

# Our name for each field, then ragas's, then deepeval's, then others in common use.
RECORD_FIELDS = {
    "id": ("id",),
    "answer": ("answer", "response", "actual_output"),
    "contexts": ("contexts", "retrieved_contexts", "retrieval_context"),
    "messages": ("messages", "turns"),
    "question": ("question", "user_input", "input", "query", "prompt"),
    "documents": ("documents",),
}
# Read only where there is no other: beside `retrieval_context`, `context` is what should have been retrieved.
_OTHER_CONTEXTS = ("context", "evidence")
_HISTORIES = ("history", "chat_history", "conversation", "conversations", "conversation_history", "dialogue")
_NAMES = [
    *(name for names in RECORD_FIELDS.values() for name in names),
    *_OTHER_CONTEXTS,
    *_HISTORIES,
    "system",
]
_SPELLINGS = {name.replace("_", ""): name for name in _NAMES}


@dataclass(frozen=True, slots=True)
class AnswerRecord:
    id: Any
    answer: str
    contexts: tuple[Passage, ...] = ()
    question: str | None = None
    documents: tuple[str, ...] = field(default=(), repr=False, kw_only=True)
    """The documents of the index to search. With none, all are searched."""


@dataclass(frozen=True, slots=True)
class ConversationRecord(AnswerRecord):
    """Its contexts end with the conversation's passages."""

    conversation: Conversation = field(kw_only=True)


def field_name(column: object) -> str:
    """`actual_output` for "Actual Output" and `actualOutput`. Any other name is only put in lower case."""
    name = str(column).strip().lower()
    return _SPELLINGS.get(re.sub(r"[\s_-]", "", name), name)


def read_record(record: object, number: int, where: str, *, retrieves: bool) -> AnswerRecord | Failure:
    """`number` is the id of a record that has none. It needs no contexts if an index `retrieves` them."""
    fields = _fields(record)
    known = number if _blank(fields.get("id")) else fields["id"]
    try:
        for name in (*_HISTORIES, *RECORD_FIELDS["question"]):
            if fields.get(name) and (name in _HISTORIES or isinstance(fields[name], list)):
                _warn_unread(name)
        messages = _given(fields, "messages")
        messages = read_cell(messages) if isinstance(messages, str) else messages
        # Beside an answer, `turns` may be only a count.
        if messages and (isinstance(messages, list | tuple) or _given(fields, "answer") is None):
            return replace(_conversation(known, messages, fields), documents=_documents(fields, retrieves))
        answer = _answer(fields)
        questions = (fields.get(name) for name in RECORD_FIELDS["question"])
        question = next((each for each in questions if isinstance(each, str) and each.strip()), None)
        contexts, documents = _contexts(fields, retrieves), _documents(fields, retrieves)
        return AnswerRecord(known, answer, contexts, read_question(question), documents=documents)
    except InputError as error:
        return Failure(known, f"{where}: {error}", bad_input=True)


@cache
def _warn_unread(name: str) -> None:
    logging.getLogger("natproof").warning(
        f"The field {name!r} is not read. If it is a conversation, name it with --field messages={name}."
    )


def _conversation(known: Any, messages: object, fields: Mapping[str, Any]) -> ConversationRecord:
    """An answer in a field of its own follows the messages."""
    answer = None if _given(fields, "answer") is None else _answer(fields)
    talk = read_conversation(messages, fields.get("system"), answer)
    passages = read_evidence([*_contexts(fields, retrieves=True), *talk.passages])
    asked = next(
        (each for name in RECORD_FIELDS["question"] if isinstance(each := fields.get(name), str)), None
    )
    return ConversationRecord(
        known, talk.answer, passages, read_question(asked) or talk.question, conversation=talk
    )


def rows_of(table: Any) -> Iterable[Any]:
    """The rows of a data frame, or of a mapping of columns. Anything else must give rows when iterated."""
    if hasattr(table, "columns") and hasattr(table, "to_dict"):
        return ({name: _plain(value) for name, value in row.items()} for row in table.to_dict("records"))
    if isinstance(table, Mapping) and (rows := rows_in_columns(table)) is not None:
        return rows
    if isinstance(table, str | Mapping) or not isinstance(table, Iterable):
        raise InputError(
            f"give a list of rows, a data frame or one split of a data set, not a {type(table).__name__}"
        )
    return table


def rows_in_columns(table: Mapping[Any, Any]) -> list[dict[Any, Any]] | None:
    """`None` unless every value is a column of one length: a list, or by row label as pandas writes it."""
    columns = [dict(enumerate(each)) if isinstance(each, list) else each for each in table.values()]
    if not columns or not all(isinstance(c, Mapping) and c.keys() == columns[0].keys() for c in columns):
        return None
    if any(isinstance(cell, Mapping) and "role" in cell for column in columns for cell in column.values()):
        return None  # One conversation, whose list holds its turns.
    return [{name: column[at] for name, column in zip(table, columns, strict=True)} for at in columns[0]]


def _fields(record: Any) -> dict[str, Any]:
    """Of a mapping or a data frame's row; or the attributes of a sample, a test case or a named tuple."""
    if hasattr(record, "items"):
        return {field_name(name): _plain(value) for name, value in record.items()}
    fields = {name: _plain(getattr(record, name)) for name in _NAMES if hasattr(record, name)}
    # A test case of deepeval's has no other place for a chat log.
    metadata = getattr(record, "metadata", None)
    chat = (
        {name: metadata[name] for name in ("messages", "system") if name in metadata}
        if isinstance(metadata, Mapping)
        else {}
    )
    return chat | fields


def _plain(value: Any) -> Any:
    """NumPy's arrays and numbers as Python's, and the marks of a missing value as `None`."""
    value = value.tolist() if hasattr(value, "tolist") else value
    missing = math.isnan(value) if isinstance(value, float) else type(value).__name__ == "NAType"
    return None if missing else value


def _blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _given(fields: Mapping[str, Any], name: str) -> Any:
    """A data set's own `answer` may stand beside a model's `response`, so neither is guessed at."""
    names = [each for each in RECORD_FIELDS[name] if not _blank(fields.get(each))]
    for other in names[1:]:
        if fields[other] != fields[names[0]]:
            raise InputError(
                f"it has both {names[0]!r} and {other!r}; keep one, or choose with --field {name}={other}"
            )
    return fields[names[0]] if names else None


def _missing(fields: Mapping[str, Any], name: str) -> InputError:
    found = ", ".join(each for each in fields if not _blank(fields[each])) or "none"
    return InputError(
        f"it has no {name} (its fields are: {found:.300}); "
        f"call that field {name!r}, or name it with --field {name}=COLUMN"
    )


def _answer(fields: Mapping[str, Any]) -> str:
    if fields.keys().isdisjoint(RECORD_FIELDS["answer"]):
        raise _missing(fields, "answer")
    answer = _given(fields, "answer")
    if answer is None:
        raise InputError("the answer is empty")
    # A table's reader makes a number of the answer "1998".
    text = str(answer) if type(answer) in (int, float) else answer
    return read_text_field(text, "the answer", limits.MAX_TEXT_CHARS)


def _contexts(fields: Mapping[str, Any], retrieves: bool) -> tuple[Passage, ...]:
    given = _given(fields, "contexts")
    others = [fields[name] for name in _OTHER_CONTEXTS if not _blank(fields.get(name))]
    named = not fields.keys().isdisjoint(RECORD_FIELDS["contexts"])
    if not named and others:
        given = others[0]
    elif given is None and not retrieves and (others or not (named or fields.keys() & _OTHER_CONTEXTS)):
        raise _missing(fields, "contexts")
    # A list that has been through a CSV file is text, in a data frame too.
    if isinstance(given, str) and isinstance(listed := read_cell(given), list):
        given = listed
    if "actual_output" in fields:
        given = deepeval.contexts(given)
    return read_evidence([c for c in given if _plain(c) is not None] if isinstance(given, list) else given)


def _documents(fields: Mapping[str, Any], retrieves: bool) -> tuple[str, ...]:
    """Where nothing is searched, the field may well be the user's own."""
    given = fields.get("documents")
    if not retrieves or _blank(given) or any(each.text.strip() for each in _contexts(fields, retrieves)):
        return ()
    given = read_cell(given) if isinstance(given, str) else given
    names = given if isinstance(given, list | tuple) else [given]
    if not names or not all(isinstance(name, str | int | os.PathLike) and not _blank(name) for name in names):
        raise InputError('"documents" must name one or more documents of the index, by file name or id')
    return tuple(str(name).strip() for name in names)

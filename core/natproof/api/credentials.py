"""Keeps keys, tokens and passwords out of files, pages and messages."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

HIDDEN = "***"
# By how the name ends, so that `max_tokens`, `tokenizer` and `token_file` are no secrets.
_SECRET_NAME = re.compile(
    r"(?:key|token|secret|password|passwd|passphrase|authorization|credentials?|cookie|bearer|signature"
    r"|headers|(?<![a-z])(?:auth|pass|pwd|pat|jwt|sig))[\d_]*$",
    re.IGNORECASE,
)
# A password may have been typed with a bare "/" or "@" in it.
_USER_PART = re.compile(r"(?<=://)(?:[^\s/:]*:(?!\d+/)\S*|[^\s/]*)(?=@)")
_PARAMETER = re.compile(r"[?&;]([\w.-]+)=([^\s&;'\"]+)")
# Anything shorter could not be told from the other words of a message.
_SHORTEST = 4

# What plugins were given. A plugin or its library may quote any of it, in any words.
_given: frozenset[str] = frozenset()


def remember(location: str | None, settings: Mapping[str, object]) -> None:
    """From now on, hide the credentials among a plugin's arguments wherever they are quoted."""
    global _given
    found = set(_secrets(settings))
    for text in filter(lambda each: isinstance(each, str) and "://" in each, [location, *settings.values()]):
        found |= {value for name, value in _PARAMETER.findall(str(text)) if _SECRET_NAME.search(name)}
        for user in _USER_PART.findall(str(text)):
            found |= {user, user.partition(":")[2]}
    _given |= {form for each in found for form in (each, unquote(each)) if len(form) >= _SHORTEST}


def _secrets(value: object, secret: bool = False) -> Iterator[str]:
    """Each value under a secret name, however deep. Of "Bearer abc", also the "abc" alone."""
    if isinstance(value, Mapping):
        for name, each in value.items():
            yield from _secrets(each, secret or bool(_SECRET_NAME.search(str(name))))
    elif isinstance(value, list):
        yield from (found for each in value for found in _secrets(each, secret))
    elif secret and value:
        yield from (str(value), str(value).removeprefix("Bearer ").removeprefix("Basic "))


def masked(message: str) -> str:
    """A message without the credentials that are in its URLs, or that any plugin was given."""
    message = _masked_urls(message)
    for secret in sorted(_given, key=len, reverse=True):
        message = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", HIDDEN, message)
    return message


def masked_settings(value: Any, name: str = "") -> Any:
    """Text, lists and mappings, without the values of secret names and the credentials in URLs."""
    if value and _SECRET_NAME.search(name):
        return HIDDEN
    if isinstance(value, Mapping):
        return {key: masked_settings(each, str(key)) for key, each in value.items()}
    if isinstance(value, list):
        return [masked_settings(each) for each in value]
    return _masked_urls(value) if isinstance(value, str) else value


def _masked_urls(text: str) -> str:
    def parameter(found: re.Match[str]) -> str:
        return found[0].removesuffix(found[2]) + HIDDEN if _SECRET_NAME.search(found[1]) else found[0]

    return _PARAMETER.sub(parameter, _USER_PART.sub(HIDDEN, text)) if "://" in text else text


def _mask_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = masked(record.getMessage()), None
    return True


logging.getLogger("natproof").addFilter(_mask_record)

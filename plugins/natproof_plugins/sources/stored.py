"""What the sources that use `natproof_kb` share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from natproof import InputError, UnavailableError
from natproof_kb.errors import EndpointDown, StoreError
from natproof_kb.store import Format, describe


@contextmanager
def reported() -> Iterator[None]:
    """The stores know nothing of natproof's errors, so their failures are renamed here."""
    try:
        yield
    except EndpointDown as error:
        raise UnavailableError(str(error)) from error
    except StoreError as error:
        raise InputError(str(error)) from error


class Stored:
    """A source whose stores `natproof kb info` describes."""

    FORMAT: ClassVar[Format]

    @classmethod
    def info(cls, path: Path) -> Mapping[str, object] | None:
        with reported():
            return describe(path, cls.FORMAT)

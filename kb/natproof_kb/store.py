"""A store is one SQLite file that says which kind it is, in which format, and what it was built from."""

from __future__ import annotations

import json
import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from natproof_kb.errors import StoreError

_APPLICATION_ID = int.from_bytes(b"NPkb")
# Nothing reads the file until it is complete, so a journal would protect nothing. The page cache also
# bounds SQLite's sorter, which is what keeps a build's memory flat.
_BUILD_PRAGMAS = "PRAGMA {0}.journal_mode=OFF; PRAGMA {0}.synchronous=OFF; PRAGMA {0}.cache_size=-32000;"


@dataclass(frozen=True)
class Format:
    """A kind of store, and the version of its tables that this release reads and writes."""

    kind: str
    version: int


@dataclass
class Build:
    """A store being written. Tables in the schema `scratch` are thrown away; `about` is kept with it."""

    db: sqlite3.Connection
    about: dict[str, Any]

    def count(self, rows: str) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])


@contextmanager
def building(output: Path, form: Format, workspace: Path | None = None) -> Iterator[Build]:
    """Write a store in `workspace` or beside `output`, and move it into place only if the block finishes."""
    if output.exists() and not output.is_file():
        raise StoreError(f"{output} is not a file; give the name of the store to write")
    try:
        with tempfile.TemporaryDirectory(prefix=".natproof-build-", dir=workspace or output.parent) as folder:
            draft = Path(folder, "store")
            with closing(sqlite3.connect(draft)) as db:
                db.execute("ATTACH ? AS scratch", (str(Path(folder, "scratch")),))
                db.executescript(_BUILD_PRAGMAS.format("main") + _BUILD_PRAGMAS.format("scratch"))
                # Python hears Ctrl-C only while it runs, and indexing a whole dump is one long statement.
                db.set_progress_handler(lambda: 0, 1_000_000)
                build = Build(db, {"kind": form.kind, "format": form.version})
                yield build
                db.execute("CREATE TABLE about (json TEXT)")
                db.execute("INSERT INTO about VALUES (?)", (json.dumps(build.about),))
                db.commit()
                db.execute(f"PRAGMA application_id={_APPLICATION_ID}")
            draft.replace(output.resolve())
    except (OSError, sqlite3.OperationalError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        raise StoreError(f"cannot write {output}: {getattr(error, 'strerror', None) or error}") from error


def read_only_uri(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so the server of a Windows network path goes into the URI's path."""
    spelled = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if spelled.startswith('/') else '/'}{spelled}?mode=ro&immutable=1"


def is_store(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            header = file.read(72)
    except OSError as error:
        raise StoreError(f"cannot read {path}: {error.strerror}") from error
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:]) == _APPLICATION_ID


class Store:
    """An open store. Opening reads one row; the rest is read from disk as it is asked for."""

    def __init__(self, path: str | Path, form: Format) -> None:
        self.path = Path(path).expanduser()
        self._rebuild = f"natproof kb build {form.kind} FILE -o {self.path}"
        if not self.path.is_file():
            raise StoreError(f"there is no store at {self.path}; build one with: {self._rebuild}")
        if not is_store(self.path):
            raise WrongKind(
                f"{self.path} is not a natproof store; to make one from it, run: "
                f"natproof kb build {form.kind} {self.path} -o STORE"
            )
        self._db = sqlite3.connect(read_only_uri(self.path.resolve()), uri=True, check_same_thread=False)
        self.about: dict[str, Any] = json.loads(self.rows("SELECT json FROM about")[0][0])
        self._require(form)

    def _require(self, form: Format) -> None:
        kind, version = self.about["kind"], self.about["format"]
        if kind != form.kind:
            raise WrongKind(f"{self.path} is a {kind} store, not a {form.kind} store; use {kind}:{self.path}")
        if version != form.version:
            fix = "upgrade natproof, or build it again" if version > form.version else "build it again"
            raise StoreError(
                f"{self.path} has format {version}, and this natproof reads format {form.version}; "
                f"{fix} with: {self._rebuild}"
            )

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except UnicodeEncodeError:
            return []  # A lone surrogate cannot be stored, so nothing matches it.
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f"{self.path} is damaged or cut off ({error}); build it again with: {self._rebuild}"
            ) from error

    def close(self) -> None:
        self._db.close()


class WrongKind(StoreError):
    """The file is not a store, or is a store of another kind."""


def describe(path: str | Path, form: Format) -> dict[str, Any] | None:
    """What a store holds and what it was built from, or `None` if it is not of this kind."""
    if Path(path).is_dir():
        return None
    try:
        with closing(Store(path, form)) as store:
            return store.about
    except WrongKind:
        return None

"""The index on disk: a tantivy folder with one document for each passage, and a manifest."""

from __future__ import annotations

import hashlib
import json
import math
import re
import shlex
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from natproof import InputError, NatproofError, Origin, Passage
from natproof.toolkit import TITLE_STEP, Anchor, replacing
from natproof_plugins.english.terms import terms
from natproof_plugins.lexicon.stems import STEMMER
from natproof_plugins.models.caches import cache_folder

# Format 1 stored no anchors, and formats 1 and 2 had stems of our own.
FORMAT = 3
MANIFEST = "natproof-index.json"

_WRITER_BYTES = 256_000_000
_READER_LOCK = ".tantivy-meta.lock"
# The manifest, tantivy's own records and locks, and the parts of its segments.
_INDEX_FILE = re.compile(
    rf"{re.escape(MANIFEST)}|meta\.json|\.managed\.json|\.tantivy-(?:meta|writer)\.lock"
    r"|[0-9a-f]{32}\.(?:idx|pos|term|store|fast|fieldnorm)"
)
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


def name_key(title: str) -> str:
    """What a claim would call the page: "Soul Food (film)" and "soul food" have one key."""
    return " ".join(terms(_QUALIFIER.sub("", title.partition(TITLE_STEP.strip())[0].rstrip())))


def read_manifest(path: Path) -> dict[str, Any] | None:
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
    except PermissionError as error:
        raise _forbidden(path, error) from None
    except (OSError, ValueError):
        return None
    return manifest if isinstance(manifest, dict) else None


def _forbidden(path: Path, error: PermissionError) -> InputError:
    return InputError(
        f"this user has no permission to read {error.filename}; "
        f"its owner can allow it with: chmod -R a+rX {shlex.quote(str(path))}"
    )


def write_index(documents: Iterable[Sequence[Passage]], output: Path) -> dict[str, Any]:
    """Build beside `output` and move into place, so that a failure leaves an older index as it was."""
    _require_replaceable(output)
    with replacing(output) as draft:
        with _writing(output):
            draft.mkdir()
            manifest = {
                "format": FORMAT,
                "kind": "bm25",
                "stemmer": STEMMER,
                **_write_passages(documents, draft),
            }
            (draft / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
            # tantivy makes some files for their owner alone, whatever the umask.
            for file in draft.iterdir():
                shutil.copymode(draft / MANIFEST, file)
        # A build can take hours, and a file may have been put there since it began.
        _require_replaceable(output)
    return manifest


def _require_replaceable(output: Path) -> None:
    if output.exists() and not (output.is_dir() and (read_manifest(output) or not any(output.iterdir()))):
        raise InputError(
            f"{output} exists and is not an index, so it will not be replaced; choose another -o"
        )
    for path in sorted(output.glob("*")):
        if not (_INDEX_FILE.fullmatch(path.name) and path.is_file()):
            raise InputError(
                f"{path} is no part of the index, and would be deleted; move it, or choose another -o"
            )


@contextmanager
def _writing(output: Path) -> Iterator[None]:
    """tantivy reports every fault of the disk as a `ValueError`, and some only as a thread's death."""
    try:
        yield
    except NatproofError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write the index {output}; see that its disk has room: {error}") from None


def _write_passages(documents: Iterable[Sequence[Passage]], folder: Path) -> dict[str, int]:
    counts = {"documents": 0, "sentences": 0}
    # One thread keeps the corpus's order, on which ties are broken.
    writer = tantivy.Index(_schema(), str(folder)).writer(_WRITER_BYTES, 1)
    try:
        for passages in documents:
            counts["documents"] += bool(passages)
            counts["sentences"] += len(passages)
            for passage in passages:
                writer.add_document(_document(passage))
        writer.commit()
    except BaseException:
        # Its threads must end before the draft is deleted, and their error must not hide the first.
        with suppress(ValueError):
            writer.wait_merging_threads()
        raise
    writer.wait_merging_threads()
    if not counts["sentences"]:
        raise InputError("there is no text to index; give documents, JSON Lines, or folders of them")
    return counts


@contextmanager
def _lockable(path: Path) -> Iterator[Path]:
    """tantivy writes a lock file even to read. A read-only index is opened through a folder of links."""
    files = [file.absolute() for file in path.iterdir() if _INDEX_FILE.fullmatch(file.name)]
    for file in files:
        file.open("rb").close()  # tantivy would report a lack of permission as damage.
    try:
        (path / _READER_LOCK).open("ab").close()
    except OSError:
        with tempfile.TemporaryDirectory(prefix="natproof-index-") as links:
            for file in files:
                if file.name != _READER_LOCK:
                    Path(links, file.name).symlink_to(file)
            yield Path(links)
    else:
        yield path


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    # The terms are the analyser's, so that the index and the prover agree on which words match.
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("name", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("opens", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("document", tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("passage", stored=True)
    return builder.build()


def _path_parts(name: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", unicodedata.normalize("NFC", name)) if part not in ("", ".")]


def _document(passage: Passage) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text("terms", " ".join(terms(f"{passage.title or ''} {passage.text}")))
    if key := name_key(passage.title or ""):
        document.add_text("name", key)
        if passage.origin and passage.origin.sentence == 0:
            document.add_text("opens", key)
    # A file is found by its path, its name, a folder that it is in, or any other run of its path's parts.
    parts = _path_parts(passage.origin.document if passage.origin else "")
    for start, end in combinations(range(len(parts) + 1), 2):
        document.add_text("document", "/".join(parts[start:end]))
    stored = [passage.text, passage.title, passage.links, passage.origin, *passage.anchors]
    document.add_bytes("passage", json.dumps(stored).encode())
    return document


def _open(path: Path) -> tuple[tantivy.Schema, tantivy.Searcher]:
    try:
        # A searcher has mapped all its files, so it outlives the links.
        with _lockable(path) as folder:
            index = tantivy.Index.open(str(folder))
            index.config_reader(reload_policy="manual")
            return index.schema, index.searcher()
    except PermissionError as error:
        raise _forbidden(path, error) from None
    except OSError as error:
        raise InputError(f"cannot open the index {path}: {error}") from None
    except ValueError as error:
        raise InputError(
            f"the index {path} is damaged or incomplete; copy or build it again: {error}"
        ) from None


def _stored(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> Passage:
    text, title, links, origin, *anchors = json.loads(searcher.doc(address)["passage"][0])
    placed = tuple(Anchor(*anchor) for anchor in anchors)
    return Passage(text, title, tuple(map(tuple, links)), Origin(*origin), placed)


def _migrated(path: Path) -> Path:
    """A copy with today's stems, made once from the text that the index holds. The index is left as it is."""
    _, searcher = _open(path)
    meta = (path / "meta.json").read_bytes()  # Its segments have random names, so it identifies the index.
    copy = cache_folder() / "indexes" / hashlib.sha256(meta + f"{FORMAT} {STEMMER}".encode()).hexdigest()[:32]
    passages = (
        _stored(searcher, tantivy.DocAddress(number, at))
        for number, segment in enumerate(json.loads(meta)["segments"])
        for at in range(segment["max_doc"])
    )
    try:
        if not read_manifest(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            # Workers open an index at the same moment: one converts it while the others wait.
            with FileLock(copy.with_suffix(".lock")):
                if not read_manifest(copy):
                    write_index(([passage] for passage in passages), copy)
    except OSError as error:
        raise InputError(
            f"{path} has an older natproof's stems, and its converted copy cannot be written: {error}; "
            "set NATPROOF_CACHE to a folder that can be, or build the index again"
        ) from None
    return copy


class Store:
    """An open index. Queries are built from terms, so a claim is never read as query syntax."""

    def __init__(self, path: Path) -> None:
        manifest = read_manifest(path)
        if manifest is None:
            fault = "is not an index" if path.exists() else "does not exist"
            raise InputError(f"{path} {fault}; build one with `natproof index DOCUMENTS -o INDEX`")
        if manifest.get("format") not in range(1, FORMAT + 1):
            raise InputError(
                f"{path} is an index of format {manifest.get('format')!r}, but this natproof reads {FORMAT}; "
                "upgrade natproof, or build the index again"
            )
        self._schema, self._searcher = _open(path if manifest.get("stemmer") == STEMMER else _migrated(path))
        self.size: int = self._searcher.num_docs
        self.count = lru_cache(maxsize=1 << 16)(self._count)
        self._restriction: list[tuple[Occur, Query]] = []

    def within(self, documents: Sequence[str]) -> Store:
        """The same index, in which a search finds only passages of these documents."""
        named = []
        for name in documents:
            key = "/".join(_path_parts(name))
            if not self._searcher.doc_freq("document", key):
                raise InputError(
                    f"the index has no document {name!r:.120}; name a file, a folder or an id in it"
                )
            named.append((Occur.Should, self._term("document", key)))
        narrowed = copy(self)
        narrowed._restriction = [(Occur.Must, Query.const_score_query(Query.boolean_query(named), 0))]
        return narrowed

    def weight(self, term: str) -> float:
        return math.log1p((self.size + 1) / (self.count(term) + 1))

    def has_page(self, key: str) -> bool:
        return self._searcher.doc_freq("name", key) > 0

    def matching(
        self, wanted: Sequence[str], limit: int, *, page: str = "", having: Sequence[str] = ()
    ) -> list[Passage]:
        """The best by BM25, of those on a page with the key `page` and with all the terms in `having`."""
        clauses = [(Occur.Should, self._term("terms", term)) for term in wanted]
        clauses += [(Occur.Must, self._term("terms", term)) for term in having]
        clauses += [(Occur.Must, self._term("name", page))] if page else []
        return self._search(Query.boolean_query(clauses), limit)

    def openings(self, page: str, limit: int) -> list[Passage]:
        """The first sentence of each page with this key, which says what its subject is."""
        return self._search(self._term("opens", page), limit)

    def _count(self, term: str) -> int:
        return self._searcher.doc_freq("terms", term)

    def _term(self, field: str, term: str) -> Query:
        return Query.term_query(self._schema, field, term, "freq" if field == "terms" else "basic")

    def _search(self, query: Query, limit: int) -> list[Passage]:
        if self._restriction:
            query = Query.boolean_query([(Occur.Must, query), *self._restriction])
        hits = self._searcher.search(query, limit, count=False).hits
        return [_stored(self._searcher, address) for _, address in hits]

"""A long list of rows on one page: filtered, searched and shown a few at a time by listing.js."""

from __future__ import annotations

import base64
import gzip
import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from natproof.api.result import Result
from natproof.logic.proof import Passage

_PAGE_ROWS = 20
_SEARCHED_CHARS = 2000


class Entry(NamedTuple):
    """A row's text for the search, and the `facts` that its page's own filters read."""

    text: str
    facts: Any


def proved_words(outcomes: Iterable[object]) -> list[str]:
    """The scope and the statement of each result, which a short claim does not hold."""
    results = [each for each in outcomes if isinstance(each, Result)]
    found = (text for each in results for text in (*(above.text for above in each.scope), each.statement))
    return list(dict.fromkeys(filter(None, found)))


def searched_text(names: Iterable[object], evidence: Sequence[Passage]) -> str:
    passages = (text for passage in evidence for text in (passage.title, passage.text) if text)
    return " ".join(
        [*map(str, names), " ".join(text[:_SEARCHED_CHARS] for text in passages)[:_SEARCHED_CHARS]]
    )


def listing(entries: Sequence[Entry], draw: Callable[[int], str], first: Sequence[int]) -> dict[str, Any]:
    """What listing.html needs. Without a script, it shows the start of `first`.

    Every row is drawn here and packed, and the browser unpacks only those that it shows. So one set of
    templates draws a proof everywhere, and the page opens quickly however many rows it has.
    """
    places = range(len(entries))
    packs = [_pack([draw(at) for at in places[start : start + _PAGE_ROWS]]) for start in places[::_PAGE_ROWS]]
    return {
        "first": [Markup(draw(at)) for at in first[:_PAGE_ROWS]],
        "data": {"size": _PAGE_ROWS, "rows": entries, "packs": packs},
    }


def _pack(rows: Sequence[str]) -> str:
    return base64.b64encode(gzip.compress(json.dumps(rows).encode(), 6, mtime=0)).decode()

"""Rewrites one section of docs/benchmarks.md and leaves the others as they are."""

import fcntl
import re
from pathlib import Path

DOCUMENT = Path(__file__).parent.parent / "docs" / "benchmarks.md"

# The sections of the page, in order. The other benchmarks measure single parts, and only print their figures.
PAGE = (
    "grounding",
    "accuracy",
    "soundness",
    "provers",
    "gates",
    "whole_answers",
    "knowledge_claims",
    "speed",
    "sizing",
    "syntax",
)
_SECTION = re.compile(r"^<!-- benchmark: (\w+) -->\n", re.MULTILINE)
_PREFACE = """# Benchmarks

How well natproof does, and where it loses. [Comparing provers](comparing.md#measures) defines the measures.
A set marked * had rows in view while rules or weights were tuned, so expect less on new text of its kind.

`python -m benchmarks DATA` writes this page. [Its README](../benchmarks/README.md) says where to get the
data, and lists further benchmarks of single parts.
"""


def write_section(name: str, text: str, document: Path = DOCUMENT) -> None:
    # The document itself is replaced, so it cannot hold the lock that keeps two runs apart.
    with open(__file__, "rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        parts = _SECTION.split(document.read_text("utf-8")) if document.exists() else []
        sections = {**dict(zip(parts[1::2], parts[2::2], strict=True)), name: text}
        written = (f"<!-- benchmark: {key} -->\n{sections[key].strip()}\n" for key in PAGE if key in sections)
        draft = document.with_suffix(".tmp")
        draft.write_text("\n".join([_PREFACE, *written]), "utf-8")
        draft.replace(document)

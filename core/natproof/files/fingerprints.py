"""Knows a file or a folder by what it holds, not by where it is."""

from __future__ import annotations

import hashlib
from pathlib import Path

# A file's size and this much of each end stand for it, so that a huge one is not read twice.
_END_BYTES = 8 << 20


def fingerprint(location: str) -> str | None:
    """`None` for what is neither a file nor a folder: a pipe, a URL or a model's name."""
    root = Path(location)
    try:
        # Hidden files are locks and the like, which come and go while a store is read.
        files = [root] if root.is_file() else sorted(p for p in root.rglob("[!.]*") if p.is_file())
    except OSError:
        return None
    digest = hashlib.sha256()
    for path in files:
        size = path.stat().st_size
        digest.update(f"{path.relative_to(root)} {size}\n".encode(errors="replace"))
        with path.open("rb") as file:
            digest.update(file.read(_END_BYTES))
            file.seek(max(file.tell(), size - _END_BYTES))
            digest.update(file.read(_END_BYTES))
    return f"content-{digest.hexdigest()[:16]}" if files else None

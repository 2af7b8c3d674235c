"""Lists the files of a folder that its owner means to share.

People give a whole repository as evidence, and send the output to others. So a folder does not give what
git ignores, what a package manager installed, or what only a link brings in.
"""

from __future__ import annotations

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec

_HIDDEN = (".", "~$", "__MACOSX")
_DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", "jspm_packages", "site-packages", "dist-packages", "__pycache__"}
)
# Files that mark a folder of any name: Python's and conda's environments, a cache, Go's, PHP's and CocoaPods'
# dependencies. The name `vendor` alone will not do, since it may hold a vendor's contracts.
_DEPENDENCY_MARKS = (
    "pyvenv.cfg",
    "conda-meta",
    "CACHEDIR.TAG",
    "../vendor/modules.txt",
    "../vendor/autoload.php",
    "../Pods/Manifest.lock",
)
_OUR_START = re.compile(
    rb'(?:\{"format": 1, .*"error": .*\n)*\{"format": 1, .*"evidence": \[(?:\{"title": |\])'
    rb"|<!doctype html>(?s:.{,300}) \xc2\xb7 natproof</title>"
)
_SNIFFED_BYTES = 1 << 16
_OURS = "written by natproof"
_IGNORED = "ignored by git"
_INSTALLED = "in dependency folders"
_LINKED = "linked from outside the folder, or from what is hidden or left out"

_log = logging.getLogger("natproof")


class _Rules(NamedTuple):
    """The patterns that git applies from `folder` down."""

    folder: Path
    patterns: GitIgnoreSpec

    def ignores(self, path: Path, is_folder: bool = False) -> bool | None:
        """`None` if no pattern names the path."""
        return self.patterns.check_file(path.relative_to(self.folder).as_posix() + "/" * is_folder).include


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, sorted. Warnings count those that are left out, unless they are hidden."""
    root = folder.resolve()
    by_reason: defaultdict[str | None, list[Path]] = defaultdict(list)
    for path, reason in _walk(root, list(_rules_above(root)), None):
        by_reason[reason].append(path)
    kept = by_reason.pop(None, [])
    own = {path for path in kept if not path.is_symlink()}
    by_reason[_LINKED] += [
        path for path in kept if path not in own and Path(os.path.realpath(path)) not in own
    ]
    for reason, paths in by_reason.items():
        if paths:
            count = f"{len(paths):,} {'file' if len(paths) == 1 else 'files'}"
            first = folder / paths[0].relative_to(root)
            _log.warning("left out %s %s, such as %s; name a file to have it read", count, reason, first)
    return sorted(folder / path.relative_to(root) for path in {*kept} - {*by_reason[_LINKED]})


def _walk(folder: Path, rules: Sequence[_Rules], reason: str | None) -> Iterator[tuple[Path, str | None]]:
    """Each file and link, with why it is left out. Nothing comes back from a folder that is left out."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        if not reason:
            _log.warning("left out the folder %s: %s", folder, error.strerror)
        return
    rules = () if reason else [*rules, _Rules(folder, _patterns(folder))]
    for entry in entries:
        if entry.name.startswith(_HIDDEN):
            continue
        path, is_folder = Path(entry.path), entry.is_dir(follow_symlinks=False)
        if is_folder:
            yield from _walk(path, rules, reason or _installed(path) or _ignored(path, rules, is_folder))
        elif entry.is_symlink() or entry.is_file():
            yield path, reason or _ignored(path, rules, is_folder) or _our_output(path)


def _installed(folder: Path) -> str | None:
    marks = (Path(os.path.normpath(folder / mark)) for mark in _DEPENDENCY_MARKS)
    marked = any(mark.parent == folder and os.path.exists(mark) for mark in marks)
    return _INSTALLED if marked or folder.name in _DEPENDENCY_FOLDERS else None


def _our_output(file: Path) -> str | None:
    """A saved result or page holds the claims that it checked, and would prove them the next time."""
    if file.suffix.lower() in (".json", ".jsonl", ".html") and not file.is_symlink():
        with suppress(OSError), file.open("rb") as opened:
            return _OURS if _OUR_START.match(opened.read(_SNIFFED_BYTES)) else None
    return None


def _ignored(path: Path, rules: Sequence[_Rules], is_folder: bool) -> str | None:
    """As in git, the nearest `.gitignore` that names the path decides."""
    answers = (each.ignores(path, is_folder) for each in reversed(rules))
    return _IGNORED if next((answer for answer in answers if answer is not None), False) else None


def _rules_above(root: Path) -> Iterator[_Rules]:
    """From the top of the folder's repository down, without any pattern that ignores all that was named."""
    top = next((each for each in (root, *root.parents) if os.path.exists(each / ".git")), root)
    for folder in reversed(root.parents):
        if folder.is_relative_to(top):
            anything = f"{root.relative_to(folder).as_posix()}/\0"
            kept = [each for each in _patterns(folder).patterns if not each.match_file(anything)]
            yield _Rules(folder, GitIgnoreSpec(kept))


def _patterns(folder: Path) -> GitIgnoreSpec:
    patterns = list[Any]()
    # Later patterns win, and git lets `.gitignore` overrule a clone's own list.
    for file in filter(os.path.isfile, (folder / ".git/info/exclude", folder / ".gitignore")):
        for line in file.read_text("utf-8-sig", "surrogateescape").split("\n"):
            # git passes over a line that is no pattern.
            with suppress(ValueError):
                patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)

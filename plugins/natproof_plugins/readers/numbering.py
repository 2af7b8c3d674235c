"""Works out the numbers that Word puts before paragraphs. The file holds only the rules."""

from __future__ import annotations

import re
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LEVELS = 9
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def setting(element: Any, path: str, default: str = "") -> str:
    """The value of a child element, or else the default."""
    child = None if element is None else element.find(W + path)
    return default if child is None else str(child.get(f"{W}val", "1"))


class Numbering:
    def __init__(self, part: Any) -> None:
        self._lists = {each.get(f"{W}numId"): each for each in part.iterfind(f"{W}num")}
        self._rules = {each.get(f"{W}abstractNumId"): each for each in part.iterfind(f"{W}abstractNum")}
        self._by_style = {setting(each, "styleLink"): key for key, each in self._rules.items()}
        self._counts: dict[str, dict[int, int]] = {}
        self._started: set[tuple[str, int]] = set()

    def label(self, list_id: str, depth: int) -> str:
        """Count a paragraph, and give its number as shown: "(b)" or "Clause 4.2". A bullet is none."""
        own = self._lists.get(list_id)
        key = setting(own, "abstractNumId")
        key = self._by_style.get(setting(self._rules.get(key), "numStyleLink", "\0"), key)
        if own is None or key not in self._rules or not 0 <= depth < _LEVELS:
            return ""
        # Lists with the same rules count on from each other, unless one says where it starts.
        levels = [self._level(own, key, at) for at in range(depth + 1)]
        firsts, counts = [int(setting(level, "start", "0")) for level in levels], self._counts.get(key, {})
        restart = setting(own.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        count = counts[depth] + 1 if depth in counts else firsts[depth]
        if restart and (list_id, depth) not in self._started:
            count = int(restart)
        self._started.add((list_id, depth))
        counts = self._counts[key] = {at: counts.get(at, firsts[at]) for at in range(depth)} | {depth: count}
        forms = [setting(level, "numFmt") for level in levels]
        if forms[depth] == "bullet":
            return ""
        is_legal = setting(levels[depth], "isLgl", "0") not in ("0", "false")
        numbers = {f"%{at + 1}": _written(counts[at], "" if is_legal else forms[at]) for at in counts}
        return re.sub(r"%\d", lambda mark: numbers.get(mark[0], ""), setting(levels[depth], "lvlText"))

    def _level(self, own: Any, key: str, depth: int) -> Any:
        level = own.find(f"{W}lvlOverride/{W}lvl[@{W}ilvl='{depth}']")
        return self._rules[key].find(f"{W}lvl[@{W}ilvl='{depth}']") if level is None else level


def _written(count: int, form: str) -> str:
    if form.endswith("Letter") and 0 < count < 100:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif form.endswith("Roman") and 0 < count < 100:
        text = _ROMAN[count // 10].translate(str.maketrans("ivx", "xlc")) + _ROMAN[count % 10]
    else:
        text = "" if form == "none" else str(count).zfill(2 if form == "decimalZero" else 1)
    return text.upper() if form.startswith("upper") else text

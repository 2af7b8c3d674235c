"""A workbook's cell as its number format shows it, but with no digit rounded away."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from openpyxl.cell.rich_text import CellRichText

from natproof.toolkit import with_superscripts

_LITERAL = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|([$€£¥%])|\[[^\]]*\]|[_*].')
_BEFORE_DIGITS = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|\\.|[^0#?])*+')
_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;])*+)')
_CONDITION = re.compile(r"\[[<>=]")
# Each comma after the digits divides by a thousand.
_THOUSANDS = re.compile(r"[0#?](,++)(?![0#?])")
# Written out, since "12 K" is a temperature and "12 m" a length.
_SCALES = {(1, "k"): "thousand", (2, "m"): "million", (2, "mm"): "million", (3, "b"): "billion"}


def shown(cell: Any, scales: bool) -> str:
    """With `scales`, the sheet says that figures are in thousands or the like, as "Sales (£000)" does."""
    value, is_struck = cell.value, cell.value is not None and cell.has_style and cell.font.strike
    if isinstance(value, CellRichText):
        return rich_text(value, is_struck)
    if value is None or cell.data_type == "e" or is_struck:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta) or (isinstance(value, datetime.time) and _has_no_hours(cell)):
        return _duration(value, cell.number_format.lower())
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return _date(value.date(), _LITERAL.sub("", cell.number_format).lower())
    if isinstance(value, datetime.datetime | datetime.time):
        return str(value.replace(microsecond=0)).removesuffix(":00")
    if isinstance(value, int | float):
        return _number(value, cell.number_format, scales)
    return str(value)


def rich_text(parts: Iterable[Any], is_struck: bool = False) -> str:
    """Text whose parts have fonts of their own. A part with none has the cell's."""
    return with_superscripts(
        (str(part), getattr(font, "vertAlign", None) == "superscript")
        for part in parts
        if not getattr(font := getattr(part, "font", None), "strike", is_struck)
    )


def _has_no_hours(cell: Any) -> bool:
    return "h" not in cell.number_format.lower() and "m:s" in cell.number_format.lower()


def _duration(value: datetime.timedelta | datetime.time, form: str) -> str:
    """ "36:30" for a day and a half. Its first figure counts the largest unit that the format shows."""
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    sign, (seconds, fraction) = "-" * (value.days < 0), divmod(round(abs(value).total_seconds() * 1000), 1000)
    rest = f":{seconds % 60:02}" + f".{fraction:03}".rstrip(".0")
    if "h" in form:
        return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}" + rest * ("s" in form or rest != ":00")
    return f"{sign}{seconds // 60}{rest}" if "m" in form else f"{sign}{seconds}{rest[3:]}"


def _date(day: datetime.date, form: str) -> str:
    """A cell that shows "Mar 2024" holds the first of the month, and says nothing of that day."""
    if "d" in form or "y" not in form:
        return day.isoformat()
    return f"{day:%B %Y}" if "m" in form else str(day.year)


def _number(value: float, number_format: str, scales: bool) -> str:
    """A format may have a section each for positive numbers, negative ones and zero."""
    sections = _SECTION.findall(number_format)
    at = 0 if value > 0 or _CONDITION.search(number_format) else 1 if value < 0 else 2
    form = sections[at if at < len(sections) else 0]
    codes, (before, after) = _LITERAL.sub("", form), _affixes(form)
    if not re.search(r"[0#?@]|general", codes, re.IGNORECASE):
        return before + after  # Such as "Yes".
    number = Decimal(f"{abs(value):.15g}" if isinstance(value, float) else abs(value))
    if any(part[3] == "%" for part in _LITERAL.findall(form)):
        number *= 100
    # Where neither the sheet nor a "K" says that it is divided, the whole number is what the cell means.
    if (thousands := _THOUSANDS.search(codes)) and (scales or after.lower().startswith(tuple("kmbt"))):
        number /= 1000 ** len(thousands[1])
        after = _SCALES.get((len(thousands[1]), after.strip(") ").lower()), after)
    digits = f"{number.normalize():f}".zfill(0 if codes.strip("0") else len(codes))
    # Brackets and colours stand for a minus sign; a word of the section's own, such as "down", replaces it.
    worded = form != sections[0] and re.sub(r"[\W\d]", "", after) not in _affixes(sections[0])[1]
    before, after = before.strip("(-+ "), after.strip(") ") if "(" not in after else after
    sign = "-" if value < 0 and not worded else ""
    text = f"{before} {sign}{digits}" if before.isalpha() else f"{sign}{before}{digits}"
    return text + after if after in ("", "%") else f"{text} {after}"


def _affixes(form: str) -> tuple[str, str]:
    """The currency, percent sign or unit that a section puts before the digits, and after them."""
    lead = _BEFORE_DIGITS.match(form)
    cut = lead.end() if lead and lead.end() < len(form) else 0
    before, after = (
        "".join(map("".join, _LITERAL.findall(side))).strip() for side in (form[:cut], form[cut:])
    )
    return before, after

"""A workbook's cell as its number format shows it, but with no digit rounded away."""

from __future__ import annotations

import datetime
import re
from decimal import Decimal
from typing import Any

_LITERAL = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|([$€£¥%])|\[[^\]]*\]|[_*].')
_BEFORE_DIGITS = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|\\.|[^0#?])*+')
_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;])*+)')
_CONDITION = re.compile(r"\[[<>=]")
# Each comma after the digits divides by a thousand. That is done only where a "K" or an "M" says so.
_THOUSANDS = re.compile(r"[0#?](,++)(?![0#?])")


def shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e" or (cell.has_style and cell.font.strike):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return _date(value.date(), _LITERAL.sub("", cell.number_format).lower())
    if isinstance(value, datetime.datetime | datetime.time):
        return str(value.replace(microsecond=0)).removesuffix(":00")
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    return str(value)


def _date(day: datetime.date, form: str) -> str:
    """A cell that shows "Mar 2024" holds the first of the month, and says nothing of that day."""
    if "d" in form or "y" not in form:
        return day.isoformat()
    return f"{day:%B %Y}" if "m" in form else str(day.year)


def _number(value: float, number_format: str) -> str:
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
    if (thousands := _THOUSANDS.search(codes)) and after.lower().startswith(tuple("kmbt")):
        number /= 1000 ** len(thousands[1])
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

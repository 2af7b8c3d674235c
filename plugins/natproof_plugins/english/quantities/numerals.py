"""Reads a number in digits or words."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from natproof_plugins.english.quantities.vocabulary import CARDINALS, ORDINALS, SCALES, TABLES, UNITS, Tokens

# Groups of three, or the Indian groups of two. "1,5" and "1.500.000" are not English, and are not guessed.
_DIGITS = re.compile(r"(\d+|\d{1,3}(\D(?<!\.)\d{3})+|\d{1,2}(,\d\d)+,\d{3})(\.(?P<decimals>\d+))?")
_FRACTION = re.compile(r"([1-9]\d?)[/⁄]([2-58]|16|32|64)")
_POWER = re.compile(r"(?P<times> ?[×x] ?10)?(?P<exponent>⁻?[⁰¹²³⁴-⁹]++|\^[-−]?\d++(?!\.\d))")
_MOST_DIGITS = 40
_ORDINAL_ENDINGS = TABLES["ordinal_endings"].split()
_FIRST_WORDS = frozenset([*CARDINALS, *ORDINALS, "a", "half"])
_BEFORE_PRONOUN = TABLES["before_pronoun"].split()


class AmbiguousError(Exception):
    """Tokens up to `end` are a quantity, but what it means would be a guess."""

    def __init__(self, end: int) -> None:
        self.end = end


class Numeral(NamedTuple):
    """`step` is the worth of its last digit, and `scale` that of its last word, as in "1.5 million"."""

    value: Fraction
    end: int
    step: Fraction = Fraction(1)
    scale: int = 1
    ordinal: bool = False

    def times(self, scale: int, end: int) -> Numeral:
        return Numeral(self.value * scale, end, self.step * scale, self.scale * scale)


def read_numeral(tokens: Tokens, at: int) -> Numeral | None:
    negative = tokens[at] == "minus" or (
        tokens[at] == "-"
        and tokens.joined(at + 1)
        and (not tokens.joined(at) or tokens[at - 1] in "(<>=≤≥≠±~")
    )
    at += negative
    numeral = _digits(tokens, at) if tokens[at][:1].isdecimal() or tokens[at] == "." else _words(tokens, at)
    return numeral._replace(value=-numeral.value) if numeral and negative else numeral


def _digits(tokens: Tokens, at: int) -> Numeral | None:
    written = tokens[at]
    if written == ".":
        ends_a_word = tokens.joined(at) and (tokens[at - 1].isalnum() or tokens[at - 1] in ".)")
        if ends_a_word or not tokens.joined(at + 1) or not tokens[at + 1].isdecimal():
            return None
        at += 1
        written = f"0.{tokens[at]}"
    match = len(written) <= _MOST_DIGITS and _DIGITS.fullmatch(written)
    if not match:
        raise AmbiguousError(at + 1)
    value = Fraction(re.sub(r"[,\s]", "", written))
    if tokens[at + 1] in _ORDINAL_ENDINGS:
        return Numeral(value, at + 2, ordinal=True)
    numeral = Numeral(value, at + 1, Fraction(1, 10 ** len(match["decimals"] or "")))
    if not match["decimals"] and (part := _fraction(tokens, at + 1)):
        numeral = part._replace(value=value + part.value)
    elif power := _POWER.match(tokens.text, tokens.matches[at].end()):
        numeral = _power(tokens, numeral, power)
    while (scale := SCALES.get(tokens[word := tokens.skip(numeral.end, "-")], 0)) > numeral.scale:
        numeral = numeral.times(scale, word + 1)
    return numeral


def _power(tokens: Tokens, first: Numeral, power: re.Match[str]) -> Numeral:
    """ "10⁶" or "2.5 × 10⁻³". After another number, a raised one is as likely to mark a footnote."""
    end = next(at for at in count(first.end) if not tokens[at] or tokens.matches[at].start() >= power.end())
    exponent = unicodedata.normalize("NFKC", power["exponent"]).replace("−", "-").lstrip("^")
    if len(exponent) > 3 or not (power["times"] or first.value == 10):
        raise AmbiguousError(end)
    size = Fraction(10) ** int(exponent)
    return (
        Numeral(first.value * size, end, first.step * size)
        if power["times"]
        else Numeral(size, end, size / 100)
    )


def _fraction(tokens: Tokens, at: int) -> Numeral | None:
    """The rest of "1 1/2" or "1½". Alone, "1/2" may be a date."""
    end = at + (3 if tokens[at + 1] in ("/", "⁄") else 1)
    found = _FRACTION.fullmatch(unicodedata.normalize("NFKC", "".join(tokens.words[at:end])))
    if not found or int(found[1]) >= int(found[2]) or tokens[end] == "/":
        return None
    return Numeral(Fraction(int(found[1]), int(found[2])), end, Fraction(1, 100))


def _words(tokens: Tokens, at: int) -> Numeral | None:
    if tokens[at] not in _FIRST_WORDS:
        return None
    if tokens[at] == "one" and tokens[at - 1] in _BEFORE_PRONOUN and tokens[at + 1] not in SCALES:
        return None
    if tokens[at] == "half" and tokens[at + 1] in ("a", "an"):
        half = Numeral(Fraction(1, 2), at + 2, Fraction(1, 10))
        if tokens[at + 2] in SCALES:
            return half.times(SCALES[tokens[at + 2]], at + 3)
        return half if UNITS.match(tokens, at + 2)[0] else None
    total, group, scale, end = Fraction(0), Fraction(0), 1, at
    # The largest word that may come next, and the largest scale: "two three" is two numbers.
    room, ceiling = 99, max(SCALES.values())
    if tokens[at] == "a" and tokens[at + 1] in SCALES:
        group, at = Fraction(1), at + 1
    while True:
        word = tokens[at]
        if CARDINALS.get(word, 100) <= room:
            group, scale = group + CARDINALS[word], 1
            room = 9 if CARDINALS[word] >= 20 else -1
        elif ORDINALS.get(word, 100) <= room and not (word == "second" and tokens[at - 1] == "a"):
            return Numeral(total + group + ORDINALS[word], at + 1, ordinal=True)
        elif word.removesuffix("th") in SCALES and group and word.endswith("th"):
            return Numeral(total + group * SCALES[word[:-2]], at + 1, ordinal=True)
        elif group and word in SCALES and (group < 100 if word == "hundred" else SCALES[word] <= ceiling):
            scale, room = SCALES[word], 99
            group *= scale
            if word != "hundred":
                total, group, ceiling = total + group, Fraction(0), scale - 1
        elif end == at and (total or group) and tokens.words[at : at + 3] == ["and", "a", "half"]:
            half = Numeral(total + group + Fraction(scale, 2), at + 3, Fraction(scale, 10))
            return half.times(SCALES[tokens[at + 3]], at + 4) if tokens[at + 3] in SCALES else half
        elif end == at and (total or group) and (word == "-" or (word == "and" and scale > 1)):
            at += 1
            continue
        else:
            break
        at = end = at + 1
    counted = tokens[end - 1] in CARDINALS or tokens[end - 1] in SCALES
    found = counted and (total or group or room < 0)
    return Numeral(total + group, end, Fraction(1 if scale < 1000 else scale), scale) if found else None

"""Which parts of speech a word can be, and its lemma as each. The word lists are WordNet's."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from natproof_plugins.lexicon.packing import unpack

FILE = Path(__file__).parent / "lexicon.json.gz"
PARTS = ("NOUN", "VERB", "ADJ", "ADV")

_ENDINGS = {
    "NOUN": (("s", ""), ("es", ""), ("ies", "y"), ("men", "man")),
    "VERB": (
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", "e"),
        ("ed", ""),
        ("ied", "y"),
        ("ing", "e"),
        ("ing", ""),
    ),
    "ADJ": (("er", "e"), ("er", ""), ("est", "e"), ("est", "")),
    "ADV": (("er", ""), ("est", "")),
}
_ANY_ENDING = {part: tuple(ending for ending, _ in endings) for part, endings in _ENDINGS.items()}
_INFLECTED = frozenset({"NNS", "VBZ", "VBD", "VBN", "VBG", "JJR", "JJS", "RBR", "RBS"})
_AUXILIARIES = {
    **dict.fromkeys(("am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"), "be"),
    **dict.fromkeys(("has", "had", "having", "'ve"), "have"),
    **dict.fromkeys(("does", "did", "done"), "do"),
    "'ll": "will",
    "'d": "would",
}
_FIXED = {"an": "a", "people": "person", "more": "more", "most": "most", "less": "less", "least": "least"}


class DictionaryWord(NamedTuple):
    """A word as one part of speech. `level` is 1 if it is rare as that, up to 9 if it is very common."""

    lemma: str
    level: int


class Lexicon:
    """`persons` are nouns for people; `opposites` are words that a prefix makes the antonym of their stem."""

    def __init__(self, path: Path) -> None:
        content = unpack(path.read_bytes(), path)
        self.levels: dict[str, str] = dict(
            zip(content["words"].split(), content["levels"].split(), strict=True)
        )
        self.irregular: dict[str, dict[str, str]] = content["irregular"]
        self.persons: frozenset[str] = frozenset(content["persons"].split())
        self.opposites: frozenset[str] = frozenset(content["opposites"].split())

    def level(self, lemma: str, part: str) -> int:
        """0 if the lemma is never that part of speech."""
        return int(self.levels.get(lemma, "0000")[PARTS.index(part)])

    def inflection(self, word: str, part: str) -> DictionaryWord | None:
        """The commonest lemma of which `word` is an inflected form."""
        if lemma := self.irregular[part].get(word):
            return DictionaryWord(lemma, self.level(lemma, part) or 1)
        if not word.endswith(_ANY_ENDING[part]) or word.endswith("ss"):
            return None
        best = None
        for ending, restored in _ENDINGS[part]:
            if word.endswith(ending):
                lemma = word[: -len(ending)] + restored
                # "hoping" is not "hop", which would double its consonant.
                level = (
                    0 if ending[0] != "s" and not restored and _doubles(lemma) else self.level(lemma, part)
                )
                if level and (best is None or level > best.level):
                    best = DictionaryWord(lemma, level)
        return best


def _doubles(stem: str) -> bool:
    vowels = [at for at, letter in enumerate(stem) if letter in "aeiou"]
    return vowels == [len(stem) - 2] and stem[-1] not in "swxy"


@cache
def lexicon() -> Lexicon:
    return Lexicon(FILE)


@lru_cache(maxsize=1 << 13)
def lemmatize(word: str, pos: str, tag: str) -> str:
    """The lemma of a token's `norm`, given its tags."""
    if pos in ("AUX", "VERB") and word in _AUXILIARIES:
        return _AUXILIARIES[word]
    if word in _FIXED:
        return _FIXED[word]
    if pos not in PARTS:
        return word
    known = lexicon().level(word, pos)
    if known and tag not in _INFLECTED:
        return word
    prefix, hyphen, last = word.rpartition("-")
    if entry := lexicon().inflection(last, pos):
        return prefix + hyphen + entry.lemma
    # No tagger knows whether a new word is a plural, but few singulars end like "glarbs".
    plural = pos == "NOUN" and last[-2:] in ("bs", "ds", "gs", "ks", "ms", "ps", "ts", "vs")
    if known or not (plural or tag in _INFLECTED) or not last.isalpha() or len(last) < 4:
        return word
    return _guess(word, pos)


def _guess(word: str, pos: str) -> str:
    if word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    if word.endswith("s"):
        return word if word.endswith("ss") else word[:-1]
    stem = word.removesuffix("ing").removesuffix("ed") if pos == "VERB" else word
    return stem[:-1] if stem != word and len(stem) > 3 and stem[-1] == stem[-2] not in "ls" else stem or word

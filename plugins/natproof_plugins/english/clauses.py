"""Tells a clause from a fragment, such as a heading, a list item or a short answer."""

from __future__ import annotations

from natproof import Sentence, Token
from natproof.toolkit import CONTENT_POS
from natproof_plugins.english.patterns import pattern
from natproof_plugins.english.tree import AUXILIARIES, SUBJECTS, Tree
from natproof_plugins.lexicon import PARTS, lexicon

_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_COMPLEMENTS = frozenset({"obj", "ccomp", "xcomp"})


def sentence_of(text: str, like: Sentence, start: int = 0, end: int | None = None) -> Sentence:
    """A text, or part of it, as a sentence of its own, for the analyser that reads `like`."""
    return Sentence(text, start, len(text) if end is None else end, like.analyzer)


def root_of(sentence: Sentence) -> int | None:
    return next((at for at, token in enumerate(sentence.tokens) if token.head < 0), None)


def is_clause(sentence: Sentence) -> bool:
    """Whether it has a subject and a finite verb. "Travel costs for staff" has not, however tagged."""
    tree, root = Tree(sentence.tokens), root_of(sentence)
    if root is None or not (subjects := tree.dependents(root, SUBJECTS)):
        return False
    verb, subject = sentence.tokens[root], sentence.tokens[subjects[0]]
    if tree.dependents(root, AUXILIARIES) or (verb.tag == "VBN" and tree.dependents(root, _COMPLEMENTS)):
        return True
    if verb.tag not in _FINITE or (verb.pos == "VERB" and not _level(verb, "VERB") and _level(verb, "NOUN")):
        return False
    specific = subject.pos in ("PRON", "PROPN") or tree.dependents(subjects[0], ("det", "nmod:poss"))
    return bool(specific or tree.dependents(root, _COMPLEMENTS) or is_mostly_verb(verb))


def is_open(sentence: Sentence) -> bool:
    """Whether it breaks off where more must come: "It runs on:", "The study found that:", "You must not:"."""
    words = [token for token in sentence.tokens if token.pos != "PUNCT"]
    if not words or sentence.text.endswith("."):
        return False
    last = words[-1]
    if last.pos in ("ADP", "AUX", "SCONJ", "PART") or pattern("heading.open").fullmatch(last.norm):
        return True
    # Taggers take the last word of "The policy covers:" for a noun.
    governed = words[0].pos in ("DET", "PRON", "PROPN") and len(words) > 1 and last.text.islower()
    verbal = last.head < 0 and bool(_level(last, "VERB")) and last.norm.endswith("s")
    main = last.pos == "VERB" and last.role in ("root", "xcomp", "conj") and len(words) > 1
    passive = bool(Tree(sentence.tokens).dependents(len(words) - 1, ("aux:pass",)))
    return (main and not passive and last.tag != "VBN") or (governed and verbal and is_mostly_verb(last))


def states(heading: Sentence) -> bool:
    """Whether a heading or a lead-in says something that could be false, as a headline does."""
    if any(each.kind not in ("date", "ordinal") for each in heading.quantities):
        named = all(heading.whole[each.start - 1 : each.start].isalpha() for each in heading.quantities)
        if not named and not pattern("heading.counting").match(heading.text):  # "Q3" is no amount.
            return True
    text = heading.text
    if not text.endswith((":", "?")) and pattern("heading.asserting").search(text):
        return True
    points = text.endswith(":") and pattern("heading.following").search(text)
    asks = heading.tokens[0].tag in ("WP", "WRB", "WDT") and "," not in text
    if asks or (points and not pattern("heading.beside").search(text)):
        return False
    lowered = sentence_of(heading.text.capitalize(), heading)
    return not is_open(heading) and (is_clause(heading) or is_clause(lowered))


def is_command(sentence: Sentence) -> bool:
    """Whether its main verb is bare and has no subject, as in "Press the button"."""
    root = root_of(sentence)
    if root is None or sentence.tokens[root].tag != "VB":
        return False
    tree = Tree(sentence.tokens)
    led = any(sentence.tokens[at].norm == "to" for at in tree.dependents(root, ("mark",)))
    return not led and not tree.dependents(root, SUBJECTS) and bool(_level(sentence.tokens[root], "VERB"))


def is_predicate(sentence: Sentence) -> bool:
    """Whether it opens with a finite verb that lacks its subject: "Costs $5 a month", "Can be washed"."""
    first = next((token for token in sentence.tokens if token.pos != "ADV"), None)
    if first is None or first.norm == "do" or is_clause(sentence):
        return False
    return first.pos == "AUX" or (first.tag in _FINITE and first.head < 0 and bool(_level(first, "VERB")))


def is_mostly_verb(token: Token) -> bool:
    return _level(token, "VERB") > _level(token, "NOUN")


def names_in(words: str, like: Sentence) -> list[str]:
    """Those that are names even in lower case, where a capital cannot mislead the tagger."""
    tokens = sentence_of(f"It is about {words.lower()}.", like).tokens[3:]
    return [
        token.norm
        for token in tokens
        if token.text.isalpha() and token.pos in CONTENT_POS
        if token.pos == "PROPN" or not any(_level(token, part) for part in PARTS)
    ]


def _level(token: Token, part: str) -> int:
    """How common the word is as that part of speech."""
    inflected = lexicon().inflection(token.norm, part)
    return max(lexicon().level(token.norm, part), inflected.level if inflected else 0)

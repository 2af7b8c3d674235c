"""The English that the reader needs: who speaks, what announces a list, and what a key or a head means."""

from __future__ import annotations

import re
from functools import lru_cache

from natproof.toolkit import LabelKind, Turn
from natproof_plugins.lexicon import singular, word_list

_TIME = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
_STAMP = rf"(?:\[{_TIME}\]|\({_TIME}\)|{_TIME}(?: -)?)"
_NAME = r"[^\W\d_][\w.'’#-]{0,30}(?: [\w.'’#-]{1,30}){0,3}?"
_LABEL = re.compile(
    rf"^[ \t>*-]*+(?P<stamp>{_STAMP}[ \t]*+)?\[?(?P<name>{_NAME})\]?"
    rf"(?:[ \t]*+\((?P<other>{_NAME})\)|, (?P<post>{_NAME}))?(?P<later>[ \t]*+{_STAMP})?[ \t]*+:(?=\s)",
    re.MULTILINE,
)
# As meeting programs save a transcript: "Ada Orth  0:03" over the speech, or WebVTT's "<v Ada Orth>".
_CAPTION = re.compile(
    rf"^(?:(?P<stamp>[\d:.,]+ --> .*\n)?<v )?(?P<name>{_NAME})(?P<later>>|  ++{_STAMP} *+(?=\n\S))",
    re.MULTILINE,
)
_PAIR = re.compile(r"(?:^|(?<=[.?!] ))[ \t]*+(?:(Q|Question)|A|Answer)(?: ?\d{1,3})? *+:(?=\s)", re.MULTILINE)
_PERSONAL = re.compile(r"\bI\b(?!\.)|\b(?:[Mm]y|me|[Ww]e|[Yy]our?)\b|\?|^\s*(?:Yes|No)[,.!] ")
_FIRST_PERSON = re.compile(r"(?:^\s*|[a-z,.] )I\b(?!\.)|^\s*My\b")
_ANNOUNCEMENT = re.compile(
    r"\b(?:(?:the|these) following|as follows|(?:listed|shown|set out|given|items?|list|table) below"
    r"|(?:none|all|any|each) of these|these (?:\w+ )?(?:are|were))\b"
    r"(?! (?:day|week|month|year|season|morning)\b)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(\w+) \d+")


def turns(text: str) -> list[Turn]:
    """The labels of a transcript, of questions and answers, and of numbered passages."""
    if ":" not in text:
        return []
    pairs = list(_PAIR.finditer(text))
    found = {pair.end(): Turn(pair.start(), pair.end()) for pair in pairs if pairs[0][1]}
    labels = []
    for label in _LABEL.finditer(text):
        numbered = _NUMBERED.fullmatch(label["name"])
        if numbered and numbered[1].lower() in word_list("passage_labels"):
            found[label.end()] = Turn(label.start(), label.end())
        elif label.end() not in found and _may_speak(label["name"]):
            labels.append(label)
    captions = [each for each in _CAPTION.finditer(text) if _may_speak(each["name"])]
    if len(captions) > 1 and _is_talk(captions):
        found |= {each.end(): Turn(each.start(), each.end(), (each.span("name"),)) for each in captions}
    elif _is_talk(labels):
        known: dict[str, tuple[tuple[int, int], ...]] = {}
        for label in labels:
            found[label.end()] = Turn(label.start(), label.end(), _speakers(label, known))
    return sorted(found.values())


def _may_speak(name: str) -> bool:
    words = name.lower().split()
    named = all(word[0].isupper() or word[0].isdigit() for word in name.split()) or len(words) == 1
    return (named or words[-1] in word_list("roles")) and not any(
        word_list("field_labels") & {word, singular(word)} or word in word_list("sections") for word in words
    )


def _is_talk(labels: list[re.Match[str]]) -> bool:
    """A field such as "Colour: red" has the form of a turn too. Speakers come back, or say "I" and "you"."""
    if not labels:
        return False
    text, count = labels[0].string, len(labels)
    said = [text[label.end() : label.end() + 300].lstrip().partition("\n")[0] for label in labels]
    if count == 1:
        return not text[: labels[0].start()].strip() and bool(_FIRST_PERSON.search(said[0]))
    personal = sum(bool(_PERSONAL.search(speech)) for speech in said) / count
    spoken = sum(speech.rstrip().endswith((".", "?", "!")) for speech in said) / count
    marked = (
        sum(bool(label["stamp"] or label["later"]) or _is_role(label["name"]) for label in labels) / count
    )
    names = len({label["name"].lower() for label in labels})
    lines = sum(1 for line in text.splitlines() if line.strip())
    if count >= 3 and 2 * names <= count + 1 and spoken >= 0.5 and personal >= 0.2:
        return True
    return 3 * count >= lines and (personal >= 0.5 or (spoken >= 0.5 and marked >= 0.5))


def _is_role(name: str) -> bool:
    return not word_list("roles").isdisjoint(name.lower().split())


def _speakers(
    label: re.Match[str], known: dict[str, tuple[tuple[int, int], ...]]
) -> tuple[tuple[int, int], ...]:
    """A role, then a name. After "Customer (Daniel Weiss)", a bare "Customer" has that name too."""
    own, second = label.span("name"), "other" if label["other"] else "post"
    if label[second]:
        known[label["name"].lower()] = (label.span(second),)
        known[label[second].lower()] = (own,)
    others = known.get(label["name"].lower(), ())
    return (own, *others) if _is_role(label["name"]) else (*others, own)


def announces(sentence: str) -> bool:
    """Whether a sentence points forward to a list: "The following are not covered."."""
    return _ANNOUNCEMENT.search(sentence) is not None


@lru_cache(maxsize=1024)
def label_kind(label: str) -> LabelKind | None:
    """Whether a key's value names its record, identifies it, or the label says nothing, as "Value" does."""
    words = label.lower().split()
    if " ".join(words) in word_list("generic_heads"):
        return "generic"
    if words and words[-1] in word_list("name_keys"):
        return "name"
    return "id" if words and words[-1] in word_list("id_keys") else None

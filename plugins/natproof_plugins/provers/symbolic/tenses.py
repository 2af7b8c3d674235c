"""Reads a clause's time, aspect and voice from its verbs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from natproof import Token


class Tense(NamedTuple):
    """A participle or an infinitive has no `time`. With `shared`, the next clause has no subject."""

    time: str = ""
    aspect: str = ""
    passive: bool = False
    shared: bool = False


def tense_of(verbs: Sequence[Token], roles: Sequence[str], before: Tense) -> Tense:
    """`verbs` are the auxiliaries and then the main verb, and `roles` are those of its dependents."""
    *auxiliaries, main = verbs
    has_subject = any(role.startswith(("nsubj", "csubj", "expl")) for role in roles)
    # Taggers confuse the forms of a verb, so its spelling is believed before its tag.
    ing = main.norm.endswith("ing") and main.norm != main.lemma
    participle = not ing and (_is_past(main) or main.tag == "VBN")
    lemmas = [each.lemma for each in auxiliaries]
    if before.shared and not auxiliaries:
        if before.aspect or before.passive or before.time in ("modal", "future"):
            goes_on = ing if before.aspect == "progressive" else main.tag not in ("VBZ", "VBD")
            if goes_on:
                return before._replace(
                    passive=before.passive and participle and "obj" not in roles, shared=False
                )
        if main.norm == main.lemma:
            return Tense(before.time)
    finite = auxiliaries or has_subject or before.shared or main.role == "root"
    passive = participle and (lemmas[-1:] in (["be"], ["get"]) or (not finite and "obj" not in roles))
    aspect = "progressive" if ing or any(each.norm == "being" for each in auxiliaries) else ""
    time = _time(verbs[0]) if finite else ""
    ordered = time == "present" and main.role == "root" and not has_subject
    return Tense("order" if ordered else time, "perfect" if "have" in lemmas else aspect, passive)


def _time(verb: Token) -> str:
    if verb.tag == "MD":
        return "future" if verb.lemma == "will" else "modal"
    if verb.norm.endswith("ing") and verb.norm != verb.lemma:
        return ""
    return "past" if _is_past(verb) else "present"


def _is_past(verb: Token) -> bool:
    if verb.norm == verb.lemma:
        return verb.tag == "VBD"
    return verb.norm == "was" or not (
        verb.norm.endswith("s") or verb.norm in ("am", "are", "'re", "'m", "'ve")
    )

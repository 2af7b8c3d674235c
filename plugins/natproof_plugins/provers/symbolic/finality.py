"""A sound derivation shows that its sentences give the verdict. This asks whether they may be read alone."""

from __future__ import annotations

from natproof import Context, Problem, Sentence, State
from natproof.toolkit import extras_of, words
from natproof_plugins.lexicon import forms, word_list
from natproof_plugins.provers.symbolic.context import terms_in_context

_FIELDS = ("cell", "value", "key")
# In characters: how far a correction may stand from what it corrects, and a plain denial.
_FAR, _NEAR = 1500, 200


def unmet_scopes(claim: Sentence, cited: list[Sentence]) -> list[Context]:
    """The headings, labels and questions over the claim that say more than the proof has read."""
    read = claim.terms.union(*map(terms_in_context, cited))
    return [each for each in claim.context if not _is_accounted_for(each.sentence, read)]


def stands_alone(problem: Problem, state: State, cited: list[Sentence]) -> bool:
    prose = [unit for unit in cited if unit.kind not in _FIELDS]
    if state is State.N and (prose or not cited):
        # Any other sentence might say it in other words.
        read = problem.claim.terms.union(problem.evidence[0].terms, *map(terms_in_context, cited))
        return len(problem.evidence) <= max(1, len(cited)) and problem.vocabulary <= read
    if any(_may_be_cancelled(unit, cited) for unit in cited):
        return False
    others = (unit for unit in problem.evidence if unit not in cited and unit.kind not in _FIELDS)
    wanted = problem.claim.terms
    rivalled = prose and any(len(unit.terms & wanted) > len(wanted) / 2 for unit in others)
    return not rivalled and all(_is_plainly_stated(unit, wanted) for unit in prose)


def _is_accounted_for(scope: Sentence, read: frozenset[str]) -> bool:
    """Whether a question, a heading or a lead-in adds no word to those that the proof has read."""
    if extras_of(scope.analyzer).names_section(scope.text):
        return True
    return scope.terms <= read and _lacks(scope.text, "negative_words", "cancelling_words")


def _is_plainly_stated(unit: Sentence, wanted: frozenset[str]) -> bool:
    """A sentence of the document's own, under no heading that the claim leaves out."""
    opening = unit.whole[unit.whole.rfind("\n", 0, unit.start) + 1 : unit.start + 1].lstrip()
    before = unit.whole[max(0, unit.start - _NEAR) : unit.start].rstrip()
    if unit.kind not in ("sentence", "item") or opening.startswith((">", "#", "//", "~~", '"', "“")):
        return False
    titles = unit.title.terms if unit.title else frozenset()
    scoped = all(
        each.kind == "heading" and _is_accounted_for(each.sentence, wanted | titles) for each in unit.context
    )
    return scoped and not before.endswith((":", "?"))


def _may_be_cancelled(unit: Sentence, cited: list[Sentence]) -> bool:
    """Whether the text round it corrects, withdraws or doubts something, or goes on to deny something."""

    def unread(start: int, end: int) -> str:
        text = unit.whole[max(0, start) : end]
        for each in cited:
            text = text.replace(each.text, " ")
        return text.replace('": false', " ").replace('":false', " ")  # A value, which cancels nothing.

    around = [
        unit.title.text if unit.title else "",
        unread(0, _NEAR),
        unread(unit.start - _FAR, unit.end + _FAR),
    ]
    around += (each.sentence.text for each in unit.context)
    near = "" if unit.kind in _FIELDS else unread(unit.start - _NEAR, unit.end + _NEAR)
    return not (
        _lacks(" ".join(around), "cancelling_words") and _lacks(near, "negative_words", "contrasting_words")
    )


def _lacks(text: str, *lists: str) -> bool:
    found = {
        form
        for word in set(words(text.replace("n't", " not").replace("n’t", " not")))
        for form in forms(word)
    }
    return all(found.isdisjoint(word_list(name)) for name in lists)

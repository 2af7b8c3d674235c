"""Errors made on purpose in a supported claim.

A verdict label does not say which phrase is at fault. After an edit, that is known.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from random import Random

from natproof import Sentence, Span, Token, Verdict
from natproof_plugins.provers.lattice.phrases import Phrase, phrases_of
from natproof_plugins.provers.lattice.training.example import (
    NOT_SUPPORTED,
    REFUTED,
    SUPPORTED,
    UNSETTLED,
    Example,
)
from natproof_plugins.provers.lattice.training.negations import negation_of
from natproof_plugins.provers.lattice.training.syntax import (
    CONDITIONS,
    children,
    constituent,
    is_listed,
    past_tense,
    predicate_of,
    root_of,
    subject_of,
)
from natproof_plugins.provers.lattice.wording import Swap

_BOUNDS = {
    "count": (("more than", "over", "at least", "above"), ("less than", "fewer than", "under", "below")),
    "year": (("after",), ("before", "prior to")),
}
# What each word may give way to, so that the claim no longer follows.
_FUNCTION_WORDS = {
    "if": "unless",
    "unless": "if because",
    "because": "although unless",
    "although": "because",
    "before": "after",
    "after": "before until",
    "since": "until before",
    "until": "since after",
    "during": "before after",
    "when": "before unless",
    "while": "before after",
    "despite": "because_of",
    "with": "without",
    "without": "with",
    "against": "for",
    "for": "against",
    "including": "excluding except",
    "from": "to towards",
    "into": "out_of",
    "onto": "off",
    "off": "onto",
    "inside": "outside",
    "outside": "inside",
    "above": "below",
    "below": "above",
    "over": "under",
    "under": "over",
    "up": "down",
    "down": "up",
    "within": "after beyond",
    "except": "including",
    "near": "far_from",
    "more": "less",
    "less": "more",
    "fewer": "more",
    "most": "least few",
    "least": "most",
    "only": "also",
    "some": "all no",
    "many": "all few",
    "several": "all no",
    "few": "many all",
    "all": "no few",
    "every": "no",
    "each": "no",
    "both": "neither",
    "neither": "both",
    "no": "some every",
    "either": "neither",
    "often": "always rarely",
    "sometimes": "always never",
    "always": "never rarely",
    "never": "always often",
    "may": "must will",
    "might": "must did",
    "can": "must",
    "could": "must did",
    "should": "need_not",
    "must": "need_not",
    "will": "did",
    "would": "did",
    "was": "will_be",
    "were": "will_be",
    "or": "and",
    "still": "no_longer",
    "already": "not_yet",
    "almost": "over",
    "nearly": "over",
    "first": "last",
}
_MODALS = frozenset({"may", "might", "could"})
_INTENTIONS = frozenset({"plan", "agree", "hope", "want", "try", "intend", "aim", "expect", "offer", "seek"})


class Editor:
    """Edits a claim that `units` support. Words come from them, or from `donors`, which are no evidence."""

    def __init__(
        self,
        example: Example,
        claim: Sentence,
        units: Sequence[Sentence],
        donors: Sequence[Sentence],
        rng: Random,
    ) -> None:
        self._example, self._claim, self._units, self._rng = example, claim, units, rng
        self._tokens = claim.tokens
        self._donors = rng.sample(list(donors), min(len(donors), 6))
        self._given = {token.norm for unit in units for token in unit.tokens}
        self._known = claim.terms.union(*(unit.terms for unit in units))

    def edits(self, count: int) -> list[Example]:
        """At most `count`, each of another kind. Kinds that seldom apply are tried first more often."""
        kinds: list[tuple[Callable[[], Iterator[Example]], float]] = [
            (self._other_number, 2.5),
            (self._bound, 2),
            (self._other_name, 2),
            (self._exchanged_roles, 1.2),
            (self._other_subject, 2),
            (self._other_word, 1.2),
            (self._negation, 0.7),
            (self._added_modifier, 1),
            (self._added_clause, 1.5),
            (self._dropped_condition, 12),
            (self._omission, 2),
            (self._function_word, 4),
        ]
        kinds.sort(key=lambda kind: self._rng.expovariate(kind[1]))
        made: list[Example] = []
        for kind, _ in kinds:
            if len(made) < count and (options := list(kind())):
                made.append(self._rng.choice(options))
        return made

    def _swapped(self, verdicts: frozenset[Verdict], *swaps: Swap, blamed: Token | None = None) -> Example:
        """The new words are the fault, unless a word that stays is `blamed`."""
        text, wrong, shift = self._example.claim, [], 0
        for start, end, new in sorted(
            [*swaps, *([Swap(blamed.start, blamed.end, blamed.text)] if blamed else ())]
        ):
            text = text[: start + shift] + new + text[end + shift :]
            if new.strip() and verdicts != SUPPORTED:
                wrong.append((start + shift, start + shift + len(new)))
            shift += len(new) - (end - start)
        return replace(self._example, claim=text, verdicts=verdicts, wrong=tuple(wrong), derived=True)

    def _numbers(self) -> Iterator[tuple[int, int, int]]:
        """The index, value and a plausible change of each plain number that the evidence has too."""
        bounded = [q for q in self._claim.quantities if q.bounded]
        for at, token in enumerate(self._tokens):
            plain = token.text.isascii() and token.text.isdecimal() and not token.governors
            if (
                plain
                and token.norm in self._given
                and not any(q.start <= token.start < q.end for q in bounded)
            ):
                value = int(token.text[:9])
                reach = 15 if _is_year(value) else max(1, value // 3)
                yield (
                    at,
                    value,
                    self._rng.choice((-1, 1) if value > 1 else (1,)) * self._rng.randint(1, reach),
                )

    def _other_number(self) -> Iterator[Example]:
        own = {token.norm for token in self._tokens}
        others = sorted(int(n) for n in self._given - own if n.isascii() and n.isdecimal() and len(n) < 9)
        for at, value, change in self._numbers():
            token = self._tokens[at]
            near = [other for other in others if _is_year(other) == _is_year(value)]
            for new in (value + change, *self._rng.sample(near, min(len(near), 2))):
                yield self._swapped(REFUTED, Swap(token.start, token.end, str(new)))

    def _bound(self) -> Iterator[Example]:
        for at, value, change in self._numbers():
            token, before, year = self._tokens[at], self._tokens[at - 1], _is_year(value)
            if at and (
                before.norm == "in" if year else token.role == "nummod" and before.pos in ("VERB", "ADP")
            ):
                upper = self._rng.random() < 0.5
                bound = self._rng.choice(_BOUNDS["year" if year else "count"][upper])
                swap = Swap((before if year else token).start, token.end, f"{bound} {value + change}")
                yield self._swapped(SUPPORTED if upper == (change > 0) else REFUTED, swap)

    def _names(self, sentence: Sentence) -> list[Phrase]:
        names = (Phrase(sentence, *name) for name in sentence.names)
        return [name for name in names if not is_listed(sentence, name.head_index)]

    def _other_name(self) -> Iterator[Example]:
        own = {token.norm for token in self._tokens}
        for pool in (self._units, self._donors[:2]):
            others = [name for s in pool for name in self._names(s) if own.isdisjoint(name.words)]
            for name in self._names(self._claim):
                alike = [other for other in others if _is_place(other) == _is_place(name)]
                if alike and not self._given.isdisjoint(name.words):
                    yield self._swapped(NOT_SUPPORTED, _swap(name.span, self._rng.choice(alike).span.text))

    def _exchanged_roles(self) -> Iterator[Example]:
        numbers = [Phrase(self._claim, at, at + 1) for at, _, _ in self._numbers()]
        for group in (self._names(self._claim), numbers):
            for one, other in combinations(group, 2):
                if set(one.words).isdisjoint(other.words) and other.start - one.end > 1:
                    yield self._swapped(
                        NOT_SUPPORTED, _swap(one.span, other.span.text), _swap(other.span, one.span.text)
                    )

    def _other_subject(self) -> Iterator[Example]:
        """One sentence's subject is spliced to another's predicate."""
        mine = subject_of(self._claim)
        for theirs in filter(None, map(subject_of, self._units)) if mine else ():
            assert mine is not None
            unlike = {t.lemma for t in theirs.tokens if t.pos != "DET"}.isdisjoint(
                t.lemma for t in self._tokens
            )
            if unlike and theirs.head.pos == mine.head.pos != "PRON" and len(theirs.words) <= 6:
                yield self._swapped(NOT_SUPPORTED, _swap(mine.span, theirs.span.text))

    def _is_new(self, phrase: Phrase) -> bool:
        terms = Sentence(phrase.span.text, 0, len(phrase.span.text), self._claim.analyzer).terms
        return 2 * len(terms - self._known) > len(terms)

    def _borrowed(self, wanted: Callable[[Token], bool], whole: bool = False) -> Iterator[str]:
        """Words that neither the claim nor the evidence has, or the constituents that they head."""
        for donor in self._donors:
            for at in (at for at, token in enumerate(donor.tokens) if wanted(token)):
                phrase = constituent(donor, at) if whole else Phrase(donor, at, at + 1)
                if len(phrase.words) <= 12 and self._is_new(phrase):
                    yield phrase.span.text

    def _other_word(self) -> Iterator[Example]:
        for token in self._tokens[1:]:
            if token.pos in ("ADJ", "NOUN", "VERB") and token.norm in self._given and not token.governors:
                shape = token.tag, token.text.istitle()
                alike = self._borrowed(lambda t, shape=shape: (t.tag, t.text.istitle()) == shape)  # type: ignore[misc]
                if word := next(alike, None):
                    yield self._swapped(NOT_SUPPORTED, Swap(token.start, token.end, word))

    def _negation(self) -> Iterator[Example]:
        root = root_of(self._claim)
        denials = [self._tokens[at] for at in children(self._claim, root) if self._tokens[at].text == "not"]
        if denials:
            cut = Swap(denials[0].start - 1, denials[0].end, "")
            yield self._swapped(REFUTED, cut, blamed=self._tokens[root])
        elif not self._claim.cues and (swap := negation_of(self._claim)):
            yield self._swapped(REFUTED, swap)

    def _added_modifier(self) -> Iterator[Example]:
        if self._claim.cues:
            return
        last = phrases_of(self._claim)[-1]
        tails = self._borrowed(lambda token: token.role == "obl", whole=True)
        if tail := next((text for text in tails if text[0].islower()), None):
            yield self._swapped(UNSETTLED, Swap(last.span.end, last.span.end, f" {tail}"))
        nouns = [
            b
            for a, b in zip(self._tokens, self._tokens[1:], strict=False)
            if (a.pos, b.pos) == ("DET", "NOUN")
        ]
        if nouns and (adjective := next(self._borrowed(lambda token: token.role == "amod"), None)):
            noun = self._rng.choice(nouns)
            yield self._swapped(UNSETTLED, Swap(noun.start, noun.start, f"{adjective} "))

    def _added_clause(self) -> Iterator[Example]:
        end = phrases_of(self._claim)[-1].span.end
        for predicate in filter(None, map(predicate_of, self._donors)):
            if 2 < len(predicate.words) <= 14 and self._is_new(predicate):
                joint = self._rng.choice((" and ", ", and ", ", which "))
                yield self._swapped(UNSETTLED, Swap(end, end, joint + predicate.span.text))

    def _dropped_condition(self) -> Iterator[Example]:
        """What is only conditional, possible or intended is stated as a fact."""
        root = root_of(self._claim)
        verb = self._tokens[root]
        for at in children(self._claim, root):
            token, below = self._tokens[at], [self._tokens[each].norm for each in children(self._claim, at)]
            if token.role == "advcl" and not CONDITIONS.isdisjoint(below):
                clause = constituent(self._claim, at).span
                end = clause.end + 2 * self._claim.whole.startswith(", ", clause.end)
                yield self._swapped(UNSETTLED, Swap(clause.start, end, ""), blamed=verb)
            elif token.norm in _MODALS and not self._claim.cues:
                yield self._swapped(
                    UNSETTLED, Swap(token.start, token.end, self._rng.choice(("will", "must")))
                )
            elif token.role == "xcomp" and verb.lemma in _INTENTIONS and at == root + 2 and token.tag == "VB":
                yield self._swapped(UNSETTLED, Swap(verb.start, token.end, past_tense(token.lemma)))

    def _function_word(self) -> Iterator[Example]:
        """One small word that the evidence has too gives way to another that it lacks."""
        for token in self._tokens:
            others = [word for word in _FUNCTION_WORDS.get(token.norm, "").split() if word not in self._given]
            if others and token.norm in self._given and token.text.isalpha():
                word = self._rng.choice(others)
                word = word.capitalize() if token.text.istitle() else word
                yield self._swapped(NOT_SUPPORTED, Swap(token.start, token.end, word.replace("_", " ")))

    def _omission(self) -> Iterator[Example]:
        """The evidence loses a detail that the claim has."""
        if len(self._units) != 1 or len(self._example.evidence) != 1:
            return
        [passage], [unit] = self._example.evidence, self._units
        mine = {token.norm: token for token in self._tokens[2:] if not token.governors}
        norms = [token.norm for token in unit.tokens]
        for at, token in enumerate(unit.tokens):
            detail = token.role in ("amod", "nummod") or (
                token.role == "obl" and token.pos in ("NUM", "PROPN")
            )
            once = norms.count(token.norm) == 1 and token.norm not in (passage.title or "").lower()
            if detail and once and token.norm in mine and len((cut := constituent(unit, at)).words) <= 6:
                text = passage.text[: cut.span.start] + passage.text[cut.span.end :].lstrip()
                wrong = tuple((mine[t.norm].start, mine[t.norm].end) for t in cut.tokens if t is token)
                evidence = (replace(passage, text=text),)
                yield replace(self._example, evidence=evidence, verdicts=UNSETTLED, wrong=wrong, derived=True)


def _swap(span: Span, text: str) -> Swap:
    return Swap(span.start, span.end, text)


def _is_year(value: int) -> bool:
    return 1000 < value < 2100


def _is_place(name: Phrase) -> bool:
    return name.start > 0 and name.sentence.tokens[name.start - 1].norm in ("in", "at", "from", "near")

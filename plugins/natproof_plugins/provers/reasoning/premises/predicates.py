"""What may be said of a thing: "barks", "is a dog", "is above $500", "the policy covers it"."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NamedTuple

from natproof.toolkit import Interval, Measure, words
from natproof_plugins.lexicon import singular, word_list
from natproof_plugins.provers.reasoning.phrases import FINITE, NOMINAL, Phrase

Link = Literal["", "be", "be a", "object"]
_RELATIVES = ("who", "that", "which")
_PLURALS = {"is": "are", "was": "were", "has": "have"}
# A sentence for each link, in the present and in the past.
_FRAMES = {
    "": ("They {}.", "They {}."),
    "object": ("{} them.", "{} them."),
    "be": ("They are {}.", "They were {}."),
    "be a": ("It is a {}.", "It was a {}."),
}
# "Must not smoke" is no denial of "must smoke".
_DENIABLE = ("do", "be", "have", "can", "will")


class Predicate(NamedTuple):
    """A phrase with no verb has a `link`. With "object", the thing comes after it: "the policy covers".

    `negation` is the token "not", which is no part of what is `negated`.
    """

    phrase: Phrase
    link: Link = ""
    negated: bool = False
    negation: int | None = None
    tense: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        """Equal for two predicates only if they say the same."""
        tokens = self.phrase.sentence.tokens
        kept = [
            tokens[at]
            for at in self.phrase
            if at != self.negation and (tokens[at].lemma, tokens[at].pos) != ("do", "AUX")
        ]
        said = (
            word for t in kept if t.lemma not in ("a", "an") for word in words(singular(t.lemma)) or [t.norm]
        )
        return *self.link.split()[:1], *said, *(["(past)"] if self.tense == "past" else [])

    @property
    def wording(self) -> str:
        """As a sentence that affirms it, for the prover that aligns two sentences."""
        said, tokens = [], self.phrase.sentence.tokens
        for at in (at for at in self.phrase if at != self.negation):
            token, text = tokens[at], tokens[at].text
            if self.link == "be a" and at == self.phrase.noun:
                text = singular(text)
            elif not self.link and token.tag == "VBZ" and not self.phrase.dependents(at, "nsubj"):
                text = _PLURALS.get(token.norm, token.lemma)
            said.append(
                text if at and tokens[at - 1].end == token.start and at - 1 != self.negation else f" {text}"
            )
        past, phrase = self.tense == "past", "".join(said).strip()
        frame = _FRAMES[self.link][past]
        return frame.format(phrase if self.phrase.start or self.link == "object" else phrase.lower())

    @property
    def figure(self) -> tuple[tuple[str, ...], Measure] | None:
        """Its one quantity, and its words but for those that only give a figure: "weighs", "years old"."""
        if len(self.phrase.quantities) != 1:
            return None
        [(figure, quantity)] = self.phrase.quantities
        measure, own = quantity.measures[0], self._replace(phrase=figure, link="", tense="").key
        others = [word for word in self.key if word not in own]
        if "exceed" in others and not measure.bounded:
            measure = measure.within(measure.core.beyond(">"))
        if "old" in others and measure.kind == "calendar time":
            measure = replace(
                measure, kind="number", core=Interval(*((end / 12, side) for end, side in measure.core))
            )
        return tuple(word for word in others if word not in word_list("figure_words")), measure


def predicates_of(phrase: Phrase, link: Link = "") -> tuple[Predicate, ...]:
    """All that a verb phrase says: "is a customer who spent $250" says two things."""
    tokens = phrase.sentence.tokens
    verb = next((at for at in phrase if tokens[at].tag in FINITE), phrase.start)
    plain = phrase.find(("and", "or", "but", "because", ",")) is None
    negation = (
        verb + 1 if plain and tokens[verb].lemma in _DENIABLE and phrase.norm(verb + 1) == "not" else None
    )
    whole = Predicate(phrase, link, negation is not None, negation, phrase.tense)
    rest = phrase.since((negation or verb) + 1)
    if link or verb > phrase.start or tokens[verb].lemma != "be" or not rest or not plain:
        return (whole,)
    opener = 3 if rest.text.startswith("one of the ") else int(rest.norm(rest.start) in ("a", "an"))
    if not opener and not (
        tokens[rest.noun].tag in ("NNS", "NNPS")
        and rest.tokens[0].pos in ("ADJ", "NOUN", "PROPN")
        and rest.noun == rest.head
    ):
        return (whole._replace(phrase=rest, link="be", negation=None),)
    kind, *others = described_by(rest.since(rest.start + opener)) or [whole]
    return (
        (whole,)
        if negation and others
        else (kind._replace(negated=whole.negated, tense=whole.tense), *others)
    )


def described_by(described: Phrase) -> tuple[Predicate, ...]:
    """A noun phrase with no determiner, as its kind and what else it asks for: "who own a car", "$700"."""
    if not described:
        return ()
    tokens, noun = described.sentence.tokens, described.noun
    figures = {figure.start: (figure, quantity) for figure, quantity in described.quantities}
    ends = (
        at
        for at in described.since(noun + 1)
        if at in figures
        or tokens[at].norm in _RELATIVES
        or tokens[at].pos in ("VERB", "ADJ" if at == noun + 1 else "")
        or (tokens[at].pos == "ADP" and (tokens[at].norm != "of" or at + 1 in figures))
    )
    end = next(ends, described.end)
    kind, conditions = described.before(end), conditions_in(described.since(end))
    if described.start in figures and figures[described.start][0].end <= noun:
        # "A 40 MB file", "a 9-year-old visitor".
        figure, quantity = figures[described.start]
        cut = noun if quantity.kind == "number" else figure.end + 2 * (described.norm(figure.end) == "-")
        kind, conditions = kind.since(cut), (Predicate(kind.before(cut), "be"), *conditions)
    return Predicate(kind, "be a"), *conditions


def conditions_in(modifiers: Phrase) -> tuple[Predicate, ...]:
    if not modifiers:
        return ()
    first, rest = modifiers.norm(modifiers.start), modifiers.since(modifiers.start + 1)
    if first in _RELATIVES and rest:
        return predicates_of(rest, "object" if rest.tokens[0].pos in (*NOMINAL, "DET") else "")
    return (Predicate(modifiers, "be"),)

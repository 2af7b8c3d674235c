"""Runs of a sentence's tokens: its clauses, their subjects and its noun phrases."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from natproof import Governor, Polarity, Quantity, Sentence, Span, Token
from natproof.toolkit import extras_of, words
from natproof_plugins.lexicon import word_list

FINITE = frozenset({"VBZ", "VBP", "VBD", "MD"})
_TENSES = {"VBZ": "present", "VBP": "present", "VBD": "past"}
# These join two statements as "and" does.
_CONTRASTS = ("while", "whereas")
_CONNECTIVES = ("however", "also", "moreover", "furthermore", "meanwhile", "indeed", "but", "and")
NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
# A reasoner must account for every word of a sentence, and the parse of a longer one is too often wrong.
_LONGEST = 250


@dataclass(frozen=True, slots=True)
class Phrase:
    """Tokens `start` to `end` (exclusive) of a sentence. Indexes are the sentence's, not the phrase's."""

    sentence: Sentence
    start: int
    end: int

    @classmethod
    def of(cls, sentence: Sentence) -> Phrase:
        return cls(sentence, 0, len(sentence.tokens)).trimmed()

    @classmethod
    def parsed(cls, text: str, like: Sentence) -> Phrase:
        """A sentence of our own making, which no step can cite."""
        return cls.of(Sentence(text, 0, len(text), like.analyzer))

    def __len__(self) -> int:
        return max(0, self.end - self.start)

    def __iter__(self) -> Iterator[int]:
        return iter(range(self.start, self.end))

    def __contains__(self, at: object) -> bool:
        return at in range(self.start, self.end)

    @property
    def tokens(self) -> Sequence[Token]:
        return self.sentence.tokens[self.start : self.end]

    @property
    def span(self) -> Span:
        return self.sentence.span(self.start, self.end)

    @property
    def text(self) -> str:
        return self.span.text if self else ""

    @property
    def head(self) -> int:
        """The token that the others depend on."""
        tokens = self.sentence.tokens
        outer = [at for at in self if tokens[at].head not in self]
        return max(outer, key=lambda at: sum(token.head == at for token in self.tokens))

    @property
    def noun(self) -> int:
        """The head of a noun phrase: the last of its first run of nouns, or else its last word."""
        tokens = self.sentence.tokens
        units = {at for figure, _ in self.quantities if figure.end < self.end for at in figure}
        nouns = (
            at for at in self if tokens[at].pos in NOMINAL and tokens[at].tag != "PRP$" and at not in units
        )
        last = (at for at in nouns if at + 1 == self.end or not _goes_on(tokens[at + 1]))
        return next(last, self.end - 1)

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(extras_of(self.sentence.analyzer).terms(self.text))

    @property
    def quantities(self) -> list[tuple[Phrase, Quantity]]:
        tokens, found = self.sentence.tokens, []
        for quantity in self.sentence.quantities:
            covered = [
                at for at in self if quantity.start < tokens[at].end and tokens[at].start < quantity.end
            ]
            if covered and quantity.measures:
                found.append((Phrase(self.sentence, covered[0], covered[-1] + 1), quantity))
        return found

    @property
    def governors(self) -> list[Governor]:
        return [governor for token in self.tokens for governor in token.governors]

    @property
    def tense(self) -> str:
        """That of its first finite verb."""
        verb = next((token for token in self.tokens if token.tag in FINITE), None)
        return "" if verb is None else "future" if verb.lemma == "will" else _TENSES.get(verb.tag, "")

    def norm(self, at: int) -> str:
        """Empty outside the phrase."""
        return self.sentence.tokens[at].norm if at in self else ""

    def find(self, wanted: Container[str]) -> int | None:
        return next((at for at in self if self.norm(at) in wanted), None)

    def before(self, at: int) -> Phrase:
        return Phrase(self.sentence, self.start, max(self.start, min(at, self.end)))

    def since(self, at: int) -> Phrase:
        return Phrase(self.sentence, min(self.end, max(at, self.start)), self.end)

    def trimmed(self) -> Phrase:
        """Without the punctuation at its ends."""
        kept = [at for at in self if words(self.sentence.tokens[at].text)]
        return Phrase(self.sentence, kept[0], kept[-1] + 1) if kept else self.before(self.start)

    def dependents(self, head: int, *roles: str) -> list[int]:
        """A role stands for its subtypes too."""
        tokens = self.sentence.tokens
        return [at for at in self if tokens[at].head == head and tokens[at].role.startswith(roles)]

    def below(self, head: int) -> Phrase:
        """From the first to the last token that depends on `head`, however remotely."""
        tokens, found = self.sentence.tokens, [head]
        for above in found:
            found += (at for at in self if tokens[at].head == above)
        return Phrase(self.sentence, min(found), max(found) + 1).trimmed()

    def key(self) -> tuple[str, ...]:
        """What two mentions of one thing have in common. A pronoun stands for its referent."""
        referent = self.sentence.referents.get(self.start) if len(self) == 1 else None
        said = words(referent.text) if referent else (w for t in self.tokens for w in words(t.lemma))
        return tuple(word for word in said if word not in word_list("articles"))

    def is_stated(self) -> bool:
        """Whether nothing denies, reports or supposes it."""
        return all(each.asserts and each.projection.polarity is Polarity.UP for each in self.governors)


def _goes_on(token: Token) -> bool:
    return token.pos in ("NOUN", "PROPN") or token.tag in ("POS", "HYPH")


class Clause(NamedTuple):
    """`lead` is whatever stands before the subject: "In 2020"."""

    lead: Phrase
    subject: Phrase
    predicate: Phrase

    @property
    def whole(self) -> Phrase:
        return Phrase(self.subject.sentence, self.lead.start, self.predicate.end)


def is_short(sentence: Sentence) -> bool:
    return sentence.end - sentence.start <= _LONGEST


def coordinated(sentence: Sentence) -> list[Phrase]:
    """The parts that a sentence asserts side by side: "Ann is 34" and "Bob is 29"."""
    whole = Phrase.of(sentence)
    if not whole:
        return []
    others = whole.dependents(whole.head, "conj", "parataxis")
    contrasted = (at for at in whole.dependents(whole.head, "advcl") if at > whole.head)
    others += (at for at in contrasted if whole.norm(whole.below(at).start) in _CONTRASTS)
    others = [at for at in others if whole.dependents(at, "nsubj")]
    edges = sorted({whole.start, *(whole.below(at).start for at in others), whole.end})
    parts = [Phrase(sentence, start, end).trimmed() for start, end in pairwise(edges)]
    if any(part.norm(part.start) in ("or", "nor") for part in parts):
        return [whole]
    opened = (*_CONTRASTS, *_CONNECTIVES)
    return [
        part.since(part.start + (part.norm(part.start) in opened)).trimmed()
        for part in parts
        if len(part) > 1
    ]


def clause_of(phrase: Phrase) -> Clause | None:
    """The phrase as a subject and its predicate, if it is one."""
    if not phrase:
        return None
    head = phrase.head
    subjects = [at for at in phrase.dependents(head, "nsubj") if at < head]
    # A parser may take each half of "ITX-Pro" for a subject, and leave "at least" outside one.
    if not subjects or any(phrase.norm(at - 1) != "-" for at in subjects[1:]):
        return None
    subject = Phrase(phrase.sentence, phrase.below(subjects[0]).start, phrase.below(subjects[-1]).end)
    if phrase.before(subject.start).text.lower() in ("at least", "at most"):
        subject = phrase.before(subject.end)
    predicate = phrase.since(subject.end).trimmed()
    if subject.find((",",)) and phrase.norm(subject.end) == ",":
        return None  # An aside says more than the clause does: "Orbis, a bank, is large".
    return Clause(phrase.before(subject.start).trimmed(), subject, predicate) if predicate else None

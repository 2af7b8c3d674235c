"""Knowledge sources, and the one way that provers ask them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Protocol

from natproof.api.errors import PluginError, blame
from natproof.api.stopping import checkpoint
from natproof.logic.natop import NatOp
from natproof.logic.proof import Fact

_CLOSING_MARKS = " .,;:!?…。"


@dataclass(frozen=True, slots=True)
class Relation:
    """How an evidence phrase stands to a claim phrase, out of context.

    With `places_only` it holds only where both name a place: what is in Oslo is in Norway, but Oslo is not
    a kind of Norway. `otherwise` is then what holds of the phrases elsewhere, if anything does.
    """

    op: NatOp
    reason: str = ""
    confidence: float = 1.0
    places_only: bool = False
    otherwise: Relation | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "op", NatOp(self.op))
        if not isinstance(self.reason, str):
            raise TypeError(f"a relation's reason is text, not {self.reason!r}")
        if not 0 <= self.confidence <= 1:
            raise ValueError(f"a relation's confidence is from 0 to 1, not {self.confidence!r}")


class Source(Protocol):
    """Relates two bare phrases."""

    def relate(self, claim: str, evidence: str) -> Relation | None:
        """The relation, or `None` if the source does not know."""


class PreparingSource(Source, Protocol):
    """A source with the optional method that lets it fetch in bulk."""

    def prepare(self, claim_phrases: Sequence[str], evidence_phrases: Sequence[str]) -> None:
        """Called once for a claim, before any question, with the phrases likely to be asked about."""


class TermSource(Source, Protocol):
    """A source with the optional method that says which phrases are its terms."""

    def knows(self, phrase: str) -> bool:
        """Whether the whole phrase is one term. Provers then keep it whole, and ask about terms alone."""


class Function(Protocol):
    """Arithmetic that a plugin adds. It may have `cues`, the words that ask for it; by default, its name.

    A source offers it to provers in `functions`, a mapping from the name that it is registered under.
    """

    def compute(self, values: Sequence[Fraction]) -> Fraction | int:
        """The exact result, in the unit of the values."""


class Selected(NamedTuple):
    """A source in a run. `named` is true if the user asked for it, false for a default."""

    name: str
    source: Source
    named: bool


class Answer(NamedTuple):
    """A relation with the source that vouches for it."""

    source: str
    op: NatOp
    reason: str
    confidence: float
    named: bool
    places_only: bool = False

    def fact(self, claim: str, evidence: str) -> Fact:
        """The answer about these two phrases, for `Proof.facts`."""
        return Fact(self.source, claim, evidence, self.op, self.reason)

    @property
    def binding(self) -> bool:
        """A certain answer from a source that the user named: believed over defaults and models."""
        return self.named and self.confidence >= 1


Phrases = Callable[[], tuple[Sequence[str], Sequence[str]]]


class Sources:
    """The selected sources, for one claim. Answers are remembered for that claim alone.

    `believed` has each answer that `relate` has given, by its two phrases.
    """

    def __init__(self, selected: Iterable[Selected], phrases: Phrases | None = None) -> None:
        self.selected = tuple(selected)
        self.any_named = any(entry.named for entry in self.selected)
        self.believed: dict[tuple[str, str], Answer] = {}
        self._phrases = phrases
        self._answers: dict[tuple[str, str], tuple[Answer, ...]] = {}

    def __contains__(self, name: str) -> bool:
        return any(entry.name == name for entry in self.selected)

    def relate(self, claim: str, evidence: str, *, places: bool = False) -> Answer | None:
        """The answer to believe."""
        answer = next(iter(self.ask(claim, evidence, places=places)), None)
        if answer:
            self.believed[claim, evidence] = answer
        return answer

    def ask(self, claim: str, evidence: str, *, places: bool = False) -> tuple[Answer, ...]:
        """Every source's answer: binding ones first, then the most confident, then in order of selection.

        An answer that holds of places only is left out, unless `places` says that both phrases name one.
        """
        answers = self._answers.get((claim, evidence))
        if answers is None:
            if self._phrases:
                self._prepare(self._phrases)
            found = [answer for entry in self.selected for answer in _ask(entry, claim, evidence)]
            found.sort(key=lambda answer: (not answer.binding, -answer.confidence))
            answers = self._answers[claim, evidence] = tuple(found)
        return tuple(answer for answer in answers if places or not answer.places_only)

    def knows(self, phrase: str) -> bool:
        """Whether a source that the user named says that the phrase is one of its terms."""
        if self._phrases:
            self._prepare(self._phrases)
        checkpoint()
        for entry in self.selected:
            try:
                if entry.named and (knows := getattr(entry.source, "knows", None)) and knows(phrase):
                    return True
            except Exception as error:
                raise blame(f"source {entry.name!r}", error) from error
        return False

    def relate_named(self, claim: str, evidence: str, *, places: bool = False) -> Answer | None:
        """The answer to believe among the sources that the user named. Nothing is remembered."""
        if self._phrases:
            self._prepare(self._phrases)
        found = (answer for entry in self.selected if entry.named for answer in _ask(entry, claim, evidence))
        fitting = (answer for answer in found if places or not answer.places_only)
        return max(fitting, key=lambda answer: answer.confidence, default=None)

    def _prepare(self, phrases: Phrases) -> None:
        listed = None
        for entry in self.selected:
            if prepare := getattr(entry.source, "prepare", None):
                listed = listed or phrases()
                try:
                    prepare(*map(list, listed))
                except Exception as error:
                    raise blame(f"source {entry.name!r}", error) from error
        self._phrases = None


def _ask(entry: Selected, claim: str, evidence: str) -> list[Answer]:
    checkpoint()
    try:
        relation = entry.source.relate(claim, evidence)
        # A chunk takes in the stop after it. The phrases as written go first, for the sake of "Acme Inc.".
        bare = claim.rstrip(_CLOSING_MARKS), evidence.rstrip(_CLOSING_MARKS)
        if relation is None and bare != (claim, evidence) and all(bare):
            relation = entry.source.relate(*bare)
    except Exception as error:
        raise blame(f"source {entry.name!r}", error) from error
    answers = []
    while relation is not None:
        if not isinstance(relation, Relation):
            raise PluginError(
                f"source {entry.name!r} returned {relation!r:.80}, not a natproof.Relation or None"
            )
        reason, confidence = relation.reason or f"{entry.name} says so", float(relation.confidence)
        answers.append(Answer(entry.name, relation.op, reason, confidence, entry.named, relation.places_only))
        relation = relation.otherwise
    return answers

"""What a conversation's turns are evidence for."""

from __future__ import annotations

from natproof.api.analysis import Analyzer, Sentence, extras_of
from natproof.engine.verification import Claim
from natproof.inputs.conversations import Call
from natproof.inputs.records import AnswerRecord, ConversationRecord
from natproof.logic.natop import NatOp
from natproof.logic.proof import Mutation, Passage, Span
from natproof.logic.words import words


class Dialogue:
    """`question` stands alone, and `evidence` lacks the user's words. A plain record is left as it is."""

    def __init__(self, record: AnswerRecord, analyzer: Analyzer) -> None:
        self._extras = extras_of(analyzer)
        self._talk = record.conversation if isinstance(record, ConversationRecord) else None
        self.question, self.evidence, self._users = record.question, record.contexts, frozenset[int]()
        if self._talk:
            first = len(record.contexts) - len(self._talk.passages)
            self._users = frozenset(first + at for at in self._talk.from_user)
            self.evidence = tuple(
                Passage("") if at in self._users else p for at, p in enumerate(record.contexts)
            )
        if self._talk and record.question:
            asked = Sentence(record.question, 0, len(record.question), analyzer)
            self.question = self._extras.standalone(asked, self._talk.earlier)

    def limited(self, claim: Claim) -> Claim:
        """The user's words show what the user said, not that it is so. A request does not narrow a deed."""
        if self._needed(claim.span):
            claim = claim._replace(scope=tuple(each for each in claim.scope if each.kind != "question"))
        return claim if self._extras.reports_user(claim.wording) else claim._replace(hidden=self._users)

    def undone(self, span: Span) -> list[Mutation]:
        """The objection to words such as "I've refunded it", if no call that could have done so succeeded."""
        if (needed := self._needed(span)) is None:
            return []
        # Of two refunds, the one meant is the one whose order is named.
        shared = {call: len({*words(call.arguments)} & {*words(span.text)}) for call in needed}
        meant = [call for call in needed if shared[call] == max(shared.values())]
        if any(call.bears_out(span.text) for call in meant):
            return []
        ending = "has not finished" if meant and meant[-1].unfinished else "did not succeed"
        reason = f"the call to “{meant[-1].name}” {ending}" if meant else "no tool was called to do it"
        return [Mutation(span, None, NatOp.INDEPENDENT, "engine", reason)]

    def _needed(self, span: Span) -> list[Call] | None:
        """The calls that could have done what these words say was done; `None` if they say no such thing."""
        calls = self._talk.calls if self._talk else ()
        found = self._extras.calls_needed(span.text, [call.name for call in calls]) if self._talk else None
        return None if found is None else [calls[at] for at in found]

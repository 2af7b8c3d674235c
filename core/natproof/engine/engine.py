"""The engine: read, analyse, propose, check."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from natproof.api.analysis import Analyzer, Sentence, sentences_of
from natproof.api.errors import InputError, NatproofError, PluginError, blame
from natproof.api.problem import Problem, Progress, Prover, Retriever
from natproof.api.result import Failure, Result
from natproof.api.sources import Answer, Source, Sources
from natproof.engine.claims import claims_of, instruction
from natproof.engine.conflict import Sides, both_sides
from natproof.engine.conjunction import support_of
from natproof.engine.copies import copied
from natproof.engine.dialogue import Dialogue
from natproof.engine.findings import findings_of
from natproof.engine.language import readable, why_unread
from natproof.engine.objections import objected, objections, overruled
from natproof.engine.proposals import Proposer
from natproof.engine.restating import Restatement
from natproof.engine.verification import Claim, Finding, Skipped, Verification
from natproof.evidence.citing import as_written
from natproof.evidence.index import DocumentCache
from natproof.evidence.ranking import pose
from natproof.inputs.records import AnswerRecord, read_record, rows_of
from natproof.inputs.rows import NEEDS_INDEX, Row, read_evidence, read_question, row_id
from natproof.loading.assembly import DEFAULT_PROVER, Assembly
from natproof.loading.registry import Registry, installed
from natproof.logic.automaton import Verdict
from natproof.logic.checker import Checked, ProofError, check
from natproof.logic.natop import NatOp
from natproof.logic.proof import Mutation, Proof, Span, Usage
from natproof.logic.words import has_words

EvidenceLike = Any
"""One passage or any iterable of them, in any form that `read_evidence` takes."""

DEFAULT_RETRIEVER = "bm25"
RETRIEVED_PASSAGES = 5


class _Posed(NamedTuple):
    row: Row
    restated: Restatement
    problems: list[Problem]
    objections: list[Mutation]


class Engine:
    """Loads a prover and its sources once, and proves any number of claims. Safe across threads.

    A plugin is chosen by `NAME[:LOCATION]`, or passed ready-made. `sources` add to the defaults, `without`
    takes sources away, and `settings` maps `"NAME.KEY"` to a value. With an `index`, or a `retriever` other
    than the default, evidence is found for any claim that brings none. With `prover=None` no prover is
    loaded, and the engine can only `pose` and `relate`.
    """

    def __init__(
        self,
        prover: str | Prover | None = DEFAULT_PROVER,
        sources: Iterable[str | Source] = (),
        *,
        without: Iterable[str] = (),
        settings: Mapping[str, object] | None = None,
        analyzer: str | Analyzer = "english",
        index: str | os.PathLike[str] | None = None,
        retriever: str | Retriever = DEFAULT_RETRIEVER,
        batch_size: int = 16,
        registry: Registry | None = None,
    ) -> None:
        if batch_size < 1:
            raise InputError(f"the batch size must be at least 1, not {batch_size}")
        registry = registry or installed()
        assembly = Assembly(registry, settings or {})
        self._check = partial(check, functions=registry.function)
        self.batch_size = batch_size
        self.retriever_name, self.retriever = _retriever(assembly, retriever, index)
        self.sources = assembly.sources(sources, without)
        self.analyzer = assembly.analyzer(analyzer)
        made: tuple[str, Any] = ("", None) if prover is None else assembly.make("prover", prover)
        self.prover_name, self.prover = made
        assembly.finish()
        self._assembly = assembly
        self._proposer = Proposer(self.prover_name, self.prover)
        self._documents = DocumentCache(self.analyzer)
        # Plugins need not be written for threads, so only one thread at a time is inside them.
        self._lock = threading.RLock()

    def digest(self) -> str:
        """A key for a cache of results. It differs between engines that may give different ones."""
        return self._assembly.digest

    def within(self, documents: Iterable[str]) -> Engine:
        """This engine, searching only these documents of its index. Nothing is loaded again."""
        narrow = getattr(self.retriever, "within", None)
        if narrow is None:
            lacking = (
                f"retriever {self.retriever_name!r} has no within()"
                if self.retriever
                else "there is no index"
            )
            raise InputError(f"the search cannot be kept to named documents: {lacking}")
        narrowed = copy(self)
        with self._lock:
            narrowed.retriever = narrow([documents] if isinstance(documents, str) else list(documents))
        return narrowed

    def prove(self, claim: str, evidence: EvidenceLike = (), *, question: str | None = None) -> Result:
        """Prove one claim. Raises `InputError` or `PluginError` where `prove_many` gives a `Failure`."""
        row = Row.read({"claim": claim, "evidence": evidence, "question": read_question(question)}, 1)
        [outcome] = self._prove([row])
        if isinstance(outcome, NatproofError):
            raise outcome
        return outcome

    def prove_many(self, rows: Iterable[Mapping[str, Any] | Row | Failure]) -> Iterator[Result | Failure]:
        """Prove rows as in a claims file: lazily, in batches and in order. A bad row costs only itself."""
        read = (_read(record, number) for number, record in enumerate(rows_of(rows), 1))
        while batch := list(islice(read, self.batch_size)):
            outcomes = iter(self._prove([row for row in batch if isinstance(row, Row)]))
            for row in batch:
                outcome = next(outcomes) if isinstance(row, Row) else row
                yield Failure.of(row.id, outcome) if isinstance(outcome, NatproofError) else outcome

    def verify(
        self,
        text: str,
        evidence: EvidenceLike = (),
        *,
        question: str | None = None,
        citations: bool = False,
        progress: Progress | None = None,
    ) -> Verification:
        """Prove each claim of an answer or a document. A claim that fails costs only itself.

        With `citations`, a sentence that cites `[n]` is proved against the n-th passage alone.
        """
        record = AnswerRecord(None, text, read_evidence(evidence), read_question(question))
        return self._verify(record, citations, progress)

    def _verify(
        self, record: AnswerRecord, citations: bool, progress: Progress | None = None
    ) -> Verification:
        text, passages = record.answer, record.contexts
        if citations and not passages:
            raise InputError("citations name passages by their number, so the evidence must be given")
        claims, findings, skipped = list[Claim](), list[Finding](), dict[Span, Skipped]()
        with self._lock:
            dialogue = Dialogue(record, self.analyzer)
            stated, aside = claims_of(text, self.analyzer, dialogue.question)
            for claim in stated:
                if raised := dialogue.undone(claim.span):
                    findings.append(objected(claim.span, raised, passages, self.prover_name))
                else:
                    claims.append(dialogue.limited(claim))
            for at, statement in enumerate(aside):
                span = Span(*statement.extent, text[slice(*statement.extent)])
                found = self.with_evidence(Row(None, span.text, dialogue.evidence)).evidence
                raised = [*dialogue.undone(span), *objections(statement, text, self._documents.open(found))]
                if raised:
                    shown = passages if found == dialogue.evidence else found
                    findings.append(objected(span, raised, shown, self.prover_name))
                    continue
                skipped[span] = Skipped(span.start, span.end, span.text, statement.skipped)
                told = instruction(statement, aside[max(0, at - 1) : at + 2], text)
                if told and any(span.text in each.text for each in found):
                    claims.append(dialogue.limited(told))
        claims.sort(key=lambda claim: claim.span.start)
        total, report = len(findings) + len(claims), progress or (lambda *_: None)
        report("verifying", len(findings), total)
        proved = findings_of(claims, passages, self.prove_many, citations=citations)
        for done, finding in enumerate(proved, len(findings) + 1):
            # A line of code that is the evidence's own is at fault only if it is for something else.
            if finding.claim.span not in skipped or finding.status != "unsupported" or finding.citation_fault:
                findings.append(finding)
                skipped.pop(finding.claim.span, None)
            report("verifying", done, total)
        findings.sort(key=lambda finding: finding.claim.span.start)
        return Verification(
            text, passages, tuple(findings), (*skipped.values(),), dialogue.question, record.id
        )

    def verify_many(
        self, records: Iterable[Any], *, citations: bool = False
    ) -> Iterator[Verification | Failure]:
        """Verify answers, lazily and in order. A bad record costs only itself.

        A record has an `answer`, its `contexts`, and perhaps an `id` and a `question`, under those names or
        those of ragas or deepeval. `records` may be a data frame or a Hugging Face data set. A record with
        `messages` is a conversation, whose last assistant turn is the answer.
        """
        for number, record in enumerate(rows_of(records), 1):
            if not isinstance(record, AnswerRecord | Failure):
                record = read_record(record, number, f"row {number}", retrieves=self.retriever is not None)
            yield record if isinstance(record, Failure) else self._verify_record(record, citations)

    def _verify_record(self, record: AnswerRecord, citations: bool) -> Verification | Failure:
        try:
            return (self.within(record.documents) if record.documents else self)._verify(record, citations)
        except NatproofError as error:
            return Failure.of(record.id, error)
        except Exception as error:
            return Failure.of(record.id, blame("reading the answer", error))

    def relate(self, claim: str, evidence: str) -> tuple[Answer, ...]:
        """Each selected source's answer for two phrases, the one to believe first."""
        with self._lock:
            return Sources(self.sources, lambda: ([claim], [evidence])).ask(claim, evidence, places=True)

    def with_evidence(self, row: Row) -> Row:
        """The row itself or, if it brings no evidence and there is a retriever, with what that finds."""
        if any(passage.text and not passage.text.isspace() for passage in row.evidence):
            return row
        if self.retriever is None:
            if row.gold_sets is not None:
                raise InputError(NEEDS_INDEX)
            return row
        try:
            with self._lock:
                query = " ".join(filter(None, [row.question, *(each.text for each in row.scope), row.claim]))
                found = read_evidence(self.retriever.retrieve(query, RETRIEVED_PASSAGES))
        except Exception as error:
            raise blame(f"retriever {self.retriever_name!r}", error) from error
        return replace(row, evidence=found)

    def pose(self, row: Row) -> list[Problem]:
        """A problem for each sentence of the claim as written. One with no evidence is not for a prover."""
        sentences = [s for s in sentences_of(row.claim, self.analyzer) if has_words(s.text)]
        if not sentences:
            return [Problem.pose(Sentence(row.claim, 0, len(row.claim), self.analyzer), (), (), ())]
        return self._pose(sentences, row)

    def _pose(self, sentences: Sequence[Sentence], row: Row) -> list[Problem]:
        with self._lock:
            index = self._documents.open(row.evidence)
            return [readable(pose(index, sentence, self.sources)) for sentence in sentences]

    def _prove(self, rows: Sequence[Row]) -> list[Result | NatproofError]:
        if self.prover is None:
            raise InputError("this engine was made with prover=None, so it cannot prove; name a prover")
        with self._lock:
            posed = [self._try_pose(row) for row in rows]
            problems = [p for each in posed if isinstance(each, _Posed) for p in each.problems if p.evidence]
            proved = iter(both_sides(self._proposer, problems))
            return [
                self._conclude(each, [next(proved) if p.evidence else _unsupported(p) for p in each.problems])
                if isinstance(each, _Posed)
                else each
                for each in posed
            ]

    def _try_pose(self, row: Row) -> _Posed | NatproofError:
        try:
            row = self.with_evidence(row)
            restated, index = Restatement(row, self.analyzer), self._documents.open(row.evidence)
            raised = [step for each in restated.statements for step in objections(each, row.claim, index)]
            return _Posed(row, restated, self._pose(restated.sentences, row), raised)
        except NatproofError as error:
            return error
        except Exception as error:
            return blame("reading the row", error)

    def _conclude(self, posed: _Posed, proved: Sequence[Sides | NatproofError]) -> Result | NatproofError:
        row, restated, parts, raised = posed
        sides = []
        for each in proved:
            if isinstance(each, NatproofError):
                return each
            sides.append(each)
        usage = Usage.total(each.usage for each in sides)

        def joined(proofs: Iterable[Proof]) -> tuple[Proof, Checked]:
            written = [replace(proof, mutations=as_written(proof.mutations, parts)) for proof in proofs]
            whole = restated.joined(written, lambda text, steps: self._check(text, row.evidence, steps))
            whole = copied(row, whole, self.analyzer) or overruled(whole, row.claim, raised)
            return whole, self._check(row.claim, row.evidence, whole.mutations)

        sides, conflict = restated.refutations_first(sides), None
        try:
            whole, checked = joined(each.proof for each in sides)
            if checked.verdict is not Verdict.NOT_ENOUGH_INFO and any(each.opposite for each in sides):
                _, conflict = joined(each.opposite or each.proof for each in sides)
        except ProofError as fault:
            return PluginError(f"prover {self.prover_name!r} gave a proof that does not check: {fault}")
        if conflict and conflict.verdict in (checked.verdict, Verdict.NOT_ENOUGH_INFO):
            conflict = None
        return Result(
            row.id,
            row.claim,
            row.evidence,
            checked.verdict,
            whole.confidence,
            self.prover_name,
            checked.steps,
            row.label,
            conflict,
            support_of(whole),
            scope=restated.scope,
            statement=restated.statement,
            facts=tuple(dict.fromkeys(fact for each in sides for fact in each.facts)),
            usage=usage,
        )


def _retriever(
    assembly: Assembly, choice: str | Retriever, index: str | os.PathLike[str] | None
) -> tuple[str, Retriever | None]:
    if index is None:
        return ("", None) if choice == DEFAULT_RETRIEVER else assembly.make("retriever", choice)
    if not isinstance(choice, str) or ":" in choice:
        raise InputError("give the retriever its location once: as the index, or as NAME:LOCATION")
    return assembly.make("retriever", f"{choice}:{os.fspath(index)}")


def _read(record: Mapping[str, Any] | Row | Failure, number: int) -> Row | Failure:
    if isinstance(record, Row | Failure):
        return record
    try:
        return Row.read(record, number)
    except InputError as error:
        return Failure(row_id(record, number), f"row {number}: {error}")


def _unsupported(problem: Problem) -> Sides:
    reason = "no sentence of the evidence bears on it" if problem.passages else "there is no evidence"
    reason = why_unread(problem) or reason
    return Sides(Proof([Mutation(problem.claim.span(), None, NatOp.GENERAL, "engine", reason)]))

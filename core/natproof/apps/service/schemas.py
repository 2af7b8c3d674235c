"""What the routes take and give, for validation and for the OpenAPI document."""

from __future__ import annotations

import base64
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from natproof.api import limits
from natproof.api.analysis import ContextKind
from natproof.api.errors import InputError
from natproof.engine.verification import Status
from natproof.files.text import Upload
from natproof.logic.automaton import State, Verdict
from natproof.logic.natop import NatOp

# One request must not hold the prover for many minutes.
MAX_TEXT_CHARS = 100_000
_MOST_FILES = 100


class _Request(BaseModel):
    """An unknown field is refused, so that nobody believes that a `source` or an `index` was used."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Origin(_Request):
    document: str
    sentence: int | None = None
    start: int | None = None


class Passage(_Request):
    text: str
    title: str | None = Field(None, max_length=limits.MAX_TITLE_CHARS)
    links: list[list[str]] = Field([], description="Pairs of an anchor text and the title that it points to.")
    origin: Origin | None = None
    anchors: list[list[int | str]] = Field([], description="Where in its file extracted text is.")
    in_folder: bool = Field(
        False, description="A folder's file, whose text is given back only if it is cited."
    )


class File(_Request):
    name: str = Field(
        min_length=1, max_length=255, description="Its ending gives the format. No path is opened."
    )
    content: str = Field(description="The file's bytes, in base64.")

    def upload(self) -> Upload:
        try:
            content = base64.b64decode("".join(self.content.split()), validate=True)
        except ValueError:
            raise InputError(f"the content of {self.name} is not base64") from None
        return Upload(self.name, content)


class EvidenceRequest(_Request):
    evidence: str | list[str | Passage] | None = Field(
        None, description="Text or Markdown. If there is none and the service has an index, that is searched."
    )
    files: list[File] = Field([], max_length=_MOST_FILES, description="More evidence, after `evidence`.")
    question: str | None = Field(
        None, max_length=limits.MAX_CLAIM_CHARS, description="What the claim or the text is an answer to."
    )
    prover: str | None = Field(None, description="One of those that /health lists; by default the first.")


class ProveRequest(EvidenceRequest):
    claim: str = Field(min_length=1, max_length=limits.MAX_CLAIM_CHARS, examples=["Rex is a dog."])
    id: str | int | None = None
    label: str | None = None


class VerifyRequest(EvidenceRequest):
    text: str | None = Field(
        None, min_length=1, max_length=MAX_TEXT_CHARS, examples=["Rex is a dog. He is not a cat."]
    )
    messages: list[dict[str, Any]] | None = Field(
        None,
        description="A conversation in OpenAI's or Anthropic's shape. With no `text`, it ends in the answer.",
    )
    system: str | list[dict[str, Any]] | None = Field(None, description="The conversation's system prompt.")
    citations: bool = Field(
        False, description="Prove a sentence that cites [n] against the n-th passage alone."
    )


class Offsets(BaseModel):
    """They count code points."""

    start: int
    end: int


class Span(Offsets):
    text: str


class CitedSpan(Span):
    passage: int
    field: Literal["text", "title"]


Exact = Annotated[float | str, Field(description='A number, or a fraction such as "1/3".')]


class Figure(BaseModel):
    text: str
    value: Exact
    scale: Exact = 1


class Operand(CitedSpan, Figure):
    pass


class Claimed(BaseModel):
    """The values that would make the claim true."""

    low: Exact | None
    high: Exact | None
    strict: bool
    figure: Figure | None = None


class Computed(BaseModel):
    function: str
    operands: list[Operand]
    value: float
    unit: str = ""
    times: Figure | None = None
    claimed: Claimed | None = None


class Step(BaseModel):
    claim: Span | None
    evidence: CitedSpan | None
    op: NatOp
    state: State
    source: str
    reason: str
    probability: float | None = None
    computed: Computed | None = None
    inference: dict[str, list[dict[str, Any]]] | None = None
    stated: str = Field("", description="The words that were proved, if the question supplied some.")


class Fact(BaseModel):
    """What a source said of a phrase of the claim and one of the evidence."""

    source: str
    claim: str
    evidence: str
    op: NatOp
    reason: str


class Usage(BaseModel):
    calls: int
    tokens_in: int
    tokens_out: int


class Proof(BaseModel):
    verdict: Verdict
    steps: list[Step]


class Scope(BaseModel):
    kind: ContextKind
    text: str


class Result(Proof):
    format: int
    id: str | int
    claim: str
    scope: list[Scope] = Field([], description="The question, headings and labels that it was read under.")
    statement: str = Field("", description="What was proved in the place of a short answer.")
    evidence: list[Passage] = Field(
        [], description="Left out of a finding whose documents are given above it."
    )
    confidence: float = Field(description="How sure the prover is of the verdict, from 0 to 1.")
    support: float | None = Field(None, description="The probability that the claim is supported.")
    places: list[str] = Field([], description="Where in files the cited words are, the deciding ones first.")
    prover: str
    facts: list[Fact] = Field([], description="Each answer of a source that the proof or its model used.")
    usage: Usage | None = Field(None, description="What the prover asked of a model, if it reports that.")
    label: str | None = None
    conflict: Proof | None = None


class Error(BaseModel):
    error: str


class Reference(Span):
    read_as: str


class Correction(Span):
    replacement: str


class Finding(Span):
    status: Status
    correction: Correction | None = Field(None, description="What makes a refuted claim a supported one.")
    reason: str | None = Field(None, description="What is wrong with its citation.")
    deciding: Offsets | None
    unsupported: list[Offsets] = Field(description="Every phrase that is refuted or lacks support.")
    references: list[Reference]
    result: Result | Error


class Skipped(Span):
    reason: str


class Verification(BaseModel):
    format: int
    question: str | None = None
    text: str
    evidence: list[Passage]
    counts: dict[Status, int]
    score: float | None = Field(description="The share of findings that are supported; null with none.")
    findings: list[Finding]
    skipped: list[Skipped] = Field(description="What asserts nothing.")


class Check(BaseModel):
    valid: bool
    verdict: Verdict | None = None
    error: str | None = None


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    provers: list[str]
    sources: list[str]
    index: bool


ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": description}
    for status, description in {
        400: "The body is not JSON.",
        408: "The body came too slowly.",
        413: "The body is too large.",
        415: "The body was not sent as application/json.",
        422: "The request cannot be used; the message says why.",
        500: "A plugin failed; the message names it.",
        503: "The service is busy. Try again after Retry-After seconds.",
        504: "The work was stopped at its time limit.",
    }.items()
}

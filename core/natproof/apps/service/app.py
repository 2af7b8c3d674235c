"""The routes."""

import asyncio
import inspect
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any, Literal

from fastapi import Body, FastAPI, Query, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, StreamingResponse
from starlette.exceptions import HTTPException

from natproof.api.errors import InputError, NatproofError, PluginError
from natproof.api.problem import Progress
from natproof.api.result import Failure
from natproof.apps.service import errors, schemas
from natproof.apps.service.limits import LimitMiddleware, Limits
from natproof.apps.service.uploads import UploadReader
from natproof.apps.service.work import Batcher, in_thread
from natproof.engine.engine import Engine
from natproof.engine.verification import Verification
from natproof.files.output import json_line
from natproof.formats.results import check_record
from natproof.inputs.records import read_record
from natproof.inputs.rows import Row, read_evidence, read_text_field
from natproof.logic.checker import ProofError
from natproof.logic.proof import Passage
from natproof.render.pages import proof_fragment, render
from natproof.render.pages.verification import claim_or_answer_fragment, verification_fragment

ProveFormat = Annotated[
    Literal["json", "html"], Query(alias="format", description="`html` gives a fragment.")
]
VerifyFormat = Annotated[
    Literal["json", "html", "progress"],
    Query(
        alias="format", description="`html` gives a fragment; `progress` gives JSON Lines that end in one."
    ),
]

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_JSON_LINES = "application/x-ndjson"
_PROGRESS_SECONDS = 0.2


def create_app(engines: Sequence[Engine], limits: Limits) -> FastAPI:
    """A service that offers these engines by their provers' names. The first is the default."""
    loaded = {engine.prover_name: engine for engine in engines}
    batchers = {engine: Batcher(engine) for engine in engines}
    threads = ThreadPoolExecutor(limits.queue, "natproof-request")
    uploads = UploadReader()
    about = schemas.Health(
        status="ok",
        version=version("natproof"),
        provers=list(loaded),
        sources=[source.name for source in engines[0].sources],
        index=engines[0].retriever is not None,
    )
    # FastAPI's own documentation pages load their scripts from the web.
    app = FastAPI(title="natproof", version=about.version, docs_url=None, redoc_url=None)
    app.add_middleware(LimitMiddleware, limits=limits)
    for kind in (HTTPException, RequestValidationError, NatproofError, TimeoutError):
        app.add_exception_handler(kind, errors.handle)

    def choose(prover: str | None) -> Engine:
        if prover is not None and prover not in loaded:
            raise InputError(f"prover {prover!r:.80} is not loaded; choose from: {', '.join(loaded)}")
        return loaded[prover] if prover else engines[0]

    async def evidence_of(request: schemas.EvidenceRequest) -> tuple[Passage, ...]:
        files = await uploads.read([file.upload() for file in request.files])

        def checked() -> tuple[Passage, ...]:
            passages = (*read_evidence(request.model_dump(include={"evidence"})["evidence"]), *files)
            limits.check_evidence(passages)
            return passages

        return await in_thread(threads, checked)

    @app.post("/prove", response_model=schemas.Result, responses=_or("text/html"), operation_id="prove")
    async def prove(request: schemas.ProveRequest, form: ProveFormat = "json") -> Response:
        """Prove one claim from its evidence."""
        batcher = batchers[choose(request.prover)]
        fields = request.model_dump(exclude={"evidence", "files"})
        async with limits.timing():
            fields["evidence"] = await evidence_of(request)
            row = await in_thread(threads, lambda: Row.read(fields, 1))
            outcome = await batcher.prove(row)
        if isinstance(outcome, Failure):
            raise (InputError if outcome.bad_input else PluginError)(outcome.error)
        if form == "html":
            return _html(await in_thread(threads, lambda: proof_fragment(outcome)))
        return errors.json_response(outcome.to_dict())

    @app.post(
        "/verify",
        response_model=schemas.Verification,
        responses=_or("text/html", _JSON_LINES),
        operation_id="verify",
    )
    async def verify(request: schemas.VerifyRequest, form: VerifyFormat = "json") -> Response:
        """Prove each claim in a text."""
        engine = choose(request.prover)

        async def verified(show: Callable[[Verification], str], progress: Progress | None = None) -> str:
            def work(evidence: Sequence[Passage]) -> str:
                if request.messages or request.text is None:
                    return show(_conversation_verified(engine, request, evidence, limits))
                options: dict[str, Any] = request.model_dump(include={"question", "citations"})
                return show(engine.verify(request.text, evidence, progress=progress, **options))

            async with limits.timing():
                return await in_thread(threads, partial(work, await evidence_of(request)))

        if form == "progress":
            lines = _progress_lines(lambda progress: verified(claim_or_answer_fragment, progress))
            return StreamingResponse(lines, media_type=_JSON_LINES)
        if form == "html":
            return _html(await verified(verification_fragment))
        return Response(
            await verified(lambda found: json_line(found.to_dict())), media_type="application/json"
        )

    @app.post("/check", response_model=schemas.Check, responses=schemas.ERRORS, operation_id="check")
    def check(record: Annotated[dict[str, Any], Body()]) -> Response:
        """Check a saved result, or a claim and evidence with a `proof` in markup. No model is used."""
        try:
            outcome = check_record(record)
        except ProofError as fault:
            outcome = Failure(None, str(fault))
        if isinstance(outcome, Failure):
            return errors.json_response({"valid": False, "error": outcome.error})
        return errors.json_response({"valid": True, "verdict": outcome.verdict})

    @app.get("/health", operation_id="health")
    async def health() -> schemas.Health:
        """What is loaded. It answers even while the queue is full."""
        return about

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        nonce = secrets.token_urlsafe()
        provers = {name: _description(engine.prover) for name, engine in loaded.items()}
        html = render("service.html", about=about, provers=provers, body_bytes=limits.body_bytes, nonce=nonce)
        return _html(html, f"; script-src 'nonce-{nonce}'")

    return app


def _conversation_verified(
    engine: Engine, request: schemas.VerifyRequest, evidence: Sequence[Passage], limits: Limits
) -> Verification:
    if not request.messages:
        raise InputError("give the text to verify as `text`, or a conversation as `messages`")
    fields = request.model_dump(include={"messages", "system", "question"})
    record = read_record(
        fields | {"answer": request.text, "contexts": evidence}, 1, "messages", retrieves=True
    )
    if not isinstance(record, Failure):
        read_text_field(record.answer, "the answer", schemas.MAX_TEXT_CHARS)
        limits.check_evidence(record.contexts)
    [found] = engine.verify_many([record], citations=request.citations)
    if isinstance(found, Failure):
        raise (InputError if found.bad_input else PluginError)(found.error)
    return replace(found, id=None)


async def _progress_lines(draw: Callable[[Progress], Awaitable[str]]) -> AsyncIterator[str]:
    """How far the work is, from time to time, and then its HTML or its error."""
    latest: dict[str, int | None] = {}
    work = asyncio.ensure_future(draw(lambda _, done, total: latest.update(done=done, total=total)))
    try:
        while not work.done():
            if latest:
                yield json_line(dict(latest))
            await asyncio.wait([work], timeout=_PROGRESS_SECONDS)
        yield json_line({"html": work.result()})
    except (NatproofError, TimeoutError) as error:
        yield json_line({"error": str(error), "status": errors.status_of(error)})
    finally:
        work.cancel()


def _description(prover: object) -> str:
    """The first paragraph of its class's own docstring."""
    return inspect.cleandoc(type(prover).__doc__ or "").partition("\n\n")[0]


def _or(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {name: {} for name in media_types}}, **schemas.ERRORS}


def _html(html: str, more_policy: str = "") -> Response:
    return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY + more_policy})

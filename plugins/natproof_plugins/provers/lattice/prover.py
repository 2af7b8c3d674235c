"""The prover: packs the evidence, has the encoder read it, and writes what the head makes of that."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path

from natproof import InputError, NatOp, Problem, Progress, Proof, Sentence, Span, Verdict
from natproof.toolkit import note_model
from natproof_plugins.models import pretrained
from natproof_plugins.models.encoder import DEFAULT_ENCODER, Encoded, Encoder
from natproof_plugins.models.weights import require_weights
from natproof_plugins.provers.lattice.constraints import Stance
from natproof_plugins.provers.lattice.head import FILE, FORMAT, SIZES, Head
from natproof_plugins.provers.lattice.judgement import Judgement
from natproof_plugins.provers.lattice.packing import pack
from natproof_plugins.provers.lattice.phrases import Phrase
from natproof_plugins.provers.lattice.reading import Reading, Request
from natproof_plugins.provers.lattice.routes import proof_of
from natproof_plugins.provers.lattice.steps import operator
from natproof_plugins.provers.reasoning.arithmetic import figures


class Lattice:
    """A neural model judges each phrase of the claim in the light of the evidence.

    `location` is a folder that `natproof train lattice` wrote; without it, `size` picks a shipped head.
    `encoder` is a copy of the head's own.
    """

    def __init__(
        self,
        location: str | None = None,
        *,
        size: str = "base",
        encoder: str | None = None,
        runtime: str = "auto",
    ) -> None:
        if size not in SIZES:
            raise InputError(f"the size must be {' or '.join(SIZES)}, not {size!r}")
        if location and size != "base":
            raise InputError(f"the head in {location} names its own encoder, so leave out the size")
        folder = Path(location) if location else SIZES[size]
        head = Head.load(folder)
        note_model("lattice head", files=[folder / FILE])
        if head.format < FORMAT:
            from natproof_plugins.provers.lattice.older_heads import OlderHead

            head = OlderHead(**vars(head))
        self._head = head
        self._encoder = Encoder(encoder or head.encoder, head.layers, runtime)
        if head.width != self._encoder.width:
            raise pretrained.ModelError(
                f"the head was trained on {head.encoder}, and {encoder} is another model; "
                f"train one for it with `natproof train lattice FILE -o DIR --encoder {encoder}`"
            )
        require_weights(self._encoder.folder, head.encoder_hash, f"the head for {head.encoder}")

    def prove(self, problem: Problem) -> Proof:
        return self.prove_batch([problem])[0]

    def prove_batch(self, problems: Iterable[Problem]) -> list[Proof]:
        """A supported claim is read again with only what its proof cites: other text can hide a fault."""
        judgements = self._judge(Request.of(each, pack(each)) for each in problems)
        proofs, again = list[Proof](), dict[int, tuple[Judgement, Request]]()
        for at, judgement in enumerate(judgements):
            proofs.append(proof_of(judgement))
            if judgement.verdict is Verdict.SUPPORTS and (
                request := judgement.reading.request.cited_by(proofs[at])
            ):
                again[at] = judgement, request
        for at, second in zip(again, self._judge(request for _, request in again.values()), strict=True):
            proofs[at] = proof_of(again[at][0].doubted(second.support))
        return proofs

    def _judge(self, requests: Iterable[Request]) -> Iterator[Judgement]:
        """The encoder works on some requests while others are made and scored."""
        running: deque[tuple[Request, Future[Encoded]]] = deque()
        for request in requests:
            running.append((request, self._encoder.start([request.texts])[0]))
            while running and running[0][1].done():
                yield self._judgement(*running.popleft())
        while running:
            yield self._judgement(*running.popleft())

    def _judgement(self, request: Request, encoded: Future[Encoded]) -> Judgement:
        reading = Reading.of(request, encoded.result(), self._encoder)
        return Judgement.of(reading, self._head, [each.item for each in figures(request.problem)])

    def score_pairs(
        self, problem: Problem, pairs: Sequence[tuple[Span, Span | None]]
    ) -> list[dict[NatOp, float]]:
        """Each operator's probability for pairs of spans that someone else has aligned."""
        cited = [s for s in problem.evidence if any(span and _phrase(s, span) for _, span in pairs)]
        [judgement] = self._judge([Request.of(problem, cited or pack(problem))])
        aligner, found = judgement.reading.aligner, []
        for mine, theirs in pairs:
            phrase = _phrase(problem.claim, mine) or Phrase(problem.claim, 0, len(problem.claim.tokens))
            spans = (_phrase(sentence, theirs) for sentence in aligner.links.evidence.sentences if theirs)
            span = next(filter(None, spans), None)
            pairing = aligner.pair(phrase, span) if span else None
            over = judgement.further[[phrase.overlaps(each) for each in aligner.phrases]]
            supported, unrefuted = over[:, Stance.SUPPORTS].prod(), (1 - over[:, Stance.CONTRADICTS]).prod()
            stances = (
                (1, 0, 0)
                if pairing and pairing.exact_match
                else (supported, 1 - unrefuted, unrefuted - supported)
            )
            found.append(dict.fromkeys(NatOp, 0.0))
            for stance, probability in zip(Stance, stances, strict=True):
                found[-1][operator(pairing, stance) if pairing else NatOp.GENERAL] += max(
                    0.0, float(probability)
                )
        return found

    @staticmethod
    def missing() -> str | None:
        return None if pretrained.cached(DEFAULT_ENCODER) else f"downloads {DEFAULT_ENCODER} on first use"

    @staticmethod
    def train(
        inputs: Sequence[Path],
        output: Path,
        *,
        progress: Progress,
        seed: int = 0,
        encoder: str = DEFAULT_ENCODER,
        rows: int | None = None,
        epochs: int = 3,
        edits: float = 1.0,
        teacher: float = 0.3,
        scratch: bool = False,
    ) -> Mapping[str, object]:
        """Train a head from claims with verdict labels. The same command goes on after an interruption.

        It starts from the shipped head, unless the encoder has none or `scratch` is set. `rows` limits the
        rows read from each file, `edits` is the number of edited copies made of a row on average, and
        `teacher` is the weight of the encoder's own verdict beside the label.
        """
        from natproof_plugins.provers.lattice.training.run import Recipe, train

        return train(inputs, output, Recipe(seed, encoder, rows, epochs, edits, teacher, scratch), progress)


def _phrase(sentence: Sentence, span: Span) -> Phrase | None:
    if (sentence.passage, sentence.field) != (span.passage, span.field):
        return None
    inside = [
        at for at, token in enumerate(sentence.tokens) if token.start < span.end and span.start < token.end
    ]
    return Phrase.of(sentence, inside[0], inside[-1] + 1) if inside else None

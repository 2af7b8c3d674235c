import math

from natproof import Candidate, Mutation, NatOp, Proof, Verdict, best_routes

UNRELATED = 0.01


class Chunkwise:
    def prove(self, problem):
        size = len(problem.claim.chunks)
        # Each sentence is searched alone: chunks of two sentences need not be about the same thing.
        routes = [
            (verdict is not Verdict.NOT_ENOUGH_INFO, route)
            for sentence in problem.evidence
            for verdict, route in best_routes(size, candidates(problem, sentence)).items()
        ]
        _, best = max(routes, key=lambda found: (found[0], found[1].score))
        return Proof([candidate.item for candidate in best.steps], math.exp(best.score))


def candidates(problem, sentence):
    claim = problem.claim
    for at, chunk in enumerate(claim.chunks):
        ours = claim.span(chunk.start, chunk.end)
        step = Mutation(ours, None, NatOp.INDEPENDENT, reason="nothing in the evidence relates to it")
        yield Candidate(at, at + 1, step.op, math.log(UNRELATED), step, cites=False)
        # Only the chunk in the same place, or "Norway beat Brazil" would prove "Brazil beat Norway".
        if len(sentence.chunks) != len(claim.chunks):
            continue
        other = sentence.chunks[at]
        theirs = sentence.span(other.start, other.end)
        for answer in problem.sources.ask(ours.text, theirs.text):
            # A cat is no dog, but Ben can own both.
            if answer.op is not NatOp.ALTERNATION and answer.confidence > UNRELATED:
                op = claim.tokens[chunk.head].projection(answer.op)
                step = Mutation(ours, theirs, op, answer.source, answer.reason, answer.confidence)
                yield Candidate(at, at + 1, op, math.log(answer.confidence), step)

"""A stranger's provers, simple enough for their scores to be worked out on paper."""

import os
import re
from pathlib import Path

import natproof
from natproof import Mutation, NatOp, Proof, Span
from natproof.toolkit import note_model


def words_of(sentence):
    found = re.compile(r"\w+").finditer(sentence.whole, sentence.start, sentence.end)
    return [Span(*word.span(), word[0], sentence.passage) for word in found]


class ByWord:
    """Pairs the claim's words with the last sentence's. Those that differ get `op`, unless a source knows."""

    def __init__(self, op: str = "|", ballast: int = 0):
        self.op = NatOp(op)
        self.ballast = b"x" * ballast

    def prove(self, problem):
        print("a plugin's chatter")
        cited = iter(words_of(problem.evidence[-1]))
        return Proof([self.step(word, next(cited, None), problem) for word in words_of(problem.claim)], 0.75)

    def step(self, claimed, cited, problem):
        if cited is None:
            return Mutation(claimed, None, NatOp(">"))
        if claimed.text == cited.text:
            return Mutation(claimed, cited, NatOp("="), "spelling")
        if answer := problem.sources.relate(claimed.text, cited.text):
            return Mutation(claimed, cited, answer.op, answer.source, answer.reason)
        return Mutation(claimed, cited, self.op)


class Careless:
    """Cites the first sentence, though its verdict is whether the claim stands in any."""

    def __init__(self):
        note_model("careless-1", revision="abc123", files=[Path(__file__)])

    def prove(self, problem):
        stated = any(sentence.text == problem.claim.text for sentence in problem.evidence)
        step = Mutation(problem.claim.span(), problem.evidence[0].span(), NatOp("=" if stated else "#"))
        return Proof([step], usage=natproof.Usage(1, 10, 2))


class Dying:
    def prove(self, problem):
        os._exit(9)


class Drugs:
    def relate(self, claim, evidence):
        return natproof.Relation(NatOp("<")) if (claim, evidence) == ("medicine", "zorbafen") else None


class Optimist:
    def classify(self, rows):
        if any("poison" in claim for claim, _ in rows):
            raise ValueError("it choked")
        return [("SUPPORTS", 0.9)] * len(rows)


@natproof.hookimpl
def register_provers(register):
    register("strict", ByWord)
    register("timid", lambda: ByWord("#"))
    register("careless", Careless)
    register("dying", Dying)


@natproof.hookimpl
def register_sources(register):
    register("drugs", Drugs)


@natproof.hookimpl
def register_baselines(register):
    register("optimist", Optimist)

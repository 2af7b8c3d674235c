"""What the sources that a user named know about a claim and its evidence.

An encoder has never heard of the user's terms, so where a fact licenses it, the encoder reads the evidence
with the claim's term in place of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from natproof import Answer, Fact, Mutation, NatOp, Polarity, Problem, Sentence, Sources, Token, Verdict
from natproof_plugins.lexicon import same_text, word_list
from natproof_plugins.provers.lattice.phrases import Phrase, phrases_of
from natproof_plugins.provers.lattice.wording import Swap
from natproof_plugins.provers.terms import known_terms, related_terms

_TRUSTED = 0.8
_DETERMINING = ("det", "nummod", "nmod:poss")


class TermFact(NamedTuple):
    """A source's answer about a term of the claim and a term of the evidence."""

    claim: Phrase
    evidence: Phrase
    answer: Answer

    @property
    def op(self) -> NatOp:
        """The answer's operator, projected through what stands over the evidence's term."""
        return self.evidence.head.projection(self.answer.op)

    @property
    def replaces(self) -> bool:
        """Whether the evidence stays true with the claim's term in place of its own."""
        return self.op in "=<"

    @property
    def excludes(self) -> bool:
        """Two things that exclude each other can both be owned, but nothing can be both."""
        head, tokens = self.evidence.head, self.evidence.sentence.tokens
        copular = any(t.role == "cop" and tokens[t.head] is head for t in tokens)
        placed = any(t.role == "case" and tokens[t.head] is head for t in tokens)
        predicated = (copular and not placed) or head.role == "appos" or head.pos in ("VERB", "ADJ")
        return self.op in "!|" and predicated

    @property
    def supports(self) -> bool:
        """The claim's negation or quantifier must allow it too, in case the evidence's was missed."""
        head = self.claim.head
        if self.excludes:
            return head.polarity is Polarity.DOWN
        if self.answer.op is NatOp.SPECIFIC and _is_generic(self.claim):
            return False
        return self.replaces and (head.polarity is Polarity.UP or head.projection(self.answer.op) in "=<")

    @property
    def refutes(self) -> bool:
        """Whether it allows a refutation: "a poodle" refutes "no dogs", but not "a dog" "no poodles"."""
        return self.replaces or self.excludes or self.answer.op in "!|"


def find_facts(problem: Problem, window: Sequence[Sentence]) -> list[TermFact]:
    """Trusted answers about a term of the claim that a sentence lacks, with one for each evidence term."""
    found = [
        TermFact(Phrase(*pair.claim), Phrase(*pair.evidence), pair.answer)
        for sentence in window
        for pair in related_terms(problem.claim, sentence, problem.sources)
        if pair.answer.confidence >= _TRUSTED
        and not _has(sentence, Phrase(*pair.claim), Phrase(*pair.evidence))
    ]
    # That two terms exclude each other says nothing, unless one stands where the other does.
    matched = {f.claim for f in found if f.replaces}
    found = [
        f
        for f in found
        if f.answer.op not in "!|" or f.excludes or (_has_same_role(f) and f.claim not in matched)
    ]
    found.sort(key=lambda f: (f.op is not NatOp.EQUIVALENT, not f.replaces, not _has_same_role(f)))
    kept: list[TermFact] = []
    for fact in found:
        if not any(fact.evidence.overlaps(other.evidence) for other in kept):
            kept.append(fact)
    return kept


def relate_words(sources: Sources, claim: Token, evidence: Token) -> Answer | None:
    """A word may be only part of a term, so a certain answer counts only as one of the facts about terms."""
    certain = any(answer.binding for answer in sources.ask(claim.text, evidence.text))
    return None if certain else sources.relate(claim.text, evidence.text)


def swaps_for(facts: Sequence[TermFact], sentence: Sentence) -> list[Swap]:
    swaps = []
    for fact in facts:
        if fact.evidence.sentence is sentence and (fact.replaces or fact.excludes):
            span, term = fact.evidence.span, fact.claim.span.text
            if _has(fact.claim.sentence, fact.evidence, fact.claim):
                term = f"{span.text}, which is {'not ' * fact.excludes}{_with_article(fact.claim).span.text},"
            elif fact.excludes:
                span, term = _with_article(fact.evidence).span, f"not {_with_article(fact.claim).span.text}"
            elif fact.claim.head.pos == "NOUN" and fact.evidence.head.pos == "PROPN":
                span, term = _with_article(fact.evidence).span, _with_article(fact.claim).span.text
            swaps.append(Swap(span.start, span.end, term))
    return swaps


def uncut_phrases(sentence: Sentence, sources: Sources, facts: Sequence[TermFact]) -> list[Phrase]:
    """The sentence's phrases, joined where a term of several words runs from one into the next."""
    terms = [Phrase(*term) for term in known_terms(sentence, sources)]
    terms += (term for fact in facts for term in (fact.claim, fact.evidence))
    phrases = phrases_of(sentence)
    found = phrases[:1]
    for left, right in pairwise(phrases):
        joined = any(term.overlaps(left) and term.overlaps(right) for term in terms)
        found.append(found.pop().through(right) if joined else right)
    return found


def credited(step: Mutation, facts: Sequence[TermFact], verdict: Verdict) -> Mutation:
    """A step of the model's that rests on a fact names its source, and cites the evidence's term."""
    mine, cited = step.claim, step.evidence
    for fact in facts:
        sentence, term = fact.evidence.sentence, fact.evidence.span
        if not (mine and mine.start <= fact.claim.span.start < mine.end):
            continue
        if verdict is Verdict.NOT_ENOUGH_INFO and step.op in ">#" and not fact.supports:
            op = NatOp.GENERAL if fact.op is NatOp.GENERAL else NatOp.INDEPENDENT
            reason = f"{fact.answer.reason}; that gives no support here"
            return replace(step, evidence=term, op=op, source=fact.answer.source, reason=reason)
        if cited is None:
            continue
        in_one_text = (cited.passage, cited.field) == (term.passage, term.field)
        if (fact.replaces or fact.excludes) and in_one_text and sentence.start <= cited.start < sentence.end:
            start, end = min(cited.start, term.start), max(cited.end, term.end)
            cited = replace(cited, start=start, end=end, text=sentence.whole[start:end])
            reason = fact.answer.reason if step.op in "=<" else f"{fact.answer.reason}; {step.reason}"
            return replace(step, evidence=cited, source=fact.answer.source, reason=reason)
    return step


def facts_used(facts: Sequence[TermFact], sources: Sources, steps: Sequence[Mutation]) -> list[Fact]:
    """What a named source told the model, and what any source vouches for in a step."""
    used = [fact.answer.fact(fact.claim.span.text, fact.evidence.span.text) for fact in facts]
    for (claim, evidence), answer in sources.believed.items():
        vouches = any(
            step.source == answer.source
            and step.claim
            and claim in step.claim.text
            and answer.reason in step.reason
            for step in steps
        )
        told = any((fact.source, fact.reason) == (answer.source, answer.reason) for fact in used)
        if (answer.named or vouches) and not told and not same_text(claim, evidence):
            used.append(answer.fact(claim, evidence))
    return used


def _has(sentence: Sentence, term: Phrase, besides: Phrase) -> bool:
    """Whether the term is there outside the other one: "focal seizures" is not about all seizures."""
    wanted, lemmas = ([(t.lemma or t.norm).lower() for t in each.tokens] for each in (term, sentence))
    outside = (at for at in range(len(lemmas)) if not besides.start <= at <= besides.end - len(wanted))
    return any(lemmas[at : at + len(wanted)] == wanted for at in outside)


def _is_generic(term: Phrase) -> bool:
    """Whether it is a bare plural about a whole kind: "Dogs shed" does not follow from "Pugs shed"."""
    head, tokens = term.head, term.sentence.tokens
    determined = any(t.head == term.head_index and t.role in _DETERMINING for t in tokens)
    return head.tag == "NNS" and head.role == "nsubj" and tokens[head.head].tag == "VBP" and not determined


def _has_same_role(fact: TermFact) -> bool:
    return fact.claim.head.role == fact.evidence.head.role


def _with_article(term: Phrase) -> Phrase:
    has_one = term.start > 0 and term.sentence.tokens[term.start - 1].norm in word_list("articles")
    return Phrase(term.sentence, term.start - has_one, term.end)

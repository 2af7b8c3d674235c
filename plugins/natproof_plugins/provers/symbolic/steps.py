"""Cuts the edits into steps along the claim's chunks. The core's search merges steps where it must."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations_with_replacement

from natproof import Candidate, Mutation, NatOp, Sentence, Span, State, best_routes
from natproof.toolkit import words
from natproof_plugins.lexicon import same_text
from natproof_plugins.provers.derivations import NET_EFFECT
from natproof_plugins.provers.restated import Restated
from natproof_plugins.provers.symbolic.edit import REFUTING, SUPPORTING, Edit, Ground
from natproof_plugins.provers.symbolic.tree import Node

# Who vouches for a step that no source does.
RULES = "symbolic"
# A step cites one stretch of the evidence, so what it cites may be this many tokens apart at most.
_WIDEST_GAP = 2
_MOST_MERGED = 12
_LISTING = ("the evidence adds ", "the evidence does not say ")
_PROJECTED = {
    NatOp.SPECIFIC: "the evidence says more than the claim",
    NatOp.GENERAL: "the claim says more than the evidence",
    NatOp.INDEPENDENT: "that settles nothing",
}


def steps_of(claim: Sentence, edits: Sequence[Edit], state: State) -> list[Mutation]:
    """Steps that lead to `state`. Where their order alone would lose it, some are done as one."""
    steps = list(_by_chunk(claim, [_projected(edit, state) for edit in edits], state))
    candidates = [
        Candidate(at, at + 1, step.op, 0.0, step, bool(step.evidence)) for at, step in enumerate(steps)
    ]
    changed = [at for at, step in enumerate(steps) if step.op is not NatOp.EQUIVALENT][:_MOST_MERGED]
    deciding = [at for at in changed if steps[at].op in REFUTING and state is State.R] or changed
    ranges = [
        (a, b + 1)
        for a, b in combinations_with_replacement(changed, 2)
        if any(a <= at <= b for at in deciding)
    ]
    for start, end in (*ranges, (0, len(steps))):
        merged = _merged(claim, steps[start:end], NET_EFFECT[state], edits)
        candidates.append(Candidate(start, end, merged.op, float(start - end), merged, bool(merged.evidence)))
    return [each.item for each in best_routes(len(steps), candidates)[state.verdict].steps]


def _projected(edit: Edit, state: State) -> Edit:
    """What stands over a phrase is mostly before it, and so is the claim's by the time that it is reached."""
    node = edit.claim or edit.evidence
    if node is None or edit.aside or edit.op is NatOp.EQUIVALENT:
        return edit
    governors = [each for each in node.token.governors if not node.start <= each.token < node.end]
    if node.label == "widener":
        return edit._replace(op=edit.op.converse if state is not State.R else NatOp.EQUIVALENT)
    op: NatOp = edit.op
    turning = None
    for governor in governors if node.kind != "word" and edit.ground < Ground.UNKNOWN else ():
        if governor.projection(op) is not op and not (
            op in REFUTING
            and state is not State.N
            and governor.projection(op) not in (*REFUTING, NatOp.COVER)
        ):
            op, turning = governor.projection(op), node.sentence.tokens[governor.token].norm
    if op is edit.op or op not in _PROJECTED:
        return edit._replace(op=op)
    return edit._replace(op=op, reason=f"{edit.reason}; but under “{turning}”, {_PROJECTED[op]}")


def _by_chunk(claim: Sentence, edits: Sequence[Edit], state: State) -> Iterator[Mutation]:
    for start, end in _chunks(claim, edits):
        own = [edit for edit in edits if edit.claim and _reaches(edit, start, end)]
        hosted = [edit for edit in edits if not edit.claim and edit.host and start <= edit.host.start < end]
        cited = [edit.evidence for edit in own if edit.evidence and not edit.cite]
        for edit in hosted:
            near = (
                edit.evidence
                and not edit.source
                and not edit.aside
                and any(_are_near(edit.evidence, node) for node in cited)
            )
            # Detail that the evidence adds can be left out first of all, and then needs no step.
            if (
                edit.op in SUPPORTING
                and not edit.source
                and not (near and state is not State.R and _is_before(edit, cited))
            ):
                continue
            if near:
                own.append(edit)
            elif span := edit.cite or (edit.evidence and edit.evidence.sentence.span(*edit.evidence.extent)):
                yield Mutation(None, span, edit.op, RULES, edit.reason)
        yield _step(claim, start, end, own)


def _is_before(edit: Edit, cited: Sequence[Node]) -> bool:
    return edit.evidence is not None and edit.evidence.start < max(node.start for node in cited)


def _reaches(edit: Edit, start: int, end: int) -> bool:
    """A phrase that has no counterpart is one edit, however many chunks it has."""
    assert edit.claim
    first, last = (edit.claim.start, edit.claim.end) if edit.evidence else edit.claim.extent
    return first < end and start < last


def _chunks(claim: Sentence, edits: Sequence[Edit]) -> list[tuple[int, int]]:
    """The claim's chunks. A bare "is", or one that no edit reaches, goes with the next."""
    found: list[tuple[int, int]] = []
    start = 0
    spans = [(e.claim.start, e.claim.end) if e.evidence else e.claim.extent for e in edits if e.claim]
    changed = [node.start for e in edits if e.op not in SUPPORTING and (node := e.claim or e.host)]
    for _, end, _ in claim.chunks:
        copula = all(token.lemma in ("be", "there") for token in claim.tokens[start:end])
        if copula and end < claim.chunks[-1][1] and not any(start <= at < end for at in changed):
            continue
        if any(first < end and start < last for first, last in spans) and not any(
            a < end < b for a, b in spans
        ):
            found.append((start, end))
            start = end
    found[-1:] = [(found[-1][0] if found else 0, len(claim.tokens))]
    return [_trimmed(claim, start, end) for start, end in found]


def _trimmed(claim: Sentence, start: int, end: int) -> tuple[int, int]:
    def is_mark(at: int) -> bool:
        return claim.tokens[at].norm in ".,;:!" or (
            claim.tokens[at].pos == "PUNCT" and claim.tokens[at].norm in '()"'
        )

    while end - start > 1 and is_mark(end - 1):
        end -= 1
    while end - start > 1 and is_mark(start):
        start += 1
    return start, end


def _are_near(one: Node, other: Node) -> bool:
    if one.sentence is not other.sentence or max(one.start - other.end, other.start - one.end) > _WIDEST_GAP:
        return False
    sentence = one.sentence
    return (
        not isinstance(sentence, Restated)
        or sentence.piece_at(one.start, one.end).unit is sentence.piece_at(other.start, other.end).unit
    )


def _step(claim: Sentence, start: int, end: int, edits: Sequence[Edit]) -> Mutation:
    ours = claim.span(start, end)
    if not edits:
        return Mutation(ours, None, NatOp.EQUIVALENT, RULES, "these words only link the others")
    in_order = sorted(
        edits,
        key=lambda edit: (
            edit.op not in REFUTING or bool(edit.fact),
            node.start if (node := edit.claim or edit.host) else 0,
        ),
    )
    op = reduce(NatOp.joined, (edit.op for edit in in_order))
    ranked = sorted(edits, key=_weight, reverse=True)
    theirs = _cited(claim, start, ranked)
    if theirs and same_text(ours.text, theirs.text) and op is not NatOp.EQUIVALENT:
        # The difference lies outside these words, so they are no evidence for it.
        theirs, op = (theirs, NatOp.EQUIVALENT) if op in SUPPORTING else (None, op)
    reasons = [edit.reason for edit in ranked if edit.op is not NatOp.EQUIVALENT or edit.fact or edit.cite]
    same = theirs is not None and same_text(ours.text, theirs.text)
    plain = next((edit.reason for edit in ranked if edit.reason != "same words"), "same content words")
    reason = _listed(reasons) or ("same words" if same else plain)
    return Mutation(ours, theirs, op, ranked[0].source or RULES, reason)


def _weight(edit: Edit) -> tuple[bool, ...]:
    """Which edit of a step matters most."""
    differs = edit.op is not NatOp.EQUIVALENT
    return edit.op is NatOp.INDEPENDENT, bool(edit.fact), differs, bool(edit.cite), bool(edit.source)


def _cited(claim: Sentence, start: int, ranked: Sequence[Edit]) -> Span | None:
    """From the edit that matters most, over the others next to it, and back over the words that open it."""
    citing = [edit for edit in ranked if edit.evidence or edit.cite]
    heads = (edit for edit in citing if edit.op in REFUTING or (edit.claim and edit.claim.key != "be"))
    main = next(heads, citing[0] if citing else None)
    if main is None or main.cite or main.evidence is None:
        return main and main.cite
    nodes = [main.evidence]
    for _ in ranked:
        others = (edit.evidence for edit in ranked if edit.evidence and edit.evidence not in nodes)
        nodes += [other for other in others if any(_are_near(other, node) for node in nodes)]
    sentence, first, last = nodes[0].sentence, min(n.start for n in nodes), max(n.end for n in nodes)
    opening = claim.tokens[
        start : min(
            (edit.claim.start for edit in ranked if edit.claim and edit.claim.kind != "word"), default=start
        )
    ]
    kinds, norms = {token.pos for token in opening}, {token.norm for token in opening}
    marks = {at for node in nodes for at in node.marks}
    while first and (
        sentence.tokens[first - 1].norm in norms
        or (first - 1 in marks and sentence.tokens[first - 1].pos in kinds)
    ):
        first -= 1
    span = sentence.span(first, last)
    return span if words(span.text) or len(nodes) == 1 else None


def _merged(claim: Sentence, steps: Sequence[Mutation], op: NatOp, edits: Sequence[Edit]) -> Mutation:
    spans = [step.claim for step in steps if step.claim]
    ours = spans[0] if spans else None
    if ours and len(spans) > 1:
        whole = claim.span()
        text = whole.text[ours.start - whole.start : spans[-1].end - whole.start]
        ours = replace(ours, end=spans[-1].end, text=text)
    ranked = sorted(steps, key=lambda step: (step.op not in REFUTING, step.op is NatOp.EQUIVALENT))
    theirs = next((step.evidence for step in ranked if step.evidence and words(step.evidence.text)), None)
    if theirs is None and op is not NatOp.INDEPENDENT and len(steps) > 1:
        theirs = next(edit.evidence.sentence.span() for edit in edits if edit.evidence)
    reasons = [step.reason for step in ranked if step.op is not NatOp.EQUIVALENT] or [
        "the two differ in scope"
    ]
    if op is NatOp.INDEPENDENT:
        reasons.append(
            "but both may be true" if ranked[0].op in REFUTING else "but that does not follow here"
        )
    return _credited(Mutation(ours, theirs, op, ranked[0].source, _listed(reasons)), edits)


def _credited(step: Mutation, edits: Sequence[Edit]) -> Mutation:
    """A merged step that rests on a fact names its source, and cites the term that the fact is about."""
    for edit in edits if step.source == RULES and step.op is not NatOp.INDEPENDENT else ():
        if edit.fact and edit.evidence and edit.op is not NatOp.EQUIVALENT and edit.reason in step.reason:
            sentence, cited = edit.evidence.sentence, step.evidence
            term = sentence.span(edit.evidence.start, edit.evidence.end)
            in_one_text = cited and (cited.passage, cited.field) == (term.passage, term.field)
            if cited and in_one_text and not isinstance(sentence, Restated):
                start, end = min(cited.start, term.start), max(cited.end, term.end)
                cited = replace(cited, start=start, end=end, text=sentence.whole[start:end])
            return replace(step, evidence=cited, source=edit.source)
    return step


def _listed(reasons: Sequence[str]) -> str:
    """Each said once, with the words that one side adds together, and what projects them last."""
    parts = dict.fromkeys(part for reason in reasons for part in reason.split("; "))
    said: dict[str, str] = {}
    for part in sorted(parts, key=lambda part: part.startswith("but ")):
        opening = next((each for each in _LISTING if part.startswith(each)), part)
        said[opening] = f"{said[opening]}, {part.removeprefix(opening)}" if opening in said else part
    return "; ".join(said.values())

"""Carries the relation of two predicates out through the negations, operators and quantifiers over them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from natproof import NatOp
from natproof_plugins.provers.symbolic.edit import Edit, Fit, Ground
from natproof_plugins.provers.symbolic.relations import APART, AROUND, NOTHING, SAME, WITHIN, Holds
from natproof_plugins.provers.symbolic.tree import NEGATION, Node, Operator


class Layer(NamedTuple):
    """Something that both sides have, with its position in each. Layers that `commute` may change places."""

    positions: tuple[float, float]
    apply: Callable[[Holds], Fit]
    commutes: tuple[bool, bool] = (False, False)


def scoped(
    core: Holds, layers: Sequence[Layer], theirs: Sequence[Operator], ours: Sequence[Operator], host: Node
) -> Fit:
    """`theirs` are the evidence's operators, and `ours` the claim's."""
    if not (layers or theirs or ours):
        return Fit(core)
    negations = [[each for each in side if each.kind == NEGATION] for side in (theirs, ours)]
    edits = list(_negation_edits(negations[0], negations[1], host))
    others = [[each for each in side if each.kind != NEGATION] for side in (theirs, ours)]
    layers = [*layers, *_operator_layers(others[0], others[1], host)]
    denials = [[each.position for each in side] for side in negations]
    order = _common_order(layers, denials)
    if order is None:
        edits += (edit for layer in layers for edit in layer.apply(SAME).edits)
        reason = "the same words have another scope in the evidence"
        return Fit(NOTHING, (*edits, Edit(host, None, NatOp.INDEPENDENT, reason, Ground.UNKNOWN)))
    holds, done = core, [0, 0]
    for layer in (*reversed(order), None):
        inside = [sum(not layer or at > layer.positions[side] for at in denials[side]) for side in (0, 1)]
        holds, done = (
            holds.negated(*((now - was) % 2 == 1 for now, was in zip(inside, done, strict=True))),
            inside,
        )
        if layer:
            holds, more = layer.apply(holds)
            edits += more
    return Fit(holds, tuple(edits))


def _common_order(layers: Sequence[Layer], denials: Sequence[Sequence[float]]) -> list[Layer] | None:
    """Outermost first, if the two sides can be read in one order."""

    def arranged(side: int, like: Callable[[Layer], float]) -> list[Layer]:
        def run(layer: Layer) -> object:
            return sum(at < layer.positions[side] for at in denials[side]) if layer.commutes[side] else layer

        written = sorted(layers, key=lambda layer: layer.positions[side])
        return [layer for _, group in groupby(written, run) for layer in sorted(group, key=like)]

    theirs = arranged(0, lambda layer: layer.positions[1])
    return theirs if theirs == arranged(1, theirs.index) else None


def _negation_edits(theirs: Sequence[Operator], ours: Sequence[Operator], host: Node) -> Iterator[Edit]:
    for given, wanted in zip_longest(theirs, ours):
        if given and wanted:
            yield Edit(wanted.word, given.word, NatOp.EQUIVALENT, "both deny it")
        elif wanted:
            yield Edit(wanted.word, None, NatOp.NEGATION, f"the claim adds “{wanted.word.text}”")
        else:
            yield Edit(
                None,
                given.word,
                NatOp.NEGATION,
                f"the evidence denies it with “{given.word.text}”",
                host=host,
            )


def _operator_layers(theirs: Sequence[Operator], ours: Sequence[Operator], host: Node) -> Iterator[Layer]:
    left = list(theirs)
    for wanted in ours:
        given = next((each for each in left if _same_operator(each, wanted)), None)
        if given:
            left.remove(given)
            yield Layer((given.position, wanted.position), _projecting(wanted))
        else:
            edit = Edit(
                wanted.word,
                None,
                NatOp.INDEPENDENT,
                f"the evidence does not say “{wanted.word.text}”",
                Ground.UNKNOWN,
            )
            yield _lacking(wanted, edit, AROUND)
    for given in left:
        reason = f"the evidence says this only under “{given.word.text}”"
        yield _lacking(
            given, Edit(None, given.word, NatOp.INDEPENDENT, reason, Ground.UNKNOWN, host=host), WITHIN
        )


def _same_operator(one: Operator, other: Operator) -> bool:
    """A verb or an adverb that governs is compared as a word elsewhere, so here its class is enough."""
    verbs = {one.word.token.pos, other.word.token.pos} in ({"VERB"}, {"ADV"})
    return (verbs or one.word.key == other.word.key) and (one.kind, one.projection) == (
        other.kind,
        other.projection,
    )


def _projecting(operator: Operator) -> Callable[[Holds], Fit]:
    # Two rules with opposite consequences both hold where the condition is never met.
    kept = ~APART if operator.kind == "consequence" else ~NOTHING
    return lambda holds: Fit(holds.under(operator.projection) & kept)


def _lacking(operator: Operator, edit: Edit, narrowing: Holds) -> Layer:
    """An operator that one side lacks leaves nothing known. But the tallest man is still a man."""
    positions = operator.position, operator.position
    if operator.kind == "superlative":
        return Layer(positions, lambda holds: Fit(holds & narrowing))
    return Layer(positions, lambda _: Fit(NOTHING, (edit,)))

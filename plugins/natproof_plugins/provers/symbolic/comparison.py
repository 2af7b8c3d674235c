"""Compares a tree of the evidence with one of the claim, from the words up.

Every child is paired, or is an omission on the closed list. Anything else leaves nothing known.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from natproof import NatOp, Sources
from natproof_plugins.lexicon import word_list
from natproof_plugins.provers.symbolic.background import Background, under_heading
from natproof_plugins.provers.symbolic.edit import Edit, Fit, Ground
from natproof_plugins.provers.symbolic.omissions import added, dropped
from natproof_plugins.provers.symbolic.quantifiers import MEANINGS, bounds, quantified
from natproof_plugins.provers.symbolic.relations import (
    APART,
    AROUND,
    COVERING,
    NOTHING,
    SAME,
    WITHIN,
    Holds,
    coordinated,
    intersected,
)
from natproof_plugins.provers.symbolic.restating import as_state
from natproof_plugins.provers.symbolic.scoping import Layer, scoped
from natproof_plugins.provers.symbolic.tree import (
    NEGATION,
    OUTERMOST,
    THE,
    THINGS,
    Node,
    Operator,
    Quantifier,
    as_list,
)
from natproof_plugins.provers.symbolic.values import holds_one_value, is_unique, rivals
from natproof_plugins.provers.symbolic.words import compound, is_term, relate_words

Pair = tuple[Node, Node]
# Children with these labels are true of their parent's own thing or event. Others are its arguments.
_PROPERTIES = frozenset({"mod", "is", "relative", "aside", "widener"})
_EXISTENTIAL = frozenset({"a", "some", "bare", "the"})
_OPPOSITE_LINKS = {frozenset(pair.split("/")) for pair in word_list("opposite_links")}


class Comparison:
    """In each method the evidence's node comes first."""

    def __init__(self, sources: Sources, background: Background) -> None:
        self._sources, self._background = sources, background
        self.compare = cache(self._compare)

    def wholes(self, evidence: Node, claim: Node) -> Fit:
        """Two whole trees. One that has no verb may still have a "not" over it, or a preposition."""
        linked = any(each.kind != "clause" and each.label != "root" for each in (evidence, claim))
        if linked and evidence.label != claim.label and "clause" not in (evidence.kind, claim.kind):
            return self._relabelled(evidence, claim)
        return _governed(self.phrases(evidence, claim), evidence, claim)

    def phrases(self, evidence: Node, claim: Node) -> Fit:
        """Two phrases of which nothing is said, so that an article makes no difference."""
        words = {node.quantifier.word for node in (evidence, claim) if node.quantifier}
        if (
            words <= {"a", "bare"}
            or words == {"the"}
            or (words <= _EXISTENTIAL and "name" in (evidence.kind, claim.kind))
        ):
            return self.compare(evidence, claim)
        return self._argument(evidence, claim, SAME)

    def _compare(self, evidence: Node, claim: Node) -> Fit:
        """Two clauses, or two phrases without their quantifiers."""
        if evidence.members or claim.members:
            return self._lists(evidence, claim)
        fit = self._headed(*(as_state(one, other) for one, other in ((evidence, claim), (claim, evidence))))
        if fit.holds & WITHIN or evidence.kind not in THINGS or claim.kind not in THINGS:
            return fit
        return next((other for other in self._by_background(evidence, claim) if other.holds & WITHIN), fit)

    def _headed(self, evidence: Node, claim: Node) -> Fit:
        head = Fit.of(relate_words(evidence, claim, self._sources))
        for theirs, ours in _terms(evidence, claim) if head.holds != SAME else ():
            if (term := Fit.of(relate_words(theirs, ours, self._sources))).holds & SAME:
                return self._whole(theirs, ours, term)
        if claim.kind == "clause" == evidence.kind:
            head = _in_tense(head, evidence, claim)
        elif (
            claim.label == "is"
            and head.holds != SAME
            and any(c.key in word_list("sizes") for c in claim.children)
        ):
            reason = "a size is measured against the kind"  # A small elephant is no small animal.
            head = Fit(
                head.holds & ~WITHIN,
                (*head.edits, Edit(claim, None, NatOp.INDEPENDENT, reason, Ground.USUAL)),
            )
        return self._whole(evidence, claim, head)

    def _by_background(self, evidence: Node, claim: Node) -> Iterator[Fit]:
        """The thing under another description, or a place that holds it."""
        others = self._background.descriptions(evidence)
        if claim.label in ("in", "from") and claim.kind == "name":
            others += self._background.surroundings(evidence)
        for other in others:
            fit = self._headed(replace(other, label=evidence.label), claim).doubted()
            reason = f"“{evidence.text}” leads to “{other.text}”"
            yield Fit(
                fit.holds & WITHIN,
                (
                    Edit(
                        None,
                        replace(evidence, marks=[]),
                        NatOp.SPECIFIC,
                        reason,
                        host=claim,
                        source="premise",
                    ),
                    *fit.edits,
                ),
            )

    def _lists(self, evidence: Node, claim: Node) -> Fit:
        if not evidence.kind == claim.kind == "clause":
            counted = any(node.members and node.quantifier for node in (evidence, claim))
            links = [
                {each.label for each in node.members} - {node.label, "subj", "obj"}
                for node in (evidence, claim)
            ]
            inner = self._coordinated(evidence, claim, self.compare if counted else self.phrases)
            inner = inner if links[0] == links[1] else Fit(NOTHING, inner.doubted().edits)
            return self._whole(_bare(evidence), _bare(claim), inner)
        lists = [each for each in (evidence, claim) if each.members]
        shares = all(each.child("topic") for each in lists)
        modals = {each.word.key for node in lists for each in node.operators if each.kind == "modal"}
        lifted = [each for each in (*evidence.operators, *claim.operators) if each.word.key in modals]
        evidence, claim = (
            each
            if each.members and bool(each.child("topic")) == shares
            else as_list(each, shares_subject=shares, lifted=lifted)
            for each in (evidence, claim)
        )
        return self._whole(evidence, claim, self._coordinated(evidence, claim, self.compare))

    def _coordinated(self, evidence: Node, claim: Node, relate: Callable[[Node, Node], Fit]) -> Fit:
        theirs, ours = (node.members or [_ungoverned(node)] for node in (evidence, claim))

        def member(given: Node, wanted: Node) -> Fit:
            """One that both lists have answers only to itself: "old and new" is not "old but not new"."""
            fit = _governed(relate(given, wanted), given, wanted)
            taken = wanted.key != given.key and any(each.key == wanted.key for each in theirs)
            return Fit(NOTHING, fit.edits) if taken and wanted.kind != "clause" else fit

        fits = [[member(given, wanted) for given in theirs] for wanted in ours]
        keys = [node.key if node.members else "and" for node in (evidence, claim)]
        holds = coordinated([[fit.holds for fit in row] for row in fits], *(key == "and" for key in keys))
        if not {*keys} <= {"and", "or"} or claim.label == "between":
            in_order = len(theirs) == len(ours) and all(row[at].holds == SAME for at, row in enumerate(fits))
            holds = SAME if in_order and keys[0] == keys[1] else NOTHING
        edits: list[Edit] = []
        used = []
        for wanted, row in zip(ours, fits, strict=True):
            at = max(range(len(row)), key=lambda at: (bool(row[at].holds & (holds or SAME)), row[at].score))
            if row[at].holds or len(ours) == 1 or len(theirs) == len(ours):
                used.append(at)
                edits += row[at].edits
            else:
                op = NatOp.GENERAL if keys[1] == "and" else NatOp.SPECIFIC
                ground = (
                    Ground.USUAL if row[at].score > 0 else Ground.SOUND
                )  # It may be there in other words.
                edits.append(Edit(wanted, None, op, f"the evidence does not say “{wanted.phrase}”", ground))
        for given in (given for at, given in enumerate(theirs) if at not in used):
            op = NatOp.SPECIFIC if keys[0] == "and" else NatOp.GENERAL
            # What two things do together, one need not do alone.
            ground = (
                Ground.USUAL
                if given.kind != "clause" and given.label != "is" and not given.in_scene
                else Ground.SOUND
            )
            edits.append(
                Edit(None, given, op, f"the evidence has “{keys[0]} {given.phrase}”", ground, host=ours[0])
            )
        if len(theirs) > 1 < len(ours) and keys[0] != keys[1]:
            op = NatOp.SPECIFIC if keys[0] == "and" else NatOp.GENERAL
            edits.append(Edit(ours[-1], None, op, f"the evidence has “{keys[0]}”, and the claim “{keys[1]}”"))
        fit = Fit(holds, tuple(edits))
        return fit if used == sorted(set(used)) else fit.doubted()

    def _whole(self, evidence: Node, claim: Node, head: Fit) -> Fit:
        """Adds the children and the operators to what is known of the heads."""
        pairs, lone = self._paired(evidence, claim)
        core, edits, outside = head.holds, list(head.edits), SAME
        layers: list[Layer] = []
        parts = [(pair[0], self._part(evidence, claim, pair, layers)) for pair in pairs]
        for child, fit in (*parts, *lone):
            if fit is None:
                continue
            edits += fit.edits
            if _stands_outside(child, evidence) or _stands_outside(child, claim):
                outside = intersected(outside, fit.holds & SAME)
            elif child.label == "is" and core == SAME:
                core = fit.holds
            elif child.label != "aside" and fit.holds != SAME:
                core = intersected(core, fit.holds if head.holds & SAME else fit.holds & SAME)
        theirs, ours = (_inner(node) for node in (evidence, claim))
        whole = scoped(core, layers, theirs, ours, claim)
        holds = whole.holds if outside == SAME else intersected(whole.holds, outside)
        return Fit(holds, (*edits, *whole.edits))

    def _paired(self, evidence: Node, claim: Node) -> tuple[list[Pair], list[tuple[Node, Fit]]]:
        """The best pairs of children with one label, then of the same words under two labels."""
        options = [
            (given.label == wanted.label, self._affinity(given, wanted), given, wanted)
            for wanted in claim.children
            for given in evidence.children
            if given.label == wanted.label
            or (given.key == wanted.key and _PROPERTIES.isdisjoint((given.label, wanted.label)))
        ]
        pairs: list[Pair] = []
        taken: set[Node] = set()
        for same_label, affinity, given, wanted in sorted(options, key=lambda each: (not each[0], -each[1])):
            one_slot = same_label and (
                given.label == "is" or given.label not in _PROPERTIES or given.kind == wanted.kind == "amount"
            )
            if (affinity > 0 or one_slot) and taken.isdisjoint((given, wanted)):
                pairs.append((given, wanted))
                taken |= {given, wanted}
        lone = [
            (c, Fit.of(dropped(c, evidence, claim, self._sources)))
            for c in evidence.children
            if c not in taken
        ]
        return pairs, lone + [
            (c, self._lacking(c, evidence, claim)) for c in claim.children if c not in taken
        ]

    def _affinity(self, evidence: Node, claim: Node) -> float:
        return self.compare(evidence, claim).score + (evidence.key == claim.key) / 2

    def _lacking(self, phrase: Node, evidence: Node, claim: Node) -> Fit:
        return Fit.of(under_heading(phrase, evidence) or added(phrase, claim, evidence, self._sources))

    def _part(self, evidence: Node, claim: Node, pair: Pair, layers: list[Layer]) -> Fit | None:
        """A pair of children as a property of their parents or, added to `layers`, as their arguments."""
        given, wanted = pair
        if given.label != wanted.label:
            return self._relabelled(given, wanted)
        if given.label == "aside":
            fit = self.phrases(given, wanted)
            fit, reason = _governed(fit, given, wanted), f"the evidence does not say “{wanted.phrase}”"
            unsaid = Edit(wanted, None, NatOp.GENERAL, reason, Ground.USUAL, aside=True)
            return fit if fit.holds & WITHIN else Fit.of(unsaid)
        if given.label == "is":
            return self._predicate(given, wanted, evidence)
        governed = _outer(given) or _outer(wanted)
        denied = any(each.quantifier and each.quantifier.word == "no" for each in pair)
        argument = wanted.label not in _PROPERTIES and wanted.kind not in ("clause", "word")
        if argument and claim.kind == "clause" and not governed and not denied:
            layers.append(self._layer(given, wanted, evidence, claim))
            return None
        fit = self._argument(given, wanted, SAME) if argument else self.phrases(given, wanted)
        fit = self._exclusive(_governed(fit, given, wanted), given, wanted, NOTHING)
        if wanted.kind == "amount" and self.compare(given, wanted).holds == APART:
            return Fit(APART, fit.edits)
        # A cat is no dog, but a cat owner may be a dog owner.
        excludes = (
            wanted.kind == "quality" or wanted.label == "relative" or (denied and claim.kind == "clause")
        )
        if claim.kind == "clause" and wanted.kind == "quality" and (given.operators or wanted.operators):
            excludes = False  # "Not long ago" denies nothing of the verb.
        return fit if excludes else Fit(fit.holds & SAME, fit.edits)

    def _relabelled(self, evidence: Node, claim: Node) -> Fit:
        fit, labels = self.phrases(evidence, claim), frozenset((evidence.label, claim.label))
        if labels in _OPPOSITE_LINKS and fit.holds == SAME and claim.label != "topic":
            edit = Edit(
                claim, evidence, NatOp.ALTERNATION, f"“{evidence.label}” is not “{claim.label}”", Ground.USUAL
            )
        elif _are_alike(evidence, claim):
            return self._argument(evidence, replace(claim, label=evidence.label), SAME).doubted()
        else:
            reason = f"the evidence has “{evidence.phrase}” in another role"
            edit = Edit(claim, evidence, NatOp.INDEPENDENT, reason, Ground.UNKNOWN)
        return Fit.of(edit)

    def _predicate(self, evidence: Node, claim: Node, clause: Node) -> Fit:
        """What follows "is". It is a property, so it keeps an exclusion: a cat is no dog."""
        fit = self.phrases(evidence, claim)
        if not fit.holds and clause.subject and is_unique(clause.subject):
            fit = Fit.of(edit) if (edit := rivals(evidence, claim, self._sources, places=False)) else fit
        for child in evidence.children if not fit.holds and not evidence.operators else ():
            # "An American pilot" is American, and "a comedy film" a comedy.
            absolute = child.kind == "quality" and child.key not in word_list("relative_adjectives")
            alike = child.kind == claim.kind or child.key == claim.key
            if (
                child.label == "mod"
                and alike
                and (absolute or child.key in word_list("genres") or evidence.key == "person")
            ):
                part = self.compare(replace(child, label="is"), claim)
                fit = Fit(WITHIN, part.edits).doubted() if part.holds & WITHIN else fit
        return self._exclusive(_governed(fit, evidence, claim), evidence, claim, SAME)

    def _layer(self, evidence: Node, claim: Node, theirs: Node, ours: Node) -> Layer:
        def apply(body: Holds) -> Fit:
            fit = self._argument(evidence, claim, body)
            if (
                not fit.holds
                and body & SAME
                and not (evidence.members or claim.members)
                and holds_one_value(theirs, evidence)
            ):
                values = self.compare(evidence, claim)
                if not values.holds and (edit := rivals(evidence, claim, self._sources, places=True)):
                    values = Fit.of(edit)
                if values.holds & APART:
                    return Fit(APART, values.edits if claim.kind == "amount" else values.doubted().edits)
            return self._exclusive(fit, evidence, claim, body)

        given = (
            all(each.refers and not each.only for each in (evidence, claim))
            and self._argument(evidence, claim, SAME).holds == SAME
        )
        # The same given thing may be read first of all.
        positions = (-2.0, -2.0) if given else (_position(evidence, theirs), _position(claim, ours))
        return Layer(positions, apply, (given or _commutes(evidence), given or _commutes(claim)))

    def _exclusive(self, fit: Fit, evidence: Node, claim: Node, body: Holds) -> Fit:
        """Whoever speaks only Dutch speaks Dutch, and no Greek."""
        if not evidence.only and not claim.only:
            return fit
        sole, other = (evidence, claim) if evidence.only else (claim, evidence)
        if evidence.only and claim.only and fit.holds == SAME:
            return fit
        for member in other.members if other.key == "and" else [other]:
            fits = [
                self.compare(*((each, member) if sole is evidence else (member, each)))
                for each in sole.members or [sole]
            ]
            unrelated = all(not each.holds & SAME and each.score <= 0.8 for each in fits)
            if unrelated and body == SAME and not member.members and _commutes(member):
                reason = f"“only {sole.text}” leaves no room for “{member.text}”"
                return Fit.of(
                    Edit(claim, member if sole is claim else sole, NatOp.ALTERNATION, reason, Ground.USUAL)
                )
        kept = NOTHING if evidence.only and claim.only else WITHIN if evidence.only else AROUND
        side = "evidence" if evidence.only else "claim"
        edit = Edit(
            claim.only,
            evidence.only,
            kept.op,
            f"the {side} says “only {sole.text}”",
            Ground.USUAL,
            host=claim,
        )
        return Fit(fit.holds & kept, (*fit.edits, edit))

    def _argument(self, evidence: Node, claim: Node, body: Holds) -> Fit:
        """Two phrases with their quantifiers, given how what is said of them stands."""
        if any(node.members and not node.quantifier and node.kind != "clause" for node in (evidence, claim)):
            given, wanted = (
                replace(node, members=[_ungoverned(node)]) if node.quantifier and node.members else node
                for node in (evidence, claim)
            )
            return self._coordinated(given, wanted, partial(self._member, body=body))
        fit = self.compare(evidence, claim)
        theirs, ours = (node.quantifier or Quantifier("bare") for node in (evidence, claim))
        if (
            theirs.word == ours.word == "count"
            and fit.holds == body == SAME
            and theirs.phrase
            and ours.phrase
        ):
            edit = relate_words(theirs.phrase, ours.phrase, self._sources)
            if edit.ground < Ground.UNKNOWN and (
                edit.op is not NatOp.EQUIVALENT or theirs.plain == ours.plain
            ):
                # In a scene, "two men are running" leaves room for a third.
                return Fit(Holds.of(edit.op) & (SAME if claim.in_scene else ~NOTHING), (*fit.edits, edit))
        exist = Holds(
            sum(side for side, node in ((WITHIN, evidence), (AROUND, claim)) if self._has_instances(node))
        )
        holds = quantified(bounds(theirs), bounds(ours), fit.holds, body, exist)
        if theirs.plain and ours.plain and theirs.low != ours.low:
            holds &= ~SAME  # Whoever sold 900 copies did not sell "300 copies".
        same = theirs._replace(phrase=None) == ours._replace(phrase=None)
        if same and fit.holds == body == SAME:
            holds = SAME
        op = SAME if same else quantified(bounds(theirs), bounds(ours), SAME, SAME, SAME)
        ground = Ground.SOUND if same or op or {theirs.word, ours.word} <= MEANINGS.keys() else Ground.UNKNOWN
        if op != SAME and any(map(_may_escape_negation, (evidence, claim))):
            ground = Ground.UNKNOWN
        if fit.holds & WITHIN and _point_at_one_thing(evidence, claim, fit.holds, same):
            pointed = quantified(bounds(THE), bounds(THE), fit.holds, body, SAME) & ~COVERING
            if evidence.in_scene and _are_other_groups(evidence, claim):
                pointed &= ~APART
            if pointed & ~holds and (evidence.token.governors or claim.token.governors or not holds & WITHIN):
                holds, op, ground = pointed, SAME, Ground.USUAL
        if (same or op == SAME) and ground is Ground.SOUND:
            return Fit(holds, fit.edits)
        reason = "they are taken to be the same" if same else _requantified(theirs, ours)
        ground = max(
            ground, Ground.USUAL if {theirs.word, ours.word} & {"the", "bare", "generic"} else Ground.SOUND
        )
        return Fit(holds, (Edit(ours.phrase or claim, theirs.phrase, op.op, reason, ground), *fit.edits))

    def _has_instances(self, noun: Node) -> bool:
        term = noun.children == [compound(noun)] and is_term(noun, self._sources)
        return term or self._background.has_instances(noun)

    def _member(self, evidence: Node, claim: Node, body: Holds) -> Fit:
        if evidence.label != claim.label and "topic" not in (evidence.label, claim.label):
            return Fit(NOTHING, self._relabelled(evidence, claim).edits)
        return self._argument(evidence, claim, body)


def _terms(evidence: Node, claim: Node) -> Iterator[Pair]:
    """Each noun with the word before it, as a source may know it: "sports car"."""

    def readings(noun: Node, other: Node) -> Iterator[Node]:
        first = compound(noun)
        if first and all(child.key != first.key for child in other.children):
            children = [child for child in noun.children if child is not first]
            yield replace(noun, start=first.start, key=f"{first.key} {noun.key}", children=children)
        yield noun

    pairs = [(one, other) for one in readings(evidence, claim) for other in readings(claim, evidence)]
    yield from pairs[:-1]


def _are_alike(one: Node, other: Node) -> bool:
    """Whether two labels say the same. A scene is put loosely: "in a field", "on a field"."""
    return {one.label, other.label} <= word_list("places_links") and all(
        each.in_scene and _commutes(each) for each in (one, other)
    )


def _in_tense(head: Fit, evidence: Node, claim: Node) -> Fit:
    times, aspects = {evidence.tense, claim.tense}, {evidence.aspect, claim.aspect} - {"existential"}
    modals = [
        {token.lemma for at in each.marks if (token := each.sentence.tokens[at]).tag == "MD"}
        for each in (evidence, claim)
    ]
    if times == {"modal"} and all(modals) and modals[0] != modals[1]:
        return Fit(NOTHING, head.doubted().edits)
    if len(times) == 1 and len(aspects) <= 1:
        return head
    # "Has left" is close to "left", and a participle takes its time from elsewhere.
    before = [
        each.tense == "past" or (each.tense, each.aspect) == ("present", "perfect")
        for each in (evidence, claim)
    ]
    if (
        (len(times) == 1 and (all(before) or "perfect" not in aspects))
        or (all(before) and len(aspects) > 1)
        or ("" in times and "future" not in times)
        or (
            "modal" in times and any(each.kind == "modal" for each in (*evidence.operators, *claim.operators))
        )
    ):
        return head.doubted()
    reason = "the evidence is about another time"
    return Fit(NOTHING, (*head.edits, Edit(claim, evidence, NatOp.INDEPENDENT, reason, Ground.UNKNOWN)))


def _requantified(evidence: Quantifier, claim: Quantifier) -> str:
    if evidence.phrase and claim.phrase:
        return f"the evidence has “{evidence.phrase.text}” for “{claim.phrase.text}”"
    if evidence.phrase:
        return f"the evidence adds “{evidence.phrase.text}”"
    return (
        f"the evidence does not say “{claim.phrase.text}”" if claim.phrase else "the two differ in how many"
    )


def _point_at_one_thing(evidence: Node, claim: Node, restrictor: Holds, same: bool) -> bool:
    """Readers take "a man is running" and "the man is not running" to be of one man."""
    words = {node.quantifier.word if node.quantifier else "bare" for node in (evidence, claim)}
    if evidence.in_scene and claim.in_scene:
        return (
            words <= _EXISTENTIAL
            or (same and words == {"count"})
            or (words == {"count", "the"} and claim.refers)
        )
    return words == {"bare"} and restrictor == SAME


def _are_other_groups(evidence: Node, claim: Node) -> bool:
    """Unless one denies the other, "people are sitting" and "people are standing" may be of two groups."""
    plural = all(each.token.tag == "NNS" and not each.refers for each in (evidence, claim))
    tokens = (token for each in (evidence, claim) for token in each.sentence.tokens)
    return plural and all(governor.kind != NEGATION for token in tokens for governor in token.governors)


def _may_escape_negation(noun: Node) -> bool:
    """ "Did not read some letters" may mean that some went unread."""
    word = noun.quantifier and noun.quantifier.phrase
    denied = any(each.kind == NEGATION and each.token < noun.start for each in noun.token.governors)
    return bool(denied and word and word.token.norm == "some")


def _commutes(noun: Node) -> bool:
    quantifier = noun.quantifier
    if quantifier is None:
        return all(each.refers for each in noun.members) or noun.in_scene
    return quantifier.word in _EXISTENTIAL or (quantifier.plain and noun.in_scene)


def _position(argument: Node, clause: Node) -> float:
    """An opening "In 1902," is read where it would stand after the verb."""
    if argument.kind == "date":
        return max([clause.start, *(each.position for each in clause.operators)]) + 0.25
    fronted = argument.start < clause.start and argument is not clause.subject and _commutes(argument)
    return argument.start + (len(clause.sentence.tokens) if fronted else 0)


def _stands_outside(child: Node, clause: Node) -> bool:
    """A condition or a reason is outside the negation and the quantifiers of its main clause."""
    if child not in clause.children or clause.kind != "clause":
        return False
    beyond = any(each not in child.token.governors for each in clause.token.governors)
    return child.is_condition or (child.kind == "clause" and beyond)


def _outer(node: Node) -> list[Operator]:
    """A phrase's operators that stand over its quantifier too: "without", but not "fake"."""
    return [each for each in node.operators if each.position == OUTERMOST and node.kind != "clause"]


def _governed(fit: Fit, evidence: Node, claim: Node) -> Fit:
    around = scoped(fit.holds, (), _outer(evidence), _outer(claim), claim)
    return Fit(around.holds, fit.edits + around.edits)


def _ungoverned(node: Node) -> Node:
    return replace(node, operators=_inner(node)) if _outer(node) else node


def _inner(node: Node) -> list[Operator]:
    return [each for each in node.operators if each not in _outer(node)]


def _bare(node: Node) -> Node:
    """What a list has of its own. Any other phrase is its list's one member, and has nothing besides."""
    return node if node.members else replace(node, children=[], operators=[])

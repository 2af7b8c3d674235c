"""The reasoner that rewrites a statement of the evidence into the claim, and accounts for each difference."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from natproof import NatOp, Problem, Sentence, State
from natproof_plugins.lexicon import word_classes, word_list
from natproof_plugins.provers.derivations import Derivation, left_open
from natproof_plugins.provers.symbolic.background import Background
from natproof_plugins.provers.symbolic.building import build, tree_of
from natproof_plugins.provers.symbolic.casing import recased
from natproof_plugins.provers.symbolic.choices import choices
from natproof_plugins.provers.symbolic.comparison import Comparison
from natproof_plugins.provers.symbolic.context import withholding_label
from natproof_plugins.provers.symbolic.edit import REFUTING, SUPPORTING, Edit, Fit, Ground
from natproof_plugins.provers.symbolic.misreading import is_misjoined, is_misread
from natproof_plugins.provers.symbolic.names import Name, add_aliases, name_of, title_names
from natproof_plugins.provers.symbolic.readings import attached_like, parsed_like
from natproof_plugins.provers.symbolic.relations import APART, NOTHING, SAME, WITHIN
from natproof_plugins.provers.symbolic.statements import Statement, statements
from natproof_plugins.provers.symbolic.steps import steps_of
from natproof_plugins.provers.symbolic.tree import GAP, Node
from natproof_plugins.provers.terms import known_terms, related_terms

# Beyond these, a parse is seldom right, and the time would grow with the square of the length.
_MOST_TOKENS, _MOST_DEPTH, _MOST_STATEMENTS = 120, 24, 40
# In a longer sentence, what seems not to follow is too often a scope that was misparsed.
_MOST_FOR_A_FALLACY = 25
# It changes no verdict and gives no step, but keeps a derivation from being sound.
_UNSURE = Edit(None, None, NatOp.EQUIVALENT, "", Ground.UNKNOWN)


def rewritten(problem: Problem) -> Iterator[Derivation]:
    for sentences in choices(problem):
        if label := withholding_label(sentences[0], problem.claim):
            reason = f"the evidence has this under “{label.text.rstrip(':')}”, and does not state it"
            yield left_open(problem.claim, reason, label.span())
            continue
        evidence = [recased(each) for each in sentences if not withholding_label(each, problem.claim)]
        claim = recased(problem.claim, [*(each.title for each in evidence if each.title), *evidence])
        if not (_is_readable(claim) and _is_readable(evidence[0])):
            continue
        fit = _best(list(_fits(problem, list(filter(_is_readable, evidence)), claim)))
        state = state_of(fit)
        facts = tuple(dict.fromkeys(edit.fact for edit in fit.edits if edit.fact))
        yield Derivation(steps_of(claim, fit.edits, state), _is_sound(fit), facts)
        if state is not State.N:
            return


def _is_readable(sentence: Sentence) -> bool:
    tokens = sentence.tokens
    heads = {token.head for token in tokens} - {-1} if len(tokens) <= _MOST_TOKENS else None
    for _ in range(_MOST_DEPTH):
        heads = heads and {tokens[at].head for at in heads} - {-1}
    return bool(tokens) and heads is not None and not heads


def _fits(problem: Problem, evidence: Sequence[Sentence], claim: Sentence) -> Iterator[Fit]:
    """The claim against each statement, under one reading after another until all is accounted for."""
    whole = _kept_whole(problem, evidence, claim)
    trees = [tree_of(sentence, whole) for sentence in evidence]
    wanted, first = tree_of(claim, whole), evidence[0]
    yield (fit := _against(problem, trees, wanted))
    if state_of(fit) is not State.N or _is_sound(fit):
        return
    if tokens := parsed_like(first.tokens, claim.tokens):
        yield _against(problem, trees[:1], build(claim, tokens, whole))
    if tokens := parsed_like(claim.tokens, first.tokens):
        yield _against(problem, [build(first, tokens, whole)], wanted)
    if tokens := attached_like(first.tokens, claim.tokens):
        yield _against(problem, trees, build(claim, tokens, whole)).doubted()


def _kept_whole(problem: Problem, evidence: Sequence[Sentence], claim: Sentence) -> set[Name]:
    sources = problem.sources
    titles = {name for each in problem.evidence if each.title for name in title_names(each.title.text)}
    terms = [term for each in (claim, *evidence) for term in known_terms(each, sources)]
    terms += (term for each in evidence for pair in related_terms(claim, each, sources) for term in pair[:2])
    # "Holt & Holt" in the evidence shows that "Holt and Holt" is one name.
    firms = (each.span(*name).text for each in evidence if "&" in each.text for name in each.names)
    return {name for name in (*titles, *map(name_of, firms), *(name_of(t.text) for t in terms)) if name[1:]}


def _against(problem: Problem, trees: Sequence[Node], claim: Node) -> Fit:
    stated: list[Statement] = []
    for tree in trees:
        add_aliases(tree)
        stated += list(statements(tree))[: 1 if is_misjoined(tree) else _MOST_STATEMENTS]
    asserted = [each.clause for each in stated if not each.under]
    comparison = Comparison(problem.sources, Background(asserted, problem.evidence))

    def best(wanted: Node) -> Fit:
        keys = {node.key for node in wanted.walk()}
        likely = [
            each for each in stated if each is stated[0] or any(n.key in keys for n in each.clause.walk())
        ]
        return _best([_checked(comparison.wholes(each.clause, wanted), each, wanted) for each in likely])

    fit, parts = best(claim), _conjuncts(claim)
    if state_of(fit) is State.N and parts:
        fits = [best(part) for part in parts]
        states = set(map(state_of, fits))
        holds = APART if State.R in states else WITHIN if states == {State.S} else NOTHING
        fit = _best([fit, Fit(holds, tuple(dict.fromkeys(edit for each in fits for edit in each.edits)))])
    if state_of(fit) is State.S and (link := _new_link(fit.edits, trees, claim)):
        unsaid = Edit(claim, None, NatOp.INDEPENDENT, f"the evidence does not say “{link}”", Ground.UNKNOWN)
        return Fit(NOTHING, (*fit.edits, unsaid))
    return fit


def _new_link(edits: Sequence[Edit], trees: Sequence[Node], claim: Node) -> str | None:
    """A small word of the claim that the evidence lacks and no edit explains: the tree has lost it."""
    known = {token.norm for tree in trees for token in tree.sentence.tokens}
    known |= {node.label for tree in trees for node in tree.walk()}
    known |= word_list("places_links") | word_list("exclusives")
    explained = (e.claim for e in edits if not e.evidence or e.fact or e.cite or e.op in REFUTING)
    alike = word_classes("prepositions")
    return next(
        (each for each in _links(claim, explained) if known.isdisjoint((each, alike.get(each)))), None
    )


def _conjuncts(claim: Node) -> list[Node]:
    """ "Ivo bakes and lives in Riga" may rest on two statements, but "a man bakes and sings" may not."""
    topic = claim.child("topic")
    if claim.key != "and" or claim.operators or claim.kind != "clause" or len(claim.children) > bool(topic):
        return []
    if topic and not topic.refers:
        return []
    return [
        each.with_child(each.subject, topic) if topic and each.subject else each for each in claim.members
    ]


def _checked(fit: Fit, statement: Statement, claim: Node) -> Fit:
    """Takes account of what no single phrase shows."""
    clause, edits = statement.clause, fit.edits
    changed = [edit for edit in edits if edit.op is not NatOp.EQUIVALENT and not edit.aside]
    figures = [edit for edit in changed if edit.claim and edit.claim.kind == "amount"]
    if any(edit.aside and edit.claim for edit in edits):
        fit = Fit(fit.holds & APART, edits)
    if any(edit.op in REFUTING for edit in figures) and any(
        e.claim and e not in figures and e.op not in REFUTING for e in changed
    ):
        fit = Fit(NOTHING, edits)  # "£4 million in 2021" is no rival of "£5 million".
    related = {(e.claim.key, e.evidence.key) for e in edits if e.fact and e.claim and e.evidence}
    exchanged = any(ours != theirs and (theirs, ours) in related for ours, theirs in related)
    if (
        exchanged
        or _may_both_happen(changed, clause)
        or any(edit.ground is Ground.UNKNOWN for edit in changed)
    ):
        fit = Fit(NOTHING, edits)
    if statement.under:
        reason = f"the evidence says this only under “{statement.under.text}”"
        withheld = Edit(None, statement.under, NatOp.INDEPENDENT, reason, Ground.UNKNOWN, host=claim)
        return Fit(NOTHING, (withheld, *edits))
    if state_of(fit) is State.N and any(edit.ground is Ground.UNKNOWN for edit in changed):
        return fit
    misread = (is_misread(clause) or is_misread(claim)) and (
        fit.holds != SAME
        or changed
        or not statement.whole
        or _joints(clause.sentence) != _joints(claim.sentence)
    )
    if misread or (
        fit.holds & WITHIN
        and (
            _is_moved(edits, clause, claim)
            or _is_against_polarity(changed, clause.sentence, claim.sentence)
            or _pooling_ands(claim) > _pooling_ands(clause)
            or any(_is_conceded(node) for e in changed if (node := e.claim))
            or [e.op for e in changed] == [NatOp.NEGATION]
        )
    ):
        reason = "the scope of a word here is not clear"
        return Fit(NOTHING, (*edits, Edit(claim, None, NatOp.INDEPENDENT, reason, Ground.UNKNOWN)))
    return fit if _is_plain(fit, statement, claim) else fit.with_edits([_UNSURE])


def _pooling_ands(tree: Node) -> int:
    """Under one quantifier "and" is read as "or", but "some cats or dogs" are not "some cats and dogs"."""
    pooled = any(node.members and node.quantifier and node.key == "or" for node in tree.walk())
    return sum(token.norm == "and" for token in tree.sentence.tokens) if pooled else 0


def _is_conceded(node: Node) -> bool:
    """ "Even if some fail" gives the worst case that is allowed for, and says nothing of a worse one."""
    tokens = node.sentence.tokens
    return any(g.kind == "condition" and tokens[g.token - 1].norm == "even" for g in node.token.governors)


def _is_moved(edits: Sequence[Edit], clause: Node, claim: Node) -> bool:
    """Whether words that seem new, or put for others, are only the evidence's own in another role."""
    given, wanted = (Counter(node.key for node in each.walk()) for each in (clause, claim))
    paired = {edit.claim.start for edit in edits if edit.claim and edit.evidence}
    changed = [edit for edit in edits if edit.op is not NatOp.EQUIVALENT]
    phrases = [[e.claim, e.evidence] for e in changed if e.claim and e.evidence and e.fact]
    phrases += ([*e.claim.walk()] for e in changed if e.claim and e.claim.start not in paired)
    return any(all(given[node.key] == wanted[node.key] > 0 for node in phrase) for phrase in phrases)


def _may_both_happen(changed: Sequence[Edit], clause: Node) -> bool:
    """Opposite verbs exclude each other only on one occasion: a shop that opened in July may close in May."""
    verbs = {
        edit.claim.key
        for edit in changed
        if edit.op is NatOp.ALTERNATION and edit.claim and edit.evidence and edit.claim.kind == "clause"
    }
    placed = any(e.claim and not e.evidence and e.claim.kind not in ("quality", "word") for e in changed)
    return bool(verbs) and (placed or any(token.lemma in verbs for token in clause.sentence.tokens))


def _is_plain(fit: Fit, statement: Statement, claim: Node) -> bool:
    """Whether the edits are all that there is to know, however the sentences are parsed."""
    clause = statement.clause
    changed = [edit for edit in fit.edits if edit.op is not NatOp.EQUIVALENT and not edit.aside]
    pairs = sorted((e.claim.start, e.evidence.start) for e in fit.edits if e.claim and e.evidence)
    reordered = clause.passive == claim.passive and any(a[1] > b[1] for a, b in pairwise(pairs))
    # A figure may be one of a part alone: "Sales in Europe were £5 million".
    partial = claim.sentence.quantities and not clause.in_scene and any(not edit.claim for edit in changed)
    if not statement.sure or reordered or partial:
        return False
    if statement.whole and _links(clause, (e.evidence for e in fit.edits if not e.claim)) != _links(
        claim, (e.claim for e in fit.edits if not e.evidence)
    ):
        return False
    if state_of(fit) is not State.N:
        return True
    tokens = clause.sentence.tokens
    if not any(token.governors for token in tokens) and (
        clause.in_scene or len(tokens) > _MOST_FOR_A_FALLACY / 2
    ):
        return False  # Readers of a plain report take much for granted: whoever sings, sings a song.
    # Words that the claim seems to add may be in the evidence, in another place.
    added = (e.claim for e in changed if e.claim and not e.evidence and e.op is NatOp.GENERAL)
    unsaid = {node.key for phrase in added for node in phrase.walk()} - {GAP, "be"}
    known = {node.key for node in clause.walk()} | word_list("sentence_adverbs")
    return statement.whole and len(tokens) <= _MOST_FOR_A_FALLACY and unsaid.isdisjoint(known)


def _links(tree: Node, omitted: Iterable[Node | None]) -> list[str]:
    """The small words outside the omitted phrases. Read from the tokens, in case a tree has lost one."""
    gone = {at for phrase in omitted if phrase for at in range(*phrase.extent)}
    inside = {
        at for node in tree.walk() if node.kind in ("amount", "date") for at in range(node.start, node.end)
    }
    inside |= {
        at
        for node in tree.walk()
        if node.quantifier and (each := node.quantifier.phrase)
        for at in range(each.start, each.end)
    }
    kept = (token.norm for at, token in enumerate(tree.sentence.tokens) if at not in gone | inside)
    return sorted(word for word in kept if word in word_list("weighty_links"))


def _joints(sentence: Sentence) -> tuple[int, list[str]]:
    """What a copy must keep, whatever a wrong parse has made of it: its negations and its links."""
    links = word_list("weighty_links") | {"and", "or"}
    return len(sentence.cues), [token.norm for token in sentence.tokens if token.norm in links]


def _is_against_polarity(edits: Sequence[Edit], evidence: Sentence, claim: Sentence) -> bool:
    """The analyser marks polarity from the same parse by other rules. Where both apply, they must agree."""
    triggers = [
        sorted(each.tokens[at].norm for at in {g.token for token in each.tokens for g in token.governors})
        for each in (evidence, claim)
    ]
    nodes = (
        (edit, node)
        for edit in edits
        if (node := edit.claim or edit.evidence)
        and node.kind not in ("word", "amount")
        and edit.op not in REFUTING
    )
    if triggers[0] != triggers[1] or any(
        edit.op in REFUTING and edit.claim and edit.evidence for edit in edits
    ):
        return False
    return any(
        node.token.projection(edit.op) not in SUPPORTING
        for edit, node in nodes
        if edit.source or not edit.evidence or not edit.claim
    )


def state_of(fit: Fit) -> State:
    return {WITHIN: State.S, APART: State.R}.get(fit.holds & (WITHIN | APART), State.N)


def _is_sound(fit: Fit) -> bool:
    """For NOT ENOUGH INFO: if the edits are all known, and no dropped phrase may paraphrase another."""
    changed = [edit for edit in fit.edits if edit.op is not NatOp.EQUIVALENT]
    if state_of(fit) is not State.N:
        return all(edit.ground is Ground.SOUND for edit in fit.edits)
    if any(edit.ground is Ground.UNKNOWN for edit in fit.edits) or any(e.op in REFUTING for e in changed):
        return False
    if any(edit.claim and edit.ground is not Ground.SOUND for edit in changed):
        return False
    if all(node.token.projection(e.op) in SUPPORTING for e in changed if (node := e.claim or e.evidence)):
        return False  # By the analyser's polarity it does follow.
    if any(edit.op is NatOp.SPECIFIC and edit.host and edit.host.refers for edit in changed):
        return False  # "The area" may well be "your area".
    return bool(changed) and (all(edit.claim for edit in changed) or all(edit.evidence for edit in changed))


def _best(fits: Sequence[Fit]) -> Fit:
    states = [state_of(fit) for fit in fits]
    ranks = [
        (state is State.S, state is State.R, _is_sound(fit), fit.score)
        for state, fit in zip(states, fits, strict=True)
    ]
    best = fits[ranks.index(max(ranks))]
    return best.doubted() if {State.S, State.R} <= set(states) else best

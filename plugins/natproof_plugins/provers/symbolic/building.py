"""Builds a sentence's tree from its parse. A word that no rule takes in becomes a node of kind `word`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil, floor, inf

from natproof import Governor, Sentence, Token
from natproof_plugins.lexicon import signs, singular, text_key, unaccented, word_classes, word_list
from natproof_plugins.provers.symbolic.names import Name, name_of
from natproof_plugins.provers.symbolic.restating import negation, simplified
from natproof_plugins.provers.symbolic.segmentation import IGNORED, QUANTIFIERS, Segment, segmented
from natproof_plugins.provers.symbolic.tenses import Tense, tense_of
from natproof_plugins.provers.symbolic.tree import (
    NEGATION,
    OUTERMOST,
    THE,
    Kind,
    Node,
    Operator,
    Quantifier,
    as_list,
)

_KINDS: dict[str, Kind] = {
    "ADJ": "quality",
    "ADV": "quality",
    "PROPN": "name",
    "PRON": "pronoun",
    "NUM": "amount",
}
_FUNCTION_POS = frozenset({"DET", "AUX", "ADP", "PART", "SCONJ", "CCONJ", "PUNCT", "SYM"})
_LABELS = word_classes("labels")
_PREPOSITIONS, _PRONOUN_FORMS = word_classes("prepositions"), word_classes("pronoun_forms")
_PRONOUN_QUANTIFIERS, _PRONOUN_NOUNS = word_classes("pronoun_quantifiers"), word_classes("pronoun_nouns")
# The tree has these governors as quantifiers and lists.
_STRUCTURAL = frozenset({"restrictor", "body", "generic", "conjunction", "disjunction"})
_OVER_ALL = frozenset({"consequence", "report", "question"})
_OF_A_CLAUSE = ("nsubj", "csubj", "cop", "aux", "mark", "advcl", "expl", "parataxis", "discourse", "vocative")
Governors = Sequence[Governor]


def tree_of(sentence: Sentence, whole: Collection[Name]) -> Node:
    """Kept on the sentence, as its analysis is: evidence recurs from claim to claim."""
    kept: tuple[Collection[Name], Node] | None = vars(sentence).get("_tree")
    if kept is None or kept[0] != whole:
        kept = vars(sentence)["_tree"] = whole, build(sentence, sentence.tokens, whole)
    return kept[1]


def build(sentence: Sentence, tokens: Sequence[Token], whole: Collection[Name] = ()) -> Node:
    """`tokens` are the sentence's own, or the same words with another parse."""
    builder = _Builder(sentence, tokens)
    root = builder.phrase(segmented(sentence, tokens, whole), (), Tense())
    root.children += builder.lost_negations(root)
    return root


class _Builder:
    def __init__(self, sentence: Sentence, tokens: Sequence[Token]) -> None:
        self._sentence, self._tokens = sentence, tokens
        self._triggers = {governor.token: governor.kind for token in tokens for governor in token.governors}

    def phrase(self, head: Segment, outer: Governors, tense: Tense) -> Node:
        """`outer` are the governors that a node above has accounted for."""
        head, below = self._promoted(head)
        if self._is_clause(head, below):
            return self._clauses(head, below, outer, tense)
        return self._things(head, below, outer, tense)

    def lost_negations(self, root: Node) -> list[Node]:
        """Those that a misparse has left over no node. As stray words, they keep the claim open."""
        norms = [token.norm for token in self._tokens]
        denials = [at for at, kind in self._triggers.items() if kind == NEGATION]
        # The "not" of "not all" may govern nothing at all.
        denials += (
            at for at, pair in enumerate(pairwise(norms)) if pair[0] == "not" and pair[1] in QUANTIFIERS
        )
        for node in root.walk() if denials else ():
            words = (
                node,
                node.quantifier and node.quantifier.phrase,
                *(each.word for each in node.operators),
            )
            denials = [
                at for at in denials if not any(each and each.start <= at < each.end for each in words)
            ]
        return [replace(self._word(at), key="not", label="word") for at in denials]

    def _promoted(self, head: Segment) -> tuple[Segment, list[Segment]]:
        """In "some of the men" the noun is the head, and "some" its determiner."""
        counts = head.quantity is not None and head.quantity.kind == "number"
        for noun in head.below if counts or head.words in QUANTIFIERS else ():
            partitive = [each for each in noun.below if each.words == "of" and each.start == head.end]
            if partitive or (head.words.endswith(" of") and noun.start >= head.end and noun.role == "nmod"):
                others = [each for each in (*noun.below, *head.below) if each not in (noun, *partitive)]
                determiner = replace(head, role="det", below=[], end=head.end + len(partitive))
                return replace(noun, role=head.role), sorted([determiner, *others], key=lambda s: s.start)
        first = head.below[0] if head.below else head
        if first.role == "amod" and [each.words for each in first.below] == ["most"]:
            # With no article, "most spotted dogs" is no superlative.
            return head, [replace(first.below[0], role="det"), replace(first, below=[]), *head.below[1:]]
        return head, head.below

    def _is_clause(self, head: Segment, below: Sequence[Segment]) -> bool:
        verb = self._tokens[head.top].pos in ("VERB", "AUX") and head.role not in ("amod", "compound")
        return (verb and not head.kind) or any(each.role.startswith(("cop", "nsubj")) for each in below)

    def _node(self, head: Segment, tense: Tense) -> Node:
        token = self._tokens[head.top]
        kind = _KINDS.get(head.kind.replace("name", "PROPN") or token.pos, "noun")
        if head.kind in ("amount", "date"):
            kind = "amount" if head.kind == "amount" else "date"
        elif not head.kind and (
            token.pos in _FUNCTION_POS or head.words in IGNORED or head.words in word_list("operator_words")
        ):
            kind = "word"
        node = Node(
            self._sentence, head.start, head.end, token, kind, "", tense=tense.time, aspect=tense.aspect
        )
        text = unaccented(node.text)
        if kind == "pronoun":
            node.key = _PRONOUN_FORMS.get(head.words, head.words)
        elif token.pos in ("VERB", "AUX") and head.end - head.start == 1:
            node.key = token.lemma
        elif words := list(text_key(text) if kind != "name" or signs(text) else name_of(text)):
            node.key = " ".join(
                [*words[:-1], singular(words[-1]) if kind == "noun" and words[-1].islower() else words[-1]]
            )
        node.key = node.key or head.words
        node.label = _LABELS.get(head.role) or _LABELS.get(head.role.partition(":")[0], head.role)
        return node

    def _word(self, at: int) -> Node:
        token = self._tokens[at]
        return Node(self._sentence, at, at + 1, token, "word", token.lemma or token.norm)

    def _operators(self, head: Segment, below: Sequence[Segment], outer: Governors) -> list[Operator]:
        """The governors that begin at this node. Word order gives their scope, but "cannot" is "not can"."""
        own = [
            each
            for each in reversed(self._tokens[head.top].governors)
            if each not in outer and each.kind not in _STRUCTURAL and not head.start <= each.token < head.end
        ]
        waiting = [each for each in below if each.role not in ("case", "mark")]
        for each in waiting:
            waiting += each.below
        inner = {at for each in waiting for at in range(each.start, each.end)}
        positions = sorted(
            each.token if each.token in inner and each.kind not in _OVER_ALL else OUTERMOST for each in own
        )
        return [
            Operator(self._word(each.token), each.kind, each.projection, position)
            for each, position in zip(own, positions, strict=True)
        ]

    def _attach(
        self, node: Node, head: Segment, below: Sequence[Segment], outer: Governors, tense: Tense
    ) -> None:
        """Make each dependent a label, an operator or a child."""
        over = [*outer, *self._tokens[head.top].governors]
        operators = {each.word.start: each for each in node.operators}
        links = []
        for each in below:
            operator = operators.get(each.top)
            if self._is_ignored(each):
                node.children += self._orphans(each, over, tense)
            elif each.role in ("case", "mark") and each.words not in ("'s", "'"):
                links += [each.words, *(part.words for part in each.below if part.role == "fixed")]
                node.marks += range(each.start, each.end)
                node.children += self._orphans(each, over, tense)
            elif each.role == "case" or (
                each.top in self._triggers and each.words in word_list("plain_operators")
            ):
                node.marks += range(each.start, each.end)
                node.children += self._orphans(each, over, tense)
            elif operator and operator.kind == NEGATION:
                # "Never" says more than "not": it denies something wider than the clause.
                node.children.append(replace(self._word(each.top), label="widener"))
            else:
                node.children.append(self.phrase(each, over, tense))
        if link := " ".join(word for word in links if word != "that"):
            infinitive = link == "to" and node.kind == "clause"
            if node.kind == "clause" and head.role in ("conj", "root") and not infinitive:
                # No parent will compare this label, so it must be paired as a word.
                marks = (each for each in below if each.role in ("case", "mark"))
                node.children += (replace(self._word(each.top), label="word") for each in marks)
            node.label = (
                node.label if infinitive and node.label != "adjunct" else _PREPOSITIONS.get(link, link)
            )

    def _is_ignored(self, segment: Segment) -> bool:
        following = self._tokens[segment.end :]
        if segment.words.startswith("not ") and not any(token.norm in ("but", ",") for token in following):
            return False  # "Not only" needs its second half.
        return segment.words in IGNORED or self._is_punctuation(segment)

    def _orphans(self, mark: Segment, outer: Governors, tense: Tense) -> list[Node]:
        """What hangs from a function word is never dropped: "only if", "long before"."""
        found = (each for each in mark.below if each.role != "fixed" and not self._is_punctuation(each))
        nodes = (self.phrase(each, outer, tense) for each in found)
        return [replace(node, label=f"word {node.label}" if node.marks else "word") for node in nodes]

    def _is_punctuation(self, segment: Segment) -> bool:
        return not any(map(str.isalnum, segment.words)) and not any(
            s.isascii() or s in "≤≥≠±−≈" for s in signs(segment.words)
        )

    def _connective(self, conjuncts: Sequence[Segment]) -> str:
        words = [each.words for conjunct in conjuncts for each in conjunct.below if each.role == "cc"]
        meanings = {word_classes("connectives").get(word, word) for word in words} or {"and"}
        return meanings.pop() if len(meanings) == 1 else " ".join(words)

    def _things(self, head: Segment, below: Sequence[Segment], outer: Governors, tense: Tense) -> Node:
        conjuncts = [each for each in below if each.role == "conj"]
        neither = [each for each in below if each.words == "neither" and conjuncts]
        first = self._thing(head, [each for each in below if each not in conjuncts + neither], outer, tense)
        if not conjuncts:
            return first
        over = [*outer, *self._tokens[head.top].governors]
        others = [self.phrase(_uncoordinated(each), over, tense) for each in conjuncts]
        common = self._shared(first.operators, conjuncts)
        whole = replace(
            first, key=self._connective(conjuncts), children=[], operators=common, quantifier=None
        )
        first.operators = [each for each in first.operators if each not in common]
        whole.members = [
            first,
            *(replace(each, label=first.label) if each.label == "conj" else each for each in others),
        ]
        bare = all(each.quantifier and each.quantifier.word == "bare" for each in others)
        if neither and self._triggers.get(neither[0].top) != NEGATION:
            whole.operators.append(negation(self._word(neither[0].top), OUTERMOST))
        elif bare and first.quantifier and first.quantifier.word not in ("a", "bare", "the"):
            whole.quantifier = first.quantifier
            whole.key = "or" if whole.key == "and" else whole.key  # "No cats and dogs" counts both kinds.
        elif bare and first.quantifier and first.quantifier.phrase:
            for member in whole.members:
                member.quantifier = first.quantifier
        return whole

    def _shared(self, operators: Sequence[Operator], conjuncts: Sequence[Segment]) -> list[Operator]:
        """Those that stand over all the conjuncts."""
        triggers = [{governor.token for governor in self._tokens[each.top].governors} for each in conjuncts]
        return [each for each in operators if all(each.word.start in found for found in triggers)]

    def _thing(self, head: Segment, below: Sequence[Segment], outer: Governors, tense: Tense) -> Node:
        node = self._node(head, tense)
        node.operators = self._operators(head, below, outer)
        determiners = [each for each in below if each.start < head.start and self._determines(each)]
        if len(determiners) > 1:  # In "the three dogs" the number only describes them.
            determiners = [each for each in determiners if not each.quantity or each is determiners[0]]
        self._attach(node, head, [each for each in below if each not in determiners], outer, tense)
        if node.kind == "quality" and not determiners:
            return simplified(node)
        # "Not a cook" denies the whole phrase.
        node.operators = [
            each._replace(position=OUTERMOST) if each.kind == NEGATION else each for each in node.operators
        ]
        node.marks += (at for each in determiners for at in range(each.start, each.end))
        if head.words in _PRONOUN_NOUNS and not determiners:
            determiners, node.kind, node.key = [head], "noun", _PRONOUN_NOUNS[head.words]
        node.quantifier = self._quantifier(node, determiners, tense)
        if node.kind == "date" and head.role != "nummod" and node.label in ("adjunct", "in", "on", "at"):
            node.label = "when"
        return simplified(node)

    def _determines(self, segment: Segment) -> bool:
        if segment.quantity and segment.quantity.kind == "number":
            # The parser takes "1½" and "10⁻³" for names.
            is_number = segment.role in ("det", "nummod", "advmod") or not segment.words.isascii()
            return is_number and not segment.below
        if segment.words == "no":
            return self._triggers.get(segment.top) != NEGATION  # Or it would deny twice.
        if segment.words == "zero":
            return segment.top in self._triggers
        return segment.words in QUANTIFIERS or (
            segment.role.startswith("det") and segment.words not in IGNORED
        )

    def _quantifier(self, node: Node, determiners: Sequence[Segment], tense: Tense) -> Quantifier:
        if not determiners:
            owned = any(child.token.role == "nmod:poss" for child in node.children)
            return THE if owned or node.kind in ("name", "pronoun") else Quantifier("bare")
        first, *rest = determiners
        phrase = self._node(first, tense)
        word = QUANTIFIERS.get(first.words) or _PRONOUN_QUANTIFIERS.get(first.words, first.words)
        if first.words.startswith("any") and self._triggers.get(first.top) in ("restrictor", "body"):
            word = "all"
        modified = [each for each in first.below if first.start != node.start and each.words != "not"]
        if modified or any(QUANTIFIERS.get(each.words) != "the" for each in rest):
            words = [each.words for each in (*modified, *determiners)]  # "Almost all", "such a".
            return Quantifier(" ".join(words), phrase)
        if first.quantity and word != "no":
            [measure, *_] = first.quantity.measures
            (low, above), (high, below) = measure.rounding_interval if measure.bounded else measure.core
            low = 0 if low == -inf else floor(low) + 1 if above > 0 else ceil(low)
            high = high if high == inf else ceil(high) - 1 if below < 0 else floor(high)
            if low > high:  # A fraction is not rounded up: "cups" does not say "0.5 cups".
                low = high = measure.core.low[0]
            plain = not measure.bounded and not any(first.start <= at < first.end for at in self._triggers)
            return Quantifier(
                "count", phrase, float(low), float(high), plain and "exactly" not in first.words
            )
        return Quantifier(word, phrase)

    def _clauses(self, head: Segment, below: Sequence[Segment], outer: Governors, tense: Tense) -> Node:
        """A clause with those joined to it. One that has no subject shares that of the one before."""
        copular = any(each.role == "cop" for each in below)
        joined = [
            each
            for each in below
            if each.role == "conj" and (not copular or self._is_clause(each, each.below))
        ]
        over = [*outer, *self._tokens[head.top].governors]
        first, tense = self._clause(head, [each for each in below if each not in joined], outer, tense)
        groups: list[tuple[Node, list[Node], list[Segment]]] = [(first, [], [])]
        openers = []
        for each in joined:
            own = [part for part in each.below if part.role != "cc"]
            if any(part.role.startswith(("nsubj", "expl", "csubj")) for part in own):
                groups.append((self._clauses(each, own, over, Tense()), [], []))
                openers.append(each)
            else:
                groups[-1][1].append(self._clauses(each, own, over, tense._replace(shared=True)))
                groups[-1][2].append(each)
        first, *others = (self._listed(*group, shares_subject=True) for group in groups)
        return self._listed(first, others, openers, shares_subject=False)

    def _listed(self, first: Node, others: list[Node], heads: list[Segment], *, shares_subject: bool) -> Node:
        if not others:
            return first
        # The "no" of an object stays in its own clause: "likes no bird or sleeps".
        verbal = [each for each in first.operators if each.word.token.pos not in ("DET", "PRON", "NOUN")]
        whole = as_list(first, shares_subject=shares_subject, lifted=self._shared(verbal, heads))
        if (topic := whole.child("topic")) and not topic.refers:
            _lift_condition(others[-1], whole)
        denied = any(each.word.key == "nor" for other in others for each in other.operators)
        whole.key = "and" if denied else self._connective(heads)
        whole.members += others
        return whole

    def _clause(
        self, head: Segment, below: Sequence[Segment], outer: Governors, above: Tense
    ) -> tuple[Node, Tense]:
        auxiliaries = [each for each in below if each.role.startswith(("aux", "cop")) and not each.below]
        copula = next((each for each in auxiliaries if each.role == "cop"), None)
        has_subject = any(each.role.startswith(("nsubj", "csubj", "expl")) for each in below)
        verbs = [self._tokens[each.top] for each in (*auxiliaries, *([] if copula else [head]))]
        tense = tense_of(verbs, [each.role for each in below], above)
        node = self._node(copula or head, tense)
        node.kind, node.passive, node.token = "clause", tense.passive, self._tokens[head.top]
        node.label = self._node(head, tense).label
        node.operators = self._operators(head, below, outer)
        taken = [each for each in auxiliaries if self._tokens[each.top].lemma in word_list("tense_words")]
        # Only the first verb gives the time, so a later "will" must be paired as a word.
        taken = [each for each in taken if each is auxiliaries[0] or self._tokens[each.top].tag != "MD"]
        node.marks += (each.top for each in taken)
        rest = [
            each
            for each in below
            if each not in taken and not (each.role == "expl" and each.words == "there")
        ]
        own = [each for each in rest if not copula or self._of_the_clause(each, head, copula)]
        self._attach(node, head, own, outer, tense)
        if copula:
            over = [*outer, *node.token.governors]
            predicate = self._things(
                replace(head, role="is"), [each for each in rest if each not in own], over, tense
            )
            node.children.append(predicate)
        if any(each.role == "expl" and each.words == "there" for each in below):
            node.aspect = "existential"
        for child in node.children:
            if tense.passive and child.label in ("subj", "by") and child.kind != "date":
                for each in (child, *child.members):
                    each.label = "obj" if each.label == "subj" else "subj"
        if not has_subject and (above.shared or head.role == "acl"):
            # First, since a passive may have an object besides: "was crowned a success".
            node.children.insert(0, node.gap("obj" if tense.passive else "subj"))
        return simplified(node), tense

    def _of_the_clause(self, segment: Segment, predicate: Segment, copula: Segment) -> bool:
        """Which dependents of "is a tall man" belong to "is"."""
        if segment.role.startswith(_OF_A_CLAUSE) or segment.start < copula.start:
            return True
        if segment.role == "obl":
            return segment.start > predicate.start and all(each.words != "than" for each in segment.below)
        on_predicate = self._tokens[predicate.top].pos == "ADJ" and segment.end == predicate.start
        return segment.role == "advmod" and (segment.top in self._triggers or not on_predicate)


def _uncoordinated(conjunct: Segment) -> Segment:
    return replace(conjunct, below=[each for each in conjunct.below if each.role != "cc"])


def _lift_condition(last: Node, whole: Node) -> None:
    """In "no dog barks and bites unless it is hungry", the condition is over the whole."""
    whole.operators += (each for each in last.operators if each.kind == "consequence")
    whole.children += (each for each in last.children if each.is_condition)
    last.operators = [each for each in last.operators if each not in whole.operators]
    last.children = [each for each in last.children if not each.is_condition]

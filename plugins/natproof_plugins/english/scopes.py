"""The rules that find what a word of `tables/governors.toml` stands over."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from natproof_plugins.english.tree import AUXILIARIES, FINITE, PREMODIFIERS, SUBJECTS, Tree
from natproof_plugins.lexicon import word_list

_CLAUSES = frozenset({"ccomp", "xcomp", "csubj", "csubj:pass"})
_ASKING = frozenset({"know", "ask", "wonder", "see", "check", "sure", "clear", "unclear"})
_LINKS = frozenset({"to", "that", "from", "of", "in", "like"})
_QUANTIFIED = frozenset(
    {"all", "every", "everyone", "everybody", "everything", "no", "none", "nothing", "nobody"}
)
_COUNTING = frozenset({"many", "few", "several", "most", "more", "fewer"})

# In tokens: "The widely held belief that", "is not at all".
_LONGEST_OPENING, _LONGEST_LINK = 6, 4


class Scope(NamedTuple):
    """Tokens under one governor. Scopes nest by the depth of their `anchor`, then from left to right.

    The polarity round a scope is that of its first token. `body` marks an operator's second argument,
    and `kind` overrules the table's. With `inherits`, what stands over the trigger stands over them too.
    """

    anchor: int
    tokens: list[int]
    kind: str = ""
    body: bool = False
    inherits: bool = False


Scopes = Iterator[Scope]
Rule = Callable[[Tree, int, int], Scopes]
"""Takes the first and the last token of the trigger."""


def _host(tree: Tree, first: int, last: int) -> int:
    """The word that the trigger depends on, or -1."""
    at = last
    while first <= at <= last:
        at = tree.tokens[at].head
    return at


def negation(tree: Tree, first: int, last: int) -> Scopes:
    tokens = tree.tokens
    head = _host(tree, first, last)
    if first and tokens[first - 1].role in AUXILIARIES:
        head = tokens[first - 1].head
    elif head < 0 or tokens[last].pos == "VERB":
        head = last
    if tokens[head].role in AUXILIARIES:
        head = tokens[head].head
    noun = _noun_after(tree, head) if head > last else head
    if constituent := _constituent(tree, first, last):
        yield constituent
    elif _is_inverted(tree, first, last):
        # "Not even then did he lose patience."
        root = next(at for at, token in enumerate(tokens) if token.head < 0)
        yield Scope(root, tree.clause(root))
    elif tokens[noun].role in SUBJECTS and last < noun < tokens[noun].head:
        # "Not every dog barks" denies the whole clause.
        yield Scope(tokens[noun].head, tree.clause(tokens[noun].head))
    elif tree.norm(last + 1) in ("many", "much", "all", "every", "a", "one") and not tree.is_clause(head):
        yield Scope(noun, tree.predicate(noun, last))
    else:
        yield Scope(head, tree.predicate(head, last))


def _constituent(tree: Tree, first: int, last: int) -> Scope | None:
    """A modifier that is denied alone: "a not very tall man", "the guests not wearing a tie".

    Parsers often hang such a "not" on the main verb, so the words round it are read instead.
    """
    tokens = tree.tokens
    if not first or tree.norm(last) != "not" or last + 2 >= len(tokens):
        return None
    before, after = tokens[first - 1], range(last + 1, len(tokens))
    if before.pos == "DET" or before.tag == "PRP$":
        adjective = next((at for at in after if tokens[at].pos not in ("ADV", "PUNCT")), last + 1)
        return Scope(adjective, list(range(last + 1, adjective + 1)))
    opened = next((tokens[at] for at in after if tokens[at].pos != "ADV"), before)
    if before.pos != "NOUN" or not (opened.pos in ("ADP", "ADJ") or opened.tag in ("VBG", "VBN")):
        return None
    verb = next((at for at in after if tokens[at].tag in (*FINITE, "MD")), None)
    if verb is None or any(token.tag in (*FINITE, "MD") for token in tokens[:first]):
        return None
    inside = range(last + 1, verb)
    if not inside or any(tokens[at].pos == "SCONJ" or tokens[at].tag[0] == "W" for at in inside):
        return None
    return Scope(verb, list(inside))


def _is_inverted(tree: Tree, first: int, last: int) -> bool:
    """Whether it opens a sentence whose auxiliary stands before the subject. "Not until" denies no event."""
    tokens = tree.tokens
    verb = next((at for at, token in enumerate(tokens) if token.pos in ("AUX", "VERB")), 0)
    if first or not last < verb < len(tokens) - 1 or tree.norm(last + 1) in ("until", "till", "since"):
        return False
    subjects = tree.dependents(tokens[verb].head, SUBJECTS) if tokens[verb].role in AUXILIARIES else []
    return any(verb < at < tokens[verb].head for at in subjects)


def _noun_after(tree: Tree, at: int) -> int:
    while tree.tokens[at].role in PREMODIFIERS and tree.tokens[at].head > at:
        if tree.tokens[at].role == "advmod" and tree.tokens[tree.tokens[at].head].pos == "VERB":
            break
        at = tree.tokens[at].head
    return at


def phrase(tree: Tree, first: int, last: int) -> Scopes:
    head = _host(tree, first, last)
    if head <= last < len(tree.tokens) - 1:
        head = last + 1
        while tree.tokens[head].head > head:
            head = tree.tokens[head].head
    if head > last:
        yield Scope(head, [at for at in tree.predicate(head, last) if at > last])


def exception(tree: Tree, first: int, last: int) -> Scopes:
    """ "But" as a preposition: "nothing but water", "every day but Sunday"."""
    head = tree.tokens[last].head
    before = {tree.norm(first - 1), tree.norm(first - 2)}
    if head > last and before & _QUANTIFIED and tree.norm(first - 1) != "," and not tree.is_clause(head):
        yield from phrase(tree, first, last)


def quantifier(tree: Tree, first: int, last: int) -> Scopes:
    tokens = tree.tokens
    word = tokens[last]
    if word.role == "advmod" and word.norm in ("no", "neither", "nowhere"):
        yield from negation(tree, first, last)
        return
    if word.pos == "INTJ" or (word.pos == "ADV" and word.tag != "RBR") or word.tag == "RBS":
        return
    # "Her every move" quantifies nothing, but "there's no bus" and "gave her no money" do.
    owned = first and tokens[first - 1].tag in ("PRP$", "POS") and word.norm != "no"
    if (
        owned
        or tree.norm(first - 1) in ("the", "first", "last")
        or (word.norm, word.role) == ("both", "cc:preconj")
    ):
        return
    if word.role == "cc:preconj" and tokens[word.head].pos in ("VERB", "ADJ"):
        yield from negation(tree, first, last)
        return
    noun = _noun_after(tree, last)
    if noun == last or tokens[noun].pos != "VERB" or word.role == "det":
        yield from _arguments(tree, noun, first, last)


def nought(tree: Tree, first: int, last: int) -> Scopes:
    """ "Zero students", but not "zero gravity"."""
    noun = _noun_after(tree, last)
    if noun > last and tree.tokens[noun].tag == "NNS":
        yield from _arguments(tree, noun, first, last)


def count(tree: Tree, first: int, last: int) -> Scopes:
    number = last
    while number + 1 < len(tree.tokens) and tree.tokens[number + 1].pos == "NUM":
        number += 1
    if number > last or tree.norm(last + 1) == "half":
        number = max(number, last + 1)
        yield from _arguments(tree, _noun_after(tree, number), first, number)


def _arguments(tree: Tree, noun: int, first: int, last: int) -> Scopes:
    """The restrictor and the body of a quantifier that runs from `first` to `last`."""
    tokens = tree.tokens
    paired = tree.norm(last) == "neither"
    parts = [
        child
        for child in tree.children[noun]
        if child > last
        and tokens[child].role not in SUBJECTS
        and tokens[child].role not in ("punct", "parataxis", "advcl")
        and (tokens[child].role == "acl:relcl" or not tree.is_aside(child))
        and (tokens[child].role != "conj" or paired or _shares_determiner(tree, child))
    ]
    restrictor = [noun, *tree.below(parts)]
    yield Scope(noun, [at for at in restrictor if at > last], "restrictor")
    while first <= tokens[noun].head <= last:
        noun = tokens[noun].head
    if tokens[noun].role == "nmod:poss":
        noun = tokens[noun].head
        yield Scope(
            noun, [at for at in tree.below([noun]) if at > last and at not in restrictor], "body", True
        )
    role, head = tokens[noun].role, tokens[noun].head
    inside = set(tree.below([noun], asides=True))
    if role in SUBJECTS and noun < head:
        yield Scope(head, tree.clause(head, without=noun), "body", True)
    elif (
        role in SUBJECTS
        or role in ("obj", "iobj")
        or (role == "obl" and tree.marker(noun, "case") in ("to", "by"))
    ):
        scope = [at for at in tree.predicate(head, head) if at not in inside]
        yield Scope(head, scope, "body", True)
    elif role == "obl:agent":
        yield Scope(head, [head], "body", True)


def _shares_determiner(tree: Tree, conjunct: int) -> bool:
    own = tree.dependents(conjunct, ("det", "nmod:poss", "nummod")) or tree.is_clause(conjunct)
    return not own and tree.marker(conjunct, "cc") != "but" and tree.tokens[conjunct].pos != "VERB"


def focus(tree: Tree, first: int, last: int) -> Scopes:
    head = _host(tree, first, last)
    determined = first and (
        tree.tokens[first - 1].pos in ("DET", "ADJ") or tree.tokens[first - 1].tag in ("PRP$", "POS")
    )
    if head < 0 or (determined and tree.tokens[last].role == "amod"):
        return
    noun = _noun_after(tree, head)
    if tree.tokens[noun].role in SUBJECTS:
        yield Scope(tree.tokens[noun].head, tree.clause(tree.tokens[noun].head))
    else:
        yield Scope(noun, tree.predicate(noun, last))


def generic(tree: Tree, first: int, last: int) -> Scopes:
    """A bare plural that names a kind: "Black swans are rare" does not say that swans are."""
    tokens, head = tree.tokens, tree.tokens[last].head
    if tokens[last].role not in ("cop", "aux") or tokens[head].tag == "VBG" or tree.marker(head, "case"):
        return
    if tree.norm(head) not in word_list("absent"):
        yield from (scope for scope in _bare_subjects(tree, head) if tokens[scope.anchor].tag == "NNS")


def absence(tree: Tree, first: int, last: int) -> Scopes:
    """ "Cats are absent from Norway" says that there is no cat in Oslo. "The cat is absent" is of one cat."""
    if tree.dependents(last, AUXILIARIES):
        yield from _bare_subjects(tree, last)
        for child in tree.children[last]:
            if tree.marker(child, "case") in ("from", "in"):
                yield Scope(child, tree.below([child]))


def _bare_subjects(tree: Tree, head: int) -> Scopes:
    for noun in tree.dependents(head, ("nsubj",)):
        scope = tree.below([noun])
        counted = tree.norm(min(scope)) in _COUNTING or any(tree.tokens[at].pos == "NUM" for at in scope)
        determined = tree.dependents(noun, ("det", "nummod", "nmod:poss"))
        if tree.tokens[noun].pos == "NOUN" and not (counted or determined):
            yield Scope(noun, scope)


def condition(tree: Tree, first: int, last: int) -> Scopes:
    head = _host(tree, first, last)
    if head < last:
        return
    scope = [at for at in tree.below([head]) if at > last]
    if tree.tokens[head].role in _CLAUSES or (first and tree.tokens[first - 1].lemma in _ASKING):
        yield Scope(head, scope, "question")
        return
    yield Scope(head, scope)
    if (main := tree.tokens[head].head) >= 0:
        yield Scope(main, tree.clause(main, without=head), "consequence", True)


def habit(tree: Tree, first: int, last: int) -> Scopes:
    """In the present tense, "when" states a rule and no event: "When it rains, the road floods"."""
    head = _host(tree, first, last)
    verbs = [head, *tree.dependents(head, AUXILIARIES)] if head > last else []
    if any(tree.tokens[at].tag in ("VBZ", "VBP") for at in verbs) and tree.tokens[head].role == "advcl":
        yield from condition(tree, first, last)


def frame(tree: Tree, first: int, last: int) -> Scopes:
    """Parsers seldom get "Should it snow, …" right, so the rest of the sentence is taken as it stands."""
    named = tree.tokens[last].pos == "PROPN" or tree.norm(last + 1) in ("by", "with")
    if first == 0 and not named and tree.tokens[-1].norm != "?":
        yield Scope(-1, list(range(last + 1, len(tree.tokens))))


def proviso(tree: Tree, first: int, last: int) -> Scopes:
    yield Scope(-1, [at for at in range(len(tree.tokens)) if not first <= at <= last])


def topic(tree: Tree, first: int, last: int) -> Scopes:
    """A clause as the subject: "That the plant closed is untrue"."""
    copulas = [at for at, token in enumerate(tree.tokens) if token.norm in ("is", "was")] if not first else []
    if copulas and copulas[-1] > 2 and tree.tokens[first].pos == "SCONJ":
        yield Scope(-1, list(range(1, copulas[-1])))


def judgement(tree: Tree, first: int, last: int) -> Scopes:
    """What the subject says is called true or false: "The claim that the plant closed is a lie"."""
    tokens = tree.tokens
    that = next((at for at in range(min(first, _LONGEST_OPENING)) if tree.norm(at) == "that"), None)
    copula = next((at for at in range(first - 1, 0, -1) if tokens[at].lemma == "be"), None)
    ends = all(token.pos == "PUNCT" for token in tokens[last + 1 :])
    if that is None or copula is None or not ends or not that + 2 < copula >= first - _LONGEST_LINK:
        return
    if that and tokens[that - 1].lemma not in word_list("propositions"):
        return
    clause = range(that + 1, copula)
    verbs = [at for at in clause if tokens[at].pos == "VERB"]
    # "The claim that she made is false" does not say what she claimed.
    gapped = any(
        tokens[at].lemma in word_list("voicing") and not tree.dependents(at, ("obj",)) for at in verbs
    )
    reported = any(token.tag in FINITE for token in tokens[:that])
    if (
        tokens[copula].tag in FINITE
        and tokens[that + 1].pos not in ("VERB", "AUX")
        and not (gapped or reported)
    ):
        yield Scope(last, list(clause), inherits=True)


def viewpoint(tree: Tree, first: int, last: int) -> Scopes:
    """ "In Ana's opinion"."""
    head = tree.tokens[last].head
    if head >= 0 and tree.marker(last, "case") == "in" and tree.dependents(last, ("nmod:poss", "nmod")):
        yield Scope(head, tree.clause(head, without=last))


def quality(tree: Tree, first: int, last: int) -> Scopes:
    """ "Far from rich", but not "far from home"."""
    if (
        last + 1 < len(tree.tokens)
        and tree.tokens[last + 1].pos == "ADJ"
        and tree.tokens[last + 1].head <= last
    ):
        yield Scope(last + 1, [last + 1])


def equative(tree: Tree, first: int, last: int) -> Scopes:
    if tree.norm(last + 2) == "as" and tree.tokens[last + 1].tag == "JJ":
        yield Scope(last + 1, [last + 1])


def sentence(tree: Tree, first: int, last: int) -> Scopes:
    if not any(token.text.isalnum() for token in tree.tokens[last + 1 : last + 4]):
        start = next((at + 1 for at in range(last - 1, -1, -1) if tree.norm(at) == "?"), 0)
        yield Scope(-1, list(range(start, last)))


def conjuncts(tree: Tree, first: int, last: int) -> Scopes:
    second = tree.tokens[last].head
    if second < 0 or tree.tokens[second].role != "conj":
        return
    head = tree.tokens[second].head
    others = [at for at in tree.dependents(head, ("conj",)) if at <= second]
    whole = tree.is_clause(second)
    shared = ("conj", "cc", "cc:preconj", "case", "mark", "punct")
    own = [
        child
        for child in tree.children[head]
        if child < last
        and tree.tokens[child].role not in shared
        and (whole or child > head or tree.tokens[child].role in ("amod", "compound", "nummod"))
    ]
    yield Scope(head, [last, head, *tree.below(own + others)])


def comparison(tree: Tree, first: int, last: int) -> Scopes:
    """A than-clause, or a than-phrase that does not pick out its own things as "than every dog" does."""
    head = tree.tokens[last].head
    if head > last and tree.tokens[last + 1].pos not in ("NUM", "SYM"):
        listed = any(tree.marker(other, "cc") == "or" for other in tree.dependents(head, ("conj",)))
        bare = tree.tokens[head].tag == "NNS" and not tree.dependents(head, ("det", "nummod", "nmod:poss"))
        if listed or bare or tree.is_clause(head):
            yield from phrase(tree, first, last)


def excess(tree: Tree, first: int, last: int) -> Scopes:
    """ "Too tired to walk"."""
    head = tree.tokens[last].head
    if head == last + 1 and tree.norm(head + 1) == "to" and tree.tokens[head + 1].tag == "TO":
        yield from phrase(tree, head + 1, head + 1)


def modal(tree: Tree, first: int, last: int) -> Scopes:
    if tree.tokens[last].tag == "MD" and tree.tokens[last].role in AUXILIARIES:
        head = tree.tokens[last].head
        yield Scope(head, tree.predicate(head, last))


def ability(tree: Tree, first: int, last: int) -> Scopes:
    for scope in modal(tree, first, last):
        yield scope._replace(tokens=[at for at in scope.tokens if at != last + 1 or tree.norm(at) != "not"])


def clause(tree: Tree, first: int, last: int) -> Scopes:
    head = _host(tree, first, last)
    if head >= 0 and tree.norm(first) == "according":
        source, head = head, tree.tokens[head].head
        if head >= 0:
            yield Scope(head, tree.clause(head, without=source))
    elif head >= 0 and (tree.tokens[last].role == "advmod" or tree.tokens[first - 1].role == "cop"):
        yield Scope(head, tree.predicate(head, last))


def approximation(tree: Tree, first: int, last: int) -> Scopes:
    head = tree.tokens[last].head
    if head == last + 1 and tree.tokens[head].pos in ("VERB", "ADJ"):
        yield Scope(head, tree.predicate(head, last))


def modifier(tree: Tree, first: int, last: int) -> Scopes:
    tokens = tree.tokens
    noun = _noun_after(tree, last)
    if first < last == noun < len(tokens) - 1:
        noun = _noun_after(tree, last + 1)
    attributive = first < last or tokens[last].role in ("amod", "compound")
    if attributive and noun > last and tokens[noun].pos in ("NOUN", "PROPN"):
        if tokens[last].head != noun and tokens[tokens[last].head].pos == "NOUN":
            noun = tokens[last].head
        inner = [at for at in tree.children[noun] if last < at < noun]
        if tokens[noun].pos == "PROPN" and any(tokens[at].role == "nmod:desc" for at in inner):
            yield Scope(noun, tree.below(inner))
        else:
            yield Scope(noun, [noun, *tree.below(inner + tree.dependents(noun, ("nmod", "flat")))])


def _complements(tree: Tree, first: int, last: int) -> list[int]:
    word, tokens = first, tree.tokens
    if tokens[word].pos not in ("VERB", "ADJ", "NOUN"):
        # "has yet to": the infinitive hangs elsewhere.
        return [tokens[last].head] if tokens[last].tag == "TO" else []
    found = []
    for child in tree.children[word]:
        role, link = tokens[child].role, tree.marker(child, "mark")
        # After a verb an infinitive outside its frame gives a purpose: "made a fire to keep warm".
        linked = (link in _LINKS or link == tree.norm(last)) and (
            link != "to" or tokens[word].pos != "VERB" or tree.first(child) == word + 1
        )
        # A noun's that-clause is often parsed as a relative one, or without its "that".
        opened = tree.norm(word + 1) == "that" and tree.is_clause(child) and tokens[word + 1].role != "nsubj"
        linked = linked or (opened and tokens[word].pos == "NOUN")
        verbal = role != "xcomp" or tokens[child].pos == "VERB" or link
        if (role in _CLAUSES and verbal) or (role in ("acl", "advcl", "acl:relcl") and linked):
            found.append(child)
    return found


def complement(tree: Tree, first: int, last: int) -> Scopes:
    for head in _complements(tree, first, last):
        if tree.marker(head, "mark") not in ("if", "whether"):
            yield Scope(head, tree.below([head]))


def object_(tree: Tree, first: int, last: int) -> Scopes:
    clauses = list(complement(tree, first, last))
    yield from clauses
    for child in () if clauses else tree.children[last]:
        if tree.tokens[child].role == "obj" or tree.marker(child, "case") == "of":
            yield Scope(child, tree.below([child]))


def hindrance(tree: Tree, first: int, last: int) -> Scopes:
    """ "Kept the ship from sailing" denies the sailing, not the ship."""
    for child in tree.children[last]:
        if tree.norm(tree.first(child)) == "from" and tree.norm(child).endswith("ing"):
            yield Scope(child, tree.below([child]))


def report(tree: Tree, first: int, last: int) -> Scopes:
    word = tree.tokens[last]
    for head in dict.fromkeys(_complements(tree, first, last) + tree.dependents(last, ("xcomp",))):
        yield Scope(head, tree.below([head], asides=True))
    if word.role == "parataxis" and word.pos == "VERB" and not tree.dependents(last, _CLAUSES):
        # "The minister lied, critics say."
        yield Scope(word.head, tree.clause(word.head))


def unlisted(tree: Tree, first: int, last: int) -> Scopes:
    yield Scope(last, tree.below([last], asides=True))


def content(tree: Tree, first: int, last: int) -> Scopes:
    """What a word is about: "speculation that he left", "cleared of stealing it"."""
    word, link = tree.tokens[last], tree.marker(last, "mark")
    # After "the" it is likelier a relative clause: "the bridge that Orbis built".
    stated = link == "that" and word.role == "acl" and tree.marker(word.head, "det") != "the"
    if stated or (link in ("of", "about", "against") and word.tag == "VBG"):
        yield Scope(last, tree.below([last]))


def infinitive(tree: Tree, first: int, last: int) -> Scopes:
    tokens, head = tree.tokens, tree.tokens[last].head
    if head < 0 or tokens[last].role != "mark" or (parent := tokens[head].head) < 0:
        return
    # "The first woman to win" did win.
    ranked = (tokens[at] for at in (parent, *tree.dependents(parent, ("amod",))))
    if not any(
        word.tag == "JJS" or word.norm in ("first", "second", "third", "last", "only") for word in ranked
    ):
        yield Scope(head, tree.below([head]))


RULES: dict[str, Rule] = {
    rule.__name__.rstrip("_"): rule
    for rule in (
        *(negation, phrase, exception, quantifier, count, focus, generic, condition, sentence, conjuncts),
        *(comparison, excess, modal, ability, clause, approximation, modifier),
        *(absence, nought, habit, frame, proviso, topic, judgement, viewpoint, quality, equative),
        *(complement, object_, hindrance, report, unlisted, content, infinitive),
    )
}

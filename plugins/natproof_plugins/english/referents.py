"""Finds what a pronoun, a short name or "the film" stands for. In doubt it finds none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from natproof import Sentence, Span, Token
from natproof.toolkit import find_words
from natproof_plugins.english.tokens import tokenize
from natproof_plugins.english.tree import Tree
from natproof_plugins.lexicon import lexicon, singular, word_list

LOOK_BACK = 12

_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their"), "they"),
}
_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself"})
_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer")
_PERSONAL = frozenset({"he", "she"})
_ANY = frozenset(_PRONOUNS.values())
_SINGULAR = _ANY - {"they"}
_COLLECTIVES = frozenset({"band", "group", "team", "duo"})
_HUMAN_VERBS = frozenset({"bear", "marry", "die", "graduate", "live", "teach", "study"})
_CHAIN_STARTS: WeakKeyDictionary[Sentence, Sentence] = WeakKeyDictionary()


class _Topic(NamedTuple):
    """A sentence's subject. It has no `phrase` if it is a pronoun.

    `pronouns` could stand for it, `doubtful` ones also for an object, and `kinds` are what it is said to be.
    """

    at: int
    phrase: Span | None
    named: bool
    pronouns: frozenset[str]
    kinds: frozenset[str]
    doubtful: frozenset[str]


def resolve(sentence: Sentence) -> dict[int, Span]:
    tokens = sentence.tokens
    wanted = {at: want for at in range(len(tokens)) if (want := _wanted(tokens, at))}
    found = _speaker(sentence)
    if not wanted:
        return found
    title = _title(sentence)
    own = _topic(sentence)
    earlier = _Earlier(sentence)
    for at, want in wanted.items():
        if tokens[at].pos == "PROPN":
            referent = _full_name(tokens[at].text, title, earlier)
        elif want in _ANY:
            referent = _pronoun(sentence, at, own, title, earlier)
        else:
            named = (topic.phrase for topic in earlier if want in topic.kinds)
            titled = title if title and _may_be(sentence, title, want) else None
            referent = next(named, None) or titled or _called_it(earlier)
        if referent:
            found[at] = referent
    return found


def _speaker(sentence: Sentence) -> dict[int, Span]:
    """In a turn of talk "I" is the speaker, except in what the speaker quotes."""
    speakers = [context.sentence for context in sentence.context if context.kind == "speaker"]
    found, quoting = {}, False
    for at, token in enumerate(sentence.tokens if speakers else ()):
        quoting ^= token.norm == '"'
        if token.norm in _FIRST_PERSON and token.pos == "PRON" and not quoting:
            found[at] = speakers[-1].span()
    return found


def names_section(heading: str) -> bool:
    """Whether a heading, such as "Key Findings", only says what part of the document follows."""
    last = heading.lower().rstrip(" :.#").rpartition(" ")[2]
    return not word_list("sections").isdisjoint({last, singular(last)})


def names_subject(heading: str, below: str) -> bool:
    """A name has several capitals, the last word's among them, or recurs with its capital below."""
    words = [word[0] for word in find_words(heading) if word[0].isalpha()]
    capitals = [word for word in words if word[0].isupper()]
    return (len(capitals) > 1 and words[-1] in capitals) or (
        bool(capitals) and any(word[0] == capitals[-1] for word in find_words(below))
    )


def inflect(name: str, reference: Token) -> str:
    if reference.tag != "PRP$":
        return name
    return f"{name}'" if reference.norm == "their" and name.endswith("s") else f"{name}'s"


def _called_it(earlier: _Earlier) -> Span | None:
    """The name that the sentence before called "it": "Acme was sold. It is in Ohio. The firm…"."""
    topics = iter(earlier)
    last, first = next(topics, None), next(topics, None)
    carried = last and not last.phrase and last.pronouns == {"it"}
    return (
        first.phrase
        if carried and first and first.named and "it" in first.pronouns - first.doubtful
        else None
    )


class _Earlier:
    """The topics of the sentences before one, nearest first. Each is analysed only if it is reached."""

    def __init__(self, sentence: Sentence) -> None:
        self._last, self._topics, self._seen = sentence, list[_Topic](), 0

    def __iter__(self) -> Iterator[_Topic]:
        yield from self._topics
        while self._seen < LOOK_BACK and (before := _previous(_chain_start(self._last))):
            self._last, self._seen = before, self._seen + 1
            if topic := _topic(before):
                self._topics.append(topic)
                yield topic


def _previous(sentence: Sentence) -> Sentence | None:
    """The sentence before, if it stands under the same title."""
    before = sentence.previous
    same = before and (before.title and before.title.text) == (sentence.title and sentence.title.text)
    return before if same else None


def _chain_start(sentence: Sentence) -> Sentence:
    """The first of a run of sentences that open with one pronoun. The run counts as one, however long."""

    def opener(one: Sentence) -> str:
        return one.whole[one.start : one.start + 5].partition(" ")[0].lower()

    run, pronoun = [], opener(sentence)
    while pronoun in _ANY and (before := _previous(sentence)) and opener(before) == pronoun:
        run.append(sentence)
        sentence = _CHAIN_STARTS.get(before, before)
    _CHAIN_STARTS.update(dict.fromkeys(run, sentence))
    return sentence


def _wanted(tokens: Sequence[Token], at: int) -> str | None:
    token = tokens[at]
    if token.pos == "PRON":
        return None if _is_empty(tokens, at) else _PRONOUNS.get(token.norm)
    if (
        token.pos == "NOUN"
        and at
        and tokens[at - 1].norm in ("the", "this")
        and token.norm in word_list("kinds")
    ):
        modified = any(
            other.head == at and other.role not in ("case", "punct", "conj")
            for other in tokens[at + 1 : at + 7]
        )
        return None if modified or token.role == "compound" else token.norm
    if token.pos == "PROPN" and token.role in (*_SUBJECTS, "nmod:poss"):
        alone = all(tokens[beside].pos != "PROPN" for beside in (at - 1, at + 1) if 0 <= beside < len(tokens))
        return token.text if alone else None
    return None


def _is_empty(tokens: Sequence[Token], at: int) -> bool:
    """Whether it is the "it" of "It rains" or "It is not known whether…", which stands for nothing."""
    token = tokens[at]
    if token.norm != "it" or token.role not in _SUBJECTS:
        return token.role == "expl"
    roles = {other.role for other in tokens if other.head == token.head}
    return bool(roles & {"cop", "aux:pass"}) and bool(roles & {"ccomp", "csubj", "csubj:pass"})


def _follows_rival(sentence: Sentence, at: int, pronoun: str) -> bool:
    """Whether a noun before it in its own sentence could be meant: "…between Acme and its staff"."""
    tags = ("NN", "NNP") if pronoun == "it" else ("NN", "NNP", "NNS", "NNPS")
    return any(token.tag in tags for token in sentence.tokens[:at])


def _pronoun(
    sentence: Sentence, at: int, own: _Topic | None, title: Span | None, earlier: _Earlier
) -> Span | None:
    token = sentence.tokens[at]
    pronoun = _PRONOUNS[token.norm]
    title = title if title and _may_be(sentence, title, pronoun) else None
    is_object = token.tag != "PRP$" and token.role not in _SUBJECTS
    if own and own.at != at and pronoun in own.pronouns:
        if is_object:
            # In "Ben saw him", "him" is someone else.
            is_title = not own.phrase or not title or _shortens(own.phrase, title)
            return None if is_title or pronoun not in _PERSONAL else title
        if own.phrase and own.named:
            return None if pronoun in own.doubtful and token.tag != "PRP$" else own.phrase
        if own.phrase and own.at < at:
            return title if _wanted(sentence.tokens, own.at) in word_list("kinds") else None
    if is_object and pronoun not in _PERSONAL:
        return None
    inner = (not own or own.phrase) and pronoun not in _PERSONAL
    if inner and not title and _follows_rival(sentence, at, pronoun):
        return None
    for topic in earlier:
        if not topic.phrase:
            # After "she", "he" is someone new.
            if not title and pronoun in _PERSONAL and topic.pronouns == _PERSONAL - {pronoun}:
                return None
        elif title and topic.named and _shortens(topic.phrase, title):
            return title if pronoun in topic.pronouns else None
        elif pronoun in topic.pronouns and (topic.kinds or not title or title.field == "text"):
            return None if pronoun in topic.doubtful else topic.phrase
    return title


def _topic(sentence: Sentence) -> _Topic | None:
    tokens = sentence.tokens
    root = next((at for at, token in enumerate(tokens) if token.head < 0), None)
    tree = Tree(tokens)
    if root is None or not (subjects := tree.dependents(root, _SUBJECTS)):
        return None
    at = subjects[0]
    if tokens[at].pos == "PRON":
        return _Topic(at, None, False, _ANY & {_PRONOUNS.get(tokens[at].norm)}, frozenset(), frozenset())
    defined = tokens[root].pos == "NOUN" and tree.marker(root, "cop") and not tree.marker(root, "case")
    nouns = [root, *tree.dependents(root, ("conj",))] if defined else []
    kinds = frozenset(tokens[noun].lemma for noun in nouns if tokens[noun].pos == "NOUN")
    pronouns = _pronouns_for(tree, at, kinds)
    if pronouns > _PERSONAL and tokens[root].lemma in _HUMAN_VERBS:
        pronouns = _PERSONAL
    # In "Acme bought a plant. It closed." nothing tells which of the two is "it".
    objects = tree.dependents(root, ("obj", "iobj", "obl:agent"))
    rivals = [_pronouns_for(tree, other, frozenset()) for other in objects if tokens[other].pos != "PRON"]
    if tree.marker(at, "det") not in ("", "the", "this", "that", "a", "an"):
        pronouns = frozenset()
    named = tokens[at].pos == "PROPN"
    phrase = _phrase(sentence, tree, at)
    return _Topic(at, phrase, named, pronouns, kinds if named else frozenset(), frozenset().union(*rivals))


def _pronouns_for(tree: Tree, at: int, kinds: frozenset[str]) -> frozenset[str]:
    """The pronouns that could stand for a noun or a name that is said to be of these kinds."""
    noun = tree.tokens[at]
    if noun.tag in ("NNS", "NNPS") or tree.dependents(at, ("conj",)):
        return frozenset({"they", "it"} if noun.tag == "NNPS" else {"they"})
    kinds |= {noun.lemma} if noun.pos == "NOUN" else set()
    thing = bool(kinds or tree.marker(at, "det")) and kinds.isdisjoint(lexicon().persons)
    if thing:
        return frozenset({"it"} if kinds.isdisjoint(_COLLECTIVES) else {"it", "they"})
    words = {*kinds, noun.norm, tree.norm(tree.first(at))}
    gendered = frozenset(pronoun for pronoun in _PERSONAL if not words.isdisjoint(word_list(pronoun)))
    return gendered or (_PERSONAL if kinds else _SINGULAR)


def _phrase(sentence: Sentence, tree: Tree, head: int) -> Span:
    """A name without its description, or a noun with its modifiers but not its clauses."""
    words, named = [head], sentence.tokens[head].pos == "PROPN"
    for at in words:
        parts = tree.dependents(
            at, ("flat", "compound", "amod", "nmod", "conj", "nummod") + ("det", "nmod:poss") * (not named)
        )
        words += [part for part in parts if not (named and sentence.tokens[part].text.islower())]
    return sentence.span(min(words), max(words) + 1)


def _title(sentence: Sentence) -> Span | None:
    """The title without the brackets that tell it from its namesakes."""
    if not (title := sentence.title) or not (name := title_words(title.text, title.start)):
        return None
    if title.field == "text" and name[-1].text.islower():
        return None  # A heading such as "Acme's returns policy" is a topic, and nobody's name.
    start, end = name[0].start, name[-1].end
    return Span(start, end, title.whole[start:end], title.passage, title.field)


@lru_cache(maxsize=256)
def title_words(title: str, offset: int = 0) -> Sequence[Token]:
    """The title's tokens, up to any bracket."""
    tokens = tokenize(title, offset)
    return tokens[: next((at for at, token in enumerate(tokens) if at and token.norm == "("), len(tokens))]


def _may_be(sentence: Sentence, title: Span, word: str) -> bool:
    """Whether the form of the title allows that a pronoun or a noun stands for it."""
    assert sentence.title
    gloss = [
        token.norm
        for token in tokenize(sentence.title.whole[title.end : sentence.title.end])
        if token.text.isalpha()
    ]
    person = gloss[-1] in lexicon().persons or gloss[-1] == "character" if gloss else None
    if word == "they":
        return title.text.endswith("s") or not _COLLECTIVES.isdisjoint(gloss) or " and " in title.text
    first = title.text.split()[0].lower()
    if word in _PERSONAL:
        if first in word_list("he" if word == "she" else "she"):
            return False
        plain = (
            title.text[0].isupper()
            and not title.text.startswith(("The ", "A ", "List "))
            and title.text.split()[-1][0].isupper()
        )
        return plain if person is None else person
    return not person


def _shortens(name: Span, title: Span) -> bool:
    return name.text.split()[-1] in title.text.split() or title.text.split()[-1] in name.text.split()


def _full_name(word: str, title: Span | None, earlier: _Earlier) -> Span | None:
    def ends(name: Span | None) -> bool:
        parts = name.text.split() if name else []
        return 1 < len(parts) <= 4 and parts[-1] == word and all(part[0].isupper() for part in parts)

    if title:
        return title if ends(title) and not title.text.startswith("The ") else None
    people = (topic.phrase for topic in earlier if topic.named and topic.pronouns & _PERSONAL)
    return next(filter(ends, people), None)

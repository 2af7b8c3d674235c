"""Pairs of plain quantified sentences, and their truth in small random worlds.

A sentence is a tree of tuples. Its pair is a copy with one or two parts drawn again.
"""

import random
from functools import cache

import numpy as np

# Each noun is a kind of the one that it maps to, and the leaves exclude each other.
KINDS = {
    "poodle": "dog",
    "dog": "animal",
    "cat": "animal",
    "sparrow": "bird",
    "bird": "animal",
    "animal": None,
}
LEAVES = ["poodle", "dog", "cat", "sparrow", "bird", "animal"]
ADJECTIVES = ["hungry", "noisy", "friendly", "spotted"]
VERBS = ["swim", "bite", "sleep", "sing"]
RELATIONS = ["chase", "like"]
NUMERALS = {1: "one", 2: "two", 3: "three", 4: "four"}
QUANTIFIERS = {
    "every": lambda some, of: some == of,
    "all": lambda some, of: some == of,
    "not every": lambda some, of: some < of,
    "not all": lambda some, of: some < of,
    "some": lambda some, of: some > 0,
    "a": lambda some, of: some > 0,
    "no": lambda some, of: some == 0,
    "most": lambda some, of: 2 * some > of,
    **{f"at least {word}": lambda some, of, n=n: some >= n for n, word in NUMERALS.items()},
    **{f"at most {word}": lambda some, of, n=n: some <= n for n, word in NUMERALS.items()},
    **{f"exactly {word}": lambda some, of, n=n: some == n for n, word in NUMERALS.items()},
    **{f"more than {NUMERALS[n]}": lambda some, of, n=n: some > n for n in (2, 3)},
    **{f"fewer than {NUMERALS[n]}": lambda some, of, n=n: some < n for n in (2, 3)},
}
PLAIN = ["every", "all", "some", "a", "no", "most"]
# For each kind of part, its forms with their weights. A form lists the kinds of its own parts.
GRAMMAR = {
    "sentence": [(8, ["clause"]), (2, ["link", "clause", "clause"])],
    "clause": [(12, ["quantifier", "phrase", "predicates"]), (1, ["only", "phrase", "predicates"])],
    "phrase": [(5, ["noun"]), (3, ["noun", "adjective"]), (2, ["noun", "relative"])],
    "relative": [(1, ["sign", "verb"]), (1, ["sign", "adjective"])],
    "predicates": [(3, ["predicate"]), (2, ["predicate", "joiner", "predicate"])],
    "predicate": [
        (4, ["sign", "verb"]),
        (2, ["sign", "adjective"]),
        (2, ["sign", "relation", "object", "noun"]),
    ],
}
WORDS = {
    "link": ["and", "or", "if", "unless", "only if"],
    "quantifier": [*QUANTIFIERS, *PLAIN * 4],
    "object": ["every", "some", "a", "no", "at least two", "at most two"],
    "only": ["only"],
    "noun": LEAVES,
    "adjective": ADJECTIVES,
    "verb": VERBS,
    "relation": RELATIONS,
    "sign": [True, True, False],
    "joiner": ["and", "or"],
}
MOST_THINGS = 16
SIZES = np.array([mask.bit_count() for mask in range(1 << MOST_THINGS)], np.uint8)


def draw(kind, chance):
    if kind in WORDS:
        return kind, chance.choice(WORDS[kind])
    weights, forms = zip(*GRAMMAR[kind], strict=True)
    return kind, [draw(part, chance) for part in chance.choices(forms, weights)[0]]


def changed(tree, chance):
    kind, parts = tree
    if kind in WORDS:
        return draw(kind, chance)
    if kind in ("phrase", "predicates") and chance.random() < 0.4:
        return kind, parts[:1] if len(parts) > 1 else [parts[0], *draw(kind, chance)[1][1:]]
    at = chance.randrange(len(parts))
    return kind, [*parts[:at], changed(parts[at], chance), *parts[at + 1 :]]


def pairs(count, seed):
    """The evidence's tree and the claim's."""
    chance = random.Random(seed)
    for _ in range(count):
        other = one = draw("sentence", chance)
        while text(other) == text(one):
            for _ in range(chance.choice([1, 1, 2, 3])):
                other = changed(other, chance)
        yield one, other


def text(sentence):
    parts = sentence[1]
    said = _clause(parts[0]) if len(parts) == 1 else f"{_clause(parts[1])} {parts[0][1]} {_clause(parts[2])}"
    return f"{said[0].upper()}{said[1:]}."


def _clause(clause):
    (_, quantifier), phrase, (_, predicates) = clause[1]
    single = _is_singular(quantifier)
    said = [part[1] if part[0] == "joiner" else _predicate(part, single) for part in predicates]
    if len(said) > 1 and not predicates[0][1][0][1]:
        said.reverse()  # Or the first "not" might cover both.
    return " ".join([_noun_phrase(quantifier, phrase[1]), *said])


def _is_singular(quantifier):
    return quantifier.endswith(("every", "one")) or quantifier in ("a", "no")


def _noun_phrase(quantifier, parts):
    single = _is_singular(quantifier)
    said = parts[0][1] + "s" * (not single)
    for part in parts[1:]:
        said = f"{part[1]} {said}" if part[0] == "adjective" else f"{said} that {_predicate(part, single)}"
    return f"{quantifier}{'n' * (quantifier == 'a' and said[0] in 'aeiou')} {said}"


def _predicate(predicate, single):
    (_, affirmed), (kind, word), *rest = predicate[1]
    if kind == "adjective":
        return f"{'is' if single else 'are'} {'not ' * (not affirmed)}{word}"
    verb = word + "s" * single if affirmed else f"{'does' if single else 'do'} not {word}"
    return f"{verb} {_noun_phrase(rest[0][1], rest[1:])}" if rest else verb


def world(chance):
    """Sets of things are bit masks. Each noun is true of something."""
    leaves = [
        *LEAVES,
        *chance.choices(LEAVES, [chance.random() ** 3 for _ in LEAVES], k=chance.choice([0, 2, 6, 10])),
    ]

    def subset(share):
        return sum(1 << at for at in range(len(leaves)) if chance.random() < share)

    shares = [0, 0.15, 0.5, 0.5, 0.85, 1]
    found = dict.fromkeys(KINDS, 0) | {word: subset(chance.choice(shares)) for word in (*ADJECTIVES, *VERBS)}
    for at, kind in enumerate(leaves):
        while kind:
            found[kind] |= 1 << at
            kind = KINDS[kind]
    for word in RELATIONS:
        share = chance.choice(shares)
        found[word] = [subset(share) for _ in leaves] + [0] * (MOST_THINGS - len(leaves))
    return found


class Worlds:
    """Random worlds, in all of which a sentence is evaluated at once."""

    def __init__(self, chance, count=1500):
        drawn = [world(chance) for _ in range(count)]
        self._sets = {word: np.array([each[word] for each in drawn]) for word in drawn[0]}
        self._related = cache(self._relate)

    def truth(self, sentence):
        """Whether it is true, for each world."""
        parts = sentence[1]
        if len(parts) == 1:
            return self._holds(parts[0])
        main, other = self._holds(parts[1]), self._holds(parts[2])
        links = {"and": main & other, "if": main | ~other, "only if": other | ~main}
        return links.get(parts[0][1], main | other)

    def has_countermodel(self, evidence, claim, verdict):
        return bool((self.truth(evidence) & (self.truth(claim) != (verdict == "SUPPORTS"))).any())

    def _holds(self, clause):
        (_, quantifier), (_, phrase), (_, predicates) = clause[1]
        things = self._sets[phrase[0][1]]
        for part in phrase[1:]:
            things = things & (self._sets[part[1]] if part[0] == "adjective" else self._extension(part))
        body = self._extension(predicates[0])
        if len(predicates) > 1:
            other = self._extension(predicates[2])
            body = body & other if predicates[1][1] == "and" else body | other
        if quantifier == "only":
            return body & ~things == 0
        return QUANTIFIERS[quantifier](SIZES[things & body], SIZES[things])

    def _extension(self, predicate):
        (_, affirmed), (_, word), *rest = predicate[1]
        found = self._related(word, rest[0][1], rest[1][1]) if rest else self._sets[word]
        return self._sets["animal"] & (found if affirmed else ~found)

    def _relate(self, relation, quantifier, noun):
        things = self._sets[noun][:, None]
        met = QUANTIFIERS[quantifier](SIZES[self._sets[relation] & things], SIZES[things])
        return met @ (1 << np.arange(MOST_THINGS))


def verdicts(engine, count, seed):
    """For each decided pair: the evidence, the claim, the result, and whether it has a countermodel."""
    worlds = Worlds(random.Random(seed))
    for evidence, claim in pairs(count, seed):
        result = engine.prove(text(claim), [text(evidence)])
        if result.verdict != "NOT ENOUGH INFO":
            yield (
                text(evidence),
                text(claim),
                result,
                worlds.has_countermodel(evidence, claim, result.verdict),
            )

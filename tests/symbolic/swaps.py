"""Sentences with one function word, tense or modal changed, so that the copy no longer follows."""

import random
import re

_BOTH_WAYS = """if/unless before/after with/without from/to for/against above/below over/under since/until
inside/outside more/less most/least he/she his/their we/they because/although was/will_be were/will_be
is/will_be did/will had/will_have always/never ago/later up/down into/out_of"""
_ONE_WAY = """may/must can/must could/must might/will would/will should/cannot may/did some/all some/no
many/few few/many all/no in/near on/near at/behind
by/despite to/without of/without not/often no/every was/may_be
is/may_be are/could_be were/should_be has/might_have will/did when/unless while/before during/after
about/over only/not and/but_not a/no the/no"""


def _changes():
    pairs = [pair.replace("_", " ").split("/") for pair in _BOTH_WAYS.split()]
    pairs += [pair[::-1] for pair in pairs]
    return pairs + [pair.replace("_", " ").split("/") for pair in _ONE_WAY.split()]


def swapped(sentences, count, seed):
    """Up to `count` sentences, each with its changed copy. Each kind of change is as likely as any other."""
    chance = random.Random(seed)
    kinds = [
        [
            (sentence, sentence[: found.start()] + new + sentence[found.end() :])
            for sentence in sentences
            for found in re.finditer(rf"(?<= ){old}(?= )", sentence)
            if not (new == "not" and sentence[: found.start()].endswith("not "))  # "Not not" cancels out.
        ]
        for old, new in _changes()
    ]
    ranked = [(turn, pair) for kind in kinds for turn, pair in enumerate(chance.sample(kind, len(kind)))]
    return [pair for _, pair in sorted(ranked, key=lambda each: each[0])[:count]]

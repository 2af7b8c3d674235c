"""Turns a question round: "When did it open?" and the answer "1998" say "It did open in 1998"."""

from __future__ import annotations

import re
from typing import NamedTuple

from natproof import Sentence, Token
from natproof.toolkit import CONTENT_POS
from natproof_plugins.english.clauses import is_clause, is_command, is_mostly_verb, root_of, sentence_of
from natproof_plugins.english.patterns import entries, pattern
from natproof_plugins.english.tree import PREMODIFIERS, SUBJECTS, Tree

_SPACED = re.compile(r"\s+")
_YOU_AM = re.compile(r"(?<=\byou)(?: am|['’]m)\b")
_LONGEST_QUESTION = 400
_FEW_TOKENS = 4
_PRONOUNS = ("it", "he", "she", "they")
_WH_TAGS = ("WDT", "WP", "WP$", "WRB")


class Frame(NamedTuple):
    """The statement's words before and after the answer."""

    before: str
    after: str = ""


def yes_statement(question: Sentence) -> str | None:
    """What "yes" says; `None` if the question does not ask for a yes or no."""
    for asked, inverted in _asked(question):
        tokens = asked.tokens
        if not inverted:
            if tokens[0].norm in ("if", "whether", "that"):
                return _text(asked, 1)
            continue
        # "If I leave, do I get a refund?" is turned round after its comma.
        starts = [0, *(at + 1 for at, token in enumerate(tokens) if token.norm == ",")]
        auxiliary = next((at for at in starts if at < len(tokens) - 2 and _is_auxiliary(tokens[at])), None)
        if auxiliary is not None and not any(_is_wh(token) for token in tokens[: min(auxiliary, 2)]):
            subject, verb, rest = _uninverted(asked, auxiliary)
            return _joined(_text(asked, 0, auxiliary), subject, verb, _text(asked, rest))
        if tokens[0].pos != "SCONJ" and is_clause(asked) and not any(_is_wh(token) for token in tokens):
            return _text(asked, 0)
    return None


def answer_frame(question: Sentence, answer: Sentence) -> Frame | None:
    """A question that cannot be turned round stays before a very short answer, which says nothing alone."""
    questions = _asked(question)
    if pattern("question.twofold").search(" ".join(asked.text for asked, _ in questions)):
        return None
    for asked, inverted in questions:
        if pattern("question.manner").match(asked.text) and not pattern("question.means").match(answer.text):
            continue
        wh = next((at for at, token in enumerate(asked.tokens) if _is_wh(token)), None)
        if wh is not None and (frame := _frame(asked, wh, answer, inverted)):
            return frame
    if statement := yes_statement(question):
        return _choice(sentence_of(statement, question), answer)
    verbless = all(token.pos != "VERB" for token in answer.tokens)
    if questions and verbless and len(answer.tokens) <= _FEW_TOKENS and not is_command(questions[0][0]):
        return Frame(_text(questions[0][0], 0) + ": ")
    return None


def _choice(statement: Sentence, answer: Sentence) -> Frame | None:
    """ "Is it in Oslo or Bergen?" is answered by one of the two."""
    tokens, tree = statement.tokens, Tree(statement.tokens)
    joint = next((token for token in tokens if token.norm == "or" and token.head >= 0), None)
    if not joint or tokens[joint.head].role != "conj":
        return None
    first = tokens[joint.head].head
    own = PREMODIFIERS | ({"case"} if answer.tokens[0].pos == "ADP" else set())
    start = min([first, *tree.below(tree.dependents(first, own))])
    end = max(tree.below([joint.head], asides=True))
    return Frame(statement.text[: tokens[start].start], statement.text[tokens[end].end :])


def subject_meant(question: Sentence, answer: Sentence) -> str | None:
    """The question's subject, if the answer opens with a pronoun for it and takes up its words."""
    pronoun = answer.tokens[0]
    if pronoun.norm not in _PRONOUNS or pronoun.role == "expl":
        return None
    said = {token.lemma for token in answer.tokens if token.pos in CONTENT_POS}
    for asked, _ in _asked(question)[:1]:
        tokens = asked.tokens
        auxiliary = next((at for at in range(len(tokens) - 2) if _is_auxiliary(tokens[at])), None)
        if auxiliary is None or (auxiliary and not any(map(_is_wh, tokens[:2]))):
            return None
        subject, _, rest = _uninverted(asked, auxiliary)
        nouns = [token for token in tokens[auxiliary + 1 : rest] if token.pos in ("NOUN", "PROPN")]
        agrees = nouns and any(noun.tag.endswith("S") for noun in nouns) == (pronoun.norm == "they")
        if agrees and any(token.lemma in said for token in tokens[rest:]):
            return subject
    return None


def _asked(question: Sentence) -> list[tuple[Sentence, bool]]:
    """Each sentence that asks, and whether its verb may come before its subject, unlike after "Tell me"."""
    texts = [question.text[start:end] for start, end in question.analyzer.split(question.text)]
    found = []
    for text in [text for text in texts if text.endswith("?")] or texts[-1:]:
        text, inverted = _SPACED.sub(" ", text).rstrip("?!. "), True
        if preamble := pattern("question.preamble").match(text):
            text = text[preamble.end() :]
        if request := pattern("question.request").match(text):
            text, inverted = text[request.end() :], False
        text = pattern("question.closing").sub("", text)
        if text and len(text) <= _LONGEST_QUESTION:
            found.append((sentence_of(text[0].upper() + text[1:] + "?", question), inverted))
    return found


def _frame(asked: Sentence, wh: int, answer: Sentence, inverted: bool) -> Frame | None:
    tokens = asked.tokens
    fronted = wh == 1 and tokens[0].pos == "ADP"
    end = _wh_phrase_end(asked, wh)
    if end is None:
        return None
    if wh and not fronted:
        # "In 2020, who bought it?" is read from its question word on.
        if tokens[wh - 1].norm == "," and (inner := _frame_after(asked, wh, answer, inverted)):
            return Frame(f"{_text(asked, 0, wh)} {inner.before}", inner.after)
        return None
    phrase = [token.norm for token in tokens[wh:end]]
    counted = _counted(asked, wh, end, answer)
    subject, verb, rest = "", "", end
    if not inverted and tokens[end].pos not in ("VERB", "AUX"):
        subject, rest = _text(asked, end), len(tokens) - 1
    elif _is_auxiliary(tokens[end]):
        subject, verb, rest = _uninverted(asked, end)
    if not subject:
        return Frame("", f"{counted} {pattern('question.options').sub('', _text(asked, end))}")
    link = tokens[0].norm if fronted else _preposition(phrase, answer)
    if answer.tokens[0].norm == link or (link and answer.tokens[0].pos in ("ADP", "SCONJ")):
        link = ""
    adverbial = fronted or _adverbial(phrase) is not None
    gap = len(tokens) - 1 if adverbial else _gap(asked, rest)
    if gap and tokens[gap - 1].norm == answer.tokens[0].norm and tokens[gap - 1].pos == "ADP":
        return Frame(_joined(subject, verb, _text(asked, rest, gap - 1)) + " ", _after(counted, asked, gap))
    return Frame(_joined(subject, verb, _text(asked, rest, gap), link) + " ", _after(counted, asked, gap))


def _frame_after(asked: Sentence, wh: int, answer: Sentence, inverted: bool) -> Frame | None:
    return _frame(sentence_of(asked.text[asked.tokens[wh].start :], asked), 0, answer, inverted)


def _after(counted: str, asked: Sentence, gap: int) -> str:
    return f"{counted} {_text(asked, gap)}".rstrip()


def _wh_phrase_end(asked: Sentence, wh: int) -> int | None:
    """The token after "when", "which company" or "how many days of leave"."""
    tokens = asked.tokens
    alone = tokens[wh].norm in ("who", "whom", "when", "where", "why")
    for at in range(wh + 1, len(tokens) - 1):
        verb = _is_auxiliary(tokens[at]) or (tokens[at].pos == "VERB" and tokens[at].role != "amod")
        if alone or verb or (tokens[at].pos in ("DET", "PRON") and tokens[at - 1].pos != "ADP"):
            return at
    return None


def _counted(asked: Sentence, wh: int, end: int, answer: Sentence) -> str:
    """The "days of leave" of "how many days of leave", as far as the answer does not repeat it."""
    tokens = asked.tokens
    if [token.norm for token in tokens[wh : wh + 2]] != ["how", "many"] or end == wh + 2:
        return ""
    last = answer.tokens[-1]
    if last.pos == "NUM":
        return " " + _text(asked, wh + 2, end)
    repeated = [at for at in range(wh + 2, end - 1) if tokens[at].lemma == last.lemma]
    return " " + _text(asked, repeated[0] + 1, end) if repeated else ""


def _adverbial(phrase: list[str]) -> str | None:
    """The preposition that the answer to "when" or "what year" takes; `None` if it asks for no adverbial."""
    known: dict[str, str] = entries()["question"]["prepositions"]
    key = " ".join(phrase).replace("which ", "what ")
    return known.get(key)


def _preposition(phrase: list[str], answer: Sentence) -> str:
    usual = _adverbial(phrase) or ""
    for name, preposition in entries()["question"]["times"].items() if phrase[-1] in ("when", "time") else ():
        if pattern(f"question.{name}").search(answer.text):
            return str(preposition)
    return usual


def _uninverted(asked: Sentence, auxiliary: int) -> tuple[str, str, int]:
    """The subject that follows an auxiliary, if one does; the auxiliary; and where the rest starts."""
    tokens = asked.tokens
    # "Isn't it open?" asks whether it is.
    start = auxiliary + 1 + (tokens[auxiliary + 1].text.lower() in ("n't", "n’t"))
    end = _subject_end(asked, start, tokens[auxiliary].lemma == "be")
    subject, verb = (
        _text(asked, start, end),
        "is" if tokens[auxiliary].norm == "'s" else tokens[auxiliary].norm,
    )
    agreed: dict[str, str] = entries()["question"]["agreement"]
    return subject, agreed.get(verb, verb) if tokens[start].norm == "i" else verb, end


def _subject_end(asked: Sentence, start: int, copula: bool) -> int:
    tokens, last = asked.tokens, len(asked.tokens) - 1
    if start >= last or tokens[start].pos in ("ADP", "AUX") or tokens[start].norm == "not":
        return start
    if tokens[start].tag in ("PRP", "EX"):
        return start + 1
    if copula and last - 2 > start and tokens[last - 1].pos == "ADP" and tokens[last - 2].pos == "VERB":
        return last - 2  # "What are pins used for?"
    root, tree = root_of(asked), Tree(tokens)
    heads = [at for at in tree.dependents(root or 0, SUBJECTS) if at >= start]
    if heads and (copula or tokens[root or 0].pos != "NOUN"):
        return min(last, max(tree.below(heads[-1:], asides=True)) + 1)
    if tokens[start].pos in ("VERB", "ADV") or (copula and tokens[start].pos == "ADJ" and not heads):
        return start
    if copula:
        return last
    # The tagger took the verb for a noun, as in "Does the plan support SSO?".
    verbs = [at for at in range(start + 1, last) if tokens[at].pos == "VERB" or is_mostly_verb(tokens[at])]
    return verbs[0] if verbs else max(start + 1, root or 0)


def _gap(asked: Sentence, rest: int) -> int:
    """Where the thing asked for belongs: after a preposition that is left hanging, or else after the verb."""
    tokens, last = asked.tokens, len(asked.tokens) - 1
    if tokens[last - 1].pos == "ADP" or tokens[last - 1].norm in ("to", "in"):
        return last
    verbs = [
        at for at in range(rest, last) if tokens[at].pos == "VERB" and tokens[at].role in ("root", "xcomp")
    ]
    if not verbs:
        return rest
    return verbs[-1] + 1 + (tokens[verbs[-1] + 1].role == "compound:prt")


def _is_auxiliary(token: Token) -> bool:
    return token.norm == "'s" or bool(pattern("parts.auxiliary").fullmatch(token.norm))


def _is_wh(token: Token) -> bool:
    return token.tag in _WH_TAGS and token.norm != "that"


def _text(asked: Sentence, start: int, end: int | None = None) -> str:
    """Tokens of the question, without its question mark, and as the one who answers would say them."""
    tokens = asked.tokens[start : len(asked.tokens) - 1 if end is None else end]
    swaps: dict[str, str] = entries()["question"]["persons"]
    words = [
        (" " if at and tokens[at - 1].end < token.start else "")
        + (swaps.get(token.norm, token.text) if token.pos == "PRON" else token.text)
        for at, token in enumerate(tokens)
    ]
    return _YOU_AM.sub(" are", "".join(words))


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))

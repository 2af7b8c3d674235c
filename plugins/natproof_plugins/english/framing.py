"""Finds the words of an answer that are no part of what it claims. The phrases are in `framing.toml`."""

from __future__ import annotations

import re
from functools import cache, partial
from typing import Literal

from natproof import Framing, Sentence
from natproof.toolkit import find_words, words
from natproof_plugins.english.clauses import is_clause, is_command, names_in, sentence_of, states
from natproof_plugins.english.patterns import entries, pattern
from natproof_plugins.english.questions import yes_statement

_CLAUSE_END = r"(?=(?: ?\[[^\[\]]{1,40}\]){0,9}(?:\W*$|\s*[,;:!.]|\s+[-–—]))"
_BETWEEN = r"\s,;:!.*_–—😀-🙏👋🎉-"
_NEXT_WORD = re.compile(rf"[{_BETWEEN}]*?(?=[-−]?\d|[^{_BETWEEN}]|$)")
_NUMBERS = re.compile(r"(\d+)(?:\s*[-–]\s*(\d+))?")
_LONGEST_LABEL = 8
_REPLIES: tuple[Literal["no", "yes"], ...] = ("no", "yes")
_NO_QUESTION = "a yes or no, and the yes-or-no question that it answers is missing"


def framing(sentence: Sentence) -> list[Framing]:
    """In order and without overlap, with offsets in the sentence's whole text."""
    found = _Reader(sentence).read()
    return [each._replace(start=each.start + sentence.start, end=each.end + sentence.start) for each in found]


class _Reader:
    """Goes through a sentence clause by clause. What it finds is blanked, so as to hide no later phrase."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._text = sentence.text
        self._found: list[Framing] = []
        self._pattern = partial(pattern, sourced=bool(pattern("parts.naming").search(self._text)))

    def read(self) -> list[Framing]:
        at = self._openings(self._label(self._marker()))
        for match in pattern("citation.anywhere").finditer(self._text):
            if self._is_citation(match):
                self._add(Framing(*match.span(), "citation", "a citation", _cited(match[0])))
        for path, reason in _INSIDE.items():
            for match in self._pattern(path).finditer(self._text, at):
                self._add(_framing(match, path, reason))
        at = self._openings(at)
        while at < len(self._text) and (joint := pattern("clauses.break").search(self._text, at)):
            at = self._later_clause(joint)
        if idle := self._only_heads():
            self._add(Framing(0, len(self._text), "remark", idle))
        return sorted(self._found)

    def _only_heads(self) -> str | None:
        """Why a heading, a lead-in or an entry under "Sources" states nothing, if it does not."""
        above = [each.sentence for each in self._sentence.context if each.kind in ("heading", "lead-in")]
        listed = above and pattern("heading.references", r"\W*$").match(above[-1].text)
        if listed and pattern("heading.reference").search(self._line_start() + self._sentence.text):
            return "a reference"
        if pattern("heading.citing").fullmatch(self._sentence.text):
            return "a reference"
        rest = " ".join(self._text.split()).lstrip(",;: ")
        if not any(find_words(rest)) or not (self._sentence.kind == "heading" or self._is_subheading(above)):
            return None
        if states(sentence_of(rest, self._sentence)):
            return None
        return "it introduces what follows" if rest.endswith(":") else "a heading"

    def _line_start(self) -> str:
        whole, start = self._sentence.whole, self._sentence.start
        return whole[whole.rfind("\n", 0, start) + 1 : start]

    def _is_subheading(self, above: list[Sentence]) -> bool:
        """A bold line between "Here is a summary:" and more text. A name or a number may be the answer."""
        sentence = self._sentence
        if sentence.kind != "sentence" or not above or self._line_start() != "  ":
            return False
        below = pattern("heading.below").match(sentence.whole, sentence.end)
        definite = pattern("clauses.definite").search(sentence.text) or names_in(sentence.text, sentence)
        return bool(below and not definite and pattern("heading.summarising").search(above[-1].text))

    def _add(self, found: Framing) -> int:
        """Gives where the next word starts. Framing that is found round other framing takes it in."""
        inside = [each for each in self._found if found.start <= each.start < found.end]
        cites = (*found.cites, *(number for each in inside for number in each.cites))
        self._found = [*(each for each in self._found if each not in inside), found._replace(cites=cites)]
        self._text = self._text[: found.start] + " " * (found.end - found.start) + self._text[found.end :]
        return self._next_word(found.end)

    def _next_word(self, at: int) -> int:
        match = _NEXT_WORD.match(self._text, at)
        return match.end() if match else at

    def _marker(self) -> int:
        if number := pattern("marks.number").match(self._text, self._next_word(0)):
            self._add(Framing(*number.span(), "mark", "a list number"))
        elif self._text == "1." and self._sentence.previous:  # A list that was cut off.
            self._add(Framing(0, 2, "mark", "a list number"))
        return len(self._text) - len(self._text.lstrip())

    def _label(self, at: int) -> int:
        bold = pattern("label.bold").match(self._text, at)
        match = bold or pattern("label.plain").match(self._text, at)
        if match and self._is_label(match["words"], self._text[match.end() :].strip(), bool(bold)):
            return self._add(Framing(at, match.end(), "label", "a label"))
        return self._next_word(at)

    def _is_label(self, label: str, rest: str, bold: bool) -> bool:
        """ "Price: $5" needs its first word, and "Star Wars: The Force Awakens is a film" has no label."""
        if not any(find_words(rest)):
            return False
        if pattern("label.empty").fullmatch(label.strip()):
            return True
        if any(pattern(f"reply.{kind}", r"\W*$").match(rest) for kind in _REPLIES):
            return False
        names = label.split()
        if len(names) > _LONGEST_LABEL or any(pattern(path).search(label) for path in _NO_LABEL):
            return False
        said, named = sentence_of(rest, self._sentence), sentence_of(label.capitalize(), self._sentence)
        if not (is_clause(said) or is_command(said) or _Reader(said)._openings(0)):
            return False
        if pattern("label.referring").match(rest) or is_clause(named) or named.tokens[0].pos == "ADP":
            return False
        # "Norway: Exports rose" says whose exports.
        if any(name not in rest.lower() for name in names_in(label, self._sentence)):
            return False
        titled = label != named.text or (len(names) == 1 and any(t.pos == "PROPN" for t in said.tokens[:2]))
        return bold or self._sentence.kind == "item" or not titled

    def _is_citation(self, match: re.Match[str]) -> bool:
        before = self._text[max(0, match.start() - 40) : match.start()]
        if pattern("parts.brackets").fullmatch(match[0]):
            return not pattern("citation.not_after").search(before)
        # "The Games (Paris, 1924) were…" says where and when.
        glosses_name = "".join(before.split()[-1:])[:1].isupper() and self._text[match.end() :].strip(" .")
        return not (glosses_name and pattern("parts.work").fullmatch(match[0][1:-1]))

    def _openings(self, at: int) -> int:
        """Takes whatever framing comes first, again and again, and gives where the claim starts."""
        while found := self._reply(at) or self._opening(at, _OPENING) or self._remark(at):
            at = self._add(found)
            if found.kind == "remark" and (
                name := pattern("clauses.vocative", r"(?=!|\W*$)").match(self._text, at)
            ):
                after_comma = self._sentence.text[found.start : at].rstrip().endswith(",")
                if after_comma and _may_address(found):
                    self._found.pop()
                    at = self._add(found._replace(end=name.start() + len(name[0].rstrip("."))))
        return at

    def _later_clause(self, joint: re.Match[str]) -> int:
        at = self._next_word(joint.end())
        while found := self._opening(at, _LATER):
            at = self._add(found)
        if joint[0].strip() not in (",", "and", "as") and (remark := self._remark(at)):
            return self._add(remark._replace(start=joint.start()))
        return max(at, joint.end())

    def _opening(self, at: int, paths: dict[str, str]) -> Framing | None:
        matches = ((self._pattern(path).match(self._text, at), path) for path in paths)
        return next((_framing(match, path, paths[path]) for match, path in matches if match), None)

    def _reply(self, at: int) -> Framing | None:
        for kind in () if self._sentence.kind in ("cell", "value") else _REPLIES:
            if match := pattern(f"reply.{kind}", _CLAUSE_END).match(self._text, at):
                rest = self._next_word(match.end())
                echo = pattern("reply.echo", _CLAUSE_END).match(self._text, rest)
                end = (echo or match).end()
                if self._text[end : end + 1] == "." and self._text[end + 1 :].strip():
                    return None  # "No. 5 is a perfume."
                if qualifies(self._text[self._next_word(end) :], self._sentence, denied=kind == "no"):
                    return None
                polite = not echo and pattern("remarks.0.whole").fullmatch(match[0])
                asked = [each.sentence for each in self._sentence.context if each.kind == "question"]
                if polite and not asked:
                    return Framing(at, end, "remark", "a greeting")
                if asked and not polite and not yes_statement(asked[0]):
                    return None  # It answers something, so it is read as it stands.
                return Framing(at, end, kind, "a greeting" if polite else _NO_QUESTION)
        return None

    def _remark(self, at: int) -> Framing | None:
        text = self._text
        for number, remark in enumerate(entries()["remarks"]):
            if start := self._pattern(f"remarks.{number}.starts", r"(?!\w(?<=\w\w))").match(text, at):
                end = self._clause_end(start.end())
                presumed = pattern("clauses.presuming").match(text, start.end())
                if remark.get("opens") and (
                    presumed or pattern("clauses.asserting").search(text, start.end(), end)
                ):
                    opening = presumed or pattern("heading.how").match(text, start.end()) or start
                    return Framing(at, opening.end(), "phrase", remark["reason"])
            elif whole := self._pattern(f"remarks.{number}.whole", _CLAUSE_END).match(text, at):
                end = whole.end()
            elif last := self._pattern(f"remarks.{number}.ends", _CLAUSE_END).search(text, at):
                subject = text[at : last.start()]
                if pattern("clauses.break").search(subject) or pattern("clauses.definite").search(subject):
                    continue
                end = last.end()
            else:
                continue
            definite = remark.get("vague") and pattern("clauses.definite").search(text, at, end)
            if not definite and not pattern("clauses.description").search(text, at, end):
                return self._with_joint(Framing(at, end, "remark", remark["reason"]))
        if talk := self._small_talk(at):
            return self._with_joint(Framing(at, talk, "remark", "small talk"))
        if text.rstrip(" *_\"”'").endswith("?") and pattern("clauses.question").match(text, at):
            owed = pattern("clauses.owed").search(text, at)
            return Framing(
                at, owed.start() if owed else len(text), "phrase" if owed else "remark", "a question"
            )
        return None

    def _small_talk(self, at: int) -> int | None:
        """Where it ends. A condition is small talk only if what depends on it is too."""
        if not (anchor := pattern("talk.anchors").search(self._text, at)):
            return None
        ends = [len(self._text.rstrip(" ."))]
        if not pattern("reply.condition", r"\b").match(self._text, at):
            ends.append(self._clause_end(anchor.end()))
        for end in (end for end in ends if anchor.start() < end):
            rest = pattern("talk.anchors").sub(" ", pattern("talk.phrases").sub(" ", self._text[at:end]))
            if talk_words().issuperset(words(rest)):
                return end
        return None

    def _clause_end(self, at: int) -> int:
        """Where a statement of its own begins: "I don't know when|, but it employs 60 people"."""
        for joint in pattern("clauses.break").finditer(self._text, at):
            rest = self._text[joint.end() :]
            said = sentence_of(rest, self._sentence)
            strong = joint[0].strip(", ") not in ("", "and", "as", "so", "since")
            if any(find_words(rest)) and (
                strong or is_clause(said) or ("," in joint[0] and is_command(said))
            ):
                if pattern("clauses.description").match(self._text, joint.start()):
                    break
                return joint.start()
        return len(self._text.rstrip(" ."))

    def _with_joint(self, found: Framing) -> Framing:
        """The conjunction after a remark goes with it."""
        joint = pattern("clauses.break").match(self._text, found.end)
        return found._replace(end=joint.end()) if joint and any(find_words(joint[0])) else found


_CONNECTIVE, _ATTRIBUTION, _HEDGE = "a connective", "it names the evidence", "it puts the claim forward"
_OPENING = {"connective.opening": _CONNECTIVE, "attribution.opening": _ATTRIBUTION, "hedge.opening": _HEDGE}
_LATER = {"attribution.opening": _ATTRIBUTION, "hedge.opening": _HEDGE}
_INSIDE = {"connective.inside": _CONNECTIVE, "attribution.inside": _ATTRIBUTION, "hedge.inside": _HEDGE}
_NO_LABEL = ("clauses.definite", "label.denying", "label.restricting")


def qualifies(rest: str, like: Sentence, *, denied: bool) -> bool:
    """Whether the words after a yes or no make one statement with it: "Yes, if it rains", "Yes, by 12%"."""
    if pattern("reply.condition", r"\b").match(rest):
        return True
    return not denied and bool(pattern("reply.detail").match(rest)) and not is_clause(sentence_of(rest, like))


@cache
def talk_words() -> frozenset[str]:
    return frozenset(entries()["talk"]["words"].split())


def _may_address(remark: Framing) -> bool:
    return any(each.get("addresses") and each["reason"] == remark.reason for each in entries()["remarks"])


def _framing(match: re.Match[str], path: str, reason: str) -> Framing:
    connective = path.startswith("connective")
    return Framing(*match.span(), "mark" if connective else "phrase", reason, _cited(match[0]))


def _cited(text: str) -> tuple[int, ...]:
    return tuple(
        number
        for citation in pattern("citation.numbering").finditer(text)
        for first, last in _NUMBERS.findall(citation[0])
        for number in range(int(first), max(int(first), int(last or first)) + 1)
    )

"""The stretches of a dependency tree that a word can stand over."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence

from natproof import Token

SUBJECTS = frozenset({"nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass", "expl"})
AUXILIARIES = frozenset({"aux", "aux:pass", "cop"})
PREMODIFIERS = frozenset({"det", "det:predet", "amod", "nummod", "compound", "advmod", "cc:preconj", "nmod"})
_APART = frozenset({"punct", "cc", "mark", "parataxis", "discourse", "vocative", "list"})
_MEANWHILE = frozenset({"while", "although", "though", "despite"})
FINITE = frozenset({"VBD", "VBZ", "VBP"})


class Tree:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.children: list[list[int]] = [[] for _ in tokens]
        for at, token in enumerate(tokens):
            if token.head >= 0:
                self.children[token.head].append(at)

    def norm(self, at: int) -> str:
        """Empty outside the sentence."""
        return self.tokens[at].norm if 0 <= at < len(self.tokens) else ""

    def dependents(self, head: int, roles: Container[str]) -> list[int]:
        return [child for child in self.children[head] if self.tokens[child].role in roles]

    def marker(self, head: int, role: str) -> str:
        """The first word that has this role under `head`, or nothing."""
        return next(
            (self.norm(child) for child in self.children[head] if self.tokens[child].role == role), ""
        )

    def depth(self, at: int) -> int:
        depth = 0
        while (at := self.tokens[at].head) >= 0:
            depth += 1
        return depth

    def first(self, at: int) -> int:
        """Where the phrase of `at` starts."""
        while self.children[at] and self.children[at][0] < at:
            at = self.children[at][0]
        return at

    def below(self, heads: Iterable[int], *, asides: bool = False) -> list[int]:
        """The heads and all that depends on them, but for what is asserted on its own account."""
        found = list(heads)
        for at in found:
            found += [child for child in self.children[at] if asides or not self.is_aside(child)]
        return found

    def is_aside(self, at: int) -> bool:
        """Whether a phrase is an appositive, in brackets, or a relative clause about something definite."""
        token = self.tokens[at]
        if token.role in ("acl:relcl", "advcl:relcl", "acl") and self.norm(self.first(at) - 1) == ",":
            return True
        opening = self.norm(self.first(at)) if self.children[at] else ""
        if token.role == "acl:relcl" and self.norm(token.head) != "case":
            return (
                opening == ","
                or self.tokens[token.head].pos == "PROPN"
                or self.marker(token.head, "det") == "the"
            )
        return opening in ("(", "[") or (opening == "," and token.role in ("appos", "acl"))

    def is_clause(self, at: int) -> bool:
        return bool(self.dependents(at, SUBJECTS))

    def clause(self, head: int, *, without: int = -1) -> list[int]:
        """A clause with its subject and the predicates that share it, but not the clauses beside it."""
        parts = [child for child in self.children[head] if child != without and self._belongs(child)]
        return [head, *self.below(parts)]

    def predicate(self, head: int, start: int) -> list[int]:
        """What an operator at `start` has in its scope: not the subject before it, nor a second predicate."""
        parts = []
        for child in self.children[head]:
            role = self.tokens[child].role
            earlier = child < start and (role in SUBJECTS or role in AUXILIARIES or role in ("advmod", "obj"))
            if role == "conj" and self._starts_anew(child):
                break
            if child != start and not earlier and self._belongs(child):
                parts.append(child)
        return [head, *self.below(parts)]

    def _belongs(self, at: int) -> bool:
        role = self.tokens[at].role
        if role == "advcl":
            start = self.first(at)
            set_off = at < self.tokens[at].head or "," in (self.norm(start), self.norm(start - 1))
            apart = set_off or self.is_clause(at) or self.norm(start) in _MEANWHILE
            return self.norm(start) == "that" or not apart
        return not (role in _APART or self.is_aside(at) or (role == "conj" and self.is_clause(at)))

    def _starts_anew(self, conjunct: int) -> bool:
        joiner = self.marker(conjunct, "cc")
        tag, first = self.tokens[conjunct].tag, self.tokens[conjunct].head
        # Taggers confuse the past tense with the participle, but a main participle has an auxiliary.
        past = tag == "VBN" and self.tokens[first].head < 0 and not self.dependents(first, AUXILIARIES)
        # "Does not bite or swims" cannot be "does not swim".
        agrees = tag == "VBZ" and self.tokens[first].tag != "VBZ"
        finite = agrees or ((tag in FINITE or past) and joiner not in ("or", "nor"))
        return finite or joiner in ("but", "yet") or bool(self.dependents(conjunct, AUXILIARIES))

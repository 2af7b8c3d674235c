import subprocess
import sys

import pytest

from natproof import Mutation, Passage, ProofError, Span, check
from natproof.logic.operands import splits_operand
from natproof.logic.words import splits_word, words

CLAIM, EVIDENCE = "Rex is not a dog.", [Passage("He is a poodle.", "Rex")]


def mine(text, whole=CLAIM):
    return Span(whole.index(text), whole.index(text) + len(text), text)


def theirs(text):
    start = EVIDENCE[0].text.index(text)
    return Span(start, start + len(text), text, 0)


GOOD = [
    Mutation(mine("Rex"), Span(0, 3, "Rex", 0, "title"), "="),
    Mutation(mine("is not"), theirs("is"), "!"),
    Mutation(mine("a dog"), theirs("a poodle"), ">"),
]


def test_the_verdict_is_the_automatons():
    checked = check(CLAIM, EVIDENCE, GOOD)
    assert checked.verdict == "REFUTES"
    assert [step.state for step in checked.steps] == ["S", "R", "R"]


@pytest.mark.parametrize(
    ("mutations", "message"),
    [
        ([], "empty"),
        (GOOD[:2], "'a' is not covered"),
        ([GOOD[0], GOOD[2]], "step 2: the claim's word 'is' is not covered"),
        ([*GOOD, GOOD[0]], "overlaps or precedes"),
        ([*GOOD[:2], Mutation(mine("a dog"), None, "?")], "unknown operator '\\?'"),
        ([*GOOD, Mutation(None, None, "=")], "neither"),
        ([*GOOD, Mutation(None, Span(0, 2, "It", 0), "=")], "not at 0:2"),
        ([*GOOD, Mutation(None, Span(-7, -1, "poodle", 0), "=")], "not at -7:-1"),
        ([*GOOD, Mutation(None, Span(0, 2, "He", 1), "=")], "cites passage 1"),
        ([*GOOD, Mutation(None, Span(0, 2, "He"), "=")], "cites passage None"),
        ([*GOOD, Mutation(None, theirs("poo"), "=")], "splits a word"),
        ([Mutation(mine(CLAIM), None, "=")], "SUPPORTS without citing"),
        ([Mutation(mine(CLAIM), None, "!")], "REFUTES without citing"),
        ([Mutation(mine(CLAIM), theirs("."), "=")], "SUPPORTS without citing"),
    ],
)
def test_what_does_not_stand(mutations, message):
    with pytest.raises(ProofError, match=message):
        check(CLAIM, EVIDENCE, mutations)


def test_signs_decimals_and_currency_are_words():
    assert words("-3.5% of $1,200 -LRB- 2-1 -RRB-") == ["-3.5", "%", "of", "$", "1,200", "2", "1"]
    with pytest.raises(ProofError, match="'%' is not covered"):
        check("5%", EVIDENCE, [Mutation(mine("5", "5%"), None, ">")])


@pytest.mark.parametrize("marked", ["did|n't", "can|not", "Rex|'s", "well|-known", "$|5", "2-|1", "a |b"])
def test_allowed_edges(marked):
    assert not splits_word(marked.replace("|", ""), marked.index("|"))


@pytest.mark.parametrize("marked", ["do|g", "3|.5", "3.|5", "at -|5", "1,|200", "Zoe|\u0308", "k|not"])
def test_edges_inside_a_word(marked):
    assert splits_word(marked.replace("|", ""), marked.index("|"))


@pytest.mark.parametrize(
    ("marked", "splits"),
    [
        ("Staff,40|,550", False),
        ("year,n\n2023,|450", False),
        ('"a","b"\n"Orth, Lena",1|,200', False),
        ('{"scores": [40|,55]}', False),
        ('a,b\nx,"1|,200"', True),
        ("a,b\nx,3|.5", True),
        ("It cost 1|,200 euros.\nIt cost 3,400 before.", True),
        ("See a,b. It cost 1|,200, he said.", True),
    ],
)
def test_a_comma_between_figures_is_an_operands_edge_only_in_data(marked, splits):
    assert splits_word(marked.replace("|", ""), marked.index("|"))
    assert splits_operand(marked.replace("|", ""), marked.index("|")) == splits


def test_the_logic_needs_only_the_standard_library():
    """The package's `__init__` is bypassed, since it imports the engine."""
    program = """
import importlib.util, sys, types
package = sys.modules["natproof"] = types.ModuleType("natproof")
package.__path__ = [sys.argv[1]]
before = set(sys.modules)
import natproof.logic.checker
new = set(sys.modules) - before
print(sorted(m for m in new if m.split(".")[0] not in sys.stdlib_module_names and "natproof.logic" not in m))
"""
    folder = sys.modules["natproof"].__path__[0]
    assert subprocess.check_output([sys.executable, "-c", program, folder], text=True).strip() == "[]"

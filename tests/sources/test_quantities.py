import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from natproof.logic.words import splits_word
from natproof_plugins.english.quantities.finder import find
from natproof_plugins.sources.quantities import Quantities

SOURCE = Quantities()

# claim ; evidence ; operator, with "~" if it rests on rounding, or "-" for no answer
TABLE = """
more than ten thousand residents ; 12,400 residents ; <
fewer than 5,000 residents ; 12,400 residents ; |
more than 9,000 residents ; more than 5,000 residents ; >
under 20 goals ; 17 goals ; <
one goal ; two goals ; |
one city ; 3 cities ; |
one child ; at least two children ; |
more than 358 cases ; 358 cases ; |
at least 358 cases ; 358 cases ; <
more than 5 ; at most 5 ; !
no more than 5 ; 4 ; <
more than 5 ; fewer than 9 ; u
70 or older ; 82 ; <
50+ ; 49 ; |
two hundred and twenty-one ; 221 ; =
one million two hundred thousand ; 1.2 million ; =
twelve hundred ; 1,200 ; =
a dozen eggs ; 12 eggs ; =
half a million ; 500,000 ; =
two and a half million ; 2.5 million ; =
zero ; 0 ; =
1,00,000 ; 1 lakh ; =
-5 ; 5 ; |
below zero ; −3 ; <
.5 ; 0.5 ; =
twice ; two times ; =
the twenty-first film ; the 21st film ; =
the third album ; the second album ; |
third ; 3 ; -
above 10th ; 5th ; -
between 80% and 90% ; 85% ; <
between 2 and 3 million ; 2,500,000 ; <
between 500 and 2 million ; 900 ; <
10-20 km ; 15,000 m ; <
5 to 10 people ; 12 people ; |
3-1 ; 3–1 ; =
3-1 ; 2-1 ; |~
1-3 ; 2 ; -
from 5 to 9 ; 7 ; -
over 59 % ; 60 percent ; <
more than half of voters ; 52% of voters ; <
two thirds ; 66.7% ; =~
5% ; 5 ; -
5% ; 5 percentage points ; -
over 5/10 ; 6.94/10 ; <
$1,500,000 ; $ 1.5 million ; =
$1.5 million ; $1,523,000 ; <~
$2 million ; $2.4 million ; |
$5m ; 5 million dollars ; =
a $5 bill ; a $ 5 bill ; =
A$5 ; $5 ; -
$5 ; £5 ; -
£5 ; five pounds ; =
less than $ 76.5 million ; over $ 77 million ; |
-$5 ; $5 ; |
2,000 metres long ; 2 km long ; =
900 m tall ; 90 m tall ; |
2 km ; 2 kg ; -
26.2 miles ; 42.195 km ; <~
6 ft 2 in ; 74 inches ; =
2 hours 30 minutes ; 150 minutes ; =
100 °C ; 212 degrees Fahrenheit ; =
a 41-year-old ; a 47-year-old ; |
two years ; 24 months ; =
a month ; 30 days ; -
3 pm ; 15:00 ; =
3:15 ; 3:15 pm ; -
about 300 ; 305 ; <
about 300 ; 345 ; <~
about 300 ; 500 ; |
nearly 300 ; 290 ; <
nearly 300 ; 320 ; |
more than 46,000 ; approximately 46,300 ; <
more than 300 ; about 300 ; #
1,5 ; 1.5 ; -
less than 250,00 ; 254,500 ; -
in 1851 ; in 1815 ; |
1851 ; in 1851 ; =
in the 19th century ; on 10 December 1815 ; <
the twentieth century ; 1815 ; |
the 19th century ; 1900 ; <~
the 5th century BC ; 450 BC ; <
before AD 79 ; 44 BC ; <
in the 1990s ; on March 3, 1994 ; <
in the early 1990s ; in 1998 ; |
in the mid-1990s ; 1995 ; <
the 1800s ; 1851 ; <
the 2000s ; 2015 ; |
the 90s ; 1994 ; -
before 1990 ; in 1994 ; |
before 1990 ; in 1990 ; |
before 1990 ; in or after 1990 ; !
after August 10 , 2012 ; on 6 August 2012 ; |
before July 2016 ; June , 2016 ; <
by March 8 , 2020 ; on 8 March 2020 ; <
by 2000 votes ; by 1500 votes ; |
in May 1994 ; in 1994 ; >
February 7 , 1978 ; 7th of Feb. 1978 ; =
December 17th, 2009 ; 2009-12-17 ; =
September 22,1828 ; 22 September 1828 ; =
March of 2017 ; July 14 , 2017 ; |
on December 13 ; on December 12 , 2016 ; |
on December 13 ; on December 13 , 2016 ; <
in March ; March 3, 1994 ; <
in March ; in 1994 ; -
13/04/2020 ; April 13, 2020 ; =
04/13/2020 ; 13.04.2020 ; =
03/04/2020 ; March 4, 2020 ; -
03/04/2020 ; 3 April 2020 ; -
31 February 2020 ; in 2020 ; -
between 1978 and 2010 ; in 1990 ; <
from 1985 to 1998 ; in 1990 ; -
from 1985 to 1998 ; 1985–98 ; =
from 1985 to 1998 ; from 1992 to 2008 ; |~
from 2014 to 2016 ; from February 2014 until December 2016 ; -
since 2005 ; in 2005 ; -
since 2005 ; since 2007 ; |
around 1900 ; in 1901 ; <
born in 1851 ; died in 1815 ; -
17 goals ; 17 games ; -
2 goals in 2011 ; 2 goals in April 2011 ; <
2 goals in 2011 ; 3 goals in 2012 ; -
never scored over 20 ; never scored 25 ; -
COVID-19 ; COVID-20 ; -
no one ; no two ; -
a dog ; a poodle ; -
"""
CASES = [tuple(cell.strip() for cell in line.split(";")) for line in TABLE.strip().splitlines()]


def shown(relation, turned=False):
    if relation is None:
        return "-"
    return (relation.op.converse if turned else relation.op) + "~" * (relation.confidence < 1)


@pytest.mark.parametrize(("claim", "evidence", "expected"), CASES)
def test_relates_both_ways(claim, evidence, expected):
    assert shown(SOURCE.relate(claim, evidence)) == expected
    assert shown(SOURCE.relate(evidence, claim), turned=True) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ada -LRB- born 10 December 1815 -RRB- wrote more than two hundred letters before 1850.",
            [("10 December 1815", "date"), ("more than two hundred", "number"), ("before 1850", "date")],
        ),
        (
            "It made a $ 1.5 million profit, up 5 %, on 03/04/2020.",
            [("$ 1.5 million", "USD"), ("5 %", "percent"), ("on 03/04/2020", "ambiguous")],
        ),
        ("April said that 5 may leave in May.", [("5", "number"), ("in May", "date without a year")]),
        ("No one saw T2 in 3D during COVID-19.", []),
        ("NFL 10 has 4 million L2 fans.", [("10", "number"), ("4 million", "number")]),
        ("It is based on the 2004 novel.", [("2004", "number")]),
        ("two three", [("two", "number"), ("three", "number")]),
        ("one and two", [("one", "number"), ("two", "number")]),
    ],
)
def test_finds_each_quantity_with_its_bound_and_unit(text, expected):
    assert [(text[q.start : q.end], q.kind) for q in find(text)] == expected


def test_the_reason_names_both_quantities():
    relation = SOURCE.relate("in the 19th century", "on 10 December 1815")
    assert relation.reason == "10 December 1815 falls within the 19th century"


PIECES = """1 03 12 31 1990 2,000 1.5 1,5 ٣ ² ½ one twenty hundred million first third half a the and to
from between of - – / : . , ' s th $ % + km m ft in pm May march BC AD century early about nearly
over before since year or more İ -LRB-"""
TEXTS = st.lists(
    st.tuples(st.sampled_from([*PIECES.split(), "9" * 5000]), st.sampled_from([" ", " ", ""])).map("".join),
    max_size=8,
).map("".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(TEXTS, TEXTS)
def test_any_text_gives_whole_words_in_order_and_converse_answers(one, other):
    last = 0
    for quantity in find(one):
        assert last <= quantity.start < quantity.end <= len(one)
        assert not splits_word(one, quantity.end)
        last = quantity.end
    assert shown(SOURCE.relate(one, other)) == shown(SOURCE.relate(other, one), turned=True)


BOUNDS = {
    "": lambda x, n: x == n,
    "more than": lambda x, n: x > n,
    "at least": lambda x, n: x >= n,
    "less than": lambda x, n: x < n,
    "at most": lambda x, n: x <= n,
}


def test_bounds_agree_with_set_semantics():
    universe = {half / 2 for half in range(10)}
    phrases = {
        f"{bound} {n}": {x for x in universe if holds(x, n)}
        for bound, holds in BOUNDS.items()
        for n in (1, 2, 3)
    }
    for claim, wanted in phrases.items():
        for evidence, offered in phrases.items():
            whole = wanted | offered == universe
            expected = (
                "=" if wanted == offered else "<" if offered < wanted else ">" if offered > wanted else ""
            )
            expected = expected or ("#u"[whole] if wanted & offered else "|!"[whole])
            assert SOURCE.relate(claim, evidence).op == expected, (claim, evidence)


def test_only_a_plural_ending_may_differ_beside_a_quantity():
    assert Quantities().relate("2 plans", "2 planes") is None
    assert Quantities().relate("x = 0", "x ≠ 0") is None
    assert Quantities().relate("one city", "two cities").op == "|"
    assert Quantities().relate("one person", "two people").op == "|"

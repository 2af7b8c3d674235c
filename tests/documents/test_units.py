import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from natproof import Passage
from natproof.formats.verifications import check_verification
from natproof.toolkit import units_of
from natproof_plugins.english.analyzer import English


@pytest.fixture(scope="module")
def english():
    return English()


def described(unit):
    return " / ".join([*(f"{kind}: {sentence.wording}" for kind, sentence in unit.context), unit.wording])


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("# Plans\n## Free\nA week.\n## Paid\nA year.", "heading: Plans / heading: Paid / A year."),
        ("Free tier\nIt is a week.\n\nPaid tier\nIt is a year.", "heading: Paid tier / It is a year."),
        ("**Winter**\n\nIt closes at 5.", "heading: Winter / It closes at 5."),
        ("The following are false:\n\n- Rex barks.", "lead-in: The following are false: / Rex barks."),
        ("None of these is true.\n\n1. Rex barks.", "lead-in: None of these is true. / Rex barks."),
        ("The following are false: Rex barks. Tom purrs.", "lead-in: The following are false: / Tom purrs."),
        ("Free tier\nIt is a week.\n\nPaid tier\n- a year", "lead-in: Paid tier / a year"),
        (
            "# unit: kg\n# place: Oslo\nyear,n\n1999,4",
            "heading: unit: kg / heading: place: Oslo / row: 1999 / column: n / 4",
        ),
        ("Study: You must.\nSleep: You should.\n" + "It helps.\n" * 9, "It helps."),
        ("Rex is a dog.\n\n- Tom purrs.", "Tom purrs."),
        ("Allowed:\n- dogs\nNot allowed:\n- snakes", "lead-in: Not allowed: / snakes"),
        ("Never take:\n• aspirin\n• codeine", "lead-in: Never take: / codeine"),
        ("Never take:\naspirin\ncodeine", "lead-in: Never take: / codeine"),
        ("Never:\n- give it to\n  - a child", "lead-in: Never: / lead-in: give it to / a child"),
        ("Never:\n- run\n\nDogs are welcome.", "Dogs are welcome."),
        (
            "It shall not:\n(a) tell:\n(i) rivals; or\n(ii) the\npress.",
            "lead-in: It shall not: / lead-in: tell: / the press.",
        ),
        ("It shall not:\n(h) tell:\n(1) rivals;\n(i) sell it.", "lead-in: It shall not: / sell it."),
        ("You may not: (a) copy it; or (b) sell it.", "lead-in: You may not: / sell it."),
        ("| Plan | 2024 | 2025 |\n|-|-|-|\n| Team | 5 | 6 |", "row: Team / column: 2025 / 6"),
        ("| # | Team | Won |\n|-|-|-|\n| 1 | Ajax | 9 |", "row: 1 / row: Ajax / column: Won / 9"),
        ("City,Year,Sales\nOslo,2023,4\nOslo,2024,6", "row: Oslo / row: 2024 / column: Sales / 6"),
        ('name,said\n"Orth, Lena","a ""b"" c"', 'row: Orth, Lena / column: said / a "b" c'),
        ("Prices\nPlan\tSeats\nTeam\t10", "heading: Prices / row: Team / column: Seats / 10"),
        ("| Field | Value |\n|-|-|\n| Born | 1815 |", "key: Born / 1815"),
        (
            "<table><tr><th rowspan=2>A<th colspan=2>2024<tr><th>Q1<th>Q2\n\n<tr><td>x<td>1<td>2</table>",
            "row: x / column: 2024 / column: Q2 / 2",
        ),
        ("Well, it rained,\nand then, it stopped,", "Well, it rained, and then, it stopped,"),
        (
            '{"rooms": [{"name": "Ash"}, {"name": "Birch", "free": false, "view": null}]}',
            "key: rooms / row: Birch / key: free / false",
        ),
        (
            "{'name': 'Verd\\u00e9', 'OutdoorSeating': True, 'WiFi': None}",
            "row: Verdé / key: Outdoor Seating / True",
        ),
        ('Result:\n```json\n{"unit_price": 9.5}\n```', "lead-in: Result: / key: unit price / 9.5"),
        ('The tool said: {"paid": true}', "lead-in: The tool said: / key: paid / true"),
        (
            "Mira: I lost it.\nTomas: Did you look?\nMira: No.",
            "speaker: Mira / question: Did you look? / No.",
        ),
        ("[10:02] Agent (Sofia): Hello.\n[10:03] Agent: Bye.", "speaker: Agent / speaker: Sofia / Bye."),
        ("Q: Is it free? A: No.", "question: Is it free? / No."),
        ("Colour: red\nSize: large", "Size: large"),
        ("passage 1: Rex barks.\n\npassage 2: Tom purrs.", "Tom purrs."),
        ("Rex barks. ~~Tom purrs.~~ <del>Ada sings.</del>", "Rex barks."),
        ("Rex barks. <!-- old\n\n" + "Tom purrs. " * 300 + "\n\n- Ada sings. -->", "Rex barks."),
        ("Write `<!--` first.\n\nThen `-->` last.", "Then --> last."),
        ("The [ferry][f] is at Pier&nbsp;4\\.\n\n[f]: https://example.org", "The ferry is at Pier 4."),
        ("The AT&amp;T r&eacute;sum&eacute; is un**safe** now.", "The AT&T résumé is unsafe now."),
        ("It takes a List<String> and 2*3*4.", "It takes a List<String> and 2*3*4."),
        ("> 5 mg is toxic.", "> 5 mg is toxic."),
        ("1815. That was the year.", "That was the year."),
        ('The fee is <span style="text-decoration: line-through">$50</span> $40.', "The fee is $40."),
        ("![A cat](rex.png) Rex barks.", "Rex barks."),
        ("The 1<sup>st</sup> 10<sup>6</sup> t of CO<sub>2</sub> fell", "The 1st 10⁶ t of CO2 fell"),
        ("<p>In 1990<sup>3</sup> Leeds<sup>4,5</sup> had 9 km<sup>2</sup>", "In 1990 Leeds had 9 km²"),
        ("Break\u200bfast is free.", "Breakfast is free."),
        ("- [x] The order is sent.\n- [ ] The invoice is paid.", "The order is sent."),
        ('{"fee": "<p>It is <s>$50</s> $40</p>"}', "key: fee / It is $40"),
        ('[["name", "age"], ["Ada", 36], ["Ben", 41]]', "row: Ben / column: age / 41"),
        (
            "name: Ada\nserver:\n  tls: true\nclient:\n  tls: false",
            "row: Ada / key: client / key: tls / false",
        ),
        ("Name  Age\n----  ---\nAda   36\nBen   41", "row: Ben / column: Age / 41"),
        ("   name  age\n0   Ada   36\n1   Ben   41", "row: 1 / row: Ben / column: age / 41"),
        (" name | age\n------+----\n Ada  | 36\n(1 row)", "row: Ada / column: age / 36"),
        ("+---+---+\n| a | b |\n+---+---+\n| x | 1 |\n+---+---+", "row: x / column: b / 1"),
        ("**Ada** is 5\n**Ben** is 6\n**Tom** is 7", "Tom is 7"),
        ("Region,City,Sales\nNorth,Leeds,5\n,York,6", "row: York / column: Sales / 6"),
        (
            "Item,2023,2024\nAssets,,\nTotal,5,6\nDebts,,\nTotal,1,2",
            "heading: Debts / row: Total / column: 2024 / 2",
        ),
        ("Item,2023,2024\nSales,5,6\nGifts,,\nRent,1,2", "row: Rent / column: 2024 / 2"),
        ("Ada Orth  0:03\nI paid.\n\nBen Berg  0:09\nI left.", "speaker: Ben Berg / I left."),
        (
            "WEBVTT\n\n00:01.000 --> 00:03.000\n<v Ada>I paid.\n\n00:03.000 --> 00:05.000\n<v Ben>I left.",
            "speaker: Ben / I left.",
        ),
        ("Shop,Sales,Rent,Tax\nYork,5,NaN,#DIV/0!", "row: York / column: Sales / 5"),
        ("A,B,C,Name,Age\n1,2,3,Ada,36", "row: 1 / row: Ada / column: Age / 36"),
        ('[{"a": "5%", "b": "York", "c": 1}, {"a": "6%", "b": "Bath", "c": 2}]', "row: Bath / key: c / 2"),
        ("The build \x1b[1;31mfailed\x1b[0m today.", "The build failed today."),
        ("- ```\n  x = 1\n  ```\n- Rex barks.", "Rex barks."),
    ],
)
def test_the_last_unit_has_its_context(english, text, last, ending):
    unit = units_of(Passage(text.replace("\n", ending)), 0, english)[-1]
    assert described(unit) == last
    assert unit.kind != "code"


def test_a_cell_reaches_its_row_and_its_table(english):
    cell = units_of(Passage("a,b\nx,1\ny,2"), 0, english)[1]
    assert [[unit.text for unit in record.units] for record in cell.record.table.records] == [
        ["x", "1"],
        ["y", "2"],
    ]


def test_a_key_is_read_as_words(english):
    [value] = units_of(Passage('{"OutdoorSeating_area": 4}'), 0, english)
    key = value.context[0].sentence
    assert [token.text for token in key.tokens] == ["Outdoor", "Seating", "area"]
    assert key.terms == set(english.terms("outdoor seating area"))


def test_i_is_the_speaker_but_not_inside_a_quotation(english):
    talk = 'Mira: I lost my key.\nTomas: Ben said "I found it" to me.'
    units = units_of(Passage(talk), 0, english)
    found = [[(unit.tokens[at].text, span.text) for at, span in unit.referents.items()] for unit in units]
    assert found == [[("I", "Mira"), ("my", "Mira")], [("me", "Tomas")]]


def test_a_title_may_list_the_headings_over_its_passage(english):
    [unit] = units_of(Passage("It is a week.", "Plans › Free tier"), 0, english)
    assert (unit.title.text, described(unit)) == ("Plans", "heading: Free tier / It is a week.")


@pytest.mark.parametrize(
    "text",
    [
        "The **ferry** leaves from [Pier 4](https://example.org/pier-9).",
        "1. The caf&eacute; sells AT&amp;T cards ~~and stamps~~.",
        "# Plans\n\n| Plan | Seats |\n|---|---|\n| Team | 10 |\n",
        "Metric,2023,2024\nRevenue,$5 million,$7 million\nStaff,40,55",
        '{"room": "Birch", "available": false}',
        "Mira: I lost the key.\nTomas: Did you?",
        "The following are false:\n\n- Rex is a dog.",
        "- [ ] The invoice is paid.",
    ],
)
def test_a_text_supports_itself(engine, text):
    assert engine.prove(text, text).verdict == "SUPPORTS"


@pytest.mark.parametrize(
    ("cells", "verdict", "statuses"),
    [
        ("40,55", "SUPPORTS", ["supported", "supported"]),
        ("41,55", "REFUTES", ["refuted", "supported"]),
        ("40,56", "REFUTES", ["supported", "refuted"]),
    ],
)
def test_figures_that_only_a_comma_parts_are_each_checked(engine, cells, verdict, statuses):
    claim, table = f"Shop,Staff,Desks\nYork,{cells}", "Shop|Staff|Desks\n-|-|-\nYork|40|55\nBath|3|4"
    assert engine.prove(claim, table).verdict == verdict
    saved = check_verification(engine.verify(claim, table).to_dict())
    assert [finding.status for finding in saved.findings] == statuses


def test_markup_reads_the_same_in_a_claim(engine):
    claim = "- [Rex](https://example.org/cat) is ~~not~~ a **dog**.[2]"
    assert engine.prove(claim, ["Rex is a poodle.", "https://example.org/cat"]).verdict == "SUPPORTS"
    assert engine.prove("| Plan | Seats |\n|-|-|\n| Team | 10 |", "Team is 10.").verdict != "SUPPORTS"


PIECES = [
    *'#*_`[]()<>|-\n\t,;:"{}\\ .?',
    "~~",
    "&amp;",
    "&eacute;",
    "<p>",
    "<td>",
    "<table>",
    "</table>",
    "<br>",
]
PIECES += [
    "<!--",
    "-->",
    "(a) ",
    "1. ",
    "Rex",
    " is ",
    "5",
    "Q: ",
    "Mira: I ",
    '{"aB": ',
    "null",
    "\\u00e9",
    "\r\n",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_units_are_in_order_and_their_proofs_check(engine, english, text):
    units = units_of(Passage(text), 0, english)
    bounds = [bound for unit in units for bound in (unit.start, unit.end)]
    assert bounds == sorted(bounds)
    assert all(len(unit.whole) == len(text) and unit.text == unit.text.strip() for unit in units)
    assert engine.prove(f"Rex is {text}", f"Rex is {text}").steps

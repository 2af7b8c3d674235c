import csv
import gzip
import io
import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from natproof import Failure, InputError, Passage
from natproof.api import limits
from natproof.files.objects import objects
from natproof.files.tables import read_cells, read_table
from natproof.files.text import Line, read_lines, read_text
from natproof.formats.claims import read_claims
from natproof.inputs.cells import read_cell

RECORDS = [
    {
        "id": "a",
        "claim": 'Zoë said "hi", twice.',
        "evidence": "Zoë spoke;\nthen left.",
        "label": "entailment",
    },
    {"id": "b", "claim": "Rex is a cat.", "evidence": "Rex is a [small] dog \\.", "label": "Not_Enough_Info"},
]
EXPECTED = [
    ("a", 'Zoë said "hi", twice.', ["Zoë spoke;\nthen left."], "SUPPORTS"),
    ("b", "Rex is a cat.", ["Rex is a [small] dog \\."], "NOT ENOUGH INFO"),
]


def table(rows, header=("id", "claim", "evidence", "label"), **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header, *(row.values() for row in rows)])
    return out.getvalue()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="claims"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def plain(path):
    return [
        row.error
        if isinstance(row, Failure)
        else (row.id, row.claim, [p.text for p in row.evidence], row.label)
        for row in read_claims(path)
    ]


FILES = {
    "lines": lines(*RECORDS),
    "windows lines": "\ufeff\r\n" + lines(*RECORDS).replace("\n", "\r\n\r\n"),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "pasted array": f"```json\n// exported\n{json.dumps(RECORDS, indent=2)}\n```\n",
    "pasted table": f"```csv\n{table(RECORDS)}```\n",
    "csv": table(RECORDS),
    "tsv": table(RECORDS, delimiter="\t"),
    "semicolons": "\ufeffsep=;\r\n" + table(RECORDS, delimiter=";"),
    "old mac": table(RECORDS, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "title and blank rows": "Claims to check,,,\n,,,\n" + table(RECORDS) + ",,,\n",
    "spelled header": table(RECORDS, (" ID", "Claim ", "EVIDENCE", "Label", "")),
    "joined files": table(RECORDS[:1]) + "\ufeff" + table(RECORDS[1:]),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_the_same_rows(saved, form, pack):
    assert plain(saved(pack(FILES[form].encode()))) == EXPECTED


TEXTS = st.text(st.sampled_from('ab é",;\t\n\\[]{}'), max_size=12).map("x{}".format)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4), st.sampled_from(",;"))
def test_any_text_survives_each_format(tmp_path_factory, pairs, separator):
    path = tmp_path_factory.getbasetemp() / "any"
    records = [{"claim": claim, "evidence": evidence} for claim, evidence in pairs]
    for text in (lines(*records), json.dumps(records), table(records, records[0], delimiter=separator)):
        path.write_bytes(text.encode())
        assert plain(path) == [(at, c, [e], None) for at, (c, e) in enumerate(pairs, 1)]


JSON = st.recursive(
    TEXTS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3)
)


@settings(derandomize=True, deadline=None)
@given(st.lists(JSON, max_size=4), st.integers(1, 9))
def test_an_array_gives_its_items_wherever_its_pieces_end(items, size):
    text = json.dumps(items)
    parts = (Line(1, text[at : at + size]) for at in range(0, len(text), size))
    assert [item.value for item in objects("[", parts)] == items


@pytest.mark.parametrize("shift", range(4))
def test_an_escape_or_line_ending_may_fall_between_pieces(saved, shift):
    records = [{"claim": "x" * shift + "y", "evidence": '\\"}' * 40_000}, {"claim": "z"}]
    assert [row[2] for row in plain(saved(json.dumps(records)))] == [[records[0]["evidence"]], []]
    long = "x" * (65_533 + shift)
    assert list(read_lines(saved(f"{long}\r\ny"))) == [(1, long), (2, "y")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"claim": "a"}\n{"claim": "b\n{"claim": "c"}', "line 2: it is not valid JSON"),
        ('{"claim": "a"}\n\n{"claim": " "}\n{"claim": "c"}', "line 3: the claim is empty"),
        ('{"claim": "a"}\n[1]\n{"claim": "c"}', "line 2: a row must be an object"),
        (
            '{"claim": "a"}\n{"text": "b"}\n{"claim": "c"}',
            "line 2: the row has no claim; its fields are: text",
        ),
        (
            '{"claim": "a"}\n{"claim": "b", "evidence": 3}\n{"claim": "c"}',
            "line 2: the evidence must be text",
        ),
        pytest.param(
            '{"claim": "a"}\n' + "[" * 5000 + '\n{"claim": "c"}', "line 2: its JSON is nested", id="deep"
        ),
        (b'{"claim": "a"}\n{"claim": "caf\xe9"}\n{"claim": "c"}', "line 2: byte 0xE9 is not UTF-8"),
        ('[{"claim": "a"},\n{"claim": b},\n{"claim": "c"},\n]', "line 2: it is not valid JSON"),
        ('[{"claim": "a"},\n7, {"claim": "c"}]', "line 2: a row must be an object"),
        ('claim,evidence\na,e\n"b,e\nc,e\n', "line 3: its quotes do not pair up"),
        ('claim,evidence\na,e\n"b,e\nc,"e, f"\n', "line 3: its quotes do not pair up"),
        ("claim,evidence\na,e\nb, too,e\nc,e\n", "line 3: it has 3 cells, but the header has 2"),
        ("claim,evidence,,\na,e,,\nb,e, too,\nc,e\n", "line 3: it has 3 cells, but the header has 2"),
        (b'claim,evidence\na,"e\ne"\ncaf\xe9,e\nc,e\n', "line 4: byte 0xE9 is not UTF-8"),
    ],
)
def test_a_bad_row_names_its_line_and_costs_only_itself(saved, content, message):
    first, bad, last = read_claims(saved(content))
    assert (first.id, first.claim, bad.id, last.id, last.claim) == (1, "a", 2, 3, "c")
    assert bad.error.startswith(message)


def test_an_array_that_is_cut_off_says_so(saved):
    first, rest = plain(saved('[{"claim": "a"},\n{"claim": "b'))
    assert first[1] == "a"
    assert rest == "line 2: the file ends before its closing bracket; is it cut off?"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("statement,source\na,b\n", "no header row with a claim column .*'statement,source'"),
        ("claim,Claim\na,b\n", "2 columns called 'claim'"),
        ("claim\tevidence\n".encode("utf-16"), "is UTF-16 text; save the file as UTF-8"),
        (b"PK\x03\x04....", "is a workbook"),
        (gzip.compress(lines(*RECORDS).encode(), mtime=0)[:-12], "damaged or cut off"),
    ],
)
def test_a_bad_file_names_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        plain(saved(content))


@pytest.mark.parametrize(
    "form", ['{"claim": "%s"}\n{"claim": "c"}', '[{"claim": "%s"}, {"claim": "c"}]', "claim\n%s\nc"]
)
def test_an_oversized_row_is_never_held_whole(tmp_path, form):
    before, after = form.split("%s")
    with (tmp_path / "big").open("w") as file:
        file.writelines([before, *["x" * (limits.MAX_LINE_CHARS // 10)] * 25, after])
    tracemalloc.start()
    bad, good = plain(tmp_path / "big")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    (tmp_path / "big").unlink()
    assert "over the limit of 30,000,000 characters" in bad
    assert good[1] == "c"
    assert peak < 1.2 * limits.MAX_LINE_CHARS


def test_limits_are_exact(saved):
    fits, over = plain(saved(lines(*({"claim": "x" * (limits.MAX_CLAIM_CHARS + n)} for n in (0, 1)))))
    assert len(fits[1]) == limits.MAX_CLAIM_CHARS
    assert over == "line 2: the claim has 20,001 characters; the limit is 20,000"
    assert read_text(saved("ab\r\n"), 4) == "ab\r\n"
    with pytest.raises(InputError, match="over the limit of 3 characters"):
        read_text(saved("ab\r\n"), 3)


def test_a_cell_may_be_a_whole_document(saved):
    assert plain(saved(f'claim,evidence\na,"{"e, " * 100_000}"'))[0][2] == ["e, " * 100_000]


@pytest.mark.parametrize(
    ("cell", "passages"),
    [
        ('["a", {"title": "T", "text": "b"}]', (Passage("a"), Passage("b", "T"))),
        ("['a', {'title': None, 'text': \"b's\"}]", (Passage("a"), Passage("b's"))),
        ("[1] Rex is a dog [2]", (Passage("[1] Rex is a dog [2]"),)),
        ("", ()),
        ("['born in 1815' '3 children']", (Passage("born in 1815"), Passage("3 children"))),
        ("['a\\n' \"b's é€\"\n '\\x41']", (Passage("a\n"), Passage("b's é€"), Passage("A"))),
        ("[{'title': 'T', 'text': 'a'}\n {'title': nan, 'text': 'b'}]", (Passage("a", "T"), Passage("b"))),
        ("['a', nan, 'b', <NA>]", (Passage("a"), Passage("b"))),
        ('[NaN, "a", null]', (Passage("a"),)),
        ("[nan None]", ()),
        ("[]", ()),
        ("[np.str_('a'), np.float64(nan)]", (Passage("a"),)),
        ("array(['a', 'b'], dtype='<U1')", (Passage("a"), Passage("b"))),
        ("('a', 'b')", (Passage("a"), Passage("b"))),
        pytest.param(f"['{'a' * 2_000_000}' 'b']", (Passage("a" * 2_000_000), Passage("b")), id="long"),
        *(
            (text, (Passage(text),))
            for text in ('("Hi")', "[1]", "['Tis so] he said ['sic']", '["a"] or ["b"]')
        ),
    ],
)
@pytest.mark.parametrize(
    "header", [("claim", "evidence"), ("hypothesis", "premise"), ("claim", "evidence_1")]
)
def test_a_cell_may_hold_a_list(saved, header, cell, passages):
    [row] = read_claims(saved(table([{"claim": "c", "evidence": cell}], header)))
    assert row.evidence == passages


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=40), max_size=6), st.sampled_from([list, tuple, np.array]))
def test_any_texts_that_python_or_numpy_printed_are_read_back(texts, kind):
    value = np.array(texts, dtype=object) if kind is np.array else kind(texts)
    if texts or kind is not tuple:
        assert read_cell(str(value)) == read_cell(repr(value)) == texts


def test_a_list_that_numpy_abridged_is_refused(saved):
    cell = str(np.array(["a"] * 2000))
    [error] = plain(saved(table([{"claim": "c", "evidence": cell}], ("claim", "evidence"))))
    assert error.startswith("line 2: in the column 'evidence', NumPy left items out")


def test_numbered_evidence_may_be_objects_and_lists(saved):
    record = {
        "claim": "c",
        "evidence": "a",
        "evidence_1": {"title": "T", "text": "b"},
        "evidence.2": ["c", "d"],
    }
    [row] = read_claims(saved(lines(record)))
    assert row.evidence == (Passage("a"), Passage("b", "T"), Passage("c"), Passage("d"))


def test_a_label_that_pandas_made_a_float_keeps_its_meaning(saved):
    labels = [
        row[3] for row in plain(saved("premise,hypothesis,label\np,h,2.0\np,h,0.0\np,h,-1.0\np,h,2.5\n"))
    ]
    assert labels == ["REFUTES", "SUPPORTS", None, "2.5"]
    assert plain(saved(lines({"premise": "p", "hypothesis": "h", "label": 1.0})))[0][3] == "NOT ENOUGH INFO"


def test_a_missing_number_is_no_label(saved):
    assert plain(saved('{"id": NaN, "claim": "a", "label": NaN}')) == [(1, "a", [], None)]


@pytest.mark.parametrize(
    "content",
    [
        lines({"id": "7", "claim": "C", "evidence_sentence": "E", "gold_label": "REFUTES"}),
        lines({"pairID": "7", "sentence1": "E", "sentence2": "C", "gold_label": "contradiction"}),
        lines({"uid": "7", "premise": "E", "hypothesis": "C", "label": 2}),
        "gold_label\tsentence1\tsentence2\tpairID\tlabel1\ncontradiction\tE\tC\t7\tneutral\n",
        "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n7\tE\tC\t3.6\tCONTRADICTION\n",
        "pair_ID\tsentence_A\tsentence_B\tentailment_label\n7\tE\tC\tCONTRADICTION\n",
        "id,claim,Evidence 1,Evidence 2,label\n7,C,E,,Refuted\n",
    ],
)
def test_published_layouts(saved, content):
    assert plain(saved(content)) == [("7", "C", ["E"], "REFUTES")]


def test_other_fields_of_an_ordinary_row_mean_nothing(saved):
    record = {
        "claim": "C",
        "evidence": "E",
        "title": "C",
        "page": "p. 4",
        "uid": "u",
        "evidence_1": 3,
        "label": -1,
    }
    [row] = read_claims(saved(lines(record)))
    assert (row.id, row.evidence, row.label) == (1, (Passage("E"),), -1)


def test_vitaminc_has_its_page_as_the_title(saved):
    record = {
        "unique_id": "u_1",
        "label": "SUPPORTS",
        "claim": "C",
        "evidence": "E",
        "page": "P",
        "FEVER_id": "",
    }
    [row] = read_claims(saved(lines(record)))
    assert (row.id, row.evidence) == ("u_1", (Passage("E", "P"),))


def test_snli_quotes_are_text_and_its_dash_is_no_label(saved):
    text = 'gold_label\tsentence1\tsentence2\n-\t"Stop\tA "big" sign\nneutral\tHe is 6"\t"Go" he said\n'
    assert plain(saved(text)) == [
        (1, 'A "big" sign', ['"Stop'], None),
        (2, '"Go" he said', ['He is 6"'], "NOT ENOUGH INFO"),
    ]


def test_fever_rows_keep_their_gold_sets_and_have_no_evidence(saved):
    sets = [[[1, 2, "A", 0], [1, 3, "B", 4]], [[5, 6, "A", 1]]]
    decided, open_ = read_claims(
        saved(lines({"claim": "c", "evidence": sets}, {"claim": "c", "evidence": [[[1, None, None, None]]]}))
    )
    assert decided.gold_sets == ({("A", 0), ("B", 4)}, {("A", 1)})
    assert (decided.evidence, decided.fields["evidence"]) == ((), sets)
    assert (open_.evidence, open_.gold_sets) == ((), ())


def test_other_tables(saved):
    path = saved("Terms\n\nTerm;Kind\npoodle;dog, small\n")
    assert [(r.line, r.fields) for r in read_table(path)] == [(4, {"term": "poodle", "kind": "dog, small"})]
    assert list(read_table(path, ["Kind"])) == list(read_table(path))
    assert [row.cells for row in read_cells(saved("a, b\tc\n\nd\te\n"))] == [["a, b", "c"], ["d", "e"]]


def test_a_repeated_column_is_numbered(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("Claim,Note,Evidence,Note,Evidence\na,b,c,d,e\n")
    [row] = read_claims(tmp_path / "a.csv")
    assert ([passage.text for passage in row.evidence], row.fields["note 2"]) == (["c", "e"], "d")
    assert "2 columns called 'note'" in caplog.text

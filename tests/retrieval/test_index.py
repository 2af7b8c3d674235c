import json
import shutil
import unicodedata
from pathlib import Path

import pytest

from natproof import Engine, InputError, Origin, Passage, PluginError
from natproof.api.places import place_of
from natproof.toolkit import units_of
from natproof_plugins.english import English
from natproof_plugins.english.terms import terms
from natproof_plugins.retrieval import Bm25
from natproof_plugins.retrieval.store import FORMAT, MANIFEST
from saved_files import pdf, workbook

PAGES = {
    "": [],
    "Léna_Orth": ["Léna Orth is a chemist .", "She was born in the old port .\tthe old port\tVarno", ""],
    "Varno": ["Varno is a town in Estonia ."],
    "Savages_-LRB-film-RRB-": ["Savages is a 2012 film ."],
    "Savages_-LRB-band-RRB-": ["Savages are an English band ."],
    **{f"Place_{n}": [f"Somebody born in Estonia built place {n} ."] for n in range(50)},
}


def build(inputs, output):
    Bm25.build(inputs, output, progress=lambda *_: None)
    return Bm25(output)


def jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    pages = [
        {"id": name, "text": "", "lines": "\n".join(f"{n}\t{line}" for n, line in enumerate(lines))}
        for name, lines in PAGES.items()
    ]
    build([jsonl(folder / "wiki-001.jsonl", pages)], folder / "index")
    return folder / "index"


def test_a_wiki_sentence_keeps_its_title_links_and_id(wiki):
    assert Bm25(wiki).retrieve("Lena Orth was born in a port.", 1) == [
        Passage(
            "She was born in the old port .",
            "Léna Orth",
            (("the old port", "Varno"),),
            Origin("Léna_Orth", 1),
        )
    ]


def test_the_second_hop_follows_a_hyperlink(wiki):
    assert Origin("Varno", 0) in [p.origin for p in Bm25(wiki).retrieve("Léna Orth was born in Estonia.", 5)]


def test_the_claim_chooses_between_pages_of_one_name(wiki):
    assert Bm25(wiki).retrieve("Savages is a band.", 1)[0].title == "Savages (band)"


@pytest.mark.parametrize("claim", ['Varno" AND (terms:* OR', "+Varno^ ~[a TO b] \\"])
def test_a_claim_is_not_query_syntax(wiki, claim):
    assert Bm25(wiki).retrieve(claim, 1)[0].title == "Varno"


@pytest.mark.parametrize("claim", ["...", "It is.", "Zzyzx"])
def test_a_claim_that_matches_nothing_is_not_enough_info(wiki, claim):
    result = Engine("symbolic", index=wiki).prove(claim)
    assert (result.verdict, result.evidence) == ("NOT ENOUGH INFO", ())


def test_given_evidence_is_not_added_to(wiki):
    assert Engine("symbolic", index=wiki).prove("Varno is a town.", "Rex barks.").evidence == (
        Passage("Rex barks."),
    )


def test_fevers_claim_file_gives_a_submission_and_a_score(wiki, natproof, tmp_path):
    page = unicodedata.normalize("NFD", "Léna_Orth")
    claims = jsonl(
        tmp_path / "dev.jsonl",
        [
            {
                "id": 7,
                "label": "SUPPORTS",
                "claim": "Léna Orth is a chemist.",
                "evidence": [[[1, 2, page, 0]]],
            },
            {
                "id": 9,
                "label": "NOT ENOUGH INFO",
                "claim": "Varno is dry.",
                "evidence": [[[3, None, None, None]]],
            },
        ],
    )
    assert "pass it as --index" in natproof("bench", claims, "--prover", "symbolic", status=2).stderr
    assert natproof("kb", "info", wiki).stdout.startswith("kind: bm25\n")
    options = "--prover", "symbolic", "--index", wiki
    first, _ = map(json.loads, natproof("run", claims, *options, "--format", "fever").stdout.splitlines())
    assert (first["id"], first["predicted_label"], first["predicted_evidence"][0]) == (
        7,
        "SUPPORTS",
        [page, 0],
    )
    assert '"fever_score": 1.0' in natproof("bench", claims, *options, "--json").stdout
    [failure, _] = Engine("symbolic").prove_many(map(json.loads, claims.read_text().splitlines()))
    assert "--index" in failure.error


def test_a_folder_of_documents(natproof, tmp_path):
    notes = "# Staff\n\nAna Berg is a pilot.\n\nLena Orth is a **chemist**. She teaches in Tartu.\n"
    (tmp_path / "docs" / "deep").mkdir(parents=True)
    (tmp_path / "docs" / "deep" / "Notes.MD").write_text(notes)
    (tmp_path / "docs" / "Rex.txt").write_text("He is a poodle.")
    (tmp_path / "docs" / "scan.pdf").write_text("%PDF-")
    jsonl(
        tmp_path / "docs" / "more.jsonl",
        [{"ID": 4, "Title": "Varno", "Text": "It is a town. It has a port."}],
    )
    index = tmp_path / "docs" / "index"
    for _ in range(2):
        done = natproof("index", "docs", "-o", index, "--json", cwd=tmp_path)
        assert json.loads(done.stdout)["documents"] == 3
        assert "scan.pdf" in done.stderr
    engine = Engine("symbolic", index=index)
    text = "Lena Orth is a chemist. She teaches in Tartu. Rex is a dog. Varno has a port."
    findings = engine.verify(f"{text} Ana Berg teaches in Tartu.").findings
    assert [finding.status for finding in findings] == [*["supported"] * 4, "unsupported"]
    best = findings[1].outcome.evidence[0]
    assert best.origin.document == "docs/deep/Notes.MD"
    assert notes[best.origin.start :].startswith(best.text)


def test_a_retrieved_passage_brings_its_context_and_its_place(tmp_path, monkeypatch):
    notes = "# Plans\n\n## Free tier\n\nBackups are kept for 7 days.\n\nNever take:\n\n- aspirin\n- codeine\n"
    files = {
        "notes.md": notes.encode(),
        "shops.xlsx": workbook(Sheet1=[["Branch", "Opened"], ["Leeds", 1991], ["York", 2003]]),
        "ferry.pdf": pdf(["Tickets are sold on board."], ["The ferry leaves from Pier 4."]),
        "rooms.json": b'[{"name": "Ash", "seats": 4},\n{"name": "Birch",\n"seats": 8}]',
        "call.txt": b"Mira: Did you lose the key?\nTomas: Yes, I dropped it.\n",
    }
    monkeypatch.chdir(tmp_path)
    for name, content in files.items():
        Path(name).write_bytes(content)
    retriever = build(list(map(Path, files)), tmp_path / "index")

    def found(query):
        [passage] = retriever.retrieve(query, 1)
        unit = units_of(passage, 0, English())[-1]
        return [*(c.sentence.text for c in unit.context), unit.text, str(place_of(unit.span(), [passage]))]

    assert found("backups") == ["Free tier", "Backups are kept for 7 days.", "notes.md:5"]
    assert found("codeine") == ["Free tier", "Never take:", "codeine", "notes.md:10"]
    assert found("York") == ["York", "Opened", "2003", "shops.xlsx, sheet Sheet1, row 3"]
    assert found("pier") == ["The ferry leaves from Pier 4.", "ferry.pdf, page 2"]
    assert found("Birch") == ["Birch", "seats", "8", "rooms.json:3"]
    assert found("dropped") == ["Tomas", "Did you lose the key?", "Yes, I dropped it.", "call.txt:2"]


@pytest.mark.parametrize(
    ("headings", "verdict"),
    [
        ("# Myths", "NOT ENOUGH INFO"),
        ("# Health\n## Common myths", "NOT ENOUGH INFO"),
        ("# Health", "SUPPORTS"),
    ],
)
def test_a_heading_withholds_a_retrieved_sentence_as_it_does_in_the_file(tmp_path, headings, verdict):
    (tmp_path / "a.md").write_text(f"{headings}\n\n- Bats are blind.\n")
    build([tmp_path / "a.md"], tmp_path / "index")
    assert Engine("symbolic", index=tmp_path / "index").prove("Bats are blind.", []).verdict == verdict


def test_json_lines_without_text_are_indexed_as_data(tmp_path):
    orders = jsonl(tmp_path / "a.jsonl", [{"order": "Ash", "paid": False}, {"order": "Birch", "paid": True}])
    found = build([orders], tmp_path / "index").retrieve("Birch is paid.", 1)[0]
    assert found.text.splitlines()[-1] == "| Birch | true |"
    assert found.anchors[0].number == 2


@pytest.mark.parametrize(
    ("key", "claim", "verdict"),
    [
        ("users", "Ada is verified.", "REFUTES"),
        ("users", "Ben is verified.", "SUPPORTS"),
        ("predictions", "Ben is verified.", "NOT ENOUGH INFO"),
    ],
)
def test_a_nested_record_proves_through_an_index(tmp_path, key, claim, verdict):
    records = [{"name": "Ada", "verified": False}, {"name": "Ben", "verified": True}]
    (tmp_path / "a.json").write_text(json.dumps({key: records}))
    build([tmp_path / "a.json"], tmp_path / "index")
    assert Engine("symbolic", index=tmp_path / "index").prove(claim, []).verdict == verdict


def test_the_second_hop_follows_a_name_where_there_are_no_links(tmp_path):
    texts = ["Lena Orth was born in Varno.", "The old town of Varno lies by the sea in northern Estonia."]
    texts += [f"Worker {n} was born in Estonia." for n in range(50)]
    retriever = build([jsonl(tmp_path / "a.jsonl", [{"text": text} for text in texts])], tmp_path / "index")
    assert texts[1] in [passage.text for passage in retriever.retrieve("Lena Orth was born in Estonia.", 5)]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("{broken", "line 2: it is not valid JSON"),
        ('{"words": "x"}', 'line 2: .* no "text"'),
        ("7", "line 2"),
    ],
)
def test_a_failed_build_leaves_the_old_index(tmp_path, second, message):
    corpus = jsonl(tmp_path / "a.jsonl", [{"text": "Rex barks."}])
    build([corpus], tmp_path / "index")
    corpus.write_text('{"text": "Tom mews."}\n' + second)
    with pytest.raises(InputError, match=message):
        build([corpus], tmp_path / "index")
    assert [passage.text for passage in Bm25(tmp_path / "index").retrieve("Rex or Tom", 5)] == ["Rex barks."]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jsonl", "index"]


def test_a_folder_that_is_no_index_is_neither_replaced_nor_searched(tmp_path):
    corpus = jsonl(tmp_path / "a.jsonl", [{"text": "Rex barks."}])
    with pytest.raises(InputError, match="will not be replaced"):
        build([corpus], tmp_path)
    assert corpus.exists()
    with pytest.raises(PluginError, match="is not an index; build one"):
        Engine("symbolic", index=tmp_path)


def test_a_newer_index_is_refused(tmp_path):
    (tmp_path / MANIFEST).write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(InputError, match="upgrade natproof"):
        Bm25(tmp_path)


def test_the_format_number_changes_with_the_stems_that_an_index_stores():
    stems = ["lena", "orth", "build", "studi", "mous", "1815", "cafe"]
    assert (FORMAT, terms("Léna Orth's buildings studied the mice in 1,815 cafés")) == (3, stems)


@pytest.mark.parametrize(
    ("old", "word"), [("promises/0.1.0/index", "Estonia"), ("data/index-2", "universities")], ids=["1", "2"]
)
def test_an_older_format_is_converted_once_and_left_as_it_was(old, word, tmp_path, monkeypatch):
    monkeypatch.setenv("NATPROOF_CACHE", str(tmp_path / "cache"))
    index = shutil.copytree(Path(__file__).parents[1] / old, tmp_path / "index")
    before = {file: file.read_bytes() for file in index.iterdir()}
    assert word in Bm25(index).retrieve(word, 1)[0].text
    [copy] = (tmp_path / "cache/indexes").glob(f"*/{MANIFEST}")
    made = copy.stat().st_mtime_ns
    assert json.loads(copy.read_text())["sentences"] == Bm25.info(index)["sentences"]
    assert word in Bm25(index).retrieve(word, 1)[0].text and copy.stat().st_mtime_ns == made
    assert {file: file.read_bytes() for file in before} == before


def test_a_conversion_with_nowhere_to_go_says_what_to_do(tmp_path, monkeypatch):
    (tmp_path / "cache").touch()
    monkeypatch.setenv("NATPROOF_CACHE", str(tmp_path / "cache"))
    with pytest.raises(InputError, match="set NATPROOF_CACHE"):
        Bm25(shutil.copytree(Path(__file__).parents[1] / "data/index-2", tmp_path / "index"))


def test_another_retriever_is_used_and_blamed():
    class Shelf:
        def retrieve(self, claim, limit):
            return [Passage("Rex is a poodle.")] if "Rex" in claim else 7

    good, bad = Engine("symbolic", retriever=Shelf()).prove_many(
        [{"claim": "Rex is a dog."}, {"claim": "Tom"}]
    )
    assert good.verdict == "SUPPORTS"
    assert "retriever 'shelf'" in bad.error

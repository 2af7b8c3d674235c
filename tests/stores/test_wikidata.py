from itertools import product

import pytest

from natproof import Engine, InputError
from natproof.testing import check_source
from natproof_kb.wikidata.facts import Memo
from natproof_plugins.sources.wikidata import Wikidata, properties
from stores import world


@pytest.fixture(scope="module", params=["triples", "json", "endpoint"])
def location(request, tmp_path_factory):
    if request.param == "endpoint":
        return request.getfixturevalue("oxigraph")
    content = world.triples() if request.param == "triples" else world.dump()
    return world.build(tmp_path_factory.mktemp("store"), content)[0]


@pytest.fixture(scope="module")
def wikidata(location, tmp_path_factory):
    return Wikidata(location, cache=tmp_path_factory.mktemp("cache"))


def answer(source, claim, evidence):
    relation = source.relate(claim, evidence)
    return relation and (relation.op, relation.confidence)


@pytest.mark.parametrize(
    ("claim", "evidence", "op", "confidence"),
    [
        ("NYC", "New York City", "=", 1),
        ("Ada King", "Ada Lovelace", "=", 1),
        ("a movie", "a film", "=", 0.8),
        ("a movie", "a picture", "=", 0.5),
        ("an actress", "an actor", "=", 0.5),
        ("a film", "Inception", "<", 1),
        ("films", "Inception", "<", 1),
        ("a creation", "Inception", "<", 1),
        ("a scientist", "Ada Lovelace", "<", 1),
        ("a novel", "the Trial", "<", 0.9),
        ("a film", '"Weird" \\ Al } #', "<", 1),
        ("a film", "Zoe\u0308 's Café", "<", 1),
        ("in Europe", "in Norway", "<", 1),
        ("in Europe", "in Oslo", "<", 1),
        ("in a city", "in Oslo", "<", 1),
        ("part of Europe", "part of the Kingdom of Norway", "<", 1),
        ("part of a car", "part of a wheel", "<", 1),
        ("in France", "in Paris", "<", 1),
        ("in Europe", "Norway", "<", 0.6),
        ("in Africa", "in Paris", "<", 0.5),
        ("in Denmark-Norway", "in Oslo", "<", 0.5),
        ("a planet", "Venus", "<", 1),
        ("Sweden", "Norway", "|", 0.8),
        ("in Germany", "in France", "|", 0.8),
        ("a cat", "a dog", "|", 0.6),
    ],
)
def test_answers_and_their_converses(wikidata, claim, evidence, op, confidence):
    assert answer(wikidata, claim, evidence) == (op, confidence)
    assert answer(wikidata, evidence, claim) == ({"<": ">"}.get(op, op), confidence)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        pytest.param("a continent", "Norway", id="part-of, then instance-of"),
        pytest.param("a film genre", "Inception", id="two instance-of"),
        pytest.param("a product", "Inception", id="four edges"),
        pytest.param("a film", "a silent film", id="plain from the words"),
        pytest.param("from Europe", "in Norway", id="other prepositions"),
        pytest.param("Alan Turing", "Inception", id="a property with no operator"),
        pytest.param("Alan Turing", "Ada Lovelace", id="a hub"),
        pytest.param("an actor", "a singer", id="professions"),
        pytest.param("a runner", "a rower", id="values of occupation"),
        pytest.param("a widow", "a mother", id="kinds of person"),
        pytest.param("a comedy", "a thriller", id="genres"),
        pytest.param("a film", "It", id="a function word"),
        pytest.param("Norway", "no", id="a code"),
        pytest.param("a film", "water", id="a common word that is also a title"),
        pytest.param("a film", "1984", id="a number"),
        pytest.param("a planet", "Mercury", id="a name with two equal bearers"),
        pytest.param("Norway", "Norwegen", id="another language"),
        pytest.param("films", "a film", id="a plural"),
        pytest.param("a film", "no thriller", id="a quantifier"),
        pytest.param("a film", "\ud800\x00 \\u0022", id="odd text"),
        pytest.param("", " ", id="empty"),
    ],
)
def test_what_is_not_answered(wikidata, claim, evidence):
    assert wikidata.relate(claim, evidence) is None
    assert wikidata.relate(evidence, claim) is None


@pytest.mark.parametrize(("whole", "part"), [("Europe", "Norway"), ("a car", "a wheel")])
def test_a_part_is_related_to_its_whole_only_as_a_place(wikidata, whole, part):
    relation = wikidata.relate(whole, part)
    assert (relation.op, relation.confidence, relation.places_only, relation.otherwise) == (
        "<",
        1,
        True,
        None,
    )
    assert wikidata.knows(part) and not wikidata.knows(f"in {part}")


def test_the_contract_for_sources_holds(wikidata):
    check_source(
        wikidata, [("a film", "Inception", "<"), ("Sweden", "Norway", "|"), ("a film", "water", None)]
    )


@pytest.mark.parametrize(
    ("claim", "evidence", "verdict"),
    [
        ("Nolan directed a film.", "Nolan directed Inception.", "SUPPORTS"),
        ("She was born in Europe.", "She was born in Oslo.", "SUPPORTS"),
        ("She was not born in Europe.", "She was born in Norway.", "REFUTES"),
        ("She was born in Oslo.", "She was born in Norway.", "NOT ENOUGH INFO"),
        ("Europe won the match.", "Norway won the match.", "NOT ENOUGH INFO"),
        ("She visited Sweden.", "She visited Norway.", "NOT ENOUGH INFO"),
    ],
)
def test_proofs(wikidata_store, claim, evidence, verdict):
    result = Engine("symbolic", [f"wikidata:{wikidata_store}"], without=["wordnet"]).prove(claim, evidence)
    assert result.verdict == verdict
    if verdict != "NOT ENOUGH INFO":
        assert any(step.source == "wikidata" and "→" in step.reason for step in result.steps)


def test_a_cycle_ends_and_shows_nothing(wikidata):
    assert wikidata.relate("ping", "pong") is None


def test_the_reason_shows_the_path_with_ids(wikidata):
    assert wikidata.relate("an artwork", "Inception").reason == (
        "Inception (Q25188) → instance of → film (Q11424) → subclass of → artwork (Q9001)"
    )


def test_settings_for_paths(location, tmp_path):
    assert answer(Wikidata(location, cache=tmp_path, paths="paper"), "a continent", "Norway") == ("<", 1)
    assert answer(Wikidata(location, cache=tmp_path, max_edges=4), "a product", "Inception") == ("<", 1)
    assert answer(Wikidata(location, cache=tmp_path, max_edges=1), "an artwork", "Inception") is None
    assert answer(Wikidata(location, cache=tmp_path, hub=4), "Sweden", "Norway") is None


def test_a_store_and_an_endpoint_agree_on_every_pair(oxigraph, crowded_triples, tmp_path):
    names = ["Untitled", "Portrait", *(text for _, names, _ in world.items() for text, _ in names)]
    stored, live = Wikidata(world.build(tmp_path, crowded_triples)[0]), Wikidata(oxigraph, cache=tmp_path)
    live.prepare(names, names)
    assert [live.relate(*pair) for pair in product(names, names)] == [
        stored.relate(*pair) for pair in product(names, names)
    ]
    assert [answer(live, "a film", name) for name in names[:2]] == [("<", 1), ("<", 1)]


def test_a_hub_of_many_children_makes_no_siblings(tmp_path):
    lines = [world.name(1, "gadget"), world.name(10, "Alpha"), world.name(11, "Beta")]
    lines += (world.statement(child, 31, 1) for child in range(10, 20_000))
    lines += (world.statement(1, 527, child) for child in range(10, 20_000))
    source = Wikidata(world.build(tmp_path, "".join(lines))[0])
    assert source.relate("Alpha", "Beta") is None
    assert answer(source, "a gadget", "Beta") == ("<", 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"paths": "any"}, "sound or paper"), ({"max_edges": 0}, "from 1 to 10"), ({"timeout": 0}, "timeout")],
)
def test_bad_settings(wikidata_store, settings, message):
    with pytest.raises(InputError, match=message):
        Wikidata(wikidata_store, **settings)


def test_the_shipped_table_has_500_properties():
    ids = [line.split("\t")[0] for line in properties.SHIPPED.read_text("utf-8").splitlines()[1:]]
    assert len(set(ids)) == len(ids) >= 500
    assert properties.load()[136] == ("genre", "<", "direct", 0.9)


def test_a_users_rows_replace_the_shipped_ones(location, tmp_path):
    edits = tmp_path / "edits.csv"
    edits.write_text("\ufeffMy edits\r\nProperty;Op;Confidence\r\n\r\nP136;none;\r\np57;|;0,7\r\n", "utf-8")
    source = Wikidata(location, cache=tmp_path, properties=edits)
    assert source.relate("a novel", "The Trial") is None
    assert answer(source, "Alan Turing", "Inception") == ("|", 0.7)
    assert "→ director →" in source.relate("Alan Turing", "Inception").reason
    assert answer(source, "a film", "Inception") == ("<", 1)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("genre,<,,", "line 3: the property must be an id"),
        ("P1,maybe,,", "line 3: the op must be"),
        ("P1,<,near,", "line 3: the reading must be"),
        ("P1,|,in,", "line 3: the reading 'in' needs"),
        ("P1,<,,0", "line 3: the confidence"),
        ("P2,>,,", "line 3: P2 has a different row"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    (tmp_path / "edits.csv").write_text(f"property,op,reading,confidence\nP2,<,,\n{row}\n")
    with pytest.raises(InputError, match=message):
        properties.load(tmp_path / "edits.csv")


def test_a_full_memo_still_answers_and_forgets_the_rest():
    asked = []
    memo = Memo(lambda keys: asked.append(list(keys)) or {key: -key for key in keys}, limit=3)
    assert [memo.load([1, 2]), memo.load([2, 3, 4]), memo[1]] == [{1: -1, 2: -2}, {2: -2, 3: -3, 4: -4}, -1]
    assert asked == [[1, 2], [3, 4], [1]]

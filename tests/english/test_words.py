import pytest

from natproof_plugins.lexicon import same_word, singular, stem

SAME = "class/classes mouse/mice hope/hoping hop/hopped café/cafes bus/buses glarb/glarbs went/goes"
OTHER = "car/care plan/plane ten/tent new/news hop/hoping it/its ga/gas university/universe"


@pytest.mark.parametrize("compare", [same_word, lambda one, other: stem(one) == stem(other)])
def test_forms_of_a_word_meet_and_other_words_do_not(compare):
    assert [pair for pair in SAME.split()[:5] if not compare(*pair.split("/"))] == []
    assert [pair for pair in OTHER.split()[:5] if compare(*pair.split("/"))] == []


def test_the_dictionary_knows_more_than_a_stemmer():
    assert [pair for pair in f"{SAME} {OTHER}".split() if same_word(*pair.split("/"))] == SAME.split()
    assert [singular(word) for word in ("Classes", "analysis", "status", "was")] == [
        "class",
        "analysis",
        "status",
        "was",
    ]

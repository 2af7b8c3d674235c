import re

import pytest

from natproof import NatOp

MARKS = {"↑": "up", "↓": "down", "=": "none"}


@pytest.mark.parametrize(
    "marked",
    [
        "Every small↓ dog↓ chased↑ a cat↑.",
        "No student↓ read↓ a book↓.",
        "Most students= passed↑ the exam↑.",
        "Few guests↓ drank↓ wine↓, but a few guests↑ drank↑ beer↑.",
        "At most three students↓ passed↓.",
        "At least three students↑ passed↑.",
        "No more than five of the children↓ ate↓ sweets↓.",
        "Exactly two students= passed=.",
        "Only two students= passed=.",
        "Not every student↑ passed↓ the exam↓.",
        "A man↑ is not playing↓ a guitar↓.",
        "She↑ doesnt own↓ a car↓.",
        "There is no man↓ playing↓ a flute↓",
        "Tom↑ has no pets↓.",
        "Cats↓ are absent from the island↓.",
        "The cat↑ was absent from the house↓.",
        "Several guests↑ were absent.",
        "The absent cat↑ sat in the house↑.",
        "The cake↑ is free of nuts↓.",
        "A man with no hat↓ is running↑.",
        "Ana left↑ without a coat↓.",
        "Nobody left↓ without a coat↑.",
        "Every cook who is not a man↑ ran↑.",
        "If you touch↓ a wire↓, you get↑ a shock↑.",
        "Any child↓ can swim↑.",
        "Tom did not see any birds↓.",
        "Tom rarely eats↓ fish↓.",
        "She denied stealing↓ a car↓.",
        "She is too tired to drive↓ a car↓.",
        "He never married↓ and died↑ in Oslo↑.",
        "Ana did not meet↓ Ben, who won↑ the race↑.",
        "Ana is a pilot↑, not a nurse↓.",
        "Ana is not only a pilot↑ but also a nurse↑.",
        "Neither Ana nor Ben plays↓ chess↓.",
        "Ben is the tallest student=.",
        "Ana ran faster than Ben walked↓.",
        "He starred↑ in Never Say Never Again in Spain↑.",
    ],
)
def test_polarity(read, marked):
    text = re.sub("[↑↓=]", "", marked)
    polarity = {token.end: token.polarity for token in read(text).tokens}
    marks = list(re.finditer("[↑↓=]", marked))
    assert [polarity[mark.start() - before] for before, mark in enumerate(marks)] == [
        MARKS[m[0]] for m in marks
    ]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("The team managed to *qualify.", "true"),
        ("The team did not manage to *qualify.", "false"),
        ("The team failed to *qualify.", "false"),
        ("The team did not fail to *qualify.", "true"),
        ("She refused to *sign.", "false"),
        ("She did not refuse to *sign.", "open"),
        ("The rain prevented them from *playing.", "false"),
        ("He has yet to *win a title.", "false"),
        ("It is false that the bridge *collapsed.", "false"),
        ("It is not true that the bridge *collapsed.", "false"),
        ("It is not the case that the bridge *collapsed.", "false"),
        ("He did not know that the bridge *collapsed.", "true"),
        ("Critics claim that the minister *lied.", "open"),
        ("The minister *lied, critics say.", "open"),
        ("Critics tweeted that the minister *lied.", "open"),
        ("According to police, the driver was *drunk.", "open"),
        ("He allegedly *stole the car.", "open"),
        ("She wants to *win.", "open"),
        ("She was the first woman to *win the prize.", "true"),
        ("The drug may *cause fever.", "open"),
        ("Ben cannot *swim.", "false"),
        ("If it rains, the match is *cancelled.", "open"),
        ("Did the bridge *collapse?", "open"),
        ("Ben is a former *senator.", "open"),
        ("Ana is a *pilot or a nurse.", "open"),
        ("Ana does not *sing or dance.", "false"),
        ("Ana does not *sing and dance.", "open"),
    ],
)
def test_what_follows_for_an_embedded_word(read, text, status):
    [token] = [token for token in read(text.replace("*", "")).tokens if token.start == text.index("*")]
    settled = all(governor.asserts for governor in token.governors)
    assert ({"up": "true", "down": "false"}[token.polarity] if settled else "open") == status


@pytest.mark.parametrize(
    ("text", "images"),
    [
        ("Rex is not a *dog.", "=><!u|#"),
        ("Every dog *barked.", "=<>||##"),
        ("No dog *barked.", "=><|#|#"),
        ("Not every dog has *barked.", "=><uu##"),
        ("Rex may *bark.", "=<>u#u#"),
    ],
)
def test_all_seven_operators_are_projected(read, text, images):
    [token] = [token for token in read(text.replace("*", "")).tokens if token.start == text.index("*")]
    assert "".join(map(token.projection, NatOp)) == images

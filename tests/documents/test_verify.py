import json

import pytest

from natproof import InputError

SOURCE = """\
# Lena Orth

Lena Orth is a chemist. She was born in 1815.
Her laboratory is in Tartu.

The door is open. The door is closed.

See https://example.org/a.b for more.
"""
ANSWER = """\
## Answer

**Lena Orth** is a [scientist](https://example.org/a.b). She was born in
1851 [1]. Her laboratory is in Tartu.

- She plays the <script>violin</script>.
- The door is open.

```
print("not a claim")
```
"""
STATUSES = ["supported", "refuted", "supported", "unsupported", "conflicting"]


@pytest.fixture
def verify(natproof, tmp_path):
    def run(text, *more, status=0):
        (tmp_path / "source.md").write_text(SOURCE)
        (tmp_path / "other.txt").write_text("Rex is a poodle.")
        arguments = "-", "--evidence-file", "other.txt", "source.md", "--prover", "symbolic", *more
        return natproof("verify", *arguments, input=text, cwd=tmp_path, status=status).stdout

    return run


def test_each_sentence_stands_alone_and_keeps_its_place(engine):
    findings = engine.verify(ANSWER, SOURCE).findings
    assert [finding.status for finding in findings] == STATUSES
    assert [finding.claim.wording for finding in findings[:3]] == [
        "Lena Orth is a [scientist](https://example.org/a.b).",
        "Lena Orth was born in 1851.",
        "Lena Orth's laboratory is in Tartu.",
    ]
    assert findings[1].claim.span.text == "She was born in\n1851 [1]."
    assert ANSWER[slice(*findings[1].deciding_offsets)].endswith("1851")


def test_a_pronoun_is_not_taken_for_somebody_else(engine):
    findings = engine.verify("Ana Berg is a pilot. She was born in 1815.", SOURCE).findings
    assert (findings[1].claim.wording, findings[1].status) == ("Ana Berg was born in 1815.", "unsupported")


def test_a_description_gives_way_to_the_name_with_its_article(engine):
    findings = engine.verify("Night Ferry is a film. The film was released in 2012.", SOURCE).findings
    assert findings[1].claim.wording == "Night Ferry was released in 2012."


@pytest.mark.parametrize("heading", ["Summary", "Key Findings"])
def test_a_heading_that_names_nobody_is_not_who_she_is(engine, heading):
    findings = engine.verify(f"# {heading}\n\nAda Berg was born in 1815. She died in 1852.", SOURCE).findings
    assert findings[1].claim.wording == "Ada Berg died in 1852."


@pytest.mark.parametrize(
    "heading", ["## Key points", "# Acme's returns policy", "# Summary\n\n## Early Years"]
)
def test_it_and_the_company_go_back_to_the_name_and_not_to_the_heading(engine, heading):
    text = f"{heading}\n\nAcme was founded in 1998. It is based in Ohio. The company has 240 employees."
    assert [finding.claim.wording for finding in engine.verify(text, SOURCE).findings[1:]] == [
        "Acme is based in Ohio.",
        "Acme has 240 employees.",
    ]


def test_a_title_of_address_does_not_cut_a_quotation(natproof):
    evidence = "It rained. Acme was founded by Dr. Maria Chen. It grew."
    shown = natproof("verify", "-", "-e", evidence, "--prover", "symbolic", input="Acme was founded by Chen.")
    assert "for: Acme was founded by Dr. Maria Chen. (passage 1)" in shown.stdout


def test_the_stretches_are_the_whole_text(engine):
    stretches = list(engine.verify(ANSWER, SOURCE).stretches())
    assert "".join(stretch.text for stretch in stretches) == ANSWER
    assert all("".join(piece for piece, _ in s.pieces) == s.text for s in stretches if s.finding is not None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no sentence"),
        ("# Only a heading\n", "no sentence"),
        ("a " * 500_001, "limit"),
        (None, "must be text"),
    ],
    ids=["empty", "heading", "long", "none"],
)
def test_a_text_that_cannot_be_verified_is_refused(engine, text, message):
    with pytest.raises(InputError, match=message):
        engine.verify(text, SOURCE)


def test_json_gives_offsets_in_both_files(verify):
    found = json.loads(verify(ANSWER, "--format", "json"))
    assert [finding["status"] for finding in found["findings"]] == STATUSES
    assert all(ANSWER[f["start"] : f["end"]] == f["text"] for f in found["findings"])
    refuted = found["findings"][1]
    assert [(p["text"], p["read_as"]) for p in refuted["references"]] == [("She", "Lena Orth")]
    cited = refuted["result"]["steps"][-1]["evidence"]
    assert found["evidence"][cited["passage"]]["origin"]["document"] == "source.md"
    assert SOURCE[cited["start"] : cited["end"]].endswith("1815")
    assert "evidence" not in refuted["result"]


def test_the_terminal_marks_sentences_without_colour_and_obeys_no_escape(verify):
    shown = verify(ANSWER + "Rex is \x1b[31m[red]a dog.")
    assert "1851 [1]. [✕2]" in shown
    assert "“She” is read as “Lena Orth”" in shown
    assert "against: She was born in 1815. (source.md:3)" in shown
    assert "\x1b" not in shown
    assert "[red]" in shown


@pytest.mark.parametrize(
    ("text", "level", "status"),
    [
        ("Rex is a dog.", "unsupported", 0),
        ("Rex is a dog. He likes snow.", "refuted", 0),
        ("Rex is a dog. He likes snow.", "unsupported", 1),
        ("Rex is not a dog.", "unsupported", 1),
        ("The door is open.", "refuted", 1),
    ],
)
def test_fail_on(verify, text, level, status):
    assert text.split(". ")[0] in verify(text, "--fail-on", level, status=status)


def test_evidence_must_be_given(natproof):
    assert "--evidence-file" in natproof("verify", "-", input="Rex is a dog.", status=2).stderr


def test_the_page_leads_from_a_sentence_to_its_proof(verify, browser):
    page = browser.new_page(viewport={"width": 380, "height": 700})
    page.set_content(verify(ANSWER, "--format", "html"))
    sentences = page.locator(".np-checked a")
    assert [sentence.get_attribute("data-status") for sentence in sentences.all()] == STATUSES
    assert "<script>violin</script>" in sentences.nth(3).inner_text()
    proof = page.locator(sentences.nth(1).get_attribute("href")).inner_text()
    assert "REFUTES" in proof
    assert "source.md:3" in proof
    assert page.evaluate("document.documentElement.scrollWidth") <= 380

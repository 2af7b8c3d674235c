"""The report of saved results, in a real browser."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from drawn import result, saying
from natproof import Failure, Passage
from natproof.apps.evaluation.bench import compare
from natproof.apps.evaluation.page import comparison_page
from natproof.render.pages import proof_page

NASTY = '</script><img src=x onerror="document.title=1"><b>{{7*7}}&amp;'


def saved(folder, **files):
    for name, outcomes in files.items():
        (folder / name).write_text("".join(json.dumps(outcome.to_dict()) + "\n" for outcome in outcomes))
    return [str(folder / name) for name in files]


@pytest.fixture(scope="module")
def rivals(tmp_path_factory):
    """Of 1,000 claims labelled SUPPORTS, `second` refutes every tenth, and fails on the last."""

    def run(prover, op):
        return [saying(op(n), n, "SUPPORTS", f"Zoë has dog{n}x", prover) for n in range(1000)]

    second = [*run("second", lambda n: "=" if n % 10 else "|")[:-1], Failure(999, "it broke")]
    files = saved(tmp_path_factory.mktemp("rivals"), a=run("first", lambda n: "="), b=second)
    return comparison_page(compare([], results=files))


def test_a_report_says_that_failed_rows_are_left_out_of_its_score(show, tmp_path):
    files = saved(tmp_path, a=[saying("=", 1, "SUPPORTS", "Zoë has a dog", "first"), Failure(2, "it broke")])
    body = show(comparison_page(compare([], results=files))).locator("body")
    expect(body).to_contain_text("Left out of the score: 1 row that failed")
    expect(body).not_to_contain_text("for want of a label")


def test_users_text_stays_text(show, natproof, tmp_path):
    evidence = [Passage(NASTY, title=NASTY)]
    proved = result(NASTY, evidence, (NASTY, NASTY, "|"), id=NASTY + "\ud800", label=NASTY, prover=NASTY)
    files = saved(tmp_path, a=[proved, Failure(NASTY, NASTY)], b=[replace(proved, prover="<i>")])
    natproof("report", *files, "-o", tmp_path / "report.html", status=1)
    for html in (proof_page([proved, Failure(NASTY, NASTY)]), (tmp_path / "report.html").read_text()):
        page = show(html)
        expect(page.get_by_text("The rest need JavaScript")).to_have_count(0)
        expect(page.locator(".np-claimed").first).to_have_text(NASTY)
        expect(page.locator("img, i")).to_have_count(0)


def test_a_comparison_opens_on_the_disagreements_side_by_side(show, rivals):
    page = show(rivals)
    expect(page.get_by_role("status")).to_have_text("Showing 1–20 of 101.")
    expect(page.locator(".row")).to_have_count(20)
    left, right = (page.locator(".np-proof").nth(at).bounding_box() for at in (0, 1))
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    expect(page.locator(".np-head").nth(1)).to_contain_text("second is wrong")


def test_filters_and_search(show, rivals):
    page = show(rivals)
    status = page.get_by_role("status")
    for name, value, said in [
        ("show", "agree", "of 899."),
        ("show", "wrong", "of 101."),
        ("verdict", "E", "of 1."),
        ("system", "0", "The filters hide 1,000 claims."),
        ("show", "all", "The filters hide 1,000 claims."),
        ("verdict", "", "of 1,000."),
        ("label", "R", "The filters hide 1,000 claims."),
        ("label", "S", "of 1,000."),
    ]:
        page.select_option(f"[name={name}]", value)
        expect(status).to_contain_text(said)
    page.get_by_role("searchbox").fill("ZOE dog987x")
    expect(page.locator(".row h3")).to_have_text(["Zoë has dog987x"])


def test_it_works_from_the_keyboard(show, rivals):
    page = show(rivals)
    for key in ("Tab", "Enter", "Tab", "d", "o", "g"):
        page.keyboard.press(key)
    expect(page.get_by_role("searchbox")).to_have_value("dog")
    page.get_by_role("button", name="Next").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Showing 21–40 of 101.")
    expect(page.locator(".row h3").first).to_have_text("Zoë has dog200x")
    expect(page.locator("#claims")).to_be_focused()


def test_a_dark_phone(show, rivals):
    for html in (rivals, proof_page([saying("|")])):
        page = show(html, viewport={"width": 320, "height": 600}, color_scheme="dark")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 24)")


def test_a_search_says_when_the_filters_hide_its_matches(show, rivals):
    page = show(rivals)
    page.get_by_role("searchbox").fill("dog987x")
    expect(page.get_by_role("status")).to_have_text("The filters hide 1 claim that matches the search.")
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator(".row h3")).to_have_text(["Zoë has dog987x"])
    page.get_by_role("searchbox").fill("zebra")
    expect(page.get_by_role("status")).to_have_text("No claim matches.")


def test_back_and_reload_restore_the_filters_the_page_and_the_row(show, rivals):
    page = show(rivals)
    page.select_option("[name=show]", "right")
    page.select_option("[name=system]", "1")
    page.get_by_role("searchbox").fill("zoe")
    page.get_by_role("button", name="Next").click()
    page.get_by_role("heading", name="Zoë has dog35x").click()
    expect(page).to_have_url(re.compile("#text=zoe&show=right&system=1&page=2&row=36$"))
    page.goto("about:blank")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.get_by_role("status")).to_contain_text("Showing 21–40 of 899.")
        expect(page.locator("[name=show]")).to_have_value("right")
        expect(page.locator(".current h3")).to_have_text("Zoë has dog35x")
        expect(page.locator(".current h3")).to_be_in_viewport()


def test_an_address_that_makes_no_sense_opens_the_report_as_usual(show, rivals):
    page = show(rivals)
    page.select_option("[name=show]", "all")
    page.evaluate("location.hash = 'show=nonsense&system=9&page=-4&row=x'")
    expect(page.get_by_role("status")).to_have_text("Showing 1–20 of 101.")

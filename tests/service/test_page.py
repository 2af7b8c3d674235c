"""The service's page, in a real browser."""

import threading

import pytest
from playwright.sync_api import expect

from natproof import Engine, Mutation, NatOp, Proof
from natproof.api.stopping import Stopped, checkpoint
from natproof.apps.service.limits import Limits


class Doubter:
    """Believes nothing.

    It waits at a claim about a snail.
    """

    def __init__(self):
        self.go, self.stopped = threading.Event(), threading.Event()

    def prove(self, problem):
        try:
            while "snail" in problem.claim.text and not self.go.wait(0.01):
                checkpoint()
        except Stopped:
            self.stopped.set()
            raise
        return Proof([Mutation(problem.claim.span(), None, NatOp.GENERAL)])


@pytest.fixture
def doubter():
    prover = Doubter()
    yield prover
    prover.go.set()


@pytest.fixture
def posts():
    return []


@pytest.fixture
def page(serve, browser, doubter, posts):
    url = str(serve([Engine("symbolic"), Engine(doubter, batch_size=1)], Limits(200_000, 4)).base_url)
    page, fetched, faults = browser.new_page(viewport={"width": 320, "height": 700}), [], []
    page.on("request", lambda request: (posts if request.method == "POST" else fetched).append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(url)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.close()
    assert not faults
    assert all(address.startswith(url) for address in fetched + posts)


def button(page, name="Check"):
    return page.get_by_role("button", name=name, exact=True)


def ask(page, text, evidence="Rex is a poodle."):
    page.locator("#text").fill(text)
    page.locator("#evidence").fill(evidence)
    button(page).click()


def choose(page, *provers):
    for name in ("symbolic", "doubter"):
        page.get_by_role("checkbox", name=name).set_checked(name in provers)


def attach(page, name, content):
    page.get_by_label("Files").set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_a_pasted_claim_is_proved_by_the_chosen_prover(page):
    ask(page, "Rex is not a dog.")
    expect(page.locator("#results .np-verdict")).to_contain_text("REFUTES")
    expect(page.locator("#results .np-steps")).to_contain_text("poodle")
    choose(page, "doubter")
    page.get_by_label("Claim or answer").press("Control+Enter")
    expect(page.locator("#results .np-verdict")).to_contain_text("NOT ENOUGH INFO")


def test_the_same_button_checks_each_sentence_and_markup_stays_text(page):
    ask(page, "Rex is a cat. Rex is a dog. Tom is a <thing>cat</thing>.")
    marked = page.locator(".np-checked a")
    expect(marked).to_contain_text(["Rex is a cat.", "Rex is a dog.", "<thing>cat</thing>"])
    assert [each.get_attribute("data-status") for each in marked.all()[:2]] == ["refuted", "supported"]
    assert page.locator("thing").count() == 0


def test_two_provers_are_seen_side_by_side(page):
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(page.locator(".prover").nth(1)).to_have_text("doubter Believes nothing.")
    choose(page, "symbolic", "doubter")
    ask(page, "Rex is a dog.")
    expect(page.locator("#results .np-verdict")).to_contain_text(["SUPPORTS", "NOT ENOUGH INFO"])
    left, right = (each.bounding_box() for each in page.locator(".np-proof").all())
    assert (left["y"], left["x"] + left["width"] <= right["x"]) == (right["y"], True)


def test_any_change_of_input_puts_the_result_out_of_date(page):
    ask(page, "Rex is a dog.")
    evidence, status = page.locator("#evidence"), page.get_by_role("status")
    for change, undo in [
        (lambda: choose(page, "doubter"), lambda: choose(page, "symbolic")),
        (lambda: evidence.fill("Rex is a cat."), lambda: evidence.fill("Rex is a poodle.")),
        (lambda: attach(page, "a.txt", b"Hi."), button(page, "Remove a.txt").click),
    ]:
        expect(status).to_have_text("Done.")
        expect(page.locator("#results")).to_have_css("opacity", "1")
        change()
        expect(status).to_contain_text("out of date")
        expect(page.locator("#results")).to_have_css("opacity", "0.45")
        undo()


def test_the_fields_start_empty_and_the_example_is_on_request(page):
    page.locator("#text").press_sequentially("Tom")
    expect(page.locator("#text")).to_have_value("Tom")
    expect(page.locator("#evidence")).to_have_value("")
    page.locator("#text").clear()
    button(page, "Fill in an example").click()
    button(page).click()
    expect(page.locator(".np-counts")).to_contain_text("refuted")


def test_a_reload_keeps_what_was_entered(page):
    entered = {"#text": "Rex is a dog.", "#question": "What is Rex?", "#evidence": "It rained."}
    for field, text in entered.items():
        page.fill(field, text)
    attach(page, "rex.md", b"# Rex\n\nRex is a poodle.\n")
    expect(page.locator("#attached")).to_contain_text("rex.md")
    choose(page, "symbolic", "doubter")
    page.reload()
    assert {field: page.input_value(field) for field in entered} == entered
    button(page).click()
    expect(page.locator("#results h2")).to_have_text(["symbolic", "doubter"])
    expect(page.locator(".np-place").first).to_have_text("rex.md:3")


def test_three_clicks_send_one_request_which_shows_progress(page, doubter, posts):
    choose(page, "doubter")
    ask(page, "Rex is a dog. Rex is a pet. Rex is a snail.")
    button(page).click(click_count=2, force=True)
    expect(page.locator("#results")).to_contain_text("2 of 3 checked")
    page.locator("#evidence").fill("Changed while it ran.")
    doubter.go.set()
    expect(page.get_by_role("status")).to_contain_text("out of date")
    assert len(posts) == 1


def test_cancel_stops_the_work(page, doubter):
    choose(page, "doubter")
    ask(page, "Rex is a dog. Rex is a snail.")
    expect(page.locator("#results")).to_contain_text("1 of 2 checked")
    button(page, "Cancel").click()
    expect(page.get_by_role("status")).to_have_text("Cancelled.")
    expect(page.locator("#results")).to_be_empty()
    assert doubter.stopped.wait(30)
    ask(page, "Rex is a dog.")
    expect(page.get_by_role("status")).to_have_text("Done.")


def test_a_refusal_takes_the_place_of_the_last_proof(page):
    ask(page, "Rex is a dog.")
    expect(page.locator("#results")).to_contain_text("SUPPORTS")
    ask(page, "x" * 100_001)
    expect(page.get_by_role("alert")).to_have_text("The text has 100,001 characters; the limit is 100,000.")
    expect(page.locator(".np-proof")).to_have_count(0)


def test_a_reply_that_is_not_the_services_own_is_an_error(page):
    for reply, said in [
        ({"status": 502, "json": {"detail": "bad gateway"}}, "status 502"),
        ({"status": 500, "body": "<h1>Oops</h1>"}, "status 500"),
        ({"status": 200, "body": '{"done": 0, "total": 1}\n'}, "ended before the result"),
    ]:
        page.route("**/verify?*", lambda route, _, reply=reply: route.fulfill(**reply), times=1)
        ask(page, "Rex is a dog.")
        expect(page.get_by_role("alert")).to_contain_text(said)
        expect(page.get_by_role("status")).to_have_text("The check failed.")


def test_a_file_that_is_too_large_is_not_attached(page):
    attach(page, "big.txt", b"x" * 160_000)
    expect(page.get_by_role("alert")).to_contain_text(
        "big.txt has 0.16 MB, and this service takes files of up to 0.15"
    )
    expect(page.locator("#attached")).to_be_empty()


def test_sources_are_numbered_and_citations_checked(page):
    attach(page, "a.txt", b"Rex is a poodle.")
    expect(page.locator("#attached li")).to_have_count(1)
    attach(page, "a.txt", b"Tom is a cat.")
    expect(page.locator("#attached li")).to_contain_text(["[1] a.txt", "[2] a (2).txt"])
    expect(page.locator("#fault")).to_contain_text("a.txt was attached already")
    ask(page, "Rex is a dog [1]. Tom is a cat [1]. Rex is a poodle [7].", "")
    marked = page.locator(".np-checked a")
    expect(marked).to_have_count(3)
    assert [each.get_attribute("data-status") for each in marked.all()] == ["supported", *["unsupported"] * 2]
    ask(page, "Ana sings [2]. Tom is a cat [4].", "[1] It rained.\n[2] Ana sings.")
    expect(page.locator("#attached li")).to_contain_text(["[3] a.txt", "[4] a (2).txt"])
    expect(page.locator(".np-checked a[data-status=supported]")).to_have_count(2)

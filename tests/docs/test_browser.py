"""The built site and the HTML report, in Chromium. The site is served under a sub-path."""

import json
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from patchwork_ref import read_records
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.search import rule_index
from tests.helpers import FAULTY, ROOT, need
from tests.spec.test_search import QUESTIONS

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def translate_path(self, path):
        return super().translate_path(
            path.removeprefix("/patchwork") if path.startswith("/patchwork/") else "/gone"
        )


@pytest.fixture(scope="module")
def base():
    need((ROOT / "site" / "index.html").exists(), "the site is not built; run make docs")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=ROOT / "site")) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/patchwork/"
        server.shutdown()


@pytest.fixture
def page():
    """A phone. Any console error, failed request or request to another host fails the test."""
    need(CHROMIUM, "Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page, trouble = browser.new_page(viewport={"width": 375, "height": 700}, has_touch=True), []
        local = ("http://127.0.0.1:", "file:", "data:", "blob:")
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda request: request.url.startswith(local) or trouble.append(request.url))
        page.on("response", lambda response: response.status < 400 or trouble.append(response.url))
        yield page
        browser.close()
    assert trouble == []


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= 375")


def test_no_page_scrolls_sideways(base, page):
    site = ROOT / "site"
    paths = [
        *site.glob("*.html"),
        *site.glob("rules/*.html"),
        *site.glob("games/score.*.html"),
        *site.glob("tests/*/*.html"),
    ]
    wide = []
    for path in paths:
        if path.name != "404.html":
            page.goto(base + path.relative_to(site).as_posix())
            page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
            wide += [] if fits(page) else [path.name]
    assert len(paths) > 30
    assert wide == []


@pytest.mark.parametrize("from_disk", [False, True])
def test_search_finds_a_rule(base, page, from_disk):
    page.goto((ROOT / "site" / "rules" / "tile.html").as_uri() if from_disk else base)
    page.keyboard.press("/")
    page.keyboard.type("can I flip a patch")
    expect(page.locator(".pw-results a").first).to_contain_text(rules()["place.reflect"].title)
    page.keyboard.press("Enter")
    expect(page.locator('[id="place.reflect"]')).to_be_in_viewport()


def test_the_site_and_explain_give_the_same_answers(base, page):
    page.goto(base)
    page.get_by_role("button", name="Search", exact=True).tap()
    for question, _ in QUESTIONS:
        page.get_by_role("searchbox").fill(question)
        expect(page.locator(".pw-results code").first).to_have_text(rule_index().search(question)[0])
    page.get_by_role("searchbox").fill("a tie is a draw")
    expect(page.locator(".pw-results")).not_to_contain_text("A tie is a draw")


def test_the_viewer_steps_and_keeps_its_place(base, page):
    page.goto(f"{base}games/score.maximum.html")
    frame = page.locator(".pw-frame:visible")
    expect(frame).to_contain_text("Setup")
    for key, text in (
        ("End", "Setup"),
        ("ArrowRight", "Move 1:"),
        ("ArrowRight", "Move 2:"),
        ("ArrowLeft", "Move 1:"),
    ):
        page.keyboard.press(key)
        expect(frame).to_contain_text(text)
    page.locator(".pw-viewer").get_by_role("button", name="Next").tap()
    page.reload()
    expect(frame).to_contain_text("Move 2:")
    frame.get_by_role("link").first.tap()
    expect(page).to_have_url(re.compile("/patchwork/rules/"))
    page.go_back()
    expect(frame).to_contain_text("Move 2:")


def press(page, name):
    page.locator("#pw-board").get_by_role("button", name=name, exact=True).tap()


def test_the_board_is_played_by_touch_and_by_key(base, page):
    page.goto(f"{base}play.html")
    page.locator("#pw-first").fill("9 30 7")
    press(page, "New game")
    page.get_by_role("button", name="Patch 30").tap()
    expect(page.locator("#pw-message a")).to_have_attribute("href", re.compile("#buy.afford$"))
    page.get_by_role("button", name="Patch 9").tap()
    for name in ("Turn", "Flip", "Place"):
        press(page, name)
    expect(page.locator("#pw-latest")).to_contain_text("Move 1: buy 9")
    for key in ("2", "r", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#pw-latest")).to_contain_text("Move 2: buy 7")
    page.reload()
    expect(page.locator("#pw-latest")).to_contain_text("Move 2: buy 7")
    press(page, "Undo")
    press(page, "Advance")
    with page.expect_download() as saving:
        press(page, "Save as a record")
    (record,) = read_records(saving.value.path())
    assert [str(move).split()[0] for move in record.moves] == ["buy", "advance"]
    assert record.states()[-1].players[1].time == 7


def test_the_board_checks_a_record_and_sums_the_score(base, page):
    page.goto(f"{base}play.html")
    witness = json.loads((ROOT / "proofs/data/score.maximum.json").read_text())["witness"]
    for claim, said in (({"scores": [86, 0]}, "scores"), ({}, "The record is legal")):
        page.locator("#pw-record").fill(json.dumps(witness | claim))
        press(page, "Check it")
        expect(page.locator("#pw-message")).to_contain_text(said)
    expect(page.locator("#pw-sums")).to_contain_text("+ 7 for the tile − 2 × 0 empty cells = 85")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_are_accessible(base, page, scheme):
    page.emulate_media(color_scheme=scheme)
    problems = []
    for path in ("index", "play", "rules/tile", "theorems", "check-your-engine", "editions", "python-api"):
        page.goto(f"{base}{path}.html")
        found = Axe().run(page, options={"runOnly": ["wcag2a", "wcag2aa"], "resultTypes": ["violations"]})
        problems += [(path, v["id"], v["nodes"][0]["html"][:200]) for v in found.response["violations"]]
    assert problems == [], problems


def test_the_report_uses_the_same_viewer(page, cli, tmp_path):
    cli("check", "--ruleset", "original", "--html", "report.html", "--", *FAULTY)
    page.goto((tmp_path / "report.html").as_uri())
    for text in ("Expected", "Actual", "The patch is sewn on before the token moves"):
        expect(page.locator("body")).to_contain_text(text, ignore_case=True)
    page.get_by_role("button", name="Back").tap()
    expect(page.locator(".pw-frame:visible")).to_contain_text("Setup")
    assert fits(page)

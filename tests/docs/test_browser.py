"""The built site and the HTML report, in Chromium. The site is served under a sub-path."""

import os
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import FAULTY, ROOT

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("PATCHWORK_REQUIRE_BROWSER") else pytest.skip)(what)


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


@pytest.mark.parametrize(
    ("query", "rule"),
    [("income.new-patch-counts", "income.new-patch-counts"), ("full quilt discards", "leather.full-quilt")],
)
def test_search_finds_a_rule(base, page, query, rule):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(base)
    page.locator(".md-search__input").press_sequentially(query, delay=30)
    hit = page.locator(f'.md-search-result__link[href$="#{rule}"]')
    expect(hit).to_be_visible(timeout=30_000)
    hit.click()
    expect(page.locator(f'h2[id="{rule}"]')).to_be_in_viewport()


def test_the_viewer_steps_by_key_and_by_touch(base, page):
    page.goto(f"{base}games/score.maximum.html")
    frame = page.locator(".pw-frame:visible")
    expect(frame).to_contain_text("wins, 85 to")
    for key, text in (
        ("Home", "Setup"),
        ("ArrowRight", "Move 1:"),
        ("ArrowRight", "Move 2:"),
        ("ArrowLeft", "Move 1:"),
    ):
        page.keyboard.press(key)
        expect(frame).to_contain_text(text)
    page.locator(".pw-viewer").get_by_role("button", name="Next").tap()
    expect(frame).to_contain_text("Move 2:")
    frame.get_by_role("link").first.tap()
    expect(page).to_have_url(re.compile("/patchwork/rules/"))


def test_the_report_uses_the_same_viewer(page, cli, tmp_path):
    cli("check", "--html", "report.html", "--", *FAULTY)
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("button", name="Back").tap()
    expect(page.locator(".pw-frame:visible")).to_contain_text("Setup")
    assert fits(page)

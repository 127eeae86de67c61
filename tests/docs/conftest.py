"""The built site in Chromium, served under a sub-path."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import ROOT, need

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LOCAL = ("http://127.0.0.1:", "file:", "data:", "blob:")


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def translate_path(self, path):
        return super().translate_path(
            path.removeprefix("/patchwork") if path.startswith("/patchwork/") else "/gone"
        )


@pytest.fixture(scope="session")
def base():
    need((ROOT / "site" / "index.html").exists(), "the site is not built; run make docs")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=ROOT / "site")) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/patchwork/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    need(CHROMIUM, "Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def watched(browser, width, height, has_touch):
    """Any console error, failed request or request to another host fails the test."""
    page = browser.new_page(viewport={"width": width, "height": height}, has_touch=has_touch)
    page.trouble = trouble = []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("request", lambda request: request.url.startswith(LOCAL) or trouble.append(request.url))
    page.on("response", lambda response: response.status < 400 or trouble.append(response.url))
    yield page
    page.close()
    assert trouble == []


@pytest.fixture
def phone(browser):
    with watched(browser, 375, 640, has_touch=True) as page:
        yield page


@pytest.fixture
def laptop(browser):
    with watched(browser, 1280, 620, has_touch=False) as page:
        yield page


@pytest.fixture
def sideways(browser):
    with watched(browser, 640, 330, has_touch=True) as page:
        yield page


@pytest.fixture(params=["phone", "laptop"])
def either(request):
    return request.getfixturevalue(request.param)

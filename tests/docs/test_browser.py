"""The built site and the HTML report, in Chromium."""

import os
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.reports import Standing
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.render.html import report_html
from patchwork_ref.render.summary import summary_html
from tests.helpers import ROOT, game


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= 375")


def violations(page, scheme):
    """The themes differ only in their colours. A picture is one image, whose parts need no check."""
    only = ["wcag2a", "wcag2aa"] if scheme == "light" else ["color-contrast"]
    found = Axe().run(page, {"exclude": ["svg *"]}, {"runOnly": only, "resultTypes": ["violations"]})
    return [
        (violation["id"], violation["nodes"][0]["html"][:200]) for violation in found.response["violations"]
    ]


def test_no_page_scrolls_sideways(base, phone):
    site = ROOT / "site"
    # The pages of games all come from one template, and so do those of tests.
    samples = [site / "games" / "score.tie-1.html", max(site.glob("tests/*/*.html"), key=os.path.getsize)]
    paths = [*site.glob("*.html"), *site.glob("rules/*.html"), *samples]
    wide = []
    for path in paths:
        if path.name != "404.html":
            phone.goto(base + path.relative_to(site).as_posix())
            phone.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
            wide += [] if fits(phone) else [path.name]
    assert len(paths) > 30
    assert wide == []


@pytest.mark.parametrize("from_disk", [False, True])
def test_search_finds_a_rule(base, phone, from_disk):
    phone.goto((ROOT / "site" / "rules" / "tile.html").as_uri() if from_disk else base)
    phone.keyboard.press("/")
    phone.keyboard.type("can I flip a patch")
    expect(phone.locator(".pw-results a").first).to_contain_text(rules()["place.reflect"].title)
    phone.keyboard.press("Enter")
    expect(phone.locator('[id="place.reflect"]')).to_be_in_viewport()


def ask(page, question):
    page.get_by_role("searchbox").fill(question)
    return page.locator(".pw-results a").first


def test_the_search_is_in_the_header_and_answers_the_question_asked(base, phone):
    phone.goto(base)
    phone.get_by_role("banner").get_by_role("button", name="Search").tap()
    best = ask(phone, "do the buttons on my quilt count at the end")
    expect(best).to_contain_text(re.compile("^Only the buttons in your hand score"))
    expect(phone.locator(".pw-answer")).to_have_count(1)
    expect(ask(phone, "deal-only")).to_contain_text("deal-only: ")
    expect(ask(phone, "which patch is best for my strategy")).to_be_visible()
    expect(phone.get_by_role("dialog")).to_contain_text(
        "No rule that covers this was found. The nearest are:"
    )
    expect(phone.locator(".pw-answer")).to_have_count(0)


@pytest.mark.parametrize("start", ["index.html", "rules/place.html"])
def test_back_returns_to_the_question(base, phone, start):
    phone.goto(base + start)
    phone.keyboard.press("/")
    ask(phone, "can I flip a patch").tap()
    expect(phone).to_have_url(re.compile("#place.reflect$"))
    expect(phone.get_by_role("dialog")).to_be_hidden()
    phone.go_back()
    expect(phone.get_by_role("searchbox")).to_have_value("can I flip a patch")
    expect(phone.locator(".pw-answer")).to_be_visible()
    phone.get_by_role("button", name="Close").tap()
    phone.reload()
    expect(phone.get_by_role("dialog")).to_be_hidden()


def test_an_index_that_failed_to_load_is_tried_again(base, phone):
    phone.goto(base)
    phone.route("**/search-index.js", lambda route: route.abort(), times=1)
    phone.keyboard.press("/")
    expect(phone.get_by_role("dialog")).to_contain_text("could not be loaded")
    expect(ask(phone, "who goes first")).to_contain_text("needle")
    assert "ERR_FAILED" in phone.trouble.pop()


def test_how_to_play_goes_in_the_order_of_its_game_and_shows_each_thing_happen(base, phone):
    phone.goto(f"{base}how-to-play.html")
    text = phone.locator("article").inner_text()
    numbers = [int(number) for number in re.findall(r"Move (\d+)\.", text)]
    assert len(set(numbers)) == 8
    assert numbers == sorted(numbers)
    assert "takes the leather on" in text
    payday = phone.locator("figure", has_text="at the payday").text_content()
    assert "income" in payday
    assert "cost" not in payday


def test_the_viewer_steps_and_keeps_its_place(base, phone):
    phone.goto(f"{base}games/place.anywhere-1.html")
    frame = phone.locator(".pw-frame:visible")
    expect(frame).to_contain_text("Setup")
    for key, text in (
        ("End", "Setup"),
        ("ArrowRight", "Move 1:"),
        ("ArrowRight", "Move 2:"),
        ("ArrowLeft", "Move 1:"),
    ):
        phone.keyboard.press(key)
        expect(frame).to_contain_text(text)
    phone.locator(".pw-viewer").get_by_role("button", name="Next").tap()
    phone.reload()
    expect(frame).to_contain_text("Move 2:")
    frame.get_by_role("link").first.tap()
    expect(phone).to_have_url(re.compile("/patchwork/rules/"))
    phone.go_back()
    expect(frame).to_contain_text("Move 2:")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_are_accessible(base, phone, scheme):
    phone.emulate_media(color_scheme=scheme)
    problems = []
    for path in (
        "index.html",
        "play.html#example=place.on-quilt-1",
        "rules/advance.html",
        "check-your-engine.html",
        "editions.html",
    ):
        phone.goto(base + path)
        problems += [(path, *violation) for violation in violations(phone, scheme)]
    assert problems == [], problems


def test_a_link_to_a_rule_lands_with_its_heading_in_view(base, either):
    for name in ("setup.buttons", "buy.time", "tile.first-only", "protocol.undo"):
        either.goto(f"{base}rules/{rules()[name].section}.html#{name}")
        expect(either.locator(f'[id="{name}"]')).to_be_in_viewport(ratio=1)
        header, heading = (either.locator(part).bounding_box() for part in ("header", f'[id="{name}"]'))
        assert heading["y"] >= header["y"] + header["height"]


def test_no_type_in_a_rules_picture_is_too_small_for_a_phone(base, phone):
    sizes = []
    for section in ("buy", "leather", "tile", "score"):
        phone.goto(f"{base}rules/{section}.html")
        sizes += phone.locator("figure text").evaluate_all(
            "texts => texts.map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"
        )
    assert min(sizes) >= 11


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_report_leads_from_its_list_to_a_failure_and_its_rule(phone, tmp_path, scheme):
    record = game([9], "buy 9 a1 b1 c1 a2")
    failure = Failure(
        "income.new-patch-counts", "", record, {"players[0].buttons": 3}, {"players[0].buttons": 1}
    )
    (tmp_path / "report.html").write_text(
        report_html(Report(failures=[failure], passed=["buy.pay"])), "utf-8"
    )
    phone.emulate_media(color_scheme=scheme)
    phone.goto((tmp_path / "report.html").as_uri())
    phone.get_by_role("link", name=failure.rule).first.tap()
    expect(phone.get_by_role("img", name=re.compile("^Actual.*player 0, 1 button$"))).to_be_in_viewport()
    phone.get_by_role("button", name="Back").tap()
    expect(phone.locator(".pw-frame:visible")).to_contain_text("Setup")
    title = rules()[failure.rule].title
    phone.get_by_role("link", name=title).tap()
    expect(phone.get_by_role("heading", name=title)).to_be_in_viewport(ratio=1)
    assert fits(phone)
    assert violations(phone, scheme) == []


def test_the_summary_of_forty_engines_fits_a_screen(laptop):
    broken, *passed = rules()
    standings = [
        Standing(f"reports/student-{n}.json", "engine", "fail", "", frozenset(passed), frozenset([broken]))
        for n in range(40)
    ]
    laptop.set_content(summary_html(standings))
    for table in laptop.get_by_role("table").all():
        expect(table).to_be_in_viewport(ratio=1)
    expect(laptop.get_by_role("rowheader")).to_have_count(40)

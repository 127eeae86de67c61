"""The board of "Try a position", as a player uses it."""

import json
import re

import pytest
from playwright.sync_api import expect

from patchwork_ref import read_records
from patchwork_ref.formats.rulebook import rules
from tests.helpers import ROOT, game

OPENING = game([9, 30, 7], "buy 9 a1 b1 c1 a2", "advance", "advance")
LEATHER_DUE = "#example=leather.either-action-1"
BEST = json.loads((ROOT / "proofs/data/score.maximum.json").read_text())["witness"]


def link(record, at=None):
    """As the first release wrote it."""
    circle, moves = ".".join(map(str, record.circle)), ".".join(map(str, record.moves)).replace(" ", "-")
    return f"#edition={record.ruleset.name}&circle={circle}&moves={moves}&at={len(record.moves) if at is None else at}"


@pytest.fixture
def board(base):
    def open_board(page, fragment=""):
        page.goto(f"{base}play.html{fragment or link(game([9, 30, 7]))}")
        return page

    return open_board


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"^{name}\b"))


def is_at(page, move, of):
    expect(page.locator("#pw-count")).to_have_text(f"{move} / {of}")


def moves(page):
    return page.locator("#pw-moves li").all_inner_texts()


def check(page, record):
    page.locator("#pw-record").fill(record if isinstance(record, str) else json.dumps(record))
    button(page, "Check it").click()


def in_view(page, name):
    """Wholly on the screen, not cut short, and with nothing over it."""
    return page.locator(name).evaluate("""part => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      const corners = [left + 6, right - 6].flatMap((x) => [top + 4, bottom - 4].map((y) => [x, y]));
      const isWhole = !part.matches("[role=status]") || part.scrollHeight <= part.clientHeight + 1;
      return isWhole && corners.every(([x, y]) => part.contains(document.elementFromPoint(x, y)));
    }""")


def says(page, name, text):
    expect(page.locator(name)).to_contain_text(text)
    assert in_view(page, name)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_one_screen_holds_the_game(board, either):
    board(either, link(OPENING))
    parts = ["#pw-heading", "#pw-offer", ".pw-mover", "#pw-message", "#pw-actions", "#pw-history"]
    if either.viewport_size["width"] > 1000:
        parts += ["#pw-player0", "#pw-player1", "#pw-track", "#pw-coming"]
    assert [name for name in parts if not in_view(either, name)] == []


def test_nothing_shifts_from_the_start_of_a_game_to_its_end(board, either):
    check(board(either), BEST)
    layouts = either.evaluate("""() => {
      const boxes = (parts) => [...document.querySelectorAll(parts)].map((part) => part.getBoundingClientRect());
      const [slider, seen] = [document.querySelector("#pw-slider"), new Set()];
      const note = () => seen.add(JSON.stringify([
        boxes("#pw-offer button, .pw-board > div:not(.pw-player), .pw-controls button"),
        boxes(".pw-quilt").sort((a, b) => a.y - b.y),
      ]));
      for (let move = 0; move < 70; move += 5) {
        slider.value = move;
        slider.dispatchEvent(new Event("input"));
        note();
        document.querySelector("#pw-offer button").click();
        note();
      }
      return seen.size;
    }""")
    is_at(either, len(BEST["moves"]), len(BEST["moves"]))
    assert layouts == 1


def test_the_offer_and_advance_say_what_they_cost_and_pay(board, laptop):
    board(laptop, link(game([9, 30, 7], "buy 9 a1 b1 c1 a2", ruleset="revised")))
    expect(laptop.locator("#pw-playing")).to_have_text("revised edition")
    expect(laptop.locator("#pw-offer .pw-dimmed")).to_have_attribute(
        "aria-label", re.compile("^Patch 30: cost 10")
    )
    expect(laptop.locator("#pw-coming > span").first).to_have_text(re.compile("22$"))
    expect(button(laptop, "Advance")).to_contain_text("+7 buttons")


def test_a_mouse_carries_a_patch_or_drags_it(board, laptop):
    button(board(laptop), "Patch 9").click()
    laptop.mouse.move(*middle(laptop.locator("#pw-track")))
    assert middle(laptop.locator("#pw-carried")) == pytest.approx(middle(laptop.locator("#pw-track")), abs=2)
    button(laptop, "e5").hover()
    expect(button(laptop, "e5")).to_have_attribute("aria-label", re.compile("under the piece"))
    button(laptop, "e5").click(button="right")
    button(laptop, "i9").click()
    button(laptop, "Patch 7").drag_to(button(laptop, "a1"))
    assert moves(laptop) == ["buy 9 h7 i7 i8 i9", "buy 7 a1 b1 c1 d1"]


def test_a_finger_aims_first_and_then_sews(board, phone):
    button(board(phone), "Patch 9").tap()
    for name in ("Turn", "Flip", "e5", "a1"):
        button(phone, name).tap()
    is_at(phone, 0, 0)
    button(phone, "a1").tap()
    touch = phone.context.new_cdp_session(phone)
    (x, y), (to_x, to_y) = middle(button(phone, "Patch 7")), middle(button(phone, "i9"))
    for kind, points in (("Start", [(x, y)]), ("Move", [(x, y + 40)]), ("Move", [(to_x, to_y)]), ("End", [])):
        event = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y} for x, y in points]}
        touch.send("Input.dispatchTouchEvent", event)
        # A finger that lifts at full speed starts a fling, and Chromium swallows the tap that ends one.
        phone.wait_for_timeout(150)
    is_at(phone, 1, 1)
    button(phone, "Place").tap()
    assert moves(phone) == ["buy 9 a1 b1 a2 a3", "buy 7 f9 g9 h9 i9"]


def test_keys_play_and_the_game_is_saved(board, laptop):
    board(laptop)
    for key in ("1", "r", "ArrowUp", "Enter", "a", "u", "y"):
        laptop.keyboard.press(key)
    laptop.reload()
    with laptop.expect_download() as saving:
        button(laptop, "Save as a record").click()
    (record,) = read_records(saving.value.path())
    assert list(map(str, record.moves)) == ["buy 9 d3 e3 e4 e5", "advance"]


def test_place_sews_no_leather_on_a_cell_that_nobody_chose(board, laptop):
    before = moves(board(laptop, LEATHER_DUE))
    button(laptop, "e5").hover()
    button(laptop, "Place").click()
    says(laptop, "#pw-message", "Choose a cell")
    assert moves(laptop) == before


def test_a_double_click_advances_once(board, laptop):
    button(board(laptop), "Advance").dblclick()
    is_at(laptop, 1, 1)


def test_no_game_is_lost(board, laptop):
    board(laptop, link(OPENING))
    for name in ("Start", "Undo", "Redo"):
        button(laptop, name).click()
    laptop.locator("#pw-example").press("ArrowDown")
    is_at(laptop, 1, 3)
    for other in ("New game", "Open it"):
        button(laptop, other).click()
        says(laptop, "#pw-message", "is kept")
        laptop.go_back()
        is_at(laptop, 1, 3)
    button(laptop, "Patch 7").drag_to(button(laptop, "a1"))
    is_at(laptop, 2, 2)
    button(laptop, "Return to it").click()
    is_at(laptop, 1, 3)


@pytest.mark.parametrize("anchor", [".md-skip", "h2 .headerlink"])
def test_the_link_survives_an_anchor(board, laptop, anchor):
    board(laptop, link(OPENING, 2)).locator(anchor).press("Enter")
    expect(laptop).to_have_url(re.compile(f"{link(OPENING, 2)}$"))
    laptop.reload()
    is_at(laptop, 2, 3)


def test_every_example_opens_at_its_moment(board, laptop):
    board(laptop)
    examples = {
        f"{rule.id}-{number}": example
        for rule in rules().values()
        for number, example in enumerate(rule.examples, 1)
        if rule.section != "protocol"
    }
    opened = laptop.evaluate(
        """async (names) => {
          const found = [];
          for (const name of names) {
            location.hash = `example=${name}`;
            await new Promise((done) => addEventListener("hashchange", done, { once: true }));
            found.push(location.hash);
          }
          return found;
        }""",
        list(examples),
    )
    assert opened == [link(example.record, len(example.moment[0].moves)) for example in examples.values()]


def test_every_kind_of_message_is_in_view(board, either):
    page = board(either)
    button(page, "Turn").click()
    says(page, "#pw-message", "Choose a patch first")
    button(page, "Patch 30").click()
    says(page, "#pw-message", "patch 30 costs 10")
    expect(page.locator("#pw-message a")).to_have_attribute("href", re.compile("#buy.afford$"))
    button(page, "Copy link").click()
    says(page, "#pw-share-note", "copied")
    page.locator("#pw-first").fill("9 9")
    button(page, "New game").click()
    says(page, "#pw-new-note", "give each patch once")
    check(page, BEST | {"winner": "0"})
    says(page, "#pw-record-note", '"winner" must be an integer')
    check(page, BEST)
    says(page, "#pw-verdict", "all that it claims is right")
    expect(page.locator("#pw-latest")).to_contain_text("+ 7 for the tile − 2 × 0 empty cells = 85")
    # The longest refusal that there is.
    says(board(page, "#example=buy.pay-first-1"), "#pw-message", "comes too late")
    says(page, "#pw-verdict", "Patch 10 costs 6")


def test_a_link_that_cannot_be_read_says_so(board, phone):
    for fragment, words in (
        ("#edition=original&circ", "names no circle"),
        ("#circle=2.3.4", "each patch once"),
        ("#example=gone", 'no example "gone"'),
        (link(OPENING).replace("original", "express"), 'no edition "express"'),
        (link(OPENING, 9), 'no move "9"'),
        (link(OPENING).partition("ance&")[0], 'move 3: "adv" is not a move'),
    ):
        says(board(phone, fragment), "#pw-verdict", words)
    is_at(phone, 2, 2)


@pytest.mark.parametrize(
    ("second", "rule", "at"),
    [({"move": "advance", "state": {"turn": 1}}, "turn.behind-moves", 2), ("buy 30 a1", "buy.afford", 1)],
)
def test_a_verdict_stays_and_marks_its_move(board, either, second, rule, at):
    first, _, third = map(str, OPENING.moves)
    check(board(either), OPENING.to_json() | {"moves": [first, second, third]})
    button(either, "Start").click()
    either.reload()
    says(either, "#pw-verdict", re.compile("[Mm]ove 2"))
    expect(either.locator("#pw-verdict a")).to_have_attribute("href", re.compile(f"#{rule}$"))
    assert [move.startswith("✗") for move in moves(either)][:2] == [False, True]
    button(either, "Show the move").click()
    expect(either.locator("#pw-count")).to_contain_text(f"{at} /")

"""The board of "Try a position", as a player uses it."""

import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from docs.generator.bundling import bundle
from docs.generator.scripts import board_data
from patchwork_ref import position_key, state_to_json
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.solved import ENDGAMES
from tests.docs.node import run_node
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


@pytest.mark.parametrize("screen", ["phone", "sideways", "laptop"])
def test_one_screen_holds_the_game(board, screen, request):
    page = board(request.getfixturevalue(screen), link(rules()["tile.first-only"].examples[0].record, 29))
    parts = ["status", "offer", "holdings0", "holdings1", "player0", "player1", "message", "actions"]
    parts += ["track", "coming", "history"] if screen == "laptop" else ["slim", "brief"]
    assert [name for name in parts if not in_view(page, f"#pw-{name}")] == []


def test_a_phone_shows_the_move_just_made_after_the_turn_has_passed(board, phone):
    button(board(phone), "Patch 9").tap()
    button(phone, "a1").tap()
    button(phone, "Place").tap()
    says(phone, "#pw-status", "Player 1 to move")
    says(phone, "#pw-brief", "Player 0 bought patch 9space 0 → 6buttons 5 → 3")
    expect(phone.locator("#pw-player0 .pw-latest")).to_be_in_viewport()
    button(phone, "Enlarge player 0").tap()
    expect(phone.locator(".pw-front .pw-latest")).to_be_visible()
    button(phone, "Patch 7").tap()
    expect(phone.locator(".pw-front")).to_have_id("pw-player1")


def test_an_example_opens_on_the_quilt_that_it_is_about(board, phone):
    for name, seat in (("place.rotate-1", 0), ("place.no-overlap-1", 1), ("score.buttons-1", 0)):
        expect(board(phone, f"#example={name}").locator(".pw-front")).to_have_id(f"pw-player{seat}")


def test_nothing_shifts_from_the_start_of_a_game_to_its_end(board, either):
    check(board(either), BEST)
    layouts = either.evaluate("""() => {
      const boxes = (parts) => [...document.querySelectorAll(parts)].map((part) => part.getBoundingClientRect());
      const [slider, seen] = [document.querySelector("#pw-slider"), new Set()];
      const note = () => seen.add(JSON.stringify([
        boxes("#pw-offer button, .pw-board > div:not(.pw-quilt), .pw-board .pw-controls button"),
        boxes(".pw-quilt").sort((a, b) => a.x - b.x),
      ]));
      for (let move = 0; move < 70; move += 9) {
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
    expect(laptop.locator("#pw-coming > button").first).to_have_text(re.compile("22$"))
    expect(button(laptop, "Advance")).to_contain_text("+7 buttons")


def test_a_mouse_carries_a_patch_or_drags_it(board, laptop):
    button(board(laptop), "Patch 9").click()
    laptop.mouse.move(*middle(laptop.locator("#pw-track")))
    assert middle(laptop.locator("#pw-carried")) == pytest.approx(middle(laptop.locator("#pw-track")), abs=2)
    button(laptop, "e5").hover()
    expect(button(laptop, "e5")).to_have_attribute("aria-label", re.compile("under the piece"))
    button(laptop, "e5").click(button="right")
    button(laptop, "i9").dblclick()
    button(laptop, "Patch 7").drag_to(button(laptop, "a1"))
    assert moves(laptop) == ["buy 9 h7 i7 i8 i9", "buy 7 a1 b1 c1 d1"]


def test_a_patch_that_is_set_down_waits_while_the_mouse_goes_to_place(board, laptop):
    button(board(laptop), "Patch 9").click()
    button(laptop, "a1").click()
    laptop.mouse.move(*middle(button(laptop, "Place")), steps=12)
    expect(laptop.locator("#pw-carried")).to_be_hidden()
    button(laptop, "Place").click()
    assert moves(laptop) == ["buy 9 a1 b1 c1 a2"]


@pytest.mark.parametrize("way", ["Patch 9", "Put back"])
def test_a_patch_can_be_put_back(board, laptop, way):
    button(board(laptop), "Patch 9").click()
    expect(button(laptop, "Patch 9")).to_have_attribute("aria-pressed", "true")
    button(laptop, way).click()
    expect(button(laptop, "Patch 9")).to_have_attribute("aria-pressed", "false")


def test_the_fourth_patch_is_refused_under_its_rule(board, either):
    for choose in (button(board(either), "Patch 2").click, lambda: either.keyboard.press("4")):
        choose()
        says(either, "#pw-message", "patch 2 is not on offer")
        expect(either.locator("#pw-message a")).to_have_attribute("href", re.compile("#buy.next-three$"))
        either.keyboard.press("Escape")


def test_a_message_goes_when_it_is_no_longer_true(board, laptop):
    check(board(laptop), game([9, 7, 30, 5], "buy 9 a1 b1 c1 a2", "advance").to_json())
    button(laptop, "Copy link").click()
    expect(laptop.locator("#pw-share-note")).to_contain_text("copied")
    button(laptop, "Patch 7").click()
    expect(laptop.locator("#pw-share-note")).to_be_empty()
    button(laptop, "a1").dblclick()
    says(laptop, "#pw-message", "covered already")
    button(laptop, "e5").click()
    says(laptop, "#pw-message", "Choose Place")
    says(laptop, "#pw-verdict", "2 moves")
    button(laptop, "Place").click()
    expect(laptop.locator("#pw-verdict")).to_be_hidden()


def test_the_keys_outlive_the_slider_and_none_leaves_the_page(board, laptop):
    board(laptop, link(OPENING)).locator("#pw-slider").press("ArrowLeft")
    laptop.keyboard.press("u")
    is_at(laptop, 1, 3)
    laptop.locator("#pw-status").click()
    for key in "pn,.y":
        laptop.keyboard.press(key)
    laptop.wait_for_timeout(100)
    is_at(laptop, 2, 3)


def test_a_tie_says_who_got_home_first(board, phone):
    says(board(phone, "#example=score.tie-1"), "#pw-status", "Tied at 13: player 1, home first, wins")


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
    assert saved(laptop, button(laptop, "Save as a record"))["moves"] == ["buy 9 d3 e3 e4 e5", "advance"]


def test_place_sews_no_leather_on_a_cell_that_nobody_chose(board, laptop):
    before = moves(board(laptop, LEATHER_DUE))
    button(laptop, "e5").hover()
    button(laptop, "Place").click()
    says(laptop, "#pw-message", "Choose a cell")
    assert moves(laptop) == before


def test_a_double_click_advances_once(board, laptop):
    button(board(laptop), "Advance").dblclick()
    is_at(laptop, 1, 1)


def kept(page):
    return page.locator("#pw-kept li")


def saved(page, by):
    with page.expect_download() as saving:
        by.click()
    return json.loads(saving.value.path().read_text())


def test_no_game_is_lost(board, laptop):
    board(laptop, link(OPENING, 1))
    for other in ("New game", "Open it"):
        button(laptop, other).click()
        says(laptop, "#pw-message", "is kept")
        laptop.go_back()
        is_at(laptop, 1, 3)
    button(laptop, "Patch 7").drag_to(button(laptop, "a1"))
    is_at(laptop, 2, 2)
    button(laptop, "Return to it").click()
    is_at(laptop, 1, 3)
    expect(kept(laptop)).to_have_count(2)


def test_a_game_outlasts_the_history_and_can_be_reopened_downloaded_and_deleted(board, laptop):
    button(board(laptop), "New game").click()
    for key in "aaa":
        laptop.keyboard.press(key)
    laptop.go_back()
    button(laptop, "Open it").click()
    laptop.reload()
    expect(kept(laptop)).to_have_text([re.compile("^3 moves, original edition")])
    assert saved(laptop, button(laptop, "Download"))["moves"] == ["advance"] * 3
    button(laptop, "Reopen").click()
    is_at(laptop, 3, 3)
    button(laptop, "Delete").click()
    button(laptop, "Bring it back").click()
    button(laptop, "Delete").click()
    button(laptop, "New game").click()
    expect(laptop.locator("#pw-message")).not_to_contain_text("kept")
    laptop.reload()
    expect(kept(laptop)).to_have_count(0)


@pytest.mark.parametrize(
    "refusal",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }",
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError'); } })",
    ],
)
def test_a_game_is_not_said_to_be_kept_when_storage_is_refused(board, laptop, refusal):
    board(laptop).evaluate(f"() => {{ {refusal} }}")
    button(laptop, "Advance").click()
    says(laptop, "#pw-message", "refuses storage")
    button(laptop, "New game").click()
    says(laptop, "#pw-message", "refuses to store your earlier game")
    expect(kept(laptop)).to_contain_text("not stored")
    assert saved(laptop, button(laptop, "Download"))["moves"] == ["advance"]


@pytest.mark.parametrize("wrong", [{"scores": [1, 2]}, {"moves": ["advance", "leather a1", "advance"]}])
def test_what_was_pasted_is_saved_and_kept_as_it_came(board, laptop, wrong):
    check(board(laptop), BEST | wrong)
    laptop.reload()
    assert saved(laptop, button(laptop, "Save as a record")) == BEST | wrong
    assert saved(laptop, button(laptop, "Download")) == BEST | wrong


def test_a_position_opens_by_paste_and_by_link_and_is_played_on(board, laptop):
    state = OPENING.states()[-1]
    key, document = position_key(state), json.dumps(state_to_json(state))
    for text in (key, document):
        check(board(laptop), text)
        says(laptop, "#pw-verdict", "The position is well formed.")
        assert laptop.url.endswith(f"#position={key}&moves=&at=0")
    for fragment in (f"#{key}", f"#position={quote(document)}"):
        expect(board(laptop, fragment)).to_have_url(re.compile(f"#position={key}&moves=&at=0$"))
    button(laptop, "Advance").click()
    laptop.reload()
    record = saved(laptop, button(laptop, "Save as a record"))
    assert (record["start"], record["moves"]) == (state_to_json(state), ["advance"])
    check(board(laptop), record)
    says(laptop, "#pw-verdict", "all that it claims is right: 1 move")
    check(laptop, record | {"margin": 3})
    says(laptop, "#pw-verdict", 'cannot check "margin"')
    says(board(laptop, f"#position={key.replace('/20.', '/')}"), "#pw-verdict", "the law of leather")
    says(board(laptop, f"#position={key}.2"), "#pw-verdict", '"circle" has patch 2 twice')


def test_a_solved_endgame_opens_with_its_result_and_its_line(board, laptop):
    record = json.loads(ENDGAMES.read_text("utf-8").splitlines()[-1])
    board(laptop).locator("#pw-endgame").select_option(record["name"])
    button(laptop, "Set it up").click()
    says(laptop, "#pw-verdict", f"player {record['winner']} wins")
    is_at(laptop, 0, len(record["moves"]))
    assert moves(laptop) == record["moves"]
    check(laptop, record | {"margin": record["margin"] + 1})
    says(laptop, "#pw-verdict", f"the margin is {record['margin']}, but")


@pytest.mark.parametrize("anchor", [".md-skip", "#your-games .headerlink"])
def test_the_link_survives_an_anchor(board, laptop, anchor):
    board(laptop, link(OPENING, 2)).locator(anchor).press("Enter")
    expect(laptop).to_have_url(re.compile(f"{link(OPENING, 2)}$"))
    laptop.reload()
    is_at(laptop, 2, 3)


def test_every_example_opens_at_its_moment():
    examples = {
        f"{rule.id}-{number}": example
        for rule in rules().values()
        for number, example in enumerate(rule.examples, 1)
        if rule.section != "protocol"
    }
    script = "names.map((name) => links.openLink(`#example=${name}`)).map(({ frames, at }) => links.linkOf(frames, at))"
    opened = run_node(
        script, names=json.dumps(list(examples)), links=bundle("board/links.js", **board_data())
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

from xml.etree import ElementTree

from hypothesis import given

from patchwork_ref import strategies
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.render.html import report_html
from patchwork_ref.render.junit import junit
from patchwork_ref.render.report import report_text
from tests.helpers import game

NASTY = "</pre><script>alert(1)</script>]]>\x1b[2J\x00\x9b\ud800\u202e[bold]&"
FAILURE = Failure("protocol.one-line", NASTY, game([3], "buy 3 z1 z2 z3"), NASTY, NASTY, NASTY, command=NASTY)
FAILURE.request = FAILURE.reply = FAILURE.stderr = NASTY
REPORT = Report(engine=NASTY, rulesets=[NASTY], failures=[FAILURE], notes=[NASTY])


def test_a_terminal_gets_only_text():
    text = "\n".join(part.plain for part in report_text(REPORT))
    assert text.replace("\n", "").isprintable()
    assert "[bold]" in text


def test_xml_gets_only_text():
    failure = ElementTree.fromstring(junit(REPORT).encode()).find(".//failure")
    assert "<script>alert(1)</script>]]>\\x1b[2J" in failure.text


def test_html_gets_only_text():
    page = report_html(REPORT).encode().decode()
    assert page.count("<script>") == 1
    assert "\x1b" not in page


@given(strategies.states())
def test_a_state_draws_itself_with_a_text_alternative(state):
    label = ElementTree.fromstring(state._repr_svg_()).get("aria-label")
    assert f"Player 1: space {state.players[1].time}," in label

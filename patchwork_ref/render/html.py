"""A report as one self-contained page."""

import re
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup

from patchwork_ref import __version__
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.quilt import quilt_of
from patchwork_ref.game.state import State
from patchwork_ref.render import text
from patchwork_ref.render.junit import outcomes
from patchwork_ref.render.report import items, remarks, summary, whole_picture
from patchwork_ref.render.svg import state_svg
from patchwork_ref.render.templating import render
from patchwork_ref.render.viewer import viewer_html

_RESULTS = {None: "passed", "failure": "FAILED", "known": "known", "skipped": "unchecked"}


def _with_fields(state: State, fields: dict[str, Any]) -> State:
    players = list(state.players)
    for path, value in fields.items():
        if (match := re.fullmatch(r"players\[(\d)\]\.(\w+)", path)) and value is not None:
            seat, name = int(match[1]), match[2]
            own: dict[str, Any] = {name: quilt_of(tuple(value)) if name == "quilt" else value}
            players[seat] = players[seat]._replace(**own)
        elif path == "leather_due":
            state = state._replace(leather_in_hand=int(bool(value)))
        elif path in ("turn", "tile") or (path == "leather" and value is not None):
            state = state._replace(**{path: value})
        elif path == "circle" and isinstance(value, tuple) and state.ruleset.patch.keys() >= set(value):
            state = state._replace(circle=value)
    return state._replace(players=(players[0], players[1]))


def _positions(failure: Failure) -> list[tuple[str, Markup]]:
    """Both positions, where the difference is one that a picture shows."""
    if not (isinstance(failure.expected, dict) and isinstance(failure.actual, dict)):
        return []
    game = failure.split_game()[0]
    state = game.states()[-1]
    expected, actual = _with_fields(state, failure.expected), _with_fields(state, failure.actual)
    labelled = [("Expected, by the rules", expected), ("Actual, as your engine reported it", actual)]
    return [
        (label, Markup(state_svg(position, game, beside=other)))
        for (label, position), other in zip(labelled, (actual, expected), strict=True)
        if expected != actual
    ]


def _part(failure: Failure, label: str, report: Report) -> dict[str, object]:
    game, refused = failure.split_game()
    return {
        "label": label,
        "title": text.title(failure, report.ids),
        "rule": rules()[failure.rule],
        "certainty": failure.certainty,
        "hint": failure.hint,
        "rows": failure.rows,
        "lines": [*failure.findings, failure.message, text.own_ids(failure, report.ids)],
        "comparison": text.comparison(failure),
        "positions": _positions(failure),
        "earlier": failure.previous_game and viewer_html(failure.previous_game, "#{}".format),
        "viewer": viewer_html(game, "#{}".format, refused, opening=-1),
        "command": failure.command,
    }


def report_html(report: Report) -> str:
    found = outcomes(report)
    results = {name: _RESULTS[outcome[0] if outcome else None] for name, outcome in found.items()}
    labelled = [("FAIL", report.failures), ("Known:", report.known_failures)]
    return str(
        render(
            "report.html",
            report=report,
            version=__version__,
            now=datetime.now(UTC),
            lead=[*report.warnings, summary(report), whole_picture(report)],
            items=items(report),
            failures=[_part(failure, label, report) for label, failures in labelled for failure in failures],
            remarks=list(remarks(report)),
            rules=[(rule, results.get(name, "not run")) for name, rule in rules().items()],
        )
    )

"""A report as one self-contained page."""

from datetime import UTC, datetime

from markupsafe import Markup

from patchwork_ref import __version__
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.render import text
from patchwork_ref.render.differences import fields_of, fields_svg
from patchwork_ref.render.junit import outcomes
from patchwork_ref.render.report import items, remarks, summary
from patchwork_ref.render.templating import render
from patchwork_ref.render.viewer import viewer_html

_RESULTS = {None: "passed", "failure": "FAILED", "known": "known", "skipped": "unchecked"}


def _states(failure: Failure) -> list[Markup]:
    """What should have been said and what was, where the difference is in a state."""
    expected, actual = failure.expected, failure.actual
    if not (isinstance(expected, dict) and isinstance(actual, dict)):
        return []
    game = failure.split_game()[0]
    if failure.reported:
        # What the engine had right is drawn too, in both.
        expected, actual = (fields_of(failure.reported) | wrong for wrong in (expected, actual))
    pictures = (
        fields_svg("Expected, by the rules", game, expected, actual),
        fields_svg("Actual, as your engine reported it", game, actual, expected),
    )
    return [Markup(picture) for picture in pictures if picture]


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
        "states": _states(failure),
        "earlier": failure.previous_game and viewer_html(failure.previous_game, "#{}".format),
        "viewer": viewer_html(game, "#{}".format, refused, opening=-1),
        "command": failure.command,
        "dump": failure.dump,
    }


def report_html(report: Report) -> str:
    found = outcomes(report)
    results = {name: _RESULTS[outcome[0] if outcome else None] for name, outcome in found.items()}
    for words, group in (("hidden", report.hidden), ("right so far", report.partly_checked)):
        results |= {name: words for name in group if results.get(name) == "unchecked"}
    labelled = [("FAIL", report.failures), ("known", report.known_failures)]
    return str(
        render(
            "report.html",
            report=report,
            version=__version__,
            now=datetime.now(UTC),
            lead=[*report.warnings, summary(report)],
            items=[(item, report.failures.index(item.failures[0]) + 1) for item in items(report)],
            failures=[_part(failure, label, report) for label, failures in labelled for failure in failures],
            remarks=list(remarks(report)),
            rules=[(rule, results.get(name, "not run")) for name, rule in rules().items()],
        )
    )

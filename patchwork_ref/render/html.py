"""A report as one self-contained page."""

import re
from html import escape

from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.render import viewer
from patchwork_ref.render.junit import outcomes
from patchwork_ref.render.safety import printable
from patchwork_ref.render.text import comparison, likely_cause, remarks, summary, title

_STYLE = """
:root { color-scheme: light dark; }
body { max-width: 56rem; margin: 0 auto; padding: 1rem; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
pre { padding: 0.6em; background: #8882; white-space: pre-wrap; }
table { border-collapse: collapse; }
td, th { padding: 0.3em 0.6em 0.3em 0; border-top: 1px solid #8884; text-align: left; vertical-align: top; }
td:first-child, th:first-child { white-space: nowrap; }
tr:target { background: #8883; }
"""
_RESULTS = {None: "passed", "failure": "FAILED", "known": "known", "skipped": "unchecked"}


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(printable(text))}</{name}>" if text else ""


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", _tag("p", text))


def _failure(failure: Failure, label: str) -> str:
    game, refused = failure.split_game()
    parts = [
        _tag("h2", f"{label} {title(failure)}"),
        f"<p>{_tag('strong', rules()[failure.rule].statement)}</p>",
        _prose(failure.message),
        _tag("pre", comparison(failure)),
        _prose(likely_cause(failure)),
        viewer.viewer_html(game, "#{}".format, refused),
        _tag("p", "Run only this:" * bool(failure.command)),
        _tag("pre", failure.command),
    ]
    return f"<section>{''.join(parts)}</section>"


def _rule_rows(report: Report) -> str:
    found = outcomes(report)
    rows = []
    for name, rule in rules().items():
        outcome = found.get(name)
        result = _RESULTS[outcome[0] if outcome else None] if name in found else "not run"
        rows.append(
            f'<tr id="{name}">{_tag("td", result)}<td>{_tag("code", name)}<br>{escape(rule.statement)}</td></tr>'
        )
    return "\n".join(rows)


def report_html(report: Report) -> str:
    verdict = "PASS" if report.holds else "FAIL"
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<link rel="icon" href="data:,">',
            _tag("title", f"{verdict} {report.engine}"),
            f"<style>{_STYLE}{viewer.STYLE.read_text('utf-8')}</style></head><body>",
            _tag("h1", f"patchwork-ref: {verdict}"),
            _tag("p", summary(report)),
            *(_failure(failure, "FAIL") for failure in report.failures),
            *(_failure(failure, "Known:") for failure in report.known_failures),
            *(_tag("p", remark) for remark in remarks(report)),
            f"<h2>All rules</h2><table><tr><th>result</th><th>rule</th></tr>{_rule_rows(report)}</table>",
            f"<script>{viewer.SCRIPT.read_text('utf-8')}</script></body></html>\n",
        ]
    )

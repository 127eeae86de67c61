"""Wherever a failure names a patch or a move, it gives the engine's own id too."""

import re
from collections.abc import Mapping
from dataclasses import replace

from patchwork_ref.conformance.protocol.dialect import Dialect
from patchwork_ref.conformance.report import Failure, OwnIds

# What stands in double quotes is the engine's own words.
_NAMED = re.compile(r'"(?:[^"\\]|\\.)*"|`buy (\d+)([^`]*)`|\b([Pp]atch|buy) (\d+)\b')


def with_own_ids(failure: Failure, dialect: Dialect) -> Failure:
    ids = {str(ours): str(theirs) for ours, theirs in dialect.ids.items() if str(ours) != str(theirs)}
    if not ids:
        return failure
    game, subject = failure.game, failure.subject.split()
    own = OwnIds(
        subject=f"patch {ids.get(subject[1], subject[1])}" if subject[:1] == ["patch"] else failure.subject,
        circle=dialect.own(game.circle),
        moves=list(map(dialect.own_text, game.moves)),
        expected=_of_figures(failure.expected, dialect),
        actual=_of_figures(failure.actual, dialect),
    )
    findings = [_in_text(finding, ids) for finding in failure.findings]
    if own.expected != failure.expected:
        findings.append(
            f"In your ids, the circle should be {own.expected['circle']}, and is {own.actual['circle']}."
        )
    rows = [[_in_text(cell, ids) for cell in row] for row in failure.rows]
    return replace(
        failure,
        message=_in_text(failure.message, ids),
        hint=_in_text(failure.hint, ids),
        findings=findings,
        rows=rows,
        own=own,
    )


def _of_figures(figures: object, dialect: Dialect) -> object:
    if isinstance(figures, dict) and isinstance(circle := figures.get("circle"), tuple):
        return figures | {"circle": dialect.own(circle)}
    return figures


def _in_text(text: str, ids: Mapping[str, str]) -> str:
    def named(found: re.Match[str]) -> str:
        bought, cells, _, patch = found.groups()
        if bought in ids:
            return f"{found[0]} (your `buy {ids[bought]}{cells}`)"
        return f"{found[0]} (your {ids[patch]})" if patch in ids else found[0]

    return _NAMED.sub(named, text)

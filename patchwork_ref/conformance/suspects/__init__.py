"""The kinds of fault that could explain a symptom.

A suspect says: if this rule were broken in this way, this symptom would show in these rows. Every symptom
has a suspect for all of its rows, so nothing goes unexplained. On equal evidence the earlier one wins.
"""

from collections.abc import Iterator
from dataclasses import replace

from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.suspects.base import AFTER_TIME, LEATHER_DUTY, Suspect
from patchwork_ref.conformance.suspects.buttons import of_buttons
from patchwork_ref.conformance.suspects.legality import of_allowed_moves, of_denied_moves
from patchwork_ref.conformance.suspects.pieces import at_setup, of_pieces
from patchwork_ref.conformance.suspects.results import of_score, of_tile
from patchwork_ref.conformance.suspects.track import of_leather, of_time, of_turn


def suspects(evidence: Evidence, only_family: str = "") -> Iterator[Suspect]:
    everywhere = evidence.rows()
    for family in (
        at_setup,
        of_time,
        of_buttons,
        of_pieces,
        of_turn,
        of_leather,
        of_tile,
        of_score,
        of_denied_moves,
        of_allowed_moves,
    ):
        for suspect in family(evidence) if only_family in ("", family.__name__) else ():
            if suspect.where.isdisjoint(evidence.flagged(suspect.mark)):
                continue
            suspect = replace(suspect, family=family.__name__)
            if suspect.mark == "time":
                suspect = suspect.causing(AFTER_TIME).causing(LEATHER_DUTY, everywhere)
            if suspect.mark in ("leather", "leather-list"):
                suspect = suspect.causing(("leather", "leather-list")).causing(LEATHER_DUTY, everywhere)
            yield suspect

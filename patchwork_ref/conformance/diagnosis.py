"""Finds the few causes that explain all of a run's findings.

Each suspect is scored on the findings that it explains, and against the rows where it should have shown
and did not. The best is taken, its findings are struck off, and so on until none is left.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.suspects import suspects
from patchwork_ref.conformance.suspects.base import DENIED, Suspect
from patchwork_ref.conformance.traces import Finding
from patchwork_ref.game.moves import Buy

# Where `leather_due` is not reported, many a finding might be about leather. Blaming it takes this precision.
CONVINCING = 0.3
EXACT = 0.9
# Below this precision on the findings that were left for it, a cause is only a guess.
GUESS = 0.3
# Another numbering of patches shows on at least this many, and explains this share of the troubled ones.
RENUMBERED_PATCHES = 6
RENUMBERED_SHARE = 0.8


@dataclass
class Cause:
    suspect: Suspect
    findings: list[Finding]
    is_guess: bool = False


@dataclass
class _Candidate:
    suspect: Suspect
    matches: list[Finding]
    misses: int

    @property
    def precision(self) -> float:
        return len(self.matches) / (len(self.matches) + self.misses)


def matches(evidence: Evidence, suspect: Suspect) -> list[Finding]:
    return [
        found
        for found, row in evidence.row_of.items()
        if row in suspect.where and suspect.mark in found.marks
    ]


def diagnose(evidence: Evidence, prefer: Collection[str] = (), plain_only: bool = False) -> list[Cause]:
    """`prefer` and `plain_only` are for a single game, which is too little to tell suspects apart."""
    if not evidence.row_of:
        return []
    left = set(evidence.row_of)
    causes = list(_renumbering(evidence, 1 if "patch.ids" in prefer else RENUMBERED_PATCHES))
    if causes:
        left = {finding for finding in left if not any(isinstance(move, Buy) for move in finding.game.moves)}
    candidates = [
        _Candidate(suspect, found, len(evidence.clean(suspect.mark, suspect.where)))
        for suspect in suspects(evidence)
        if (suspect.plain or not plain_only) and (found := matches(evidence, suspect))
    ]
    preferred = [candidate for candidate in candidates if candidate.suspect.rule in prefer]
    candidates = [candidate for candidate in candidates if candidate.precision >= candidate.suspect.floor]
    # A wrong figure also makes moves look legal or illegal, so wrong states are explained first.
    of_states = [
        candidate
        for candidate in candidates
        if candidate.matches[0].about_last_turn
        and (candidate.suspect.mark != "leather" or candidate.precision >= CONVINCING)
    ]
    of_moves = [candidate for candidate in candidates if candidate.suspect.mark.startswith(DENIED)]
    for group in (preferred, of_states, of_moves, candidates):
        causes += _cover(evidence, group, left)
    assert not left, "every symptom has a suspect for all of its rows"
    merged: dict[tuple[str, str], Cause] = {}
    for cause in _without_echoes(causes):
        merged.setdefault((cause.suspect.rule, cause.suspect.subject), cause)
    return list(merged.values())


def _without_echoes(causes: list[Cause]) -> Iterator[Cause]:
    """A fault that no suspect fits well leaves stray findings, and a guess at those is no second cause."""
    sections, guessed_at_moves = set[str](), False
    for cause in causes:
        section, about_moves = cause.suspect.rule.partition(".")[0], cause.suspect.mark.startswith(DENIED)
        if not (cause.is_guess and (section in sections or (about_moves and guessed_at_moves))):
            yield cause
            sections.add(section)
            guessed_at_moves |= cause.is_guess and about_moves


def _cover(evidence: Evidence, candidates: list[_Candidate], left: set[Finding]) -> Iterator[Cause]:
    def score(candidate: _Candidate) -> float:
        hits = len(left.intersection(candidate.matches))
        if not hits:
            return 0
        # A suspect that often fails to show must account for most of its symptom, or one cause would be
        # split among the corners where it happens to be common.
        share = 1 if candidate.precision >= EXACT else hits / symptoms[candidate.suspect.mark]
        return candidate.suspect.weight * share**2 * hits**2 / (hits + candidate.misses)

    while candidates:
        symptoms = Counter(mark for finding in left for mark in finding.marks)
        if not score(best := max(candidates, key=score)):
            return
        rest = replace(best, matches=[finding for finding in best.matches if finding in left])
        yield Cause(best.suspect, rest.matches, is_guess=rest.precision < min(GUESS, best.suspect.floor or 1))
        left.difference_update(best.matches)
        for marks, rows in best.suspect.also:
            left -= {found for found in left if evidence.row_of[found] in rows and found.marks & set(marks)}


def _renumbering(evidence: Evidence, least: int) -> Iterator[Cause]:
    """Recognises an engine in which most patches behave like some other patch."""
    troubled: set[int] = set()
    strange: dict[int, Finding] = {}
    for finding in sorted(evidence.row_of, key=lambda finding: finding.index):
        move = finding.move or (finding.record.moves[finding.index - 1] if finding.index else None)
        wrong = finding.marks & {"time", "buttons", "refused-patch", "unlisted-patch", "another-shape"}
        if isinstance(move, Buy) and wrong and not finding.late and _is_first_purchase(finding):
            troubled.add(move.patch)
            # With no feature to ask about shapes, a patch that is never accepted is the best sign left.
            if finding.marks & {"another-shape", "another-figures"} or (
                "shape-untried" in finding.marks
                and not evidence.clean("refused", evidence.rows(("patch", move.patch)))
            ):
                strange.setdefault(move.patch, finding)
    if len(strange) >= max(least, RENUMBERED_SHARE * len(troubled)):
        hint = "The engine numbers its patches differently. `patchwork-ref explain patch.ids` lists ours."
        if any("shape-untried" in finding.marks for finding in strange.values()):
            hint = (
                "The engine refuses most patches wherever they are placed. It may number them differently "
                "(`patchwork-ref explain patch.ids` lists ours), or offer other ones than the first three."
            )
        yield Cause(Suspect("patch.ids", "", set(), hint), list(strange.values()))


def _is_first_purchase(finding: Finding) -> bool:
    return not any(isinstance(move, Buy) for move in finding.game.moves[:-1])

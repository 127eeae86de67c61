"""All that the evidence says: the causes, and the rules that they leave in doubt."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap

from patchwork_ref.conformance.diagnosis.causes import (
    Cause,
    Site,
    deviation_causes,
    figure_causes,
    nearest_edition,
    rivals,
    weigh,
)
from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.diagnosis.likely import likely_causes
from patchwork_ref.conformance.diagnosis.symptoms import ANY_EXTENT, signs_of, symptom
from patchwork_ref.conformance.variant import REFERENCE
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import is_builtin
from patchwork_ref.game.ruleset import Ruleset


@dataclass
class Conclusion:
    causes: list[Cause]
    doubted: set[str]
    # Replies that differ from the reference with only the confirmed deviations.
    unexplained: int
    plays: str = ""


def _section(rule: str) -> str:
    return rule.partition(".")[0]


def _suspected(sites: Iterable[Site], reported: Collection[str]) -> set[str]:
    return {rule for found in {symptom(*site) for site in sites} for rule, _ in signs_of(found, reported)}


def conclude(
    fit: Fit,
    rulesets: Sequence[Ruleset],
    declared: Mapping[str, Ruleset],
    reported: Collection[str],
    preferred: Collection[str],
) -> Conclusion:
    if fit.variant == REFERENCE and not fit.differing():
        return Conclusion([], set(), 0)
    causes = _borne_out(fit, rulesets, bool(declared), "listed" in reported)
    unknown = likely_causes(list(fit.referees.values()), reported, preferred)
    if chance := [cause for cause in causes if any(_is_part_of(cause, other) for other in unknown)]:
        variant = fit.variant
        for cause in chance:
            variant = cause.removal.applied(variant)
        fit.adopt(variant)
        causes = _borne_out(fit, rulesets, bool(declared), "listed" in reported)
        unknown = likely_causes(list(fit.referees.values()), reported, preferred)
    doubted = _suspected((Site(r, d) for r in fit.differing() for d in r.differences), reported)
    for cause in causes:
        doubted.update(cause.also)
        if not cause.is_figure:
            doubted.update(
                r for r in _suspected(cause.sites, reported) if _section(r) == _section(cause.rule)
            )
        if cause.is_confirmed and not cause.entry and not preferred and len(cause.removal.figures) < 2:
            _note_rivals(cause, fit, doubted)
    unconfirmed = [cause for cause in causes if not cause.is_confirmed]
    for cause in unknown:
        # One cause may show in several fields, or be in part what a deviation does.
        kin = (
            other
            for other in unconfirmed
            if _section(other.rule) == _section(cause.rule) and not other.subject
        )
        if twin := next(kin, None):
            twin.also += (cause.rule,)
        else:
            causes.append(cause)
            unconfirmed.append(cause)
    confirmed = fit.variant
    for cause in unconfirmed:
        confirmed = cause.removal.applied(confirmed)
    referees = fit.differing()
    if confirmed != fit.variant:
        referees = [fit.judge(confirmed, trace).hear_all() for trace in fit.referees]
    unexplained = sum(len({difference.index for difference in referee.differences}) for referee in referees)
    editions = ((ruleset, nearest_edition(ruleset, fit.variant.table(ruleset))) for ruleset in rulesets)
    plays = next((edition.name for ruleset, edition in editions if edition != ruleset), "")
    return Conclusion(_merged(causes), doubted, unexplained, plays)


def _is_part_of(cause: Cause, unknown: Cause) -> bool:
    """A deviation may happen to give a few of the replies of a wider fault that we do not know. It is not blamed."""
    if not unknown.sign or len(cause.sites) >= len(unknown.sites):
        return False
    field, tags = symptom(*unknown.sites[0]).field, unknown.sign.tags - ANY_EXTENT
    alike = (found.field == field and tags <= found.tags for found in starmap(symptom, cause.sites))
    # A wrong entry of the table shows in other ways as well.
    return all(alike) if cause.entry else 2 * sum(alike) > len(cause.sites)


def _borne_out(fit: Fit, rulesets: Sequence[Ruleset], has_own_ids: bool, lists: bool) -> list[Cause]:
    """Drops what the engine contradicts, so that those replies are described as they are."""
    while True:
        causes = [
            c
            for ruleset in rulesets
            for c in figure_causes(ruleset, fit.variant.table(ruleset), has_own_ids, lists)
        ]
        causes = [weigh(cause, fit) for cause in (*causes, *deviation_causes(fit))]
        refuted = [c for c in causes if c.misses * 3 > len(c.sites)]
        variant = fit.variant
        for cause in refuted:
            variant = cause.removal.applied(variant)
        if not refuted or variant == fit.variant:
            break
        fit.adopt(variant)
    for cause in causes:
        if cause.misses:
            fits = (
                f"in {len(cause.sites)} of the {len(cause.sites) + cause.misses} places where it would matter"
            )
            cause.sentence = (
                f"The replies fit this {fits}: {cause.sentence}"
                if cause.is_figure
                else f"A fault of this rule gives the engine's replies {fits}."
            )
    is_excused = all(map(is_builtin, rulesets)) and len(causes) > 1
    return [
        c
        for c in causes
        if c.sites and not (is_excused and c.removal.dropped and c.removal.dropped.is_knock_on)
    ]


def _note_rivals(cause: Cause, fit: Fit, doubted: set[str]) -> None:
    others = rivals(cause, fit)
    doubted.update(other.rule for other in others)
    # Where one rule implies the other, there is nothing to choose between.
    if names := sorted(
        {other.rule for other in others if cause.rule not in (other.added.also if other.added else ())}
        - {*cause.also}
    ):
        cause.is_confirmed = False
        cause.sentence = (
            f"Either of two things gives these replies, and the fields reported cannot tell which. {cause.sentence} "
            f"Or else the engine breaks {' or '.join(names)}."
        )


def _merged(causes: list[Cause]) -> list[Cause]:
    """One for each rule and subject: the same entry may be wrong under several rulesets."""
    merged: dict[tuple[str, str, bool], Cause] = {}
    for cause in causes:
        first = merged.setdefault((cause.rule, cause.subject, "--ruleset" in cause.sentence), cause)
        if cause.sentence not in first.sentence and (cause.is_confirmed or not first.sign):
            first.sentence += f" {cause.sentence}"
            first.is_confirmed &= cause.is_confirmed
    order = list(rules())
    return sorted(
        merged.values(),
        key=lambda c: (
            "--ruleset" not in c.sentence,
            not c.is_confirmed and not c.entry,
            order.index(c.rule),
            c.entry[0] if c.entry else 0,
        ),
    )

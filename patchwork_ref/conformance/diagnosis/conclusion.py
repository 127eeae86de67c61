"""All that the evidence says: the causes, and the rules that they leave in doubt."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from patchwork_ref.conformance.diagnosis.causes import (
    Cause,
    Site,
    deviation_causes,
    weigh,
)
from patchwork_ref.conformance.diagnosis.figures import (
    by_formula,
    figure_causes,
    nearest_edition,
    never_allowed,
    resetting,
)
from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.diagnosis.likely import Unexplained
from patchwork_ref.conformance.diagnosis.rivals import least_assuming, rivals, simplify
from patchwork_ref.conformance.diagnosis.symptoms import field_of, place_of, signs_of, symptom
from patchwork_ref.conformance.variant import REFERENCE, Variant, figure
from patchwork_ref.formats.rulebook import rules, section_of
from patchwork_ref.formats.rulesets import is_builtin
from patchwork_ref.game.ruleset import Ruleset


@dataclass
class Conclusion:
    causes: list[Cause]
    doubted: set[str]
    # Replies that differ from the reference with only the confirmed deviations.
    unexplained: int
    plays: str = ""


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
    if not preferred:
        simplify(fit)
    causes, unknown = _borne_out(fit, rulesets, declared, reported, preferred)
    doubted = _suspected((Site(r, d) for r in fit.differing() for d in r.differences), reported)
    for cause in causes:
        doubted.update(cause.also)
        if not cause.is_figure:
            doubted.update(
                r for r in _suspected(cause.sites, reported) if section_of(r) == section_of(cause.rule)
            )
        if cause.is_confirmed and not cause.entry and not preferred and len(cause.removal.figures) < 2:
            _note_rivals(cause, fit, doubted)
    unconfirmed = [cause for cause in causes if not cause.is_confirmed]
    for cause in unknown:
        # One cause may show in several fields, or be in part what a deviation does.
        kin = (
            other
            for other in unconfirmed
            if section_of(other.rule) == section_of(cause.rule) and not other.subject
        )
        if twin := next(kin, None):
            twin.also += (cause.rule,)
        else:
            causes.append(cause)
            unconfirmed.append(cause)
    confirmed, referees = _without(unconfirmed, fit.variant), fit.differing()
    if confirmed != fit.variant:
        referees = [fit.judge(confirmed, trace).hear_all() for trace in fit.referees]
    unexplained = sum(len({difference.index for difference in referee.differences}) for referee in referees)
    editions = ((ruleset, nearest_edition(ruleset, fit.variant.table(ruleset))) for ruleset in rulesets)
    plays = next((edition.name for ruleset, edition in editions if edition != ruleset), "")
    return Conclusion(_merged(causes), doubted, unexplained, plays)


def _borne_out(
    fit: Fit,
    rulesets: Sequence[Ruleset],
    declared: Mapping[str, Ruleset],
    reported: Collection[str],
    preferred: Collection[str],
) -> tuple[list[Cause], list[Cause]]:
    """The causes that stand, and the likely ones. Where a cause falls, its replies are described as they are."""
    for ruleset in rulesets:
        claimed = declared.get(ruleset.name) or nearest_edition(ruleset, fit.variant.table(ruleset))
        variant = fit.variant if declared else never_allowed(fit, ruleset)
        fit.adopt(resetting(ruleset, claimed, by_formula(claimed, variant.table(ruleset))).applied(variant))
    while True:
        tables = ((ruleset, fit.variant.table(ruleset)) for ruleset in rulesets)
        causes = [c for pair in tables for c in figure_causes(*pair, bool(declared), "listed" in reported)]
        causes = [weigh(cause, fit) for cause in (*causes, *deviation_causes(fit))]
        rest = Unexplained(list(fit.referees.values()), reported, preferred)
        explained = {place_of(*site) for cause in causes for site in cause.sites} if rest.fields else set()
        fallen = [c for c in causes if c.is_refuted]
        fallen += [c for c in causes if c.sites and rest.could_account_for(c, explained)]
        fallen = fallen or _makeshifts(causes, rest, fit, reported)
        if (variant := _without(fallen, fit.variant)) == fit.variant:
            break
        fit.adopt(variant)
    for cause in (cause for cause in causes if cause.misses):
        fits = f"in {len(cause.sites)} of the {len(cause.sites) + cause.misses} places where it would matter"
        cause.sentence = (
            f"The replies fit this {fits}: {cause.sentence}"
            if cause.is_figure
            else f"A known deviation from this rule fits the replies {fits}, and none fits them all."
        )
    unknown = rest.causes
    is_excused = all(map(is_builtin, rulesets)) and len(causes + unknown) > 1
    return [cause for cause in causes if cause.sites and not (is_excused and cause.is_knock_on)], unknown


def _makeshifts(
    causes: Sequence[Cause], rest: Unexplained, fit: Fit, reported: Collection[str]
) -> list[Cause]:
    """Figures and partial fits can each absorb a piece of one unknown fault, whose pattern shows without them."""
    for field in rest.named_fields:
        of_field = [c for c in causes if 2 * sum(field_of(*site) == field for site in c.sites) > len(c.sites)]
        weak = [c for c in of_field if c.misses or (c.is_figure and not c.is_edition)]
        for suspects in dict.fromkeys([tuple(weak), tuple(of_field)]) if weak else ():
            variant = _without(suspects, fit.variant)
            referees = [fit.judge(variant, trace).hear_all() for trace in fit.referees]
            if Unexplained(referees, reported, ()).is_one_pattern(field):
                return list(suspects)
    return []


def _without(causes: Iterable[Cause], start: Variant) -> Variant:
    variant = start
    for removal in (cause.removal for cause in causes):
        for key, value in removal.figures:
            assert removal.ruleset
            if isinstance(value, tuple):
                # Several causes may each move one mark of the same track.
                was, now = ({*figure(v.table(removal.ruleset), key)} for v in (start, variant))
                value = tuple(sorted(now - (was - {*value}) | ({*value} - was)))
            variant = variant.with_figure(removal.ruleset, key, value)
        variant = removal._replace(figures=()).applied(variant)
    return variant


def _note_rivals(cause: Cause, fit: Fit, doubted: set[str]) -> None:
    others = rivals(cause, fit)
    doubted.update(other.rule for other in others)
    # Where one rule implies the other, there is nothing to choose between.
    if names := sorted(
        {other.rule for other in others if cause.rule not in (other.added.also if other.added else ())}
        - {*cause.also}
    ):
        cause.is_confirmed = False
        if cause.removal.dropped and (simpler := least_assuming(cause, others, fit)):
            doubted.add(cause.rule)
            names = sorted({*names, cause.rule} - {simpler.rule})
            cause.rule, cause.sentence = simpler.rule, simpler.sentence
        cause.sentence = (
            f"Either of two things gives these replies, and the fields reported cannot tell which. {cause.sentence} "
            f"Or else the engine breaks {' or '.join(names)}."
        )


def _merged(causes: list[Cause]) -> list[Cause]:
    """One for each rule and subject: the same entry may be wrong under several rulesets."""
    merged: dict[tuple[str, str, bool], Cause] = {}
    for cause in causes:
        first = merged.setdefault((cause.rule, cause.subject, cause.is_edition), cause)
        if cause.sentence not in first.sentence and (cause.is_confirmed or not first.sign):
            first.sentence += f" {cause.sentence}"
            first.is_confirmed &= cause.is_confirmed
    order = list(rules())
    return sorted(
        merged.values(),
        key=lambda c: (
            not c.is_edition,
            not c.is_confirmed and not c.entry,
            order.index(c.rule),
            c.entry[0] if c.entry else 0,
        ),
    )

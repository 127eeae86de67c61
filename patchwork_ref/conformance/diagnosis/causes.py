"""Turns a fitted variant into causes, each confirmed against all the evidence or else called likely."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.fit import Change, Fit, gains_and_losses
from patchwork_ref.conformance.diagnosis.knowledge import FIGURES, Clue, Sign
from patchwork_ref.conformance.play.referee import Difference, Referee
from patchwork_ref.conformance.variant import NEVER, PATCH_FIGURES, Key, changed_keys, figure, same_figure
from patchwork_ref.formats.rulesets import builtin_rulesets, is_builtin
from patchwork_ref.game.quilt import Shape
from patchwork_ref.game.ruleset import Ruleset

# When the same figure is wrong for more than this share of the patches, the step is at fault and not the table.
WHOLE_COLUMN = 5 / 6
_STEP_OF_COLUMN = {
    "cost": "buy.pay",
    "time": "buy.time",
    "income": "income.whole-quilt",
    "shape": "patch.ids",
}
_NAMES = {
    "start_buttons": "Players start with {} buttons, not {}.",
    "last_space": "The track ends on space {}, not {}.",
    "offer_size": "{} patches are on offer, not {}.",
    "tile_side": "The tile needs a square of side {}, not {}.",
    "tile_points": "The tile scores {}, not {}.",
    "empty_penalty": "An empty cell costs {}, not {}.",
}


class Site(NamedTuple):
    referee: Referee
    difference: Difference


@dataclass
class Cause:
    """`removal` takes it out of the variant. Its `sites` are the differences that there then are."""

    rule: str
    sentence: str
    removal: Change
    subject: str = ""
    is_confirmed: bool = True
    also: tuple[str, ...] = ()
    sites: list[Site] = field(default_factory=list)
    # Whether the steps round it follow the rules, as they do round a wrong entry of a table.
    is_figure: bool = False
    # For a wrong entry of the patch table: the patch, the figure's name, ours and the engine's.
    entry: tuple[int, str, object, object] | None = None
    # For a likely cause, where it shows.
    sign: Sign | None = None
    # Places where it matters, and the engine's reply is still another.
    misses: int = 0


def nearest_edition(ruleset: Ruleset, table: Ruleset) -> Ruleset:
    editions = [ruleset, *(builtin_rulesets().values() if is_builtin(ruleset) else ())]

    def distance(edition: Ruleset) -> int:
        return sum(key != ("leather", 0) for key in changed_keys(edition, table)) + len(
            {*edition.leather} ^ {*table.leather}
        )

    return min(editions, key=distance)


def shown(value: object) -> object:
    return "/".join(value.rows) if isinstance(value, Shape) else value


def _resetting(ruleset: Ruleset, edition: Ruleset, keys: Sequence[Key]) -> Change:
    return Change(ruleset=ruleset, figures=tuple((key, figure(edition, key)) for key in keys))


def figure_causes(
    ruleset: Ruleset, table: Ruleset, has_own_ids: bool, lists: bool = False
) -> Iterator[Cause]:
    edition = nearest_edition(ruleset, table)
    keys = changed_keys(edition, table)
    if edition != ruleset:
        shared = [key for key in changed_keys(ruleset, edition) if key[1] in (0, *table.patch)]
        shared = [key for key in shared if key not in keys or not key[1]]
        rules = tuple(dict.fromkeys(FIGURES[name] for name, _ in shared))
        sentence = (
            f"The engine plays the {edition.name} ruleset, not {ruleset.name}. Check it with --ruleset {edition.name}, "
            f'or have it answer hello with "rulesets": ["{edition.name}"].'
        )
        yield Cause(rules[0], sentence, _resetting(ruleset, ruleset, shared), also=rules, is_figure=True)
    if not has_own_ids:
        for cause in _whole_table(ruleset, edition, table, keys):
            keys = [key for key in keys if key not in dict(cause.removal.figures)]
            yield cause
    for key in keys:
        (name, patch), ours, theirs = key, figure(edition, key), figure(table, key)
        removal = _resetting(ruleset, edition, [key])
        if theirs == NEVER:
            sentence = f"Patch {patch} is never allowed, in any placement that was tried."
            # An engine that lists its moves would have shown another shape.
            rule, also = "patch.cost" if lists else "patch.shape", ("patch.cost", "patch.shape", "patch.ids")
            yield Cause(rule, sentence, removal, f"patch {patch}", False, also, is_figure=True)
        elif patch:
            sentence = f"Patch {patch} has the {name} {shown(theirs)}, not {shown(ours)}."
            entry = patch, name, shown(ours), shown(theirs)
            yield Cause(FIGURES[name], sentence, removal, f"patch {patch}", is_figure=True, entry=entry)
        elif name in _NAMES:
            yield Cause(FIGURES[name], _NAMES[name].format(theirs, ours), removal)
        else:
            yield from _track_causes(ruleset, name, ours, theirs)


def _whole_table(ruleset: Ruleset, edition: Ruleset, table: Ruleset, keys: list[Key]) -> Iterator[Cause]:
    def is_another(number: int) -> bool:
        figures = [figure(table, (name, number)) for name in PATCH_FIGURES]
        others = (
            [getattr(patch, name) for name in PATCH_FIGURES]
            for patch in edition.patches
            if patch.id != number
        )
        return any(all(map(same_figure, figures, other)) for other in others)

    swapped = [
        number for number in dict.fromkeys(number for _, number in keys if number) if is_another(number)
    ]
    never = [key for key in keys if figure(table, key) == NEVER]
    if len(never) > len(edition.patches) // 2:
        sentence = f"{len(never)} patches are never allowed. If the engine has its own ids, declare its table in hello."
        removal = _resetting(ruleset, edition, [key for key in keys if key[1]])
        yield Cause(
            "patch.ids",
            sentence,
            removal,
            "",
            False,
            tuple(FIGURES[name] for name in PATCH_FIGURES),
            is_figure=True,
        )
        return
    if len(swapped) > 1:
        most = len(swapped) > len(edition.patches) // 2
        sentence = (
            f"The engine numbers {len(swapped)} patches differently, such as patch {swapped[0]}. "
            "Declare its table in the reply to hello, and it keeps its own ids."
        )
        removal = _resetting(
            ruleset, edition, [key for key in keys if key[1] in swapped or (most and key[1])]
        )
        yield Cause(
            "patch.ids",
            sentence,
            removal,
            also=tuple(FIGURES[name] for name in PATCH_FIGURES),
            is_figure=True,
        )
        return
    for name, rule in _STEP_OF_COLUMN.items():
        if len(column := [key for key in keys if key[0] == name]) > WHOLE_COLUMN * len(edition.patches):
            sentence = f"The {name} is wrong for {len(column)} of the {len(edition.patches)} patches."
            yield Cause(
                rule,
                sentence,
                _resetting(ruleset, edition, column),
                is_confirmed=False,
                also=(FIGURES[name],),
            )


def _track_causes(
    ruleset: Ruleset, name: str, ours: tuple[int, ...], theirs: tuple[int, ...]
) -> Iterator[Cause]:
    noun = "payday" if name == "paydays" else "leather"

    def cause(sentence: str, spaces: Sequence[int], subject: str = "") -> Cause:
        removal = Change(ruleset=ruleset, figures=(((name, 0), tuple(sorted(spaces))),))
        return Cause(FIGURES[name], sentence, removal, subject, is_figure=True)

    missing, extra = sorted({*ours} - {*theirs}), sorted({*theirs} - {*ours})
    if len(missing) > max(2, len(ours) // 2):
        where = f"is on {', '.join(map(str, theirs))}" if theirs else "is on no space"
        yield cause(
            f"The {noun} {where}, not on {', '.join(map(str, ours))}.".replace("payday is", "paydays are"),
            ours,
        )
        return
    for space in missing:
        near = [other for other in extra if abs(other - space) <= 3][:1]
        extra = [other for other in extra if other not in near]
        sentence = f"The {noun} of space {space} is {f'on {near[0]}' if near else 'missing'}."
        yield cause(sentence, [*({*theirs} - {*near}), space], f"space {space}")
    for space in extra:
        yield cause(
            f"Space {space} has {'a payday' if noun == 'payday' else noun}, and should not.",
            [*({*theirs} - {space})],
            f"space {space}",
        )


def deviation_causes(fit: Fit) -> Iterator[Cause]:
    for own in fit.variant.deviations:
        yield Cause(own.rule, own.sentence, Change(dropped=own), also=own.also)


def weigh(cause: Cause, fit: Fit) -> Cause:
    """Finds where the cause matters, and whether the engine bears it out in all those places."""
    without = cause.removal.applied(fit.variant)
    missed = Counter[str]()
    for trace, referee in fit.referees.items():
        if cause.removal.touches(trace):
            other = fit.judge(without, trace).hear_all()
            hits, _ = gains_and_losses(other, referee)
            cause.sites += [Site(other, hit) for hit in hits]
            if referee.differences:
                same = {(d.site, str(d.expected)) for d in other.differences}
                judged = (d for d in referee.differences if d.index < len(other.plies))
                missed.update(d.field for d in judged if (d.site, str(d.expected)) not in same)
    # It matters in the fields where it explains something. In others, it only changes what a second fault does.
    cause.misses = sum(missed[name] for name in {site.difference.field for site in cause.sites})
    cause.is_confirmed &= not cause.misses
    return cause


def _is_vague(change: Change) -> bool:
    return change.added.is_knock_on if change.added else change.figures[0][1] == NEVER


def rivals(cause: Cause, fit: Fit) -> list[Change]:
    """Other changes, under other rules, that give just the same replies."""
    without, (referee, difference) = (
        cause.removal.applied(fit.variant),
        min(cause.sites, key=lambda s: s.difference.ply),
    )
    clue = Clue(referee, difference, fit.referees.values())
    traces = dict.fromkeys([*(site.referee.trace for site in cause.sites), *fit.referees])

    def is_as_good(change: Change) -> bool:
        variant = change.applied(without)
        return not any(gains_and_losses(fit.referees[t], fit.judge(variant, t).hear_all())[1] for t in traces)

    others = (c for c in fit.changes(clue, without) if c.rule not in ("", cause.rule) and not c.dropped)
    others = (c for c in others if not _is_vague(c) and fit.removes(c, without, clue))
    return list(islice(filter(is_as_good, others), 4))

"""Says how an engine's figures differ from ours: another edition, other ids, a formula, or single slips."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from patchwork_ref.conformance.diagnosis.causes import Cause, Site
from patchwork_ref.conformance.diagnosis.changes import Change, entries
from patchwork_ref.conformance.diagnosis.fit import SAMPLE, Fit
from patchwork_ref.conformance.diagnosis.knowledge import FIGURES, Clue
from patchwork_ref.conformance.diagnosis.sections.patch import other_patches
from patchwork_ref.conformance.variant import (
    LEGALITY,
    NEVER,
    PATCH_FIGURES,
    Key,
    Variant,
    changed_keys,
    figure,
    same_figure,
)
from patchwork_ref.formats.rulesets import builtin_rulesets, is_builtin
from patchwork_ref.game.quilt import Shape
from patchwork_ref.game.ruleset import Patch, Ruleset

_OF_TABLE = tuple(FIGURES[name] for name in PATCH_FIGURES)
_NAMES = {
    "start_buttons": "Players start with {} buttons, not {}.",
    "last_space": "The track ends on space {}, not {}.",
    "offer_size": "The number of patches on offer is {}, not {}.",
    "tile_side": "The tile needs a square of side {}, not {}.",
    "tile_points": "The tile scores {}, not {}.",
    "empty_penalty": "An empty cell costs {}, not {}.",
}


def nearest_edition(ruleset: Ruleset, table: Ruleset) -> Ruleset:
    def is_in_place_of_file(edition: Ruleset) -> bool:
        """An engine that takes some of a file's figures is not told that it ignores the file."""
        keys = changed_keys(ruleset, edition)
        return len(keys) > 1 and {*keys}.isdisjoint(changed_keys(edition, table))

    others = builtin_rulesets().values()
    editions = [ruleset, *(others if is_builtin(ruleset) else filter(is_in_place_of_file, others))]

    def distance(edition: Ruleset) -> int:
        return sum(key != ("leather", 0) for key in changed_keys(edition, table)) + len(
            {*edition.leather} ^ {*table.leather}
        )

    return min(editions, key=distance)


def shown(value: object) -> object:
    return "/".join(value.rows) if isinstance(value, Shape) else value


def resetting(ruleset: Ruleset, edition: Ruleset, keys: Sequence[Key]) -> Change:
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
        remedy = (
            f'answer hello with "rulesets": ["{edition.name}"]'
            if is_builtin(ruleset)
            else "take its figures from `rules` in `start`"
        )
        sentence = (
            f"The engine plays the {edition.name} ruleset, not {ruleset.name}. "
            f"Check it with --ruleset {edition.name}, or have it {remedy}."
        )
        yield Cause(
            rules[0],
            sentence,
            resetting(ruleset, ruleset, shared),
            also=rules,
            is_figure=True,
            is_edition=True,
        )
    if not has_own_ids:
        for cause in _other_ids(ruleset, edition, table, keys):
            keys = [key for key in keys if key not in dict(cause.removal.figures)]
            yield cause
    for key in keys:
        (name, patch), ours, theirs = key, figure(edition, key), figure(table, key)
        removal = resetting(ruleset, edition, [key])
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


def renumbering(fit: Fit) -> tuple[Change, Site] | None:
    """If most ids stand for other patches, no single change helps much. This one changes them all."""
    found: dict[Ruleset, dict[int, tuple[Patch, Site]]] = {}
    for site in (Site(r, difference) for r in fit.differing() for difference in r.differences[:SAMPLE]):
        for entry in other_patches(Clue(*site, fit.referees)):
            found.setdefault(site.referee.trace.ruleset, {}).setdefault(entry.id, (entry, site))
    for ruleset, meant in found.items():
        if len(meant) > len(ruleset.patches) // 2:
            return entries(ruleset, [entry for entry, _ in meant.values()]), next(iter(meant.values()))[1]
    return None


def never_allowed(fit: Fit, ruleset: Ruleset) -> Variant:
    """If most patches could never be bought, the ids are in doubt, and so is every other reason for a refusal."""
    variant = fit.variant
    if all(patch.cost != NEVER for patch in variant.table(ruleset).patches):
        return variant
    seen = [trace.figures for trace in fit.referees if trace.ruleset == ruleset]
    allowed, refused = ({patch for sides in seen for patch, _ in sides[side]} for side in (0, 1))
    if len(never := (refused - allowed) & variant.table(ruleset).patch.keys()) <= len(ruleset.patches) // 2:
        return variant
    circles = (deviation for deviation in variant.deviations if deviation.rule == "setup.circle")
    variant = variant.without(*variant.replacing(*LEGALITY, "take", "sew"), *circles)
    return Change(ruleset=ruleset, figures=tuple((("cost", n), NEVER) for n in never)).applied(variant)


def by_formula(claimed: Ruleset, table: Ruleset) -> list[Key]:
    """The wrong entries that follow from the right ones. For those a step is at fault, and not the table."""
    found = []
    for name in ("cost", "time", "income"):
        column = {patch: getattr(table.patch.get(patch.id, patch), name) for patch in claimed.patches}
        column = {patch: theirs for patch, theirs in column.items() if theirs != NEVER}
        wrong = {patch: theirs for patch, theirs in column.items() if theirs != getattr(patch, name)}
        if _is_a_sum(wrong, len(claimed.patches) // 2) or _goes_by_value(column, name):
            found += [(name, patch.id) for patch in wrong]
    return found


def _is_a_sum(wrong: Mapping[Patch, int], more_than: int) -> bool:
    return len(wrong) > more_than and any(
        max(Counter(theirs - a * p.cost - b * p.time - c * p.income for p, theirs in wrong.items()).values())
        > more_than
        for a, b, c in product(range(-1, 3), repeat=3)
    )


def _goes_by_value(column: Mapping[Patch, int], name: str) -> bool:
    """Whether all patches with one true figure have one figure in the engine, too often to be separate slips."""
    pairs = Counter((getattr(patch, name), theirs) for patch, theirs in column.items())
    repeats = sum(count - 1 for (ours, theirs), count in pairs.items() if ours != theirs)
    return len(dict(pairs.keys())) == len(pairs) and repeats > 1


def _other_ids(ruleset: Ruleset, edition: Ruleset, table: Ruleset, keys: list[Key]) -> Iterator[Cause]:
    def is_another(number: int) -> bool:
        return any(
            other.id != number and not _unlike(other, table.patch[number]) for other in edition.patches
        )

    swapped = [
        number for number in dict.fromkeys(number for _, number in keys if number) if is_another(number)
    ]
    never, half = [key for key in keys if figure(table, key) == NEVER], len(edition.patches) // 2
    removal = resetting(
        ruleset,
        edition,
        [k for k in keys if k[1] in swapped or (k[1] and max(len(swapped), len(never)) > half)],
    )
    if len(never) > half:
        sentence = f"{len(never)} patches are never allowed. If the engine has its own ids, declare its table in hello."
        yield Cause("patch.ids", sentence, removal, is_confirmed=False, also=_OF_TABLE, is_figure=True)
    elif len(swapped) > 1:
        sentence = (
            f"The engine numbers {len(swapped)} patches differently, such as patch {swapped[0]}. "
            "Declare its table in the reply to hello, and it keeps its own ids."
        )
        yield Cause("patch.ids", sentence, removal, also=_OF_TABLE, is_figure=True)
        yield from _slips_among(ruleset, edition, table) if len(swapped) > half else ()


def _unlike(one: Patch, other: Patch) -> list[str]:
    return [name for name in PATCH_FIGURES if not same_figure(getattr(one, name), getattr(other, name))]


def _slips_among(ruleset: Ruleset, edition: Ruleset, table: Ruleset) -> Iterator[Cause]:
    """Under other ids, a wrong entry is one figure away from a patch that no other id stands for."""
    lacking = [ours for ours in edition.patches if all(_unlike(ours, theirs) for theirs in table.patches)]
    for theirs in table.patches:
        is_stray = theirs.cost != NEVER and all(_unlike(other, theirs) for other in edition.patches)
        near = [ours for ours in lacking if len(_unlike(ours, theirs)) == 1]
        # Near two patches, it is not known which figure is wrong: it may be one that the engine never shows.
        if is_stray and len(near) == 1:
            ours, (name,) = near[0], _unlike(near[0], theirs)
            right, wrong = getattr(ours, name), getattr(theirs, name)
            sentence = f"Patch {ours.id}, the engine's {theirs.id}, has the {name} {shown(wrong)}, not {shown(right)}."
            removal = Change(ruleset=ruleset, figures=(((name, theirs.id), right),))
            entry = ours.id, name, shown(right), shown(wrong)
            yield Cause(FIGURES[name], sentence, removal, f"patch {ours.id}", is_figure=True, entry=entry)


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

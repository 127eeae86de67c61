"""A variant as the claims that it makes about an engine, each with its sentence and its price."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from patchwork_ref.conformance.diagnosis.changes import Change, setting
from patchwork_ref.conformance.diagnosis.knowledge import RULE_OF_FIGURE
from patchwork_ref.conformance.model.fields import Flow
from patchwork_ref.conformance.model.variant import (
    PATCH_FIGURES,
    Key,
    Variant,
    changed_keys,
    figure,
    same_figure,
)
from patchwork_ref.conformance.report import Failure
from patchwork_ref.formats.rulesets import builtin_rulesets, is_builtin
from patchwork_ref.game.quilt import Shape
from patchwork_ref.game.ruleset import Patch, Ruleset

# A claim is worth making for one reply, since a rare corner may give no more. Confirming it is what takes many.
CLAIM, NARROWED_CLAIM, UNEXPLAINED = 2, 3, 4
# A mark of the track that is this near to where it should be has been moved, and is one claim.
_NEAR = 3
_SENTENCES = {
    "start_buttons": "Players start with {} buttons, not {}.",
    "last_space": "The track ends on space {}, not {}.",
    "offer_size": "The number of patches on offer is {}, not {}.",
    "tile_side": "The tile needs a square of side {}, not {}.",
    "tile_points": "The tile scores {}, not {}.",
    "empty_penalty": "An empty cell costs {}, not {}.",
}


@dataclass(frozen=True)
class Claim:
    rule: str
    sentence: str
    # What takes it out of the variant, in each ruleset that it holds for.
    removal: tuple[Change, ...] = field(compare=False)
    subject: str = ""
    # Other rules that it may break too, or keep out of sight.
    also: tuple[str, ...] = ()
    price: int = CLAIM
    # For a wrong figure of a patch: the patch, the figure's name, ours and the engine's.
    entry: tuple[int, str, object, object] | None = None
    # For a wrong mark of the track: what it is, our space and the engine's.
    mark: tuple[str, int | None, int | None] | None = None
    # The ruleset that the engine plays, if the claim is that it plays another.
    edition: str = ""

    def without(self, variant: Variant) -> Variant:
        for change in self.removal:
            variant = change.applied(variant)
        return variant

    def put_to(self, failure: Failure) -> Failure:
        said = {"hint": self.sentence, "subject": self.subject, "entry": self.entry, "mark": self.mark}
        return replace(failure, **said, is_deviation=True, is_edition=bool(self.edition))  # type: ignore[arg-type]

    @property
    def flow(self) -> Flow:
        return self.removal[0].flow

    @property
    def steps(self) -> frozenset[str]:
        return frozenset(deviation.steps if (deviation := self.removal[0].dropped) else ())

    @property
    def is_knock_on(self) -> bool:
        return bool((deviation := self.removal[0].dropped) and deviation.is_knock_on)


def claims_of(variant: Variant, rulesets: Sequence[Ruleset], has_own_ids: bool) -> list[Claim]:
    merged: dict[Claim, Claim] = {}
    for claim in (
        c for ruleset in rulesets for c in _of_figures(ruleset, variant.table(ruleset), has_own_ids)
    ):
        merged[claim] = (
            replace(claim, removal=merged[claim].removal + claim.removal) if claim in merged else claim
        )
    return [
        *merged.values(),
        *(
            Claim(
                own.rule,
                own.sentence,
                (Change(dropped=own),),
                "",
                own.also,
                NARROWED_CLAIM if own.is_narrowed else CLAIM,
            )
            for own in variant.deviations
        ),
    ]


def without_all(
    variant: Variant, claims: Iterable[Claim], claims_in: Callable[[Variant], list[Claim]]
) -> Variant:
    """The removal of one mark of the track names all the others, so each removal is worked out anew."""
    for gone in claims:
        variant = next((claim.without(variant) for claim in claims_in(variant) if claim == gone), variant)
    return variant


def written(value: object) -> object:
    return "/".join(value.rows) if isinstance(value, Shape) else value


def nearest_edition(ruleset: Ruleset, table: Ruleset) -> Ruleset:
    def is_in_place_of_file(edition: Ruleset) -> bool:
        """An engine that takes some of a file's figures is not told that it ignores the file."""
        keys = changed_keys(ruleset, edition)
        return len(keys) > 1 and {*keys}.isdisjoint(changed_keys(edition, table))

    def distance(edition: Ruleset) -> int:
        others = sum(key != ("leather", 0) for key in changed_keys(edition, table))
        return others + len({*edition.leather} ^ {*table.leather})

    others = builtin_rulesets().values()
    return min(
        [ruleset, *(others if is_builtin(ruleset) else filter(is_in_place_of_file, others))], key=distance
    )


def _of_figures(ruleset: Ruleset, table: Ruleset, has_own_ids: bool) -> Iterator[Claim]:
    if table is ruleset:
        return
    edition = nearest_edition(ruleset, table)
    keys = changed_keys(edition, table)
    if edition != ruleset:
        shared = [key for key in changed_keys(ruleset, edition) if not key[1] or key not in keys]
        yield _of_edition(ruleset, edition, [key for key in shared if key[1] in (0, *table.patch)])
    if not has_own_ids and (claim := _of_ids(ruleset, edition, table, keys)):
        keys = [key for key in keys if key not in dict(claim.removal[0].figures)]
        yield claim
    for key in keys:
        (name, patch), ours, theirs = key, written(figure(edition, key)), written(figure(table, key))
        rule, removal = RULE_OF_FIGURE[name], (setting(ruleset, edition, [key]),)
        if patch:
            sentence = f"Patch {patch} has the {name} {theirs}, not {ours}."
            yield Claim(rule, sentence, removal, f"patch {patch}", entry=(patch, name, ours, theirs))
        elif name in _SENTENCES:
            yield Claim(rule, _SENTENCES[name].format(theirs, ours), removal)
        else:
            yield from _of_track(ruleset, name, figure(edition, key), figure(table, key))


def _of_edition(ruleset: Ruleset, edition: Ruleset, keys: Sequence[Key]) -> Claim:
    rules = tuple(dict.fromkeys(RULE_OF_FIGURE[name] for name, _ in keys))
    remedy = "take its figures from `rules` in `start`"
    if is_builtin(ruleset):
        remedy = f'answer hello with "rulesets": ["{edition.name}"]'
    sentence = (
        f"It plays the {edition.name} ruleset, not {ruleset.name}. "
        f"Check it with --ruleset {edition.name}, or have it {remedy}."
    )
    return Claim(rules[0], sentence, (setting(ruleset, ruleset, keys),), also=rules, edition=edition.name)


def _of_ids(ruleset: Ruleset, edition: Ruleset, table: Ruleset, keys: Sequence[Key]) -> Claim | None:
    def is_another(patch: Patch) -> bool:
        return any(
            other.id != patch.id
            and all(same_figure(getattr(other, n), getattr(patch, n)) for n in PATCH_FIGURES)
            for other in edition.patches
        )

    wrong = list(dict.fromkeys(number for _, number in keys if number))
    if len(moved := [number for number in wrong if is_another(table.patch[number])]) < 2:
        return None
    removal = setting(ruleset, edition, [key for key in keys if key[1] in moved])
    sentence = "Some ids stand for other patches. Declare its table in the reply to hello, and it keeps them."
    also = tuple(RULE_OF_FIGURE[name] for name in PATCH_FIGURES)
    return Claim("patch.ids", sentence, (removal,), also=also, price=CLAIM * len(moved))


def _of_track(ruleset: Ruleset, name: str, ours: tuple[int, ...], theirs: tuple[int, ...]) -> Iterator[Claim]:
    noun, rule = name.removesuffix("s"), RULE_OF_FIGURE[name]

    def back_to(spaces: set[int]) -> tuple[Change]:
        return (Change(ruleset=ruleset, figures=(((name, 0), tuple(sorted(spaces))),)),)

    shifts = {their - our for our, their in zip(ours, theirs, strict=False)}
    if len(ours) > 1 and (not theirs or (len(theirs) == len(ours) and len(shifts) == 1)):
        mine, right = (", ".join(map(str, spaces)) for spaces in (theirs, ours))
        sentence = f"Its {noun} spaces are {mine}, not {right}." if theirs else f"No space has {name}."
        yield Claim(rule, sentence, back_to({*ours}))
        return
    extra = sorted({*theirs} - {*ours})
    for space in sorted({*ours} - {*theirs}):
        near = [other for other in extra if abs(other - space) <= _NEAR][:1]
        extra = [other for other in extra if other not in near]
        sentence = f"The {noun} of space {space} is {f'on {near[0]}' if near else 'missing'}."
        mark = noun, space, near[0] if near else None
        yield Claim(rule, sentence, back_to({*theirs, space} - {*near}), f"space {space}", mark=mark)
    for space in extra:
        sentence = f"Space {space} is a {noun} space, and should not be."
        yield Claim(rule, sentence, back_to({*theirs} - {space}), f"space {space}", mark=(noun, None, space))


def by_formula(ours: Ruleset, theirs: Ruleset) -> list[Key]:
    """The wrong entries that follow from the right ones. A faulty step would give them just as well."""
    found = []
    for name in ("cost", "time", "income"):
        column = {patch: getattr(theirs.patch.get(patch.id, patch), name) for patch in ours.patches}
        wrong = {patch: value for patch, value in column.items() if value != getattr(patch, name)}
        if _is_a_sum(wrong, len(ours.patches) // 2) or _goes_by_value(column, name):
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

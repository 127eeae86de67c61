"""Hypotheses about figures: a number, a shape, a mark on the track, or a whole other edition."""

from collections.abc import Iterator
from functools import lru_cache

from patchwork_ref.conformance.catalogue.clue import NEAR
from patchwork_ref.conformance.model.figures import MARKS, PATCH_FIGURES, Figure, figures_between, written
from patchwork_ref.conformance.model.variant import REFERENCE, Hypothesis, Variant
from patchwork_ref.formats.rulesets import builtin_rulesets, is_builtin
from patchwork_ref.game.ruleset import Ruleset

_RULES = {
    "start_buttons": "setup.buttons",
    "last_space": "end.token-stops",
    "paydays": "income.paydays",
    "leather": "leather.spaces",
    "offer_size": "buy.next-three",
    "tile_side": "tile.award",
    "tile_points": "score.tile",
    "empty_penalty": "score.empty-cells",
    "patch": "patch.ids",
    **{name: f"patch.{name}" for name in PATCH_FIGURES},
}
_SENTENCES = {
    "start_buttons": "Players start with {} buttons, not {}.",
    "last_space": "The track ends on space {}, not {}.",
    "offer_size": "The number of patches on offer is {}, not {}.",
    "tile_side": "The tile needs a square of side {}, not {}.",
    "tile_points": "The tile scores {}, not {}.",
    "empty_penalty": "An empty cell costs {}, not {}.",
}


def of_figures(ours: Ruleset, theirs: Ruleset) -> Iterator[Hypothesis]:
    """Those that make one ruleset into the other."""
    for figure in figures_between(ours, theirs):
        name, patch, right, own = figure
        if name in MARKS:
            yield from _of_marks(figure, getattr(ours, name), getattr(theirs, name))
        elif name == "patch":
            sentence = f"Patch {patch} is missing." if right else f"Patch {patch} is no patch of the game."
            yield _about(figure, sentence, f"patch {patch}")
        elif patch:
            sentence = f"Patch {patch} has the {name} {written(own)}, not {written(right)}."
            yield _about(figure, sentence, f"patch {patch}")
        else:
            yield _about(figure, _SENTENCES[name].format(own, right))


def _about(figure: Figure, sentence: str, subject: str = "") -> Hypothesis:
    return Hypothesis(_RULES[figure.name], sentence, figures=(figure,), subject=subject)


def _of_marks(figure: Figure, ours: tuple[int, ...], theirs: tuple[int, ...]) -> Iterator[Hypothesis]:
    name, noun = figure.name, figure.name.removesuffix("s")
    is_shifted = len(theirs) == len(ours) and len({b - a for a, b in zip(ours, theirs, strict=True)}) == 1
    if len(ours) > 1 and (is_shifted or not theirs):
        own, right = (", ".join(map(str, spaces)) for spaces in (theirs, ours))
        yield _about(
            figure, f"Its {noun} spaces are {own}, not {right}." if theirs else f"No space has {name}."
        )
        return
    extra = list(figure.theirs)
    for space in figure.ours:
        moved = tuple(other for other in extra if abs(other - space) <= NEAR)[:1]
        extra = [other for other in extra if other not in moved]
        sentence = f"The {noun} of space {space} is {f'on {moved[0]}' if moved else 'missing'}."
        yield _about(Figure(name, 0, (space,), moved), sentence, f"space {space}")
    for space in extra:
        sentence = f"Space {space} is a {noun} space, and should not be."
        yield _about(Figure(name, 0, (), (space,)), sentence, f"space {space}")


@lru_cache(maxsize=8)
def other_editions(ruleset: Ruleset) -> list[Hypothesis]:
    return list(_editions(ruleset))


def _editions(ruleset: Ruleset) -> Iterator[Hypothesis]:
    for edition in builtin_rulesets().values():
        figures = tuple(figure for figure in figures_between(ruleset, edition) if figure.name != "patch")
        rules = tuple(dict.fromkeys(_RULES[figure.name] for figure in figures))
        remedy = f'answer hello with "rulesets": ["{edition.name}"]'
        if not is_builtin(ruleset):
            remedy = "take its figures from `rules` in `start`"
        sentence = (
            f"It plays the {edition.name} ruleset, not {ruleset.name}. "
            f"Check it with --ruleset {edition.name}, or have it {remedy}."
        )
        # A file that changes one figure is told by that figure.
        if figures and (is_builtin(ruleset) or figures[1:]):
            yield Hypothesis(
                rules[0], sentence, {}, figures, also=rules, ruleset=ruleset.name, edition=edition.name
            )


def as_declared(ruleset: Ruleset, declared: Ruleset) -> Variant:
    """The fewest hypotheses that give a declared patch table."""

    def slips(base: Variant) -> Variant:
        return base.adding(*(own for own in of_figures(base.table(ruleset), declared) if own.entry))

    bases = [REFERENCE, *map(REFERENCE.adding, other_editions(ruleset))]
    return min(map(slips, bases), key=lambda variant: len(variant.hypotheses))

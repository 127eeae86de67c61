"""The changes to a variant that might remove one difference."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.knowledge import DEVIATIONS, FITTERS, RULE_OF_FIGURE, Clue
from patchwork_ref.conformance.diagnosis.symptoms import field_of, plain_field
from patchwork_ref.conformance.model.fields import (
    FIGURES,
    LEGALITY,
    RESULT,
    STEPS,
    Fields,
    Flow,
    joined,
    with_effects,
)
from patchwork_ref.conformance.model.variant import (
    PATCH_FIGURES,
    At,
    Deviation,
    Key,
    Variant,
    changed_keys,
    figure,
    same_figure,
)
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import Advance, Buy, Leather
from patchwork_ref.game.ruleset import Patch, Ruleset

_OF_PARTS = LEGALITY | {"convention"}
_OF_SEAT = STEPS.keys() - {"set_up", "reports", "scores", "winner", "tie", "convention"}
_OF_ACTION = _OF_SEAT - LEGALITY - RESULT
# An engine often has the same logic in two places, and gets only one of them wrong.
_PLACES: list[tuple[Collection[str], str, Callable[[At], bool]]] = [
    (_OF_PARTS, "when a move is played, not in the list", lambda at: at.match.asking == "play"),
    (_OF_PARTS, "in the list of moves", lambda at: at.match.asking == "moves"),
    (RESULT, "in the scores, not for the winner", lambda at: at.match.asking == "scores"),
    (RESULT, "for the winner, not in the scores", lambda at: at.match.asking == "winner"),
    ({"set_up"}, "in the engine's own deal", lambda at: at.match.asking == "deal"),
    ({"set_up"}, "after `start`, not in the engine's own deal", lambda at: at.match.asking == "start"),
    (_OF_ACTION, "on a purchase", lambda at: isinstance(at.match.playing, Buy)),
    (_OF_ACTION, "on an advance", lambda at: isinstance(at.match.playing, Advance)),
    (_OF_ACTION, "on sewing leather", lambda at: isinstance(at.match.playing, Leather)),
    (_OF_SEAT, "for player 0", lambda at: getattr(at, "seat", at.turn) == 0),
    (_OF_SEAT, "for player 1", lambda at: getattr(at, "seat", at.turn) == 1),
]


class Change(NamedTuple):
    """A figure belongs to one ruleset, and a deviation to all."""

    added: Deviation | None = None
    dropped: Deviation | None = None
    ruleset: Ruleset | None = None
    figures: tuple[tuple[Key, object], ...] = ()

    def applied(self, variant: Variant) -> Variant:
        for key, value in self.figures:
            assert self.ruleset
            variant = variant.with_figure(self.ruleset, key, value)
        variant = variant.without(self.dropped) if self.dropped else variant
        return variant.adding(self.added) if self.added else variant

    @property
    def rule(self) -> str:
        return (
            self.added.rule if self.added else RULE_OF_FIGURE[self.figures[0][0][0]] if self.figures else ""
        )

    @property
    def is_entry(self) -> bool:
        return any(patch for (_, patch), _ in self.figures)

    @property
    def flow(self) -> Flow:
        flows = [flow_of(deviation) for deviation in (self.added, self.dropped) if deviation]
        return joined([*flows, *(FIGURES[name] for (name, _), _ in self.figures)])


def flow_of(deviation: Deviation) -> Flow:
    return joined(STEPS[step] for step in deviation.steps)


def setting(ruleset: Ruleset, source: Ruleset, keys: Collection[Key]) -> Change:
    return Change(ruleset=ruleset, figures=tuple((key, figure(source, key)) for key in keys))


def may_differ(one: Variant, other: Variant) -> Callable[[Trace], bool]:
    """Tells the games in which two variants may give other replies."""
    if one.deviations != other.deviations:
        return lambda trace: True
    patches: dict[str, set[int]] = {}

    def touches(trace: Trace) -> bool:
        if (name := trace.ruleset.name) not in patches:
            keys = changed_keys(one.table(trace.ruleset), other.table(trace.ruleset))
            patches[name] = {patch for _, patch in keys}
        # A figure of no patch has the number 0.
        return 0 in patches[name] or not patches[name].isdisjoint(trace.patches)

    return touches


def candidates(clue: Clue, variant: Variant, reported: Fields) -> list[Change]:
    """Where two do equally well, the earlier is the likelier: a known deviation before a number that was read off."""
    ruleset, table = clue.referee.trace.ruleset, variant.table(clue.referee.trace.ruleset)
    fields = {field_of(clue.referee, clue.difference), plain_field(clue.difference)}

    def could_show(deviation: Deviation) -> bool:
        if "convention" in deviation.steps and "parts" not in clue.referee.features:
            return False
        flows = (STEPS[step] for step in deviation.steps)
        return any(not flow.writes or fields & with_effects(flow.writes, reported) for flow in flows)

    guesses = list(dict.fromkeys(guess for fitter in FITTERS for guess in fitter(clue)))
    fitted = (guess for guess in guesses if isinstance(guess, Deviation))
    held = list(filter(could_show, variant.deviations))
    new = [d for d in (*filter(could_show, DEVIATIONS), *fitted) if d not in variant.deviations]
    return [
        *(Change(dropped=own) for own in held),
        *(Change(narrow, own) for own in held for narrow in narrowed(own)),
        *(Change(other, own) for own in held for other in new if own.steps.keys() & other.steps.keys()),
        *_editions(ruleset, table),
        *map(Change, new),
        *(
            change
            for guess in guesses
            if isinstance(guess, tuple)
            for change in _figure(ruleset, table, *guess)
        ),
        *(_entry(ruleset, guess) for guess in guesses if isinstance(guess, Patch)),
    ]


def narrowed(deviation: Deviation) -> list[Deviation]:
    if deviation.is_knock_on or deviation.is_narrowed:
        return []
    return [deviation.only(*place) for steps, *place in _PLACES if deviation.steps.keys() <= set(steps)]  # type: ignore[arg-type]


def _figure(ruleset: Ruleset, table: Ruleset, key: Key, value: object) -> Iterator[Change]:
    """Beside the patch's other changed figures, or in their place."""
    if same_figure(figure(table, key), value):
        return
    yield Change(ruleset=ruleset, figures=((key, value),))
    if others := [own for own in changed_keys(ruleset, table) if key[1] and own[1] == key[1] and own != key]:
        yield Change(ruleset=ruleset, figures=((key, value), *setting(ruleset, ruleset, others).figures))


def _entry(ruleset: Ruleset, patch: Patch) -> Change:
    figures = (((name, patch.id), getattr(patch, name)) for name in PATCH_FIGURES)
    return Change(ruleset=ruleset, figures=tuple(figures))


def _editions(ruleset: Ruleset, table: Ruleset) -> Iterator[Change]:
    own = changed_keys(ruleset, table)
    for edition in builtin_rulesets().values():
        keys = [
            key for key in changed_keys(ruleset, edition) if key not in own and key[1] in (0, *table.patch)
        ]
        of_patches = [key for key in keys if key[1]]
        yield from (setting(ruleset, edition, chosen) for chosen in (keys, of_patches) if chosen)

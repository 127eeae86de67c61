"""The changes to a variant that might remove one difference."""

from collections.abc import Callable, Collection, Iterator
from itertools import chain
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.knowledge import DEVIATIONS, FIGURES, FITTERS, Clue
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import OF_RESULT
from patchwork_ref.conformance.variant import (
    LEGALITY,
    NEVER,
    PATCH_FIGURES,
    RESULT,
    At,
    Deviation,
    Key,
    Variant,
    changed_keys,
    figure,
    same_figure,
)
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import Advance, Buy, Leather
from patchwork_ref.game.ruleset import Patch, Ruleset

# An engine often has the same logic in two places, and gets only one of them wrong.
_PLACES: list[tuple[str, Callable[[At], bool], Collection[str]]] = [
    (
        "when a move is played, not in the list",
        lambda at: at.match.asking == "play",
        LEGALITY | {"convention"},
    ),
    ("in the list of moves", lambda at: at.match.asking == "moves", LEGALITY | {"convention"}),
    ("in the scores, not for the winner", lambda at: at.match.asking == "scores", RESULT),
    ("for the winner, not in the scores", lambda at: at.match.asking == "winner", RESULT),
    ("in the engine's own deal", lambda at: at.match.asking == "deal", {"set_up"}),
    ("after `start`, not in the engine's own deal", lambda at: at.match.asking == "start", {"set_up"}),
]
_OCCASIONS: list[tuple[str, Callable[[At], bool]]] = [
    ("on a purchase", lambda at: isinstance(at.match.playing, Buy)),
    ("on an advance", lambda at: isinstance(at.match.playing, Advance)),
    ("on sewing leather", lambda at: isinstance(at.match.playing, Leather)),
    ("for player 0", lambda at: getattr(at, "seat", at.turn) == 0),
    ("for player 1", lambda at: getattr(at, "seat", at.turn) == 1),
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
        return self.added.rule if self.added else FIGURES[self.figures[0][0][0]] if self.figures else ""

    @property
    def steps(self) -> set[str]:
        return {name for deviation in (self.added, self.dropped) if deviation for name in deviation.steps}

    def touches(self, trace: Trace) -> bool:
        if self.ruleset is None:
            return True
        return self.ruleset.name == trace.ruleset.name and any(
            not n or n in trace.patches for (_, n), _ in self.figures
        )


def entries(ruleset: Ruleset, patches: Collection[Patch]) -> Change:
    figures = (((name, patch.id), getattr(patch, name)) for patch in patches for name in PATCH_FIGURES)
    return Change(ruleset=ruleset, figures=tuple(figures))


def candidates(clue: Clue, variant: Variant, figures_only: bool = False) -> list[Change]:
    """The smaller changes come first."""
    ruleset, table = clue.referee.trace.ruleset, variant.table(clue.referee.trace.ruleset)
    guesses = list(dict.fromkeys(guess for fitter in FITTERS for guess in fitter(clue)))
    figures = [
        Change(ruleset=ruleset, figures=tuple(dict([*price, guess]).items())[::-1])
        for guess in guesses
        if isinstance(guess, tuple) and not same_figure(figure(table, guess[0]), guess[1])
        for price in _prices(clue, table)
    ]
    figures += [entries(ruleset, [guess]) for guess in guesses if isinstance(guess, Patch)]
    if figures_only:
        return figures
    bearing = [own for own in variant.deviations if _could_show(own, clue)]
    known = (deviation for deviation in DEVIATIONS if _could_show(deviation, clue))
    added = [d for d in chain(known, guesses) if isinstance(d, Deviation) and d not in variant.deviations]
    return [
        *(Change(dropped=own) for own in bearing),
        *figures,
        *_editions(ruleset, table),
        *(Change(new, own) for own in bearing for new in added if own.steps.keys() & new.steps.keys()),
        *(Change(narrow, own) for own in bearing for narrow in narrowed(own)),
        # What is fitted to one sentence is fitted anew, since two such could forbid every move between them.
        *(Change(new) for new in added if not any(own.detail and own.rule == new.rule for own in bearing)),
    ]


def _prices(clue: Clue, table: Ruleset) -> list[list[tuple[Key, object]]]:
    """A patch that was given up on may get a price back with a better guess: ours, or all that its buyer had."""
    patch = clue.patch and clue.referee.trace.ruleset.patch.get(clue.patch.id)
    if not patch or table.patch[patch.id].cost != NEVER:
        return [[]]
    purse = clue.reported.players[clue.reported.mover].buttons
    prices = [patch.cost, *[purse] * (clue.field == "allowed" and purse >= 0)]
    key: Key = "cost", patch.id
    return [[(key, cost)] if cost != NEVER else [] for cost in (*prices, NEVER)]


def _could_show(deviation: Deviation, clue: Clue) -> bool:
    steps = deviation.steps.keys()
    if "convention" in steps:
        return "parts" in clue.referee.features and clue.field in ("quilt", "denied", "allowed")
    if steps <= LEGALITY:
        return clue.difference.move is not None
    if steps <= {"take"}:
        return clue.difference.move is not None or clue.field == "circle"
    if steps <= {"tile", "square", "looks_at", "region"}:
        return clue.field in OF_RESULT | {"tile"}
    return clue.field in OF_RESULT or not steps <= RESULT


def narrowed(deviation: Deviation) -> Iterator[Deviation]:
    steps = deviation.steps.keys()
    if deviation.is_knock_on or deviation.is_narrowed:
        return
    yield from (deviation.only(where, applies) for where, applies, of in _PLACES if steps <= set(of))
    if steps.isdisjoint({"set_up", "shown", "scores", "winner", "tie", "convention"}):
        yield from (
            deviation.only(*occasion)
            for occasion in _OCCASIONS[3 * (not steps.isdisjoint(LEGALITY | RESULT)) :]
        )


def _editions(ruleset: Ruleset, table: Ruleset) -> Iterator[Change]:
    own = changed_keys(ruleset, table)
    for edition in builtin_rulesets().values():
        keys = [
            key for key in changed_keys(ruleset, edition) if key not in own and key[1] in (0, *table.patch)
        ]
        for chosen in {tuple(keys), tuple(key for key in keys if key[1])} - {()}:
            yield Change(ruleset=ruleset, figures=tuple((key, figure(edition, key)) for key in chosen))

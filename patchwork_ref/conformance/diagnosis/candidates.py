"""The variants, one change away, that might remove a difference."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.figures import of_figures, other_editions
from patchwork_ref.conformance.catalogue.hypotheses import FITTERS, HYPOTHESES
from patchwork_ref.conformance.model.fields import LEGALITY, RESULT, STEPS, Fields, with_effects
from patchwork_ref.conformance.model.figures import Figure, Key, figure, is_same
from patchwork_ref.conformance.model.variant import At, Hypothesis, Variant
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import Advance, Buy, Leather
from patchwork_ref.game.ruleset import Ruleset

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


def candidates(
    clue: Clue,
    fields: Collection[str],
    variant: Variant,
    held: Sequence[Hypothesis],
    reported: Fields,
    has_parts: bool,
) -> list[Variant]:
    """Of two that do equally well, the earlier is the likelier: a known mistake before a number that was read off."""
    ruleset = clue.moment.start.ruleset

    def could_show(hypothesis: Hypothesis) -> bool:
        if "convention" in hypothesis.steps and not has_parts:
            return False
        flows = [STEPS[step] for step in hypothesis.steps] or [hypothesis.flow]
        return any(
            not flow.writes or with_effects(flow.writes, reported).intersection(fields) for flow in flows
        )

    guesses = list(dict.fromkeys(guess for fitter in FITTERS for guess in fitter(clue)))
    fitted = (guess for guess in guesses if isinstance(guess, Hypothesis))
    # Another guess at an entry takes the place of the one before, so there is no need to drop any.
    held = [
        own
        for own in held
        if could_show(own) and not (own.entry and own.entry.patch != getattr(clue.patch, "id", 0))
    ]
    new = [own for own in (*filter(could_show, HYPOTHESES), *fitted) if own not in variant.hypotheses]
    return [
        *map(variant.without, held),
        *(variant.without(own).adding(narrow) for own in held for narrow in narrowed(own, ruleset)),
        *(
            variant.without(own).adding(other)
            for own in held
            for other in new
            if own.steps.keys() & other.steps.keys()
        ),
        *_in_other_editions(variant, ruleset),
        *map(variant.adding, new),
        *(
            each
            for guess in guesses
            if isinstance(guess, tuple)
            for each in _with_figure(variant, ruleset, *guess)
        ),
    ]


def narrowed(hypothesis: Hypothesis, elsewhere: Ruleset | None = None) -> list[Hypothesis]:
    """A figure may hold in one edition alone, if it is wrong `elsewhere`."""
    if hypothesis.is_knock_on or hypothesis.is_narrowed or hypothesis.edition:
        return []
    if hypothesis.figures:
        names = [name for name in builtin_rulesets() if elsewhere and name != elsewhere.name]
        only = f"{hypothesis.sentence} That is so only in the {{}} ruleset."
        return [
            replace(hypothesis, sentence=only.format(name), is_narrowed=True, ruleset=name) for name in names
        ]
    return [
        hypothesis.only(where, applies)
        for steps, where, applies in _PLACES
        if hypothesis.steps.keys() <= set(steps)
    ]


def _changing(variant: Variant, ruleset: Ruleset, is_concerned: Callable[[Figure], bool]) -> list[Hypothesis]:
    """The hypotheses about single figures that make a difference to this ruleset."""
    concerned = (own for own in variant.hypotheses if not own.edition and any(map(is_concerned, own.figures)))
    return [own for own in concerned if variant.without(own).table(ruleset) != variant.table(ruleset)]


def _with_figure(variant: Variant, ruleset: Ruleset, key: Key, value: object) -> Iterator[Variant]:
    """Beside the patch's other changed figures, or in their place."""
    if is_same(figure(variant.table(ruleset), key), value):
        return
    base = variant.without(*_changing(variant, ruleset, lambda own: own.key == key))
    table = base.table(ruleset)
    changed = base.adding(*of_figures(table, Figure(*key, figure(table, key), value).applied(table)))
    yield changed
    if others := _changing(base, ruleset, lambda own: own.patch == key[1] != 0 and own.name != "patch"):
        yield changed.without(*others)


def _in_other_editions(variant: Variant, ruleset: Ruleset) -> Iterator[Variant]:
    """An edition comes before any slips in it, and takes the place of those that it explains."""
    held = [own for own in variant.hypotheses if own.edition and own.ruleset == ruleset.name]
    for edition in (edition for edition in other_editions(ruleset) if edition not in held):
        keys = {own.key for own in edition.figures}
        explained = _changing(variant, ruleset, partial(lambda keys, own: own.key in keys, keys))
        yield Variant((edition, *variant.without(*held, *explained).hypotheses))

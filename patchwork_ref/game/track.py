"""What the time track does to a moving token."""

from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.tracing import implements


@implements("end.token-stops", "end.overshoot-buy")
def destination(ruleset: Ruleset, space: int) -> int:
    return space if space < ruleset.last_space else ruleset.last_space


@implements("income.landing", "income.passing", "income.each-payday", "income.once")
def paydays_crossed(ruleset: Ruleset, start: int, end: int) -> int:
    """A move enters the spaces after `start`, up to and including `end`."""
    return ruleset.paydays_reached[end] - ruleset.paydays_reached[start]


@implements("leather.landing", "leather.passing", "leather.first-only")
def leather_left(leather: tuple[int, ...], end: int) -> tuple[int, ...]:
    while leather and leather[0] <= end:
        leather = leather[1:]
    return leather

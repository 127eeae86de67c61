"""The words in which a section says how engines deviate from its rules."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.model.figures import Key
from patchwork_ref.conformance.model.variant import Hypothesis, Replacement
from patchwork_ref.game.events import counted
from patchwork_ref.game.state import State

HYPOTHESES: list[Hypothesis] = []
# A hypothesis whose figure is read off a wrong reply, or a new value for a figure of the ruleset.
Guess = Hypothesis | tuple[Key, object]
Fitter = TypeVar("Fitter", bound=Callable[[Clue], Iterator[Guess]])
FITTERS: list[Callable[[Clue], Iterator[Guess]]] = []


def way(rule: str, sentence: str, also: tuple[str, ...] = (), **steps: Replacement) -> Hypothesis:
    return Hypothesis(rule, sentence, steps, also=also)


def deviates(rule: str, sentence: str, also: tuple[str, ...] = (), **steps: Replacement) -> None:
    HYPOTHESES.append(way(rule, sentence, also, **steps))


def follows(rule: str, sentence: str, **steps: Replacement) -> None:
    """A way to treat a position that no built-in ruleset reaches, and that another fault brings about."""
    HYPOTHESES.append(Hypothesis(rule, sentence, steps, is_knock_on=True))


def fitted(fitter: Fitter) -> Fitter:
    FITTERS.append(fitter)
    return fitter


def giving(state: State, seat: int, **amounts: int) -> State:
    player = state.players[seat]
    return setting(state, seat, **{name: getattr(player, name) + amount for name, amount in amounts.items()})


def setting(state: State, seat: int, **values: object) -> State:
    player = state.players[seat]._replace(**values)  # type: ignore[arg-type]
    return state._replace(players=(state.players[0], player) if seat else (player, state.players[1]))


def more(amount: int, noun: str = "button") -> str:
    return f"{counted(abs(amount), noun)} too {'many' if amount > 0 else 'few'}"

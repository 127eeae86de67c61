"""Where in a game to ask for the list of moves, and to try illegal ones."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from patchwork_ref.conformance.entries import Entries, shown, strike
from patchwork_ref.conformance.entries.kinds import Moment
from patchwork_ref.conformance.model.tags import illegal_tags
from patchwork_ref.conformance.suite.probes import Probe, described, probes
from patchwork_ref.conformance.suite.scripts import START, Ask, Script
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.rules import legal_moves, offer
from patchwork_ref.game.state import State

LISTED_SHARE = 0.05
PROBED_SHARE = 0.02
# A list this long may be more than an engine has room for.
LONG_LIST, LONG_LIST_STEP = 1024, 16
# In one position. An engine that accepts a probe loses the rest of its game, so they are spread over many.
PROBES_FOR_ENTRIES = 4
Novelty = tuple[object, ...]


class Questioner:
    """It asks in each new kind of position, and in a sample of the rest.

    Given some `wanted` entries, it takes no sample. It looks at every position instead, asks whatever shows an
    entry, and strikes that from them.
    """

    def __init__(self, seed: int = 0, wanted: Entries | None = None) -> None:
        self._met: set[object] = set()
        self._rng = Random(seed)
        self.wanted = wanted

    def script(self, game: Record, states: Sequence[State]) -> Script:
        asks = [START]
        for state, move in zip(states, [*game.moves, None], strict=True):
            asks += self._questions(states[0], state)
            if move:
                asks.append(Ask("play", move, (), state.circle))
        return Script(game.ruleset, game.circle, with_probes_in_lists(asks))

    def _questions(self, setup: State, state: State) -> list[Ask]:
        novelties = [novelty for novelty in _novelties(setup, state) if self._is_new(novelty)]
        is_thorough = self.wanted is not None
        chance = 1 if is_thorough else self._rng.random()
        tried = probes(state, self._rng) if novelties or is_thorough or chance < PROBED_SHARE else []
        if chance >= PROBED_SHARE:
            tried = [probe for probe in tried if self._is_new(*_traits(state, probe, novelties))]
        is_listed = bool(novelties or tried) or chance < LISTED_SHARE
        if self.wanted:
            tried += islice(_probes_for(self.wanted, state), PROBES_FOR_ENTRIES)
            listing = [Moment("moves", None, state, state)]
            in_list = shown(listing, self.wanted)
            strike(self.wanted, in_list)
            is_listed = is_listed or bool(in_list)
        return questions(state, tried, is_listed)

    def _is_new(self, *keys: object) -> bool:
        is_new = not self._met.issuperset(keys)
        self._met.update(keys)
        return is_new


def questions(state: State, tried: Sequence[Probe], is_listed: bool) -> list[Ask]:
    refusals = [Ask("probe", probe.move, (probe,), state.circle) for probe in tried]
    return [Ask("moves", circle=state.circle), *refusals] if is_listed else refusals


def with_probes_in_lists(asks: list[Ask]) -> tuple[Ask, ...]:
    """The probes that follow a list are moves that it must not have, if they can be written."""
    following: list[Probe] = []
    for index in reversed(range(len(asks))):
        ask = asks[index]
        if ask.kind == "probe":
            following[:0] = ask.probes if ask.suits(["rejects"]) else ()
        elif following:
            if ask.kind == "moves":
                asks[index] = ask._replace(probes=tuple(following))
            following = []
    return tuple(asks)


def _probes_for(wanted: Entries, state: State) -> Iterator[Probe]:
    for kind, entries in wanted.items():
        for entry, move in kind.probes(state) if kind.probes and entries else ():
            if entry in entries:
                strike(wanted, shown([Moment("probe", move, state, state)], wanted))
                yield described(state, move)


def _traits(state: State, probe: Probe, novelties: Sequence[Novelty]) -> Iterator[object]:
    """A probe is worth sending if one of these is new."""
    tags = set(illegal_tags(state, probe.move))
    yield probe.kind, frozenset(tag for tag in tags if tag[0] != "patch")
    if isinstance(probe.move, Buy) and probe.rule == "place.whole-shape":
        yield probe.rule, probe.move.patch
    for novelty in novelties:
        yield probe.rule, novelty if "too-dear" in tags and novelty[0] != "patch" else novelty[0]


def _novelties(setup: State, state: State) -> Iterator[Novelty]:
    """What makes a position worth a closer look, the first time that it comes up."""
    ruleset, seat = state.ruleset, state.last_mover if state.turn is None else state.turn
    time, buttons, income, quilt = state.players[seat]
    empty = quilt.empty_cells
    if state.turn is None or state.leather_in_hand:
        yield "pause", seat, setup.circle[0] % 2, len(state.leather), state.is_over, empty // 20
        return
    if empty < 12:
        yield "crowded", seat, empty
    if len(state.circle) <= ruleset.offer_size:
        yield "few left", seat, len(state.circle)
    if time >= ruleset.last_space - 3:
        yield "near the end", seat, time
    if empty > 80 and (count := len(legal_moves(state))) > LONG_LIST:
        yield "long list", count // LONG_LIST_STEP
    for place, number in enumerate(offer(state)):
        spare = buttons - ruleset.patch[number].cost
        if spare >= -1:
            yield "patch", number, min(spare, 1)
        if number == setup.circle[-1]:
            yield "lap", seat, place
        if spare < 0:
            if state.tile == seat and spare >= -ruleset.tile_points:
                yield "short, with the tile", seat, spare
            if -spare <= income:
                yield "short of a payday", seat, time % 6

"""Where in a game to ask for the list of moves, and to try illegal ones."""

from collections.abc import Iterator, Sequence
from random import Random

from patchwork_ref.conformance.model.illegal import near_misses
from patchwork_ref.conformance.model.script import MOVES, Request, Script, Start, probes
from patchwork_ref.conformance.model.tags import illegal_tags
from patchwork_ref.conformance.model.variant import Match
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.rules import legal_moves, offer
from patchwork_ref.game.state import State

LISTED_SHARE = 0.05
PROBED_SHARE = 0.02
# A list this long may be more than an engine has room for.
LONG_LIST, LONG_LIST_STEP = 1024, 16
Novelty = tuple[object, ...]


class Questioner:
    """It asks in each new kind of position, and in a sample of the rest."""

    def __init__(self, listed_share: float = LISTED_SHARE, probed_share: float = PROBED_SHARE) -> None:
        self._met: set[object] = set()
        self._rng, self._listed_share, self._probed_share = Random(0), listed_share, probed_share

    def script(self, match: Match) -> Script:
        requests = [match.start.request]
        for state, move in zip(match.states, [*match.moves, None], strict=True):
            asked = [*self.questions(match.start, state), *([Request("play", move)] if move else [])]
            requests += (request._replace(circle=state.circle) for request in asked)
        return Script(match.start, tuple(requests))

    def questions(self, start: Start, state: State) -> list[Request]:
        novelties = [novelty for novelty in _novelties(start.circle, state) if self._is_new(novelty)]
        chance = self._rng.random()
        tried = near_misses(state, self._rng) if novelties or chance < self._probed_share else []
        if chance >= self._probed_share:
            tried = self.unlike_any_before(state, tried, novelties)
        return [MOVES, *probes(tried)] if novelties or tried or chance < self._listed_share else []

    def unlike_any_before(
        self, state: State, moves: Sequence[Move], novelties: Sequence[Novelty]
    ) -> list[Move]:
        return [move for move in moves if self._is_new(*_traits(state, move, novelties))]

    def _is_new(self, *keys: object) -> bool:
        is_new = not self._met.issuperset(keys)
        self._met.update(keys)
        return is_new


def _traits(state: State, move: Move, novelties: Sequence[Novelty]) -> Iterator[object]:
    """A probe is worth sending if one of these is new."""
    tags = illegal_tags(state, move)
    kind = frozenset(tag for tag in tags if tag[0] != "patch")
    yield kind
    if isinstance(move, Buy) and tags & {"place.whole-shape", ("probe", "one button short")}:
        yield "too-dear" in tags, move.patch
    if "too-dear" in tags:
        yield from ((kind, novelty) for novelty in novelties if novelty[0] != "patch")


def _novelties(circle: tuple[int, ...], state: State) -> Iterator[Novelty]:
    """What makes a position worth a closer look, the first time that it comes up."""
    ruleset, seat = state.ruleset, state.mover
    time, buttons, income, quilt = state.players[seat]
    empty = quilt.empty_cells
    if state.turn is None or state.leather_in_hand:
        yield "pause", seat, circle[0] % 2, len(state.leather), state.is_over, empty // 20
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
        if number == circle[-1]:
            yield "lap", seat, place
        if spare < 0:
            if state.tile == seat and spare >= -ruleset.tile_points:
                yield "short, with the tile", seat, spare
            if -spare <= income:
                yield "short of a payday", seat, time % 6

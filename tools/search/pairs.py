"""Two ways into positions that differ in one part alone, and the questions that tell them apart."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product, takewhile

from patchwork_ref.conformance.catalogue.goals import Goal
from patchwork_ref.conformance.model.script import MOVES, Request, Script, probes, straight
from patchwork_ref.conformance.suite.wanted import wanted_of
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import Record, first_moves, is_legal
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import SIDE, Cell, squares
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import legal_moves, play, scores, winner
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES
from tools.search import keys
from tools.search.chains import Chain, across_games, across_undo, inserted, useful
from tools.search.goals import each_goal
from tools.search.keys import only_difference, parts

Pair = tuple[Record, Record]

# Patches of one shape or one area can stand in for each other. Each shop is searched to so many moves.
SHOPS = {(2, 4): 60, (8, 9): 60, (8, 2, 4): 16, (7, 8, 2, 4): 24}
# The next on offer, at prices that a purse may just reach or miss.
WINDOW = (18, 17, 10)
# It fits in a corner of the quilt in several ways, all within one half.
CORNER_PATCH, CORNER_DEPTH = 2, 8
# So many of the last moves of a tie are tried in other orders.
ENDING = 20


def _every_game(start: Record, moves: Sequence[Move], depth: int) -> Iterator[tuple[Record, State]]:
    """The shortest way on to each position, with only advances and these moves."""
    waiting, met = deque([(start, start.states()[-1])]), set[State]()
    while waiting:
        game, state = waiting.popleft()
        yield game, state
        for move in (ADVANCE, *moves) if len(game.moves) < depth else ():
            if RULES.allows(state, move) and (after := play(state, move)) not in met:
                met.add(after)
                waiting.append((first_moves(game, len(game.moves), move), after))
                if isinstance(move, Leather):
                    # The first free cell will do, and keeps the quilts of two games alike.
                    break


def _is_telling(part: str, one: State, other: State) -> bool:
    if part == "first home":
        return winner(one) != winner(other)
    if any(state.is_over or play(state, ADVANCE).leather_due for state in (one, other)):
        return False
    return part not in keys.DECIDING_MOVES or legal_moves(one) != legal_moves(other)


def _twins(games: Iterable[tuple[Record, State]], left: set[str]) -> Iterator[Pair]:
    """The first pair for each of the parts that are `left`, which is struck from them."""
    first: dict[Hashable, tuple[Record, State]] = {}
    for game, state in takewhile(lambda _: left, games):
        values = parts(state)
        for part in sorted(left) if not state.leather_due else ():
            twin, position = first.setdefault((part, *(values | {part: None}).values()), (game, state))
            if twin is not game and only_difference(position, state) and _is_telling(part, position, state):
                left.remove(part)
                yield twin, game


def _by_timing(rules: Ruleset) -> Iterator[Pair]:
    def start(*shop: int) -> Record:
        return Record(rules, circle_starting(rules, [*shop, *WINDOW]))

    left = set(parts(start().states()[0])) - {"tile", "first home"}
    corners = set(squares(2)[0]), set(squares(2)[-1])
    placements = rules.patch[CORNER_PATCH].shape.placements
    in_corners = [Buy(CORNER_PATCH, cells) for cells in placements if any(c >= set(cells) for c in corners)]
    yield from _twins(_every_game(start(CORNER_PATCH), in_corners, CORNER_DEPTH), left)
    leather = [Leather(Cell(SIDE // 2, column)) for column in range(SIDE)]
    for shop, depth in SHOPS.items():
        # The last two lie at one end, and any others at the other, so that a quilt can take one of each.
        buys = [Buy(n, rules.patch[n].shape.placements[0 if n in shop[-2:] else -1]) for n in shop]
        yield from _twins(_every_game(start(*shop), [*buys, *leather], depth), left)


def _by_ending(game: Record) -> Iterator[Pair]:
    """The last moves of a tie are made in another order, and the other player gets home first."""
    if (result := scores(game.states()[-1])) and result[0] == result[1]:
        cut = len(game.moves) - ENDING
        endings = _every_game(first_moves(game, cut), game.moves[cut:], len(game.moves) + ENDING)
        yield from _twins(endings, {"first home"})


def _by_last_leather(game: Record, left: set[Goal]) -> Iterator[Pair]:
    """The last leather wins the tile, or lies elsewhere, and nothing is sewn after it."""
    states = game.states()
    for count, state in enumerate(states):
        if state.leather_due and not state.leather and state.tile is None:
            ways = {move: play(state, move) for move in legal_moves(state)}
            for winning, other in product(ways, repeat=2):
                is_telling = ways[winning].tile is not None and ways[other].tile is None
                if is_telling and only_difference(ways[winning]._replace(tile=None), ways[other]) in left:
                    yield (
                        advance_until(first_moves(game, count, other)),
                        advance_until(first_moves(game, count, winning)),
                    )


def _by_race(game: Record) -> Iterator[Pair]:
    """Two pieces of leather change places, and the other player completes a square first."""
    holder = game.states()[-1].tile
    sewn = [index for index, move in enumerate(game.moves) if isinstance(move, Leather)]
    for one, other in combinations(sewn, 2) if holder is not None else ():
        moves = list(game.moves)
        moves[one], moves[other] = moves[other], moves[one]
        swapped = replace(game, moves=tuple(moves))
        if is_legal(swapped) and only_difference(game.states()[-1], swapped.states()[-1]):
            yield advance_until(game), advance_until(swapped)


def _going_on(game: Record, *first: Request) -> Script:
    """Past a payday if there is an income, which an engine need not report."""
    state = game.states()[-1]
    earners = any(player.income for player in state.players)
    paydays = (space for space in game.ruleset.paydays if space > max(p.time for p in state.players))
    longer = (
        advance_until(game, next(paydays, state.ruleset.last_space) + 1)
        if earners
        else first_moves(game, len(game.moves), ADVANCE)
    )
    return inserted(straight(longer), len(game.moves) + 1, *first)


def _allowed_and_refused(allowing: Record, refusing: Record) -> tuple[Script, Script] | None:
    state = refusing.states()[-1]
    for move in legal_moves(allowing.states()[-1]):
        if broken_rule(state, move):
            allowed = first_moves(allowing, len(allowing.moves), move)
            return straight(allowed), straight(refusing, *probes([move]))
    return None


def _questioned(one: Record, other: Record) -> Iterator[tuple[Script, Script]]:
    if one.states()[-1].is_over:
        yield straight(one), straight(other)
    elif disputed := _allowed_and_refused(one, other) or _allowed_and_refused(other, one):
        yield _going_on(one, MOVES), _going_on(other, MOVES)
        yield disputed
    else:
        yield _going_on(one), _going_on(other)


def pair_chains(rules: Ruleset, games: Iterable[Record]) -> Iterator[Chain]:
    """The pairs that need the tile or a tie are made from `games`, which are read only while some are wanted."""
    wanted = wanted_of(rules, keys.ALL)

    def chains(pairs: Iterable[Pair]) -> Iterator[Chain]:
        for pair in pairs:
            for first, second in _questioned(*pair):
                yield from useful([across_games(first, second), across_undo(first, second)], wanted)

    yield from chains(_by_timing(rules))
    for game in games:
        yield from chains(_by_race(game))
        yield from chains(_by_ending(game) if wanted[keys.WINNERS[0]] else ())
        yield from chains(_by_last_leather(game, wanted[keys.AWARDS[0]]))
        if not any(wanted.values()):
            return
    raise SystemExit(f"{rules.name}: no pair was found for {each_goal(wanted)}")

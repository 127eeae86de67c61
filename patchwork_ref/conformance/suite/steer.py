"""Brings games into the corners under an engine's own rules, or under a ruleset that has no suite."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, cycle, takewhile
from random import Random

from patchwork_ref.conformance.model.quilts import (
    count_covered,
)
from patchwork_ref.conformance.model.tags import Tag, Tags
from patchwork_ref.conformance.model.variant import REFERENCE, Match, Variant
from patchwork_ref.conformance.suite import generate
from patchwork_ref.conformance.suite.generate import pick, play_on, record_of, resumed, uniform
from patchwork_ref.conformance.suite.shipped import shipped_games, source_of
from patchwork_ref.conformance.suite.tiler import find_tiling
from patchwork_ref.formats.records import Record, first_moves, is_legal
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import AREA, CELLS, EMPTY, Cell, Cells, squares
from patchwork_ref.game.rules import offer, scores
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import circle_starting, shuffled_circle
from patchwork_ref.game.state import State

TILING_STEPS = 5000

# For each seat, the moves that it wants to make, in order.
Plan = Sequence[Sequence[Move]]


def states_of(match: Match) -> list[State]:
    return [*(state for state, _ in match.past), match.state]


def adapted(game: Record, ruleset: Ruleset, variant: Variant) -> Match:
    """The game itself if the variant can play it. Else one in which each seat still does what it did."""
    table = variant.table(ruleset)
    known = circle_starting(ruleset, (patch for patch in game.circle if patch in ruleset.patch))
    known = tuple(patch for patch in known if patch in table.patch)
    circle = (*known[:-1], *sorted(table.patch.keys() - set(known)), *known[-1:])
    match = variant.start(ruleset, circle)
    for move in game.moves:
        if not match.can_play(move):
            break
        match.go(move)
    else:
        if match.state.is_over or variant == REFERENCE or not is_legal(game) or not game.states()[-1].is_over:
            return match
    if not is_legal(game):
        # It was made under other deviations.
        return follow([[], []], variant.start(ruleset, circle))
    original = game.states()
    moves = list(zip(original, game.moves, strict=False))
    plan = [[move for state, move in moves if state.turn == seat] for seat in (0, 1)]
    return follow(plan, variant.start(ruleset, circle), to_the_end=original[-1].is_over)


def follow(plan: Plan, match: Match, to_the_end: bool = True) -> Match:
    """A seat advances until it can pay for its next patch, and the circle is ordered so that it is on offer."""
    actions = [deque[Move](move for move in moves if not isinstance(move, Leather)) for moves in plan]
    leather = [[move for move in moves if isinstance(move, Leather)] for moves in plan]
    while match.state.turn is not None and len(match.past) < generate.longest_game(match.state.ruleset):
        seat, move = match.state.turn, None
        if match.state.leather_due:
            move = next(filter(match.can_play, leather[seat]), None) or _nearest(match, None, actions[seat])
        elif not (to_the_end or any(actions)):
            break
        while actions[seat] and not (move or match.state.leather_due):
            move = _next_action(match, actions[seat])
        if not (move and match.can_play(move)) and not (move := next(iter(_some_moves(match)), None)):
            break
        match.go(move)
    # Reordering the circle leaves the earlier states stale, so the game is played once more.
    again = match.variant.start(match.state.ruleset, match.circle)
    for move in takewhile(again.can_play, (move for _, move in match.past)):
        again.go(move)
    return again


def _some_moves(match: Match) -> Sequence[Move]:
    return [ADVANCE] if match.can_play(ADVANCE) else match.options()


def _next_action(match: Match, wishes: deque[Move]) -> Move | None:
    """`None` if the first wish had to be given up."""
    wish, state = wishes.popleft(), match.state
    if not isinstance(wish, Buy):
        return wish
    if wish.patch not in state.circle:
        return None
    mover, patch = state.players[state.mover], state.ruleset.patch[wish.patch]
    if patch.cost > mover.buttons or (patch.cost == mover.buttons and not match.afford(state, mover, patch)):
        wishes.appendleft(wish)
        return ADVANCE
    on_offer = [number for number in match.offer(state) if number in offer(state)]
    if wish.patch not in on_offer and wish.patch != match.circle[-1]:
        # No patch has been bought from either place, so the game so far is the same with the two swapped.
        for other in [number for number in on_offer if number != match.circle[-1]][:1]:
            swap = {other: wish.patch, wish.patch: other}
            match.circle = tuple(swap.get(number, number) for number in match.circle)
            match.state = state._replace(circle=tuple(swap.get(number, number) for number in state.circle))
    return wish if match.can_play(wish) else _nearest(match, wish, wishes)


def _nearest(match: Match, wish: Buy | None, later: Sequence[Move]) -> Move | None:
    """The placement most like the wish, or else leather, that leaves room for the later ones."""
    reserved = EMPTY.covering(tuple(cell for move in later for cell in cells_of(move)))
    wished = EMPTY.covering(wish.cells if wish else ())
    moves = match.legal_moves(match.state)
    alike = [
        move
        for move in moves
        if (isinstance(move, Buy) and move.patch == wish.patch if wish else cells_of(move))
    ]
    alike.sort(
        key=lambda move: 2 * count_covered(reserved, cells_of(move)) - count_covered(wished, cells_of(move))
    )
    return next(filter(match.can_play, alike), None)


def _purchases(game: Record) -> int:
    return sum(isinstance(move, Buy) for move in game.moves)


class Steering:
    """Makes games that may reach the goals still wanted. The caller keeps those that do."""

    def __init__(
        self, ruleset: Ruleset, variant: Variant, wanted: Callable[[], Sequence[Tags]], seed: int = 0
    ) -> None:
        self._ruleset, self._variant, self._wanted = ruleset, variant, wanted
        self._table, self._rng = variant.table(ruleset), Random(f"{ruleset.name}/{seed}")
        self._finished: list[tuple[int, Record]] = []

    def games(self) -> Iterator[Match | None]:
        """Endless. Planned games from the reserve take turns with new ones."""
        names = dict.fromkeys([source_of(self._ruleset), *builtin_rulesets()])
        stock: Iterator[Record] = (
            game for name in names for game in chain(shipped_games(f"{name}-reserve"), shipped_games(name))
        )
        if any("few-left" in goal for goal in self._wanted()):
            emptied = (
                game
                for name in names
                for game in shipped_games(name)
                if _purchases(game) > len(game.circle) - 3
            )
            stock = chain(emptied, stock)
        for number in count():
            game = next(stock, None) if number % 3 == 0 else None
            wanted = self._wanted()
            goal = wanted[number // 3 % len(wanted)]
            match = self._made_for(goal) if game is None else adapted(game, self._ruleset, self._variant)
            yield match and self._noted(match)

    def from_deal(self, circle: tuple[int, ...]) -> Iterator[Match]:
        """Endless games from a circle that cannot be changed."""
        self._finished.clear()
        for goal in cycle(self._wanted() or [frozenset()]):
            if self._finished and goal & _MARGINS:
                yield self._noted(self._other_ending(dealt=True))
                continue
            match = self._variant.start(self._ruleset, circle, dealt=True)
            aim = self._aim(goal)
            styles = [
                generate.packing_into(aim) if aim else generate.any_style(self._table, self._rng)
                for _ in (0, 1)
            ]
            yield self._noted(play_on(match, styles, self._rng))

    def _noted(self, match: Match) -> Match:
        if result := scores(match.state):
            self._finished.append((abs(result[0] - result[1]), record_of(match, self._ruleset)))
        return match

    def _aim(self, goal: Tags) -> Cells:
        every = squares(self._table.tile_side)
        if goal & {"leather-discarded", "full-quilt", "no-room"}:
            return CELLS
        for tag in goal:
            if isinstance(tag, tuple) and tag[0] in ("only-square", "one-short") and isinstance(tag[1], int):
                return every[tag[1] % len(every)]
        return (
            pick(every, self._rng)
            if any(word in str(goal) for word in ("tile", "square", "cell", "short"))
            else ()
        )

    def _made_for(self, goal: Tags) -> Match | None:
        rng = self._rng
        if self._finished and goal & _MARGINS and rng.random() < 0.8:
            return self._other_ending(with_tile=bool(goal & {("more", "tile"), ("less", "tile")}))
        if "few-left" in goal and sum(patch.area for patch in self._table.patches) > 3 * AREA // 2:
            # Only a planned game buys so much.
            return None
        match = self._variant.start(self._ruleset, shuffled_circle(self._table, rng))
        if not (aim := self._aim(goal)):
            return play_on(match, [generate.any_style(self._table, rng) for _ in (0, 1)], rng)
        if rng.random() < 0.3:
            return play_on(match, [generate.packing_into(aim)] * 2, rng)
        hero = rng.randrange(2)
        plan = [self._tiling(match, aim, [])]
        plan.append(self._tiling(match, aim, plan[0]) if "second-square" in goal else self._rival(plan[0]))
        return follow(plan[:: 1 - 2 * hero], match) if plan[0] else None

    def _tiling(self, match: Match, target: Cells, taken: Sequence[Move]) -> list[Move]:
        """Patches that cover much for little time and money, and leather for the holes."""
        rng, table = self._rng, self._table
        gone = {table.last_patch, *(move.patch for move in taken if isinstance(move, Buy))}
        free = [patch for patch in table.patches if patch.id not in gone]
        free.sort(key=lambda p: (p.time + p.cost - 2 * p.income) / p.area + rng.random())
        holes = rng.randint(1, max(1, len(table.leather) - 1)) if target == CELLS else rng.choice((0, 1, 1))

        def allowed(patch: Patch, cells: Cells) -> bool:
            return match.may_lie(match.state, patch, cells)

        tiling = (
            find_tiling(free[: 7 + len(target) // 8], target, holes, rng, TILING_STEPS, allowed=allowed) or {}
        )
        order = sorted(
            tiling, key=lambda n: table.patch[n].cost / 4 - table.patch[n].income + 2 * rng.random()
        )
        bare: list[Cell] = sorted(set(CELLS).difference(*tiling.values()), key=lambda _: rng.random())
        # The last hole is filled early, late or never.
        hole = [cell for cell in bare if cell in target]
        bare = [cell for cell in bare if cell not in target]
        place = rng.choice((0, 1, 2, 3, len(bare)))
        cells = [*bare[:place], *hole, *bare[place:]]
        return [*(Buy(number, tiling[number]) for number in order), *map(Leather, cells)] if tiling else []

    def _rival(self, taken: Sequence[Move]) -> list[Move]:
        gone = {move.patch for move in taken if isinstance(move, Buy)}
        free = [patch for patch in self._table.patches if patch.id not in gone]
        chosen = self._rng.sample(free, self._rng.randint(0, len(free)) // 2)
        return [ADVANCE if self._rng.random() < 0.5 else Buy(patch.id, patch.shape.cells) for patch in chosen]

    def _other_ending(self, with_tile: bool = False, dealt: bool = False) -> Match:
        """Plays the last moves of a close game again, at random."""
        rng = self._rng
        self._finished.sort(key=lambda entry: entry[0])
        del self._finished[200:]
        for _ in range(20):
            game = self._finished[int(len(self._finished) * rng.random() ** 3)][1]
            match = resumed(
                first_moves(game, max(0, len(game.moves) - rng.randint(2, 10))), self._variant, dealt
            )
            if match.state.tile is not None or not with_tile:
                break
        return play_on(match, (uniform, uniform), rng)


_MARGINS: set[Tag] = {"tied", "close", "tile-decides"}

"""Plays a game as nearly as an engine can, when its rules or its figures are not those that the game was made for."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from patchwork_ref.conformance.model.quilts import count_covered, quilt_of_pieces
from patchwork_ref.conformance.model.script import Request, Script, Start
from patchwork_ref.conformance.model.variant import Match, Variant
from patchwork_ref.conformance.suite.generate import longest_game
from patchwork_ref.formats.records import Record, is_legal
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import EMPTY
from patchwork_ref.game.rules import offer
from patchwork_ref.game.ruleset import Ruleset

# For each seat, the moves that it wants to make, in order.
Plan = Sequence[Sequence[Move]]
IsWanted = Callable[[Request, Match], bool]


def plainest(match: Match) -> Move | None:
    return ADVANCE if match.can_play(ADVANCE) else next(iter(match.options()), None)


def towards(move: Move, match: Match) -> Iterator[Move]:
    """Unplanned leather is sewn on first. A move that cannot be played gives way. The caller moves `match` on."""
    if match.state.leather_due and not isinstance(move, Leather):
        yield from filter(None, [plainest(match)])
    if match.can_play(move):
        yield move
    elif match.state.leather_due or not isinstance(move, Leather):
        yield from filter(None, [plainest(match)])


def nearest_requests(script: Script, match: Match, is_wanted: IsWanted) -> Iterator[Request]:
    """Those after the first. The caller moves `match` on."""
    for request in script.requests[1:]:
        if request.move and request.kind == "play":
            yield from (Request("play", move, match.state.circle) for move in towards(request.move, match))
        elif is_wanted(request, match):
            yield Request(request.kind, request.move, match.state.circle)


def rehearsed(script: Script, match: Match, is_wanted: IsWanted) -> Iterator[Request]:
    for request in nearest_requests(script, match, is_wanted):
        yield request
        if request.kind == "undo":
            match.state, _ = match.past.pop()
        elif request.move and request.kind == "play":
            match.go(request.move)


def advance_to_the_end(match: Match) -> Match:
    while len(match.past) < longest_game(match.state.ruleset) and (move := plainest(match)):
        match.go(move)
    return match


def as_far_as_legal(start: Start, moves: Sequence[Move], variant: Variant) -> Match:
    match = variant.begin(start.for_table(variant.table(start.ruleset)))
    for move in takewhile(match.can_play, moves):
        match.go(move)
    return match


def adapted(game: Record, ruleset: Ruleset, variant: Variant) -> Match:
    """The game itself if the variant can play it. Else one in which each seat still does what it did."""
    match = as_far_as_legal(Start(ruleset, game.circle), game.moves, variant)
    if not is_legal(game):
        return match
    states = game.states()
    if len(match.past) == len(game.moves) and match.state.is_over >= states[-1].is_over:
        return match
    made = list(zip(states, game.moves, strict=False))
    plan = [[move for state, move in made if state.turn == seat] for seat in (0, 1)]
    return follow(plan, variant.begin(match.start), to_the_end=states[-1].is_over)


def follow(plan: Plan, match: Match, to_the_end: bool = True) -> Match:
    """A seat advances until it can pay for its next patch, and the circle is ordered so that it is on offer."""
    actions = [deque[Move](move for move in moves if not isinstance(move, Leather)) for moves in plan]
    leather = [[move for move in moves if isinstance(move, Leather)] for moves in plan]
    while match.state.turn is not None and len(match.past) < longest_game(match.state.ruleset):
        seat, move = match.state.turn, None
        if match.state.leather_due:
            move = next(filter(match.can_play, leather[seat]), None) or _nearest(match, None, actions[seat])
        elif not (to_the_end or any(actions)):
            break
        while actions[seat] and not (move or match.state.leather_due):
            move = _next_action(match, actions[seat])
        if not (move and match.can_play(move)) and not (move := plainest(match)):
            break
        match.go(move)
    # Reordering the circle leaves the earlier states stale, so the game is played once more.
    return as_far_as_legal(match.start, match.moves, match.variant)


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
    bring_to_offer(match, wish.patch)
    return wish if match.can_play(wish) else _nearest(match, wish, wishes)


def bring_to_offer(match: Match, patch: int) -> None:
    """No patch has been bought from either place, so the game so far is the same with the two swapped."""
    state, last = match.state, match.start.circle[-1]
    on_offer = [number for number in match.offer(state) if number in offer(state)]
    if patch not in (*on_offer, last) and (others := [number for number in on_offer if number != last]):
        swap = {others[0]: patch, patch: others[0]}
        match.start = match.start.with_circle(
            tuple(swap.get(number, number) for number in match.start.circle)
        )
        match.state = state._replace(circle=tuple(swap.get(number, number) for number in state.circle))


def _nearest(match: Match, wish: Buy | None, later: Sequence[Move]) -> Move | None:
    """The placement most like the wish, or else leather, that leaves room for the later ones."""
    reserved, wished = quilt_of_pieces(later), EMPTY.covering(wish.cells if wish else ())
    moves = filter(cells_of, match.legal_moves(match.state))
    alike = [move for move in moves if not wish or (isinstance(move, Buy) and move.patch == wish.patch)]
    alike.sort(
        key=lambda move: (count_covered(reserved, cells_of(move)), -count_covered(wished, cells_of(move)))
    )
    return next(filter(match.can_play, alike), None)

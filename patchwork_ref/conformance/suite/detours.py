"""Games in which moves are taken back."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from patchwork_ref.conformance.suite.generate import pick, play_on, resumed, thrifty
from patchwork_ref.conformance.tags import Tag, Turn
from patchwork_ref.conformance.variant import Variant
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.moves import Move

# Each item is a move, `moves` or `undo`.
Script = list[Move | str]

# Undoing is tried across each of these, for each seat.
CORNERS: tuple[Tag, ...] = (
    "tile-by-patch",
    "tile-by-leather",
    "leather-discarded",
    "two-paydays",
    "to-shared",
    "tied",
)
OTHER_ENDINGS = 30


def chosen(games: Iterable[tuple[Record, Sequence[Turn]]]) -> Iterator[tuple[Record, int]]:
    """Finished games that between them reach the corners, each with the number of moves before its corner."""
    wanted = {(corner, seat) for corner in CORNERS for seat in (0, 1)}
    for game, turns in games:
        for turn in turns if turns[-1].result else ():
            tags = turn.tags | turn.result
            seat = int(("winner" if "tied" in tags else "seat", 1) in tags)
            if reached := {(corner, seat) for corner in CORNERS if corner in tags} & wanted:
                wanted -= reached
                yield game, max(0, turn.first - 8) if "tied" in tags else turn.first
                break
        if not wanted:
            return


def scripts(game: Record, cut: int, variant: Variant, rng: Random, dealt: bool = False) -> Iterator[Script]:
    moves = list(game.moves)
    singly: Script = []
    match = resumed(first_moves(game, 0), variant, dealt)
    for move in moves:
        if rng.random() < 0.1:
            singly += [pick(match.options(), rng), "undo"]
        # A purchase that is taken back has to return to its place, which without `circle` only the list shows.
        asks: Script = ["moves"] * (rng.random() < 0.1)
        singly += [*asks, move, "undo", *asks, move]
        match.go(move)
    yield [*singly, *["undo"] * len(moves), *moves]
    # What an undo forgets may show only on another way: a tile that stays, or who got home first.
    for _ in range(OTHER_ENDINGS):
        other = play_on(resumed(first_moves(game, cut), variant, dealt), (thrifty, thrifty), rng)
        if other.state.last_mover != match.state.last_mover:
            break
    ending = [move for _, move in other.past[cut:]]
    yield [*moves[:cut], *ending, *["undo"] * len(ending), *moves[cut:]]
    yield [*moves, *["undo"] * (len(moves) - cut), *ending]

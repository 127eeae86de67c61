"""The tile. An engine that does not report its holder still shows it in the scores."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    Cases,
    each,
    either,
    hinted,
    needed,
    once,
    shown,
    sign,
    suspected,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    Guess,
    deviates,
    fitted,
    giving,
    way,
)
from patchwork_ref.conformance.model.moment import Tag
from patchwork_ref.conformance.model.quilts import (
    block,
    covers_all,
    without,
)
from patchwork_ref.conformance.model.variant import At, Replacement
from patchwork_ref.game.moves import Leather
from patchwork_ref.game.quilt import AREA, SIDE, Cells, squares
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State


def _seen(rule: str, *tags: Tag, cases: Cases) -> None:
    shown(rule, sign("tile", *tags, cases=cases), sign("scores", *tags, cases=cases, unless="tile"))


def _each_square(name: str) -> Cases:
    return lambda ruleset: [[(name, number)] for number in range(len(squares(ruleset.tile_side)))]


def _near_misses(ruleset: Ruleset) -> Iterable[Sequence[Tag]]:
    return [["first-cell-missing"], ["last-cell-missing"], ["enough-cells"]]


_HOLDERS = either("tile-holder", 0, 1)

_seen("tile.award", "tile-won", cases=_HOLDERS)
hinted("tile.award", sign("tile", "turn"), sign("buttons", "full-quilt"))
_seen("tile.any-square", "tile-won", cases=_each_square("only-square"))
_seen("tile.complete", "no-square", cases=_each_square("one-short"))
_seen("tile.complete", "no-square", cases=_near_misses)
_seen("tile.by-leather", "tile-by-leather", cases=each("decisive"))
_seen("tile.first-only", "second-square", cases=once)
hinted("tile.first-only", sign("tile", "tile-held"))
# An engine may keep no holder, and look for the square only as it scores.
for _rule in ("tile.award", "tile.first-only"):
    suspected(_rule, sign("scores", "game-over"))
shown("tile.not-buttons", sign("buttons", "tile-won", cases=_HOLDERS))
shown("tile.not-buttons", sign("allowed", "tile-would-pay", cases=once))
# Only an engine that is seen to give the tile can be seen not to pay for it.
needed("tile.not-buttons", *(sign(field, "tile-won", cases=once) for field in ("tile", "scores")))


_REGIONS: dict[Hashable, tuple[list[Cells], int]] = {}


def _any_region(at: At) -> bool:
    """The search for a square, put together from its two parts, so that each can deviate beside the other."""
    side, match = at.rules.tile_side, at.match
    if (key := (match.variant.replacing("looks_at", "region"), side)) not in _REGIONS:
        corners = (square[0] for square in squares(side) if match.looks_at(at.state, square[0]))
        found = [region for corner in corners if (region := match.region(at.state, corner))]
        _REGIONS[key] = found, AREA - min(map(len, found), default=0)
    found, most_empty = _REGIONS[key]
    if not found:
        # Slips that leave no square between them would pass for an engine that has no tile.
        return bool(at.usual)
    return at.quilt.empty_cells <= most_empty and any(covers_all(at.quilt, cells) for cells in found)


def _searching(looked_at: Callable[[int, int, int], object]) -> dict[str, Replacement]:
    """`looked_at` takes a square's first row and column, and the last that either can be."""
    return {
        "square": _any_region,
        "looks_at": lambda at: at.usual and looked_at(*at.cell, SIDE - at.rules.tile_side),
    }


def _testing(cells: Callable[[int, int, int], Cells]) -> dict[str, Replacement]:
    """`cells` takes the side, and a square's first row and column."""
    return {"square": _any_region, "region": lambda at: cells(at.rules.tile_side, *at.cell)}


def _paying(at: At, earns: Callable[[At, State], bool]) -> State:
    after: State = at.usual
    return giving(after, at.seat, buttons=at.rules.tile_points) if earns(at, after) else after


def _takes_tile(at: At, after: State) -> bool:
    return after.tile != at.state.tile


def _fills_quilt(at: At, after: State) -> bool:
    return at.mover.quilt.empty_cells > 0 == after.players[at.seat].quilt.empty_cells


def _never(at: At) -> None:
    return None


deviates("tile.award", "The tile is never awarded.", ("score.tile",), tile=_never)
for _seat in (0, 1):
    deviates(
        "tile.award",
        f"The tile goes to player {_seat}, whoever earns it.",
        tile=partial(lambda seat, at: at.again(seat=seat), _seat),
    )
deviates(
    "tile.award",
    "The tile goes to the opponent of the player who earns it.",
    tile=lambda at: at.again(seat=1 - at.seat),
)
deviates(
    "tile.award",
    "The square is looked for before the new piece is sewn on.",
    tile=lambda at: at.again(quilt=at.mover.quilt),
)
deviates("tile.award", "The tile is given only for a full quilt.", square=lambda at: not at.quilt.empty_cells)
deviates(
    "tile.award",
    "A player who fills the quilt is paid the tile's points in buttons.",
    make=partial(_paying, earns=_fills_quilt),
)
deviates(
    "tile.award",
    "The first player to fill the quilt is paid the tile's points in buttons.",
    make=partial(
        _paying, earns=lambda at, after: _fills_quilt(at, after) and at.opponent.quilt.empty_cells > 0
    ),
)
deviates(
    "tile.award",
    "A full quilt scores the tile's points.",
    score=lambda at: (
        at.usual if at.state.players[at.seat].quilt.empty_cells else at.usual + at.rules.tile_points
    ),
)
for _sentence, _looked_at in {
    "Only the top left square counts.": lambda r, c, last: r == c == 0,
    "The search for a square stops one row and one column short.": lambda r, c, last: r < last and c < last,
    "The search for a square stops one row short.": lambda r, c, last: r < last,
    "The search for a square stops one column short.": lambda r, c, last: c < last,
    "Only the squares on the diagonal count.": lambda r, c, last: r == c,
    "Only the squares in the corners count.": lambda r, c, last: r in (0, last) and c in (0, last),
}.items():
    deviates("tile.any-square", _sentence, (), **_searching(_looked_at))
deviates(
    "tile.complete",
    "Enough covered cells earn the tile, wherever they lie.",
    square=lambda at: AREA - at.quilt.empty_cells >= at.rules.tile_side**2,
)
for _sentence, _cells in {
    "The square's last cell is not looked at.": lambda n, r, c: block(r, r + n, c, c + n)[:-1],
    "The square's first cell is not looked at.": lambda n, r, c: block(r, r + n, c, c + n)[1:],
    "The square's last row is not looked at.": lambda n, r, c: block(r, r + n - 1, c, c + n),
    "The square's last column is not looked at.": lambda n, r, c: block(r, r + n, c, c + n - 1),
    "The square's last row and column are not looked at.": lambda n, r, c: block(r, r + n - 1, c, c + n - 1),
    "The square's columns end at its first row + 7, not its first column + 7.": lambda n, r, c: block(
        r, r + n, c, r + n
    ),
    "The square's rows end at its first column + 7, not its first row + 7.": lambda n, r, c: block(
        r, c + n, c, c + n
    ),
    "The square always ends at row 7 and column g, wherever it starts.": lambda n, r, c: block(r, n, c, n),
}.items():
    deviates("tile.complete", _sentence, (), **_testing(_cells))
deviates(
    "tile.by-leather",
    "Nothing looks for the square after leather is sewn on.",
    tile=lambda at: at.state.tile if isinstance(at.match.playing, Leather) else at.usual,
)
deviates(
    "tile.by-leather",
    "Leather does not count towards the square.",
    square=lambda at: (
        at.again(quilt=without(at.quilt, at.match.leather_of(at.turn)))
        and not isinstance(at.match.playing, Leather)
    ),
)
deviates(
    "tile.first-only",
    "A later square takes the tile away.",
    tile=lambda at: at.seat if at.match.square(at.state, at.quilt) else at.usual,
)
deviates(
    "tile.first-only",
    "Each player with a square scores the tile's points.",
    score=lambda at: (
        at.again(state=at.state._replace(tile=at.seat))
        if at.match.square(at.state, at.state.players[at.seat].quilt)
        else at.usual
    ),
)
deviates(
    "tile.not-buttons",
    "The tile's points count towards a price.",
    ("buy.afford",),
    afford=lambda at: (
        at.again(buyer=giving(at.state, at.turn, buttons=at.rules.tile_points).players[at.turn])
        if at.state.tile == at.turn
        else at.usual
    ),
)
deviates(
    "tile.not-buttons",
    "The tile's points are paid at once, in buttons.",
    ("score.tile",),
    make=partial(_paying, earns=_takes_tile),
    score=lambda at: at.again(state=at.state._replace(tile=None)),
)
deviates(
    "tile.not-buttons",
    "The tile pays buttons at once, as well as its points.",
    make=partial(_paying, earns=_takes_tile),
)


@fitted
def squares_missed(clue: Clue) -> Iterator[Guess]:
    if clue.field not in ("tile", "scores", "winner"):
        return
    side = clue.rules.tile_side
    for square in squares(side):
        tested = clue.match.region(clue.after, square[0])
        if any(covers_all(player.quilt, tested) for player in clue.after.players):
            skipped = partial(lambda corner, r, c, last: (r, c) != corner, square[0])
            yield way("tile.any-square", f"The square from {square[0]} is missed.", (), **_searching(skipped))
    if side < SIDE:
        yield ("tile_side", 0), side + 1
    if side > 1:
        yield ("tile_side", 0), side - 1

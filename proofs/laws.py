"""What holds for all circles and all play, under each built-in ruleset, and for a ruleset file on request."""

from collections.abc import Callable, Iterator
from itertools import pairwise, product
from random import Random

import z3

from patchwork_ref.conformance.suite.generate import generated_game
from patchwork_ref.formats.records import first_moves
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.quilt import AREA, CELLS, EMPTY, SIDE, Cell
from patchwork_ref.game.ruleset import Ruleset

from .induction import Induction, Ledger, well_formed
from .model import ADVANCE, LEATHER, NOBODY, SEATS, Model, Position, Term, count, of_seat, total
from .obligations import NotProved, Obligation, Prover
from .theorem import (
    ALWAYS_A_MOVE,
    GAME_ENDS,
    GROUNDS,
    PATCH_AREAS,
    WELL_FORMED,
    Check,
    Proof,
    Theorem,
    Verdict,
    by,
)

LAWS: list[Theorem] = []
GAMES_TO_REFUTE = 200

BY_INDUCTION = "Z3 checks the setup, and that each kind of legal move by each player keeps the claim."
FREE_SHAPES = (
    "A patch may take any shape of its area, and the circle any order at any time. "
    "That only adds games, so what holds of them all holds of the real ones."
)


def law(
    name: str,
    statement: str,
    rules: str,
    uses: tuple[str, ...] = GROUNDS,
    method: str = BY_INDUCTION,
    abstraction: str = FREE_SHAPES,
    check: Callable[[Proof], Check] = by,
    uses_solver: bool = True,
) -> Callable[[Proof], Proof]:
    def register(proof: Proof) -> Proof:
        cited, editions = tuple(rules.split()), tuple(builtin_rulesets())
        LAWS.append(
            Theorem(name, statement, cited, method, abstraction, check(proof), editions, uses, uses_solver)
        )
        return proof

    return register


def per_seat(model: Model, name: str, entry: Term) -> Ledger:
    """Ledger entries that credit only the player who moves."""
    return {f"{name}/{seat}": z3.If(model.seat == seat, entry, 0) for seat in SEATS}


@law(
    PATCH_AREAS,
    "Every placement of a patch covers exactly the patch's area.",
    "patch.shape place.whole-shape place.rotate place.reflect",
    uses=(),
    method="The cells of every placement of every patch are counted. It needs no solver.",
    abstraction="Nothing. It is what lets the other proofs forget shapes.",
    uses_solver=False,
)
def patch_areas(model: Model) -> list[Obligation]:
    for patch in model.ruleset.patches:
        if any(len(set(CELLS).intersection(cells)) != patch.area for cells in patch.shape.placements):
            raise NotProved(f"a placement of patch {patch.id} does not cover {patch.area} cells")
    return []


@law(
    WELL_FORMED,
    "In every position the tokens are at most one longest patch apart, leather lies exactly on the spaces "
    "that neither has reached, and leather is due only from a player who is ahead and has room for it.",
    "setup.time setup.empty-quilts turn.behind-moves leather.first-only leather.full-quilt",
    uses=(PATCH_AREAS,),
)
def always_well_formed(model: Model) -> Iterator[Obligation]:
    return Induction(model, invariant=lambda p, _: well_formed(model, p)).obligations()


@law(
    "law.buttons-conserved",
    "A player's buttons are always those at the start, plus the spaces advanced, plus income at each payday "
    "reached, minus the cost of the patches bought.",
    "setup.buttons advance.buttons buy.pay income.whole-quilt income.new-patch-counts end.advance-pay",
)
def buttons_conserved(model: Model) -> Iterator[Obligation]:
    # The ledger reads the tokens and the circle, not the model's own sums of buttons.
    before, after = model.before, model.after
    costs = total(
        z3.If(before.in_circle[patch.id] != after.in_circle[patch.id], patch.cost, 0)
        for patch in model.ruleset.patches
    )
    entries = per_seat(model, "spent", costs)
    for seat in SEATS:
        start, end = before.time[seat], after.time[seat]
        reached = [z3.And(start < payday, payday <= end) for payday in model.ruleset.paydays]
        entries[f"advanced/{seat}"] = z3.If(model.advances, end - start, 0)
        entries[f"earned/{seat}"] = total(z3.If(paid, after.income[seat], 0) for paid in reached)

    def balanced(p: Position, ledger: Ledger) -> list[Term]:
        return [
            p.buttons[seat] + ledger[f"spent/{seat}"]
            == model.ruleset.start_buttons + ledger[f"advanced/{seat}"] + ledger[f"earned/{seat}"]
            for seat in SEATS
        ]

    return Induction(model, entries, balanced).obligations()


@law("law.buttons-never-negative", "No player ever holds fewer than 0 buttons.", "buy.afford buy.pay-first")
def buttons_never_negative(model: Model) -> Iterator[Obligation]:
    return Induction(model, invariant=lambda p, _: [buttons >= 0 for buttons in p.buttons]).obligations()


@law(
    "law.time-moves-on",
    "No token ever moves back or passes the last space.",
    "advance.past-opponent buy.time end.token-stops",
)
def time_moves_on(model: Model) -> Iterator[Obligation]:
    times = zip(model.before.time, model.after.time, strict=True)
    onward = [z3.And(start <= end, end <= model.ruleset.last_space) for start, end in times]
    return Induction(model, every_move=onward).obligations()


@law(
    "law.mover-never-ahead",
    "The player who is to advance or buy is never ahead of the opponent.",
    "turn.behind-moves turn.again turn.top-moves turn.after-leather",
)
def mover_never_ahead(model: Model) -> Iterator[Obligation]:
    def behind(p: Position, _: Ledger) -> list[Term]:
        acting = z3.And(z3.Not(p.is_over), p.leather_in_hand == 0)
        return [z3.Implies(acting, of_seat(p.turn, p.time) <= of_seat(1 - p.turn, p.time))]

    return Induction(model, invariant=behind).obligations()


@law(
    ALWAYS_A_MOVE,
    "Until the game is over, some move is legal.",
    "advance.always-allowed leather.at-once leather.full-quilt",
    method="Z3 checks that leather is due only with an empty cell, and that an advance or that cell is legal.",
)
def always_a_move(model: Model) -> Iterator[Obligation]:
    def has_room(p: Position, _: Ledger) -> list[Term]:
        return [z3.Implies(p.leather_in_hand > 0, of_seat(p.turn, p.covered) < AREA)]

    yield from Induction(model, invariant=has_room).obligations()
    p, action = model.before, model.action
    known, due = well_formed(model, p), p.leather_in_hand > 0
    empty = [of_seat(p.turn, pair) == 0 for pair in zip(*p.quilt, strict=True)]
    advance = [z3.Not(p.is_over), z3.Not(due), action.kind == ADVANCE, *(cell == 0 for cell in action.cells)]
    on_empty = [
        z3.Or(cell == 0, z3.And(cell == 1, free)) for cell, free in zip(action.cells, empty, strict=True)
    ]
    leather = [action.kind == LEATHER, z3.Not(action.off_quilt), total(action.cells) == 1, *on_empty]
    goals = {
        "an advance": z3.Implies(z3.And(advance), model.legal),
        "an empty cell for leather": z3.Implies(due, z3.Or(empty)),
        "leather on any empty cell": z3.Implies(z3.And(due, *leather), model.legal),
    }
    yield Obligation(known, goals)


@law(
    GAME_ENDS,
    "Every game ends.",
    "advance.past-opponent buy.time end.both-home",
    uses=(*GROUNDS, ALWAYS_A_MOVE),
    method="Z3 checks that each move lowers a whole number that is never negative: "
    "twice the spaces left to both tokens, plus the leather in hand.",
)
def game_ends(model: Model) -> Iterator[Obligation]:
    def left(p: Position) -> Term:
        return 2 * total(model.ruleset.last_space - time for time in p.time) + p.leather_in_hand

    return Induction(
        model, every_move=[left(model.after) < left(model.before), left(model.after) >= 0]
    ).obligations()


def holdings(model: Model) -> Induction:
    """Who owns each patch, how much leather each has sewn, and the area that this adds up to."""
    rules = model.ruleset
    entries = per_seat(model, "leather", z3.If(model.sews_leather, 1, 0))
    for patch in rules.patches:
        entries |= per_seat(model, f"owns {patch.id}", z3.If(model.takes(patch.id), 1, 0))

    def accounted(p: Position, ledger: Ledger) -> list[Term]:
        leather = ledger["leather/0"] + ledger["leather/1"] + p.leather_in_hand + count(p.on_track.values())
        return [
            *(figure >= 0 for figure in ledger.values()),
            *(
                ledger[f"owns {number}/0"] + ledger[f"owns {number}/1"] == z3.If(there, 0, 1)
                for number, there in p.in_circle.items()
            ),
            *(
                p.covered[seat] - ledger[f"leather/{seat}"]
                == total(patch.area * ledger[f"owns {patch.id}/{seat}"] for patch in rules.patches)
                for seat in SEATS
            ),
            leather <= len(rules.leather),
        ]

    once = [cell <= 1 for quilt in model.after.quilt for cell in quilt]
    return Induction(model, entries, accounted, once)


NO_OVERLAP = "law.no-overlap"


@law(
    NO_OVERLAP,
    "No cell is ever covered twice, each patch is in exactly one place, and a quilt's covered cells number "
    "the area of its patches and leather.",
    "place.no-overlap place.permanent buy.patch-leaves leather.one-cell",
)
def no_overlap(model: Model) -> Iterator[Obligation]:
    return holdings(model).obligations()


@law(
    "law.payday-once",
    "Each payday pays each player exactly once.",
    "income.paydays income.landing income.passing income.once income.each-player income.each-payday",
)
def payday_once(model: Model) -> Iterator[Obligation]:
    entries: Ledger = {}
    for payday in model.ruleset.paydays:
        entries |= per_seat(model, f"paid {payday}", z3.If(model.pays_at(payday), 1, 0))

    def once(p: Position, ledger: Ledger) -> list[Term]:
        return [
            ledger[f"paid {payday}/{seat}"] == z3.If(z3.Or(p.is_over, p.time[seat] >= payday), 1, 0)
            for payday in model.ruleset.paydays
            for seat in SEATS
        ]

    return Induction(model, entries, once).obligations()


@law(
    "law.leather-once", "Each leather goes to at most one player, once.", "leather.first-only leather.spaces"
)
def leather_once(model: Model) -> Iterator[Obligation]:
    entries = {f"taken {space}": z3.If(model.takes_leather(space), 1, 0) for space in model.ruleset.leather}

    def once(p: Position, ledger: Ledger) -> list[Term]:
        return [ledger[f"taken {space}"] == z3.If(there, 0, 1) for space, there in p.on_track.items()]

    return Induction(model, entries, once).obligations()


TILE_ONCE = "law.tile-once"


def tile_is_earned(model: Model, p: Position) -> list[Term]:
    has = [model.has_square(quilt) for quilt in p.quilt]
    return [z3.If(p.tile == NOBODY, z3.Not(z3.Or(has)), of_seat(p.tile, has))]


@law(
    TILE_ONCE,
    "The tile never changes hands, and has a holder exactly when some quilt has a full square, "
    "which the holder's then has.",
    "tile.award tile.first-only tile.any-square tile.complete tile.by-leather",
)
def tile_once(model: Model) -> Iterator[Obligation]:
    stays = z3.Implies(model.before.tile != NOBODY, model.after.tile == model.before.tile)
    return Induction(model, invariant=lambda p, _: tile_is_earned(model, p), every_move=[stays]).obligations()


def _crowded_track(rules: Ruleset) -> str:
    """An advance is the longest move, but only a purchase gets past more than one space that nobody has reached."""
    longest = max(patch.time for patch in rules.patches)
    for first, second in pairwise(rules.leather):
        if second - first < longest:
            return f"a patch of time {longest} might reach the leather on both {first} and {second}"
    for first, third in zip(rules.paydays, rules.paydays[2:], strict=False):
        if third - first <= longest:
            return f"a move of {longest + 1} spaces might reach all three paydays from {first} to {third}"
    return ""


def _long_move(rules: Ruleset) -> Verdict | None:
    for seed in range(GAMES_TO_REFUTE):
        game = generated_game(rules, Random(seed))
        for number, (before, after) in enumerate(pairwise(game.states()), 1):
            start, end = (state.players[before.mover].time for state in (before, after))
            leathers = len(before.leather) - len(after.leather)
            paydays = sum(start < payday <= end for payday in rules.paydays)
            if leathers > 1 or paydays > 2:
                deed = f"takes {leathers} leathers" if leathers > 1 else f"reaches {paydays} paydays"
                detail = f"move {number} of the witness, from space {start} to {end}, {deed}"
                return Verdict("refuted", detail, witness=first_moves(game, number))
    return None


def _or_long_move(proof: Proof) -> Check:
    """This is the one law that a ruleset file can break. If the induction fails, a real game may show why."""

    def check(model: Model, prover: Prover) -> Verdict:
        try:
            return by(proof)(model, prover)
        except NotProved as failure:
            reasons = filter(None, (_crowded_track(model.ruleset), str(failure)))
            return _long_move(model.ruleset) or Verdict("unknown", "\n".join(reasons))

    return check


@law(
    "law.short-moves",
    "No move takes two leathers or reaches three paydays.",
    "advance.past-opponent patch.time income.paydays leather.spaces",
    check=_or_long_move,
)
def short_moves(model: Model) -> Iterator[Obligation]:
    leathers = count(map(model.takes_leather, model.ruleset.leather))
    paydays = count(map(model.pays_at, model.ruleset.paydays))
    return Induction(model, every_move=[leathers <= 1, paydays <= 2]).obligations()


@law(
    "law.no-leather-at-end",
    "When both tokens are on the last space, no leather is due or left on the track.",
    "leather.at-once leather.spaces end.both-home",
)
def no_leather_at_end(model: Model) -> Iterator[Obligation]:
    def settled(p: Position, _: Ledger) -> list[Term]:
        home = z3.And([time == model.ruleset.last_space for time in p.time])
        return [z3.Implies(home, z3.And(p.is_over, p.leather_in_hand + count(p.on_track.values()) == 0))]

    return Induction(model, invariant=settled).obligations()


@law(
    "law.one-winner",
    "Every finished game has exactly one winner, who on a tie is the player who finished first.",
    "score.winner score.tie score.at-end",
)
def one_winner(model: Model) -> Iterator[Obligation]:
    after = model.after
    wins = [model.wins(after, seat) for seat in SEATS]
    tied = z3.And(after.is_over, model.score(after, 0) == model.score(after, 1))
    was_home = [time == model.ruleset.last_space for time in model.before.time]
    first_home_wins = z3.And([won == home for won, home in zip(wins, was_home, strict=True)])
    claims = [count(wins) == z3.If(after.is_over, 1, 0), z3.Implies(tied, first_home_wins)]
    return Induction(model, every_move=claims).obligations()


INCOME_NEVER_FALLS = "law.income-never-falls"
ONLY_BUYING_COSTS = "law.only-buying-costs"


@law(INCOME_NEVER_FALLS, "A player's income never falls.", "patch.income place.permanent")
def income_never_falls(model: Model) -> Iterator[Obligation]:
    incomes = zip(model.before.income, model.after.income, strict=True)
    return Induction(model, every_move=[new >= old for old, new in incomes]).obligations()


@law(
    ONLY_BUYING_COSTS,
    "No move but a purchase takes a button or a point from anyone.",
    "advance.buttons leather.one-cell",
)
def only_buying_costs(model: Model) -> Iterator[Obligation]:
    before, after = model.before, model.after
    kept = [after.buttons[seat] >= before.buttons[seat] for seat in SEATS]
    kept += [model.score(after, seat) >= model.score(before, seat) for seat in SEATS]
    return Induction(model, every_move=[z3.Or(model.buys, z3.And(kept))]).obligations()


@law(
    "law.symmetries",
    "Turning or flipping a quilt, with every move on it, changes neither what is legal nor any score.",
    "place.rotate place.reflect place.edges tile.any-square score.empty-cells",
    method="Two reflections make all eight symmetries. Plain Python checks that each maps a patch's placements onto "
    "themselves, and Z3 that one step of the model commutes with it, on either quilt.",
    abstraction="Nothing.",
)
def symmetries(model: Model) -> Iterator[Obligation]:
    p, after, known = model.before, model.after, well_formed(model, model.before)
    reflections: dict[str, Callable[[int, int], Cell]] = {
        "transposing": lambda r, c: Cell(c, r),
        "mirroring": lambda r, c: Cell(r, SIDE - 1 - c),
    }
    for name, image in reflections.items():
        order = [CELLS.index(image(*cell)) for cell in CELLS]
        for patch in model.ruleset.patches:
            if not all(
                EMPTY.fits(patch.shape, tuple(sorted(image(*c) for c in cells)))
                for cells in patch.shape.placements
            ):
                raise NotProved(f"{name} a placement of patch {patch.id} gives one that it does not have")
        for turned, mover in product(SEATS, SEATS):
            moved = [p.quilt[turned], *[model.action.cells] * (mover == turned)]
            swaps = [(cells[index], cells[other]) for cells in moved for index, other in enumerate(order)]
            kept = [model.legal, after.tile, after.turn, after.leather_in_hand, *after.quilt[1 - turned]]
            kept += [
                *after.time,
                *after.buttons,
                *after.income,
                *(model.score(after, seat) for seat in SEATS),
            ]
            expected = [*kept, *(after.quilt[turned][other] for other in order)]
            found = _substituted([*kept, *after.quilt[turned]], swaps)
            same = z3.And([ours == theirs for ours, theirs in zip(expected, found, strict=True)])
            yield Obligation(
                [*known, p.turn == mover], {f"{name} quilt {turned}, as player {mover} moves": same}
            )


def _substituted(terms: list[Term], swaps: list[tuple[Term, Term]]) -> list[Term]:
    """As the arguments of one term, so that what they share is rewritten once."""
    bundle = z3.Function("bundle", *(term.sort() for term in terms), z3.BoolSort())
    return list(z3.substitute(bundle(*terms), *swaps).children())

"""Which games a run plays, and where in them it asks for moves or tries illegal ones."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from random import Random

from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.generate import generated_game, pick
from patchwork_ref.conformance.probes import Probe, broken_rule, probes
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.records import Record, first_moves, read_records
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import DEFAULT, is_builtin
from patchwork_ref.game.legality import offer
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import State

DEFAULT_GAMES = 10
# Few shipped games may be legal under a ruleset file, so generated ones have to do their work.
DEFAULT_GAMES_FOR_FILE = 150
LISTED_SHARE = 0.08
PROBED_SHARE = 0.03


@cache
def shipped_games(name: str) -> tuple[Record, ...]:
    return tuple(read_records(SPEC / "suite" / f"{name}.jsonl"))


def _opening(ruleset: Ruleset, patch: Patch, seat: int) -> Record | None:
    """Buys one patch as early as can be, and goes on to a payday. It survives most faults elsewhere."""
    # Each space advanced brings a button, so by then both seats have had a turn with the price in hand.
    waiting = advance_until(Record(ruleset, circle_starting(ruleset, [patch.id])), patch.cost + 4)
    purchase = Buy(patch.id, pick(patch.shape.placements, Random(patch.id * 2 + seat)))
    for count, state in enumerate(waiting.states()):
        if state.turn == seat and not broken_rule(state, purchase):
            paid = state.players[seat].time + patch.time
            payday = min((space for space in ruleset.paydays if space > paid), default=paid)
            return advance_until(first_moves(waiting, count, purchase), payday + 1)
    return None


class _FixedPart:
    """The games that no seed changes, nor their questions, so that their coverage is certain."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.inapplicable: list[str] = []
        self.games = list(self._fixed_games())
        self.met: Counter[object] = Counter()
        self._built: list[Case] = []

    def cases(self) -> Iterator[Case]:
        """Each is built when first needed, which is while the engine plays the one before."""
        for number, (record, refusals) in enumerate(self.games):
            if number == len(self._built):
                self._built.append(_with_questions(record, refusals, self.met, Random(number)))
            yield self._built[number]

    def _fixed_games(self) -> Iterator[tuple[Record, list[Move]]]:
        builtin = is_builtin(self.ruleset)
        source = self.ruleset.name if builtin else DEFAULT
        examples: dict[Record, tuple[str, list[Move]]] = {}
        for rule in rules().values():
            for example in rule.examples:
                if example.record.ruleset.name == source:
                    _, refusals = examples.setdefault(example.record, (f"example of {rule.id}", []))
                    refusals += [move for move, _ in example.refusals]
        named = [(record, *about) for record, about in examples.items()]
        named += [(game, f"{source} suite, game {n}", []) for n, game in enumerate(shipped_games(source), 1)]
        games = []
        for record, name, refusals in named:
            record = replace(record, ruleset=self.ruleset)
            if builtin or _is_legal(record):
                games.append((record, refusals))
            else:
                self.inapplicable.append(name)
        if source == DEFAULT:
            # The built-in rulesets share their patches, and an opening ends before any leather.
            openings = (
                _opening(self.ruleset, patch, seat) for patch in self.ruleset.patches for seat in (0, 1)
            )
            games += [(record, []) for record in openings if record]
        yield from sorted(games, key=lambda game: len(game[0].moves))


_fixed_part = lru_cache(maxsize=2)(_FixedPart)


class Suite:
    def __init__(self, ruleset: Ruleset, seed: int = 0, games: int | None = None) -> None:
        self.ruleset, self._seed = ruleset, seed
        usual = DEFAULT_GAMES if is_builtin(ruleset) else DEFAULT_GAMES_FOR_FILE
        self._games = usual if games is None else games
        self._fixed = _fixed_part(ruleset)
        self.inapplicable = self._fixed.inapplicable

    def __len__(self) -> int:
        return len(self._fixed.games) + self._games

    def __iter__(self) -> Iterator[Case]:
        yield from self._fixed.cases()
        met = self._fixed.met.copy()
        for number in range(self._games):
            rng = Random(f"{self._seed}/{self.ruleset.name}/{number}")
            yield _with_questions(generated_game(self.ruleset, rng), [], met, rng)

    def reserve(self) -> Iterator[Case]:
        """More ways into the rarest corners, since a fault may have ended the usual ones early."""
        source = self.ruleset.name if is_builtin(self.ruleset) else DEFAULT
        games = (replace(game, ruleset=self.ruleset) for game in shipped_games(f"{source}-reserve"))
        return map(Case, games if is_builtin(self.ruleset) else filter(_is_legal, games))


def _is_legal(record: Record) -> bool:
    try:
        record.states()
    except ValueError:
        return False
    return True


def _novelties(setup: State, state: State) -> Iterator[object]:
    """What makes a position worth a closer look, the first times that it comes up."""
    seat = state.last_mover if state.turn is None else state.turn
    mover = state.players[seat]
    if state.is_over or state.leather_due:
        yield "pause", seat, len(state.leather), state.is_over, mover.quilt.empty_cells // 20
        return
    if mover.quilt.empty_cells < 12:
        yield "crowded", seat, mover.quilt.empty_cells
    if len(state.circle) <= state.ruleset.offer_size:
        yield "few left", seat, len(state.circle)
    if mover.time >= state.ruleset.last_space - 3:
        yield "near the end", seat, mover.time
    for place, number in enumerate(offer(state)):
        spare = mover.buttons - state.ruleset.patch[number].cost
        if spare >= -1:
            yield "patch", number, min(spare, 1)
        if number == setup.circle[-1]:
            yield "lap", seat, place
        if state.tile == seat and -state.ruleset.tile_points <= spare < 0:
            yield "short, with the tile", seat


def _with_questions(record: Record, refusals: list[Move], met: Counter[object], rng: Random) -> Case:
    case = Case(record)
    listed, tried = set(), {}
    for index, state in enumerate(case.states):
        keys = list(_novelties(case.states[0], state))
        novel = any(met[key] < 2 for key in keys)
        met.update(keys)
        chance = rng.random()
        if novel or chance < LISTED_SHARE:
            listed.add(index)
        if novel or chance < PROBED_SHARE:
            tried[index] = probes(state, rng)
    for move in refusals:
        if rule := broken_rule(case.states[-1], move):
            listed.add(len(record.moves))
            tried.setdefault(len(record.moves), []).append(Probe("example", move, rule))
    case.listed, case.probes = frozenset(listed), tried
    return case

"""What a pass is worth: the shipped suite leaves an engine that follows the rules no other figures."""

from collections.abc import Iterable, Iterator, Sequence

import z3

from patchwork_ref.conformance.suite.stored import games_always_sent
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.rules import scores
from patchwork_ref.game.ruleset import Ruleset

from .model import Model, Term
from .obligations import Obligation
from .theorem import Theorem, by

OF_SCORES = ("tile_points", "empty_penalty")


def true_figures(ruleset: Ruleset) -> dict[str, int]:
    """A space has 1 for a payday or leather, and else 0."""
    spaces = range(1, ruleset.last_space + 1)
    return {
        **{
            f"{name}_{p.id}": getattr(p, name) for p in ruleset.patches for name in ("cost", "time", "income")
        },
        **{f"payday_{space}": int(space in ruleset.paydays) for space in spaces},
        **{f"leather_{space}": int(space in ruleset.leather) for space in spaces},
        **{name: getattr(ruleset, name) for name in ("last_space", "start_buttons", *OF_SCORES)},
    }


def _sum(terms: Iterable[object]) -> str:
    return f"(+ 0 0 {' '.join(map(str, terms))})"


def _from_required_fields(game: Record) -> Iterator[str]:
    """What `turn`, `time` and `buttons` say of the figures, turn by turn, in SMT-LIB."""
    states, owned = game.states(), (list[int](), list[int]())
    yield f"(= start_buttons {states[0].players[0].buttons})"
    for index, move in enumerate(game.moves):
        sewn = next(
            (n for n, later in enumerate([*game.moves[index + 1 :], None]) if not isinstance(later, Leather)),
            0,
        )
        before, after = states[index], states[index + 1 + sewn]
        # Nothing is compared while leather is due.
        if isinstance(move, Leather) or after.leather_due:
            continue
        seat = after.last_mover
        (start, had, *_), (end, has, *_), other = (
            before.players[seat],
            after.players[seat],
            before.players[1 - seat].time,
        )
        owned[seat].extend([move.patch] if isinstance(move, Buy) else [])
        aim, gain = (
            (f"(+ {start} time_{move.patch})", f"(- cost_{move.patch})")
            if isinstance(move, Buy)
            else (other + 1, end - start)
        )
        yield f"(= {end} (ite (< {aim} last_space) {aim} last_space))"
        income = _sum(f"income_{patch}" for patch in sorted(owned[seat]))
        paydays = _sum(f"payday_{space}" for space in range(start + 1, end + 1))
        # Paydays times income is a product of unknowns, so each number of paydays is a case.
        cases = (
            f"(and (= {paydays} {count}) (= {has} (+ {had} {gain} (* {count} {income}))))"
            for count in range(end - start + 1)
        )
        yield f"(or {' '.join(cases)})"
        # A token that is ahead keeps the turn once for each leather that it has room for.
        fresh, room = range(max(start, other) + 1, end + 1), states[index + 1].players[seat].quilt.empty_cells
        yield f"({'=' if sewn < room else '>='} {_sum(f'leather_{space}' for space in fresh)} {sewn})"
        yield f"({'=' if after.is_over else '<'} {min(end, other)} last_space)"


def _from_scores(game: Record) -> Iterator[str]:
    last = game.states()[-1]
    for seat, score in enumerate(scores(last) or ()):
        player, bonus = last.players[seat], "tile_points" if last.tile == seat else 0
        yield (
            f"(= (+ {player.buttons} {bonus} {max(0, -score)}) "
            f"(+ (* {player.quilt.empty_cells} empty_penalty) {max(0, score)}))"
        )


def obligations(ruleset: Ruleset, games: Sequence[Record]) -> Iterator[Obligation]:
    figures = true_figures(ruleset)
    unknown = {name: z3.Int(name) for name in figures}
    ranges = [f"(<= 0 {name}{' 1' * name.startswith(('payday', 'leather'))})" for name in figures]

    def other_figures(values: Term) -> str:
        found = {name: values.eval(term, model_completion=True).as_long() for name, term in unknown.items()}
        other = [
            f"{name.replace('_', ' ')} = {found[name]}, not {figures[name]}"
            for name in names
            if found[name] != figures[name]
        ]
        return f"  these figures give the same replies: {'; '.join(other)}"

    for label, facts, names in (
        (
            "`turn`, `time` and `buttons`",
            _from_required_fields,
            [name for name in figures if name not in OF_SCORES],
        ),
        ("`scores`", _from_scores, list(OF_SCORES)),
    ):
        text = " ".join(dict.fromkeys([*ranges, *(fact for game in games for fact in facts(game))]))
        known = list(z3.parse_smt2_string(f"(assert (and {text}))", decls=unknown))
        pinned = z3.And([unknown[name] == figures[name] for name in names])
        yield Obligation(known, {f"pinning by {label}": pinned}, other_figures)


def _by_the_suite(model: Model) -> Iterator[Obligation]:
    return obligations(model.ruleset, games_always_sent(model.ruleset))


PINS_FIGURES = Theorem(
    "suite.pins-figures",
    "If an engine follows the rules, and plays the shipped suite from the circles that it is given, its replies pin "
    "its figures. `turn`, `time` and `buttons` pin each cost, time and income, the paydays, the leather, the track's "
    "length and the starting buttons. Only `scores` pins the tile's points and the penalty.",
    (
        "patch.cost",
        "patch.time",
        "patch.income",
        "income.paydays",
        "leather.spaces",
        "score.tile",
        "score.empty-cells",
    ),
    "Each reply is an equation in the unknown figures. Z3 shows that the true figures are their only solution.",
    "The shapes, the size of the offer and the side of the square are taken as known.",
    by(_by_the_suite),
    tuple(builtin_rulesets()),
    (),
)

"""The data that a search leaves for `prove`. None of it is trusted."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import z3
from msgspec import Struct

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import read_text
from patchwork_ref.formats.jsonstream import convert
from patchwork_ref.formats.records import Record, entry_from_json
from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.refusals import IllegalMove
from patchwork_ref.game.rules import scores
from patchwork_ref.game.ruleset import Ruleset

from .model import Term, total
from .obligations import Obligation
from .segments import Shopping

DATA = Path(__file__).resolve().parent / "data"


class Branch(Struct):
    """Splits the cases into `split ≤ at_most` and the rest."""

    split: str
    at_most: int
    low: "Tree"
    high: "Tree"


# A leaf is a weight for each slack: those of the model, the figure beyond the bound, then the splits above it.
Tree = Branch | list[int]


class _CertificateJson(Struct):
    witness: dict[str, object]
    bound: int = 0
    reached: int = 0
    tree: Tree | None = None


@dataclass(frozen=True)
class Certificate:
    witness: Record
    bound: int
    reached: int
    tree: Tree


def load_certificate(theorem: str, ruleset: Ruleset) -> Certificate:
    """Also replays the witness in the engine. Raises `InputError` if anything is amiss."""
    path = DATA / f"{theorem}.json"
    try:
        data = convert(json.loads(read_text(path)), _CertificateJson)
        entry = entry_from_json(data.witness)
        last = entry.record.states()[-1]
        if entry.record.ruleset != ruleset:
            raise InputError(f"the witness is not a game of the {ruleset.name} ruleset")
        if not last.is_over or entry.scores != scores(last):
            raise InputError("the witness does not end with the scores that it claims")
    except IllegalMove as error:
        raise InputError(f"{path.name}: the witness is not a legal game: {error}") from None
    except ValueError as error:
        raise InputError(f"{path.name}: {error}") from None
    return Certificate(entry.record, data.bound, data.reached, data.tree or [])


def shopping_of(game: Record, seat: int) -> Shopping:
    """One player's real game as a solution of the payday-segment model."""
    rules, states, table = game.ruleset, game.states(), Counter[str]()
    for move, before, after in zip(game.moves, states, states[1:], strict=False):
        start, end = before.players[seat].time, after.players[seat].time
        if before.turn == seat and isinstance(move, Buy):
            day = min(day for day in rules.paydays if day > start)
            table[f"patch {move.patch} {'reaching' if end >= day else 'short of'} {day}"] += 1
        elif before.turn == seat:
            table["leather"] += isinstance(move, Leather)
            table.update(
                f"advanced {min(day for day in rules.paydays if day >= s)}" for s in range(start + 1, end + 1)
            )
    return Shopping(rules, table.__getitem__)


def leaves(shopping: Shopping, beyond: Term, tree: Tree) -> Iterator[Obligation]:
    """Shows that no solution has `beyond ≥ 0`.

    In a solution every slack is at least 0, and so is any sum of them with such weights. At each leaf, Z3
    proves that the leaf's sum is negative.
    """
    signs = [unknown >= 0 for unknown in shopping.unknowns.values()]
    model, splits = list(shopping.slacks()), shopping.splits()
    yield Obligation("the payday-segment model", [*signs, *(slack >= 0 for slack in model)], [])

    def walk(node: Tree, slacks: list[Term], name: str) -> Iterator[Obligation]:
        if isinstance(node, list):
            if len(node) != len(slacks) or min(node) < 0:
                raise InputError(f"{name}: the certificate needs {len(slacks)} weights, none negative")
            weighted = total(weight * slack for weight, slack in zip(node, slacks, strict=True))
            yield Obligation(name, signs, [z3.simplify(weighted, som=True) < 0])
            return
        if node.split not in splits:
            raise InputError(f"the certificate branches on {node.split!r}, which the model does not have")
        term, edge = splits[node.split](), node.at_most
        yield from walk(node.low, [*slacks, edge - term], f"{name}, {node.split} ≤ {edge}")
        yield from walk(node.high, [*slacks, term - edge - 1], f"{name}, {node.split} > {edge}")

    yield from walk(tree, [*model, beyond], "the bound")

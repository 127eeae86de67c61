"""The data that a search leaves for Z3 to check. None of it is trusted."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import z3
from msgspec import Struct

from patchwork_ref.formats.files import read_text
from patchwork_ref.formats.jsonstream import convert
from patchwork_ref.formats.records import Record, entry_from_json
from patchwork_ref.game.refusals import IllegalMove
from patchwork_ref.game.rules import scores
from patchwork_ref.game.ruleset import Ruleset

from .model import Term, total
from .obligations import NotProved, Obligation
from .segments import Shopping

DATA = Path(__file__).resolve().parent / "data"


class Branch(Struct):
    """Splits the cases into `split ≤ at_most` and the rest."""

    split: str
    at_most: int
    low: "Tree"
    high: "Tree"


# A leaf is a weight for each slack: those of the model, those of the claim, then the splits above it.
Tree = Branch | list[int]


class _CertificateJson(Struct):
    witness: dict[str, object]
    bound: int
    reached: int
    tree: Tree


@dataclass(frozen=True)
class Certificate:
    witness: Record
    bound: int
    reached: int
    tree: Tree


def load_certificate(theorem: str, ruleset: Ruleset) -> Certificate:
    """Also replays the witness in the engine. Raises `NotProved` if anything is amiss."""
    path = DATA / f"{theorem}.json"
    try:
        data = convert(json.loads(read_text(path)), _CertificateJson)
        entry = entry_from_json(data.witness)
        last = entry.record.states()[-1]
    except IllegalMove as error:
        raise NotProved(f"{path.name}: the witness is not a legal game: {error}") from None
    except ValueError as error:
        raise NotProved(f"{path.name}: {error}") from None
    if entry.record.ruleset != ruleset:
        raise NotProved(f"{path.name}: the witness is not a game of the {ruleset.name} ruleset")
    if not last.is_over or entry.document.scores != scores(last):
        raise NotProved(f"{path.name}: the witness does not end with the scores that it claims")
    return Certificate(entry.record, data.bound, data.reached, data.tree)


@dataclass(frozen=True)
class Leaf:
    name: str
    slacks: list[Term]
    weights: list[int]


def _leaves(shopping: Shopping, tree: Tree, slacks: list[Term], name: str) -> Iterator[Leaf]:
    if isinstance(tree, list):
        yield Leaf(name, slacks, tree)
        return
    if tree.split not in shopping.splits:
        raise NotProved(f"the certificate branches on {tree.split!r}, which the model does not have")
    term, edge = shopping.splits[tree.split](), tree.at_most
    yield from _leaves(shopping, tree.low, [*slacks, edge - term], f"{name}, {tree.split} ≤ {edge}")
    yield from _leaves(shopping, tree.high, [*slacks, term - edge - 1], f"{name}, {tree.split} > {edge}")


def rule_out(shopping: Shopping, claim: Term, slacks: Sequence[Term], tree: Tree) -> Iterator[Obligation]:
    """Shows that no solution of the payday-segment model meets the claim, which `slacks` restate as inequalities.

    Z3 proves that whatever meets the claim lies in some leaf, where every slack is at least 0. So is any sum
    of them with weights of at least 0. And at each leaf, Z3 proves that one such sum is negative.
    """
    rows, leaves = list(shopping.slacks()), list(_leaves(shopping, tree, list(slacks), "the bound"))
    in_some_leaf = z3.Or([z3.And([slack >= 0 for slack in leaf.slacks]) for leaf in leaves])
    goals = {"that the branches leave nothing out": z3.Implies(claim, in_some_leaf)}
    for leaf in leaves:
        weighed = [*rows, *leaf.slacks]
        if len(leaf.weights) != len(weighed):
            raise NotProved(f"{leaf.name}: the certificate needs {len(weighed)} weights")
        weighted = total(weight * slack for weight, slack in zip(leaf.weights, weighed, strict=True))
        goals[leaf.name] = z3.And(z3.IntVal(min(leaf.weights)) >= 0, weighted < 0)
    yield Obligation([unknown >= 0 for unknown in shopping.unknowns.values()], goals)

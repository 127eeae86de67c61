"""The data that a search leaves for `prove`. None of it is trusted."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import z3
from msgspec import Struct

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import read_text
from patchwork_ref.formats.jsonstream import convert
from patchwork_ref.formats.records import Record, entry_from_json
from patchwork_ref.game.legality import IllegalMove
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.scoring import scores

from .model import Term
from .obligations import Obligation
from .segments import Shopping

DATA = Path(__file__).resolve().parent / "data"


class Branch(Struct):
    """Splits the cases into `split ≤ at_most` and the rest. `None` is a leaf."""

    split: str
    at_most: int
    low: "Branch | None" = None
    high: "Branch | None" = None


class _CertificateJson(Struct):
    witness: dict[str, object]
    bound: int = 0
    reached: int = 0
    tree: Branch | None = None


@dataclass(frozen=True)
class Certificate:
    witness: Record
    bound: int
    reached: int
    tree: Branch | None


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
    return Certificate(entry.record, data.bound, data.reached, data.tree)


def leaves(shopping: Shopping, claim: Term, tree: Branch | None) -> Iterator[Obligation]:
    """Every solution meets the claim if none, even in fractions, breaks it within any leaf."""
    model = [*shopping.constraints(), *(unknown >= 0 for unknown in shopping.unknowns.values())]
    splits = shopping.splits()

    def walk(node: Branch | None, path: list[Term], name: str) -> Iterator[Obligation]:
        if node is None:
            yield Obligation(f"the bound{name}", model, [z3.Implies(z3.And(path), claim)])
            return
        if node.split not in splits:
            raise InputError(f"the certificate branches on {node.split!r}, which the model does not have")
        term, edge = splits[node.split](), node.at_most
        yield from walk(node.low, [*path, term <= edge], f"{name}, {node.split} ≤ {edge}")
        yield from walk(node.high, [*path, term >= edge + 1], f"{name}, {node.split} > {edge}")

    return walk(tree, [], "")

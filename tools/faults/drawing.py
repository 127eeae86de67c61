"""Seeded engines with several faults."""

from collections.abc import Sequence
from random import Random

from patchwork_ref.conformance.catalogue.goals import NAMING_SIGNS
from patchwork_ref.conformance.model.fields import FIELD_OF
from patchwork_ref.conformance.model.quilts import shape_from
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import Cell
from tools.faults.catalogue import FAULTS, Fault
from tools.faults.engines import WITHOUT_LOAD, source_of
from tools.faults.unlisted import UNLISTED

MAX_TABLE_ERRORS = 25
# The same engine is checked with `load` and without.
_OF_ANY_ENGINE = [fault for fault in FAULTS if fault.rule != "protocol.load"]


def table_errors(count: int, rng: Random) -> list[Fault]:
    """Wrong entries, each a small slip. They are applied to the example's tables once it has read them."""
    patches, faults = load_ruleset().patches, []
    for patch, name in rng.sample(
        [(p, name) for p in patches for name in ("cost", "time", "income", "shape")], count
    ):
        if name == "shape":
            cells, shape = set(patch.shape.cells), patch.shape
            while shape.cells in patch.shape.orientations:
                row, column = rng.choice(sorted(cells))
                kept = cells - {rng.choice(sorted(cells))} if len(cells) > 2 and rng.random() < 0.7 else cells
                shape = shape_from(kept | {Cell(row + rng.choice((-1, 1)), column)})
            line = f"SHAPES[{patch.id}] = {list(shape.rows)}"
        else:
            place, least = ("cost", "time", "income").index(name), int(name == "time")
            value = rng.choice([v for gap in (-2, -1, 1, 2) if (v := getattr(patch, name) + gap) >= least])
            entry = f"PATCHES[{patch.id}]"
            line = f"{entry} = (*{entry}[:{place}], {value}, *{entry}[{place + 1}:])"
        faults.append(
            Fault(f"patch.{name}", line, ("\nCELLS = [", f"\n{line}\nCELLS = ["), f"patch {patch.id}")
        )
    return faults


def mixture(seed: int, profile: str = "every field") -> list[Fault]:
    """Two to six faults of the catalogue. Every fourth has table errors too."""
    rng = Random(seed)
    errors = table_errors(rng.randint(1, MAX_TABLE_ERRORS), rng) if seed % 4 == 0 else []
    pool = [fault for fault in _OF_ANY_ENGINE if not (errors and fault.section == "patch")]
    return _joined([], pool, rng.randint(2, 6), profile, rng) + errors


def rough(seed: int, unknown: Sequence[Fault] = UNLISTED) -> tuple[list[Fault], str]:
    """Four to twelve faults, a third or more of them with no hypothesis, and a profile."""
    rng, profile = Random(f"rough {seed}"), WITHOUT_LOAD[seed % len(WITHOUT_LOAD)]
    size = rng.randint(4, 12)
    chosen = _joined([], unknown, rng.randint(-(-size // 3), size // 2), profile, rng)
    return _joined(chosen, _OF_ANY_ENGINE, size, profile, rng), profile


def pair_in_one_field(seed: int) -> tuple[Fault, Fault]:
    """Faults of two rules that show in the same field. In every other pair, the first has no hypothesis."""
    rng = Random(f"pair {seed}")
    while True:
        old = rng.choice(UNLISTED if seed % 2 else _OF_ANY_ENGINE)
        alike = [fault for fault in (*_OF_ANY_ENGINE, *UNLISTED) if _field_of(fault) == _field_of(old) != ""]
        if old.shows_in("every field") and len(pair := _joined([old], alike, 2, "every field", rng)) == 2:
            return old, pair[1]


def _field_of(fault: Fault) -> str:
    return next((FIELD_OF[sign.field] for sign in NAMING_SIGNS.get(fault.rule, ())), "")


def _joined(chosen: list[Fault], pool: Sequence[Fault], size: int, profile: str, rng: Random) -> list[Fault]:
    """Adds faults of other rules, whose edits do not collide."""
    for fault in rng.sample(pool, len(pool)):
        is_new = all(other.rule != fault.rule for other in chosen)
        if len(chosen) < size and is_new and fault.shows_in(profile) and _can_join([*chosen, fault], profile):
            chosen = [*chosen, fault]
    return chosen


def _can_join(faults: list[Fault], profile: str) -> bool:
    try:
        # In either order, so that no edit lands inside another's text.
        return all(compile(source_of(order, profile), "engine", "exec") for order in (faults, faults[::-1]))
    except (ValueError, SyntaxError):
        return False

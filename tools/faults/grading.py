"""Checks one faulty engine, and grades what the report says of it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from random import Random

import msgspec

from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.quilts import (
    shape_from,
)
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.runner import Options
from patchwork_ref.formats.rulebook import section_of
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import Cell
from tools.faults.catalogue import FAULTS, Fault
from tools.faults.engines import check_faults, check_source, load, source_of

# One ruleset is enough for every fault of the catalogue, and halves the time.
ORIGINAL = (load_ruleset(),)
MAX_TABLE_ERRORS = 25


def _name(failure: Failure) -> str:
    return f"{failure.rule} {failure.subject}".strip()


class Transcript:
    """Make it just before the run. An engine that uses chance then gets the same luck there and in each replay."""

    def __init__(self) -> None:
        random.seed(0)
        self.requests: list[str] = []
        self.replies: list[str] = []

    def __call__(self, process: int, direction: str, line: str) -> None:
        (self.requests if direction == ">" else self.replies).append(line)

    def first_unlike(self, source: str) -> int | None:
        """The number of the first request that another engine answers otherwise."""
        random.seed(0)
        engine = load(source)
        for number, (request, reply) in enumerate(zip(self.requests, self.replies, strict=False)):
            try:
                if "hello" in request:
                    engine = load(source)
                elif _plain(msgspec.to_builtins(engine(msgspec.json.decode(request)))) != _plain(
                    msgspec.json.decode(reply)
                ):
                    return number
            except Exception:
                return number
        return None


def _plain(reply: dict[str, object]) -> object:
    moves = reply.get("moves")
    return set(moves) if isinstance(moves, list) else "illegal" in reply or msgspec.json.encode(reply)


@cache
def _requests_of_a_pass(profile: str) -> int:
    transcript = Transcript()
    check_faults([], profile, Options(ORIGINAL, log=transcript))
    return len(transcript.requests)


@dataclass(frozen=True)
class Single:
    grade: str
    found: tuple[str, ...]
    # The rules of the deviations that were confirmed.
    used: frozenset[str]
    # How far into a passing run's requests the fault first changes a reply.
    share: float


def single(profile: str, fault: Fault) -> Single:
    transcript = Transcript()
    report = check_faults([fault], profile, Options(ORIGINAL, log=transcript))
    found, first = tuple(map(_name, report.failures)), transcript.first_unlike(source_of([], profile))
    if not found:
        grade = (
            "called unchecked"
            if fault.rule in report.unchecked
            else "not visible"
            if first is None
            else "MISSED"
        )
    elif fault.rule in report.passed:
        grade = "PASSED, with another rule blamed"
    elif report.failures[0].rule == fault.rule:
        grade = "right rule"
    else:
        grade = "right section" if found[0].startswith(f"{fault.section}.") else "wrong section"
    used = frozenset(failure.rule for failure in report.failures if failure.is_deviation)
    share = len(transcript.replies) if first is None else first
    return Single(grade, found, used, share / _requests_of_a_pass(profile))


def _is_of(rules: frozenset[str], change: Change) -> bool:
    return change.rule in rules


def withheld(profile: str, job: tuple[Fault, frozenset[str]]) -> tuple[bool, list[str]]:
    """Withholds every deviation and figure of the rule that named the fault. A declared table is no fit."""
    fault, used = job
    failures = check_faults([fault], profile, Options(ORIGINAL, is_withheld=partial(_is_of, used))).failures
    return [section_of(failure.rule) for failure in failures] == [fault.section], list(map(_name, failures))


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


def mixture(seed: int, pool: Sequence[Fault], profile: str) -> list[Fault]:
    """Two to six faults of different rules, whose edits do not collide. Every fourth has table errors too."""
    rng, chosen = Random(seed), list[Fault]()
    errors = table_errors(rng.randint(1, MAX_TABLE_ERRORS), rng) if seed % 4 == 0 else []
    size = rng.randint(2, 6)
    for fault in rng.sample(pool, len(pool)):
        is_taken = fault.rule in (other.rule for other in chosen) or (errors and fault.section == "patch")
        if len(chosen) < size and not is_taken and _can_join([*chosen, fault], profile):
            chosen.append(fault)
    return chosen + errors


def _can_join(faults: list[Fault], profile: str) -> bool:
    try:
        # In either order, so that no edit lands inside another's text.
        return all(compile(source_of(order, profile), "engine", "exec") for order in (faults, faults[::-1]))
    except (ValueError, SyntaxError):
        return False


@dataclass(frozen=True)
class Mixed:
    seed: int
    missed: list[str]
    false: list[str]
    passed: list[str]
    found: list[str]


def mixed(profile: str, named: Mapping[Fault, Sequence[str]], seed: int) -> Mixed:
    """`named` gives what each fault is called when it is alone.

    A fault that is not reported counts as missed unless the engine without it gives the same replies, both in this
    run and in a run of its own.
    """
    faults, transcript = mixture(seed, [fault for fault in FAULTS if fault in named], profile), Transcript()
    report = check_faults(faults, profile, Options(ORIGINAL, log=transcript))
    found, missed, source = list(map(_name, report.failures)), [], source_of(faults, profile)
    names = {fault: {f"{fault.rule} {fault.subject}".strip(), *named.get(fault, ())} for fault in faults}
    untold = [fault for fault in faults if names[fault].isdisjoint(found)]

    def matter(left_out: list[Fault]) -> bool:
        without, own = source_of([other for other in faults if other not in left_out], profile), Transcript()
        if transcript.first_unlike(without) is not None:
            return True
        check_source(without, Options(ORIGINAL, log=own))
        return own.first_unlike(source) is not None

    if untold and (len(untold) == 1 or matter(untold)):
        missed = [f"{fault.rule}: {fault.description}" for fault in untold if matter([fault])]
    true = set[str]().union(*names.values(), *(fault.also for fault in faults))
    false = [_name(f) for f in report.failures if f.certainty == "confirmed" and _name(f) not in true]
    passed = [name.partition(":")[0] for name in missed if name.partition(":")[0] in report.passed]
    return Mixed(seed, missed, false, passed, found)

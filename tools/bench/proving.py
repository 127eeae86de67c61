"""`prove`, beside giving Z3 the score bound with no certificate."""

from collections.abc import Iterator
from time import perf_counter

import z3

from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import AREA
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.proofs.certificates import load_certificate
from patchwork_ref.proofs.clock import check_within
from patchwork_ref.proofs.model import Term
from tools.bench.commands import PROGRAM, time_and_memory

SECONDS = 60


def direct_encoding(rules: Ruleset, score: int) -> list[Term]:
    """One player, space by space: a Boolean for each patch bought on each space, and for each space advanced."""
    spaces = range(rules.last_space)
    buys = {
        (patch, space): z3.Bool(f"buy {patch.id} on {space}") for patch in rules.patches for space in spaces
    }
    steps = [z3.Bool(f"advance from {space}") for space in spaces]
    claims = [z3.AtMost(*(buys[patch, space] for space in spaces), 1) for patch in rules.patches]
    cash: list[tuple[Term, int]] = []
    for now in spaces:
        under_way = [bought for (patch, space), bought in buys.items() if space <= now < space + patch.time]
        claims.append(z3.PbEq([(action, 1) for action in (steps[now], *under_way)], 1))
        cash += [(buys[patch, now], -patch.cost) for patch in rules.patches]
        claims.append(z3.PbGe(cash, -rules.start_buttons))
        cash.append((steps[now], 1))
        if now + 1 in rules.paydays:
            cash += [
                (bought, patch.income)
                for (patch, space), bought in buys.items()
                if space <= now and patch.income
            ]
    area = [(bought, patch.area) for (patch, _), bought in buys.items()]
    area += [(z3.Bool(f"leather {space}"), 1) for space in rules.leather]
    fixed = rules.start_buttons + rules.tile_points - rules.empty_penalty * AREA
    points = cash + [(piece, rules.empty_penalty * size) for piece, size in area]
    return [*claims, z3.PbLe(area, AREA), z3.PbGe(points, score - fixed)]


def measure() -> Iterator[str]:
    seconds, memory = time_and_memory(PROGRAM, "prove")
    yield f"prove, every theorem: {seconds:.0f} s and {memory:.0f} MB"
    certified, _ = time_and_memory(PROGRAM, "prove", "score.maximum")
    rules, solver = load_ruleset(), z3.SolverFor("QF_FD")
    solver.add(direct_encoding(rules, load_certificate("score.maximum", rules).bound + 1))
    start = perf_counter()
    answer = check_within(solver.translate(z3.Context()), SECONDS)
    direct = perf_counter() - start
    yield (
        f"score.maximum with its lemmas: proved in {certified:.0f} s; "
        f"the direct encoding gave {answer} after {direct:.0f} s, {direct / certified:.0f}× as long"
    )

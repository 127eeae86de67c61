"""The batches of games that make up a run. Each function yields after a batch, so that the runner can stop."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from random import Random

from patchwork_ref.conformance.diagnosis.coverage import reached_by
from patchwork_ref.conformance.diagnosis.symptoms import Symptom
from patchwork_ref.conformance.diagnosis.undoing import UNDO, check_undoing
from patchwork_ref.conformance.findings import Findings
from patchwork_ref.conformance.inquiry import Inquiry
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.conformance.suite import detours
from patchwork_ref.conformance.suite.cases import Case
from patchwork_ref.conformance.suite.generate import generated_game, record_of
from patchwork_ref.conformance.suite.shipped import game_count, long_games, seeded, short_games
from patchwork_ref.conformance.suite.steer import Steering, adapted, states_of
from patchwork_ref.conformance.tags import Turn, turns_of
from patchwork_ref.conformance.variant import Match
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import is_builtin
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.ruleset import Ruleset

BATCH = 50
DEALS = 200
DEALS_PLAYED = 10
# For an engine that cannot be given a circle: deals to play on from, and games to think through for each.
DEALS_STEERED = 120
GAMES_FOR_A_DEAL = 6
# Steering ends after this many games in a row that reach nothing new. With no suite, it has all the work to do.
PATIENCE = 90
PATIENCE_WITH_NO_SUITE = 1500
STEERING_ROUNDS = 4
# An engine that keeps state between games needs a process for each, so it gets every few games only.
ISOLATED_STRIDE = 3


def expected_games(session: Session, rulesets: Sequence[Ruleset], games: int | None) -> int:
    if "deal-only" in session.features:
        return DEALS_STEERED * len(rulesets)
    played = sum(len(short_games(r)) + len(long_games(r)) + game_count(r, games) for r in rulesets)
    return played + DEALS * ("deal" in session.features)


def whole(
    inquiry: Inquiry, findings: Findings, rulesets: Sequence[Ruleset], seed: int, games: int | None
) -> Iterator[None]:
    if "deal-only" in inquiry.session.features:
        for ruleset in rulesets:
            inquiry.carry_over(rulesets[0], ruleset)
            yield from _dealt(
                inquiry, findings, ruleset, DEALS_STEERED + (games or 0), steered=ruleset == rulesets[0]
            )
        return
    stride = ISOLATED_STRIDE if inquiry.session.isolates else 1
    for ruleset in rulesets:
        inquiry.carry_over(rulesets[0], ruleset)
        inquiry.play(short_games(ruleset)[:: 1 if ruleset == rulesets[0] else stride])
        yield
        findings.allow_for_misreading(inquiry)
    for ruleset in rulesets:
        shipped = long_games(ruleset)[:: stride if ruleset == rulesets[0] else stride**2]
        for start in range(0, len(shipped), BATCH):
            inquiry.play(shipped[start : start + BATCH])
            yield
            findings.allow_for_misreading(inquiry)
        count = game_count(ruleset, games)
        for start in range(0, count, 2 * BATCH):
            numbers = range(start, min(count, start + 2 * BATCH))
            inquiry.play(generated_game(ruleset, seeded(ruleset, seed, n), inquiry.variant) for n in numbers)
            yield
    for ruleset in rulesets:
        for _ in range(STEERING_ROUNDS):
            known = inquiry.variant
            inquiry.play(_steered(inquiry, ruleset, ruleset == rulesets[0]))
            yield
            if inquiry.variant == known:
                break
    for ruleset in rulesets if "deal" in inquiry.session.features else ():
        yield from _dealt(inquiry, findings, ruleset, DEALS // len(rulesets) // stride**2, steered=None)
    if "undo" in inquiry.session.features:
        _undoing(inquiry, findings)
        yield


def given(inquiry: Inquiry, findings: Findings, cases: Sequence[Case]) -> Iterator[None]:
    session = inquiry.session
    if "deal-only" in session.features:
        raise CannotRun("--case gives the engine a circle, and one with the feature deal-only takes none")
    for case in cases:
        if "undo" not in case.script:
            inquiry.add(session.play(case, inquiry.variant))
        elif "undo" in session.features:
            opened = Trace(case.record.ruleset, session.dialect.circle(case.record.circle))
            _follow(inquiry, findings, [*case.record.moves, *case.script], opened)
    inquiry.learn()
    yield


def _turns(match: Match) -> list[Turn]:
    return turns_of([move for _, move in match.past], states_of(match))


def _wanted(inquiry: Inquiry, ruleset: Ruleset, is_first: bool) -> list[Symptom]:
    settled = {rule for deviation in inquiry.variant.deviations for rule in (deviation.rule, *deviation.also)}
    return list(dict.fromkeys(inquiry.coverage.to_steer_for(ruleset.name, is_first, settled)))


def _steered(inquiry: Inquiry, ruleset: Ruleset, is_first: bool) -> list[Record]:
    wanted, found, idle = _wanted(inquiry, ruleset, is_first), list[Record](), 0
    patience = (
        PATIENCE if len(long_games(ruleset)) > BATCH and is_builtin(ruleset) else PATIENCE_WITH_NO_SUITE
    )
    steering = Steering(ruleset, inquiry.variant, lambda: [goal.tags for goal in wanted])
    for match in steering.games() if wanted else ():
        idle += 1
        if match and (reached := reached_by(_turns(match), wanted)):
            wanted, idle = [goal for goal in wanted if goal not in reached], 0
            found.append(record_of(match, ruleset))
        if not wanted or idle > patience:
            break
    return found


def _dealt(
    inquiry: Inquiry, findings: Findings, ruleset: Ruleset, deals: int, steered: bool | None
) -> Iterator[None]:
    """With `steered` of `None`, it plays on from only a few. Else it says whether this ruleset is the first."""
    session, wanted = inquiry.session, list[Symptom]()
    undone = 0
    for number in range(deals):
        if session.stopped or not {"deal", "deal-only"} & session.features:
            break
        if steered is not None and number % 10 == 0:
            inquiry.learn()
            yield
            findings.allow_for_misreading(inquiry)
            wanted = _wanted(inquiry, ruleset, steered)
        trace, variant = session.deal(ruleset), inquiry.variant
        if not findings.check_deal(trace, variant.table(ruleset)):
            findings.note(trace)
        elif steered is None and number % (DEALS // DEALS_PLAYED):
            inquiry.add(session.referee(variant, trace).hear_all())
        else:
            goals = wanted[number % len(wanted) :] + wanted if wanted else []
            steering = Steering(ruleset, variant, partial(list, [goal.tags for goal in goals]), number)
            matches = islice(steering.from_deal(trace.circle), GAMES_FOR_A_DEAL if wanted else 1)
            match = max(matches, key=lambda match: len(reached_by(_turns(match), wanted)))
            if steered and "undo" in session.features and number % 6 == 5:
                turns, game = _turns(match), record_of(match, ruleset)
                cut = next(
                    (turn.first for turn in turns if "tile-won" in turn.tags), max(0, len(game.moves) - 8)
                )
                undone += 1
                _follow(
                    inquiry,
                    findings,
                    list(detours.scripts(game, cut, variant, Random(number), True))[undone % 3],
                    trace,
                )
            else:
                inquiry.add(session.play(inquiry.question(match, ruleset), variant, trace))
    inquiry.learn()
    yield


def _undoing(inquiry: Inquiry, findings: Findings) -> None:
    session, rng = inquiry.session, Random(0)
    clean = [r for r in inquiry.fit.referees.values() if r.states[-1].is_over and not r.trace.is_dealt]
    clean.sort(key=lambda referee: bool(referee.differences))
    games = ((Record(r.trace.ruleset, r.trace.circle, tuple(r.moves)), r.turns) for r in clean)
    for game, cut in detours.chosen(games):
        if record_of(adapted(game, game.ruleset, inquiry.variant), game.ruleset) != game:
            continue
        for script in detours.scripts(game, cut, inquiry.variant, rng):
            if (
                session.stopped
                or "undo" not in session.features
                or any(f.rule == UNDO for f in findings.direct)
            ):
                return
            _follow(inquiry, findings, script, Trace(game.ruleset, game.circle))
    inquiry.learn()


def _follow(inquiry: Inquiry, findings: Findings, script: detours.Script, opened: Trace) -> None:
    trace = inquiry.session.follow(script, inquiry.variant, opened)
    findings.note(trace)
    findings.undone += not trace.broke_down and isinstance(trace.replies[-1], StateView)
    inquiry.replies += len(trace.replies)
    findings.direct += filter(None, [check_undoing(inquiry.session, inquiry.fit, trace)])

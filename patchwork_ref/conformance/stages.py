"""The batches of games that make up a run, the shortest first. Each function yields after a batch."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from patchwork_ref.conformance.diagnosis.coverage import reached_by
from patchwork_ref.conformance.diagnosis.symptoms import Symptom
from patchwork_ref.conformance.inquiry import Inquiry
from patchwork_ref.conformance.model.fields import OF_POSITION
from patchwork_ref.conformance.model.tags import Turn, turns_of
from patchwork_ref.conformance.model.variant import REFERENCE, Match, Variant
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.sight import Sight
from patchwork_ref.conformance.suite.generate import generated_game, record_of
from patchwork_ref.conformance.suite.scripts import DEAL, Script
from patchwork_ref.conformance.suite.shipped import batches, game_count, seeded
from patchwork_ref.conformance.suite.steer import Steering, adapted, states_of
from patchwork_ref.formats.rulesets import is_builtin
from patchwork_ref.game.ruleset import Ruleset

BATCH = 50
# Deals whose circle is checked, and deals that are played on from.
DEALS, DEALS_PLAYED = 200, 10
# For an engine that cannot be given a circle: deals to play on from, and games to think through for each.
DEALS_STEERED, GAMES_FOR_A_DEAL = 120, 6
# Steering ends after so many games in a row that reach nothing new. With no suite, it has all the work to do.
IDLE_GAMES, IDLE_GAMES_WITH_NO_SUITE = 60, 1500
STEERING_ROUNDS = 3


def whole(
    inquiry: Inquiry, sight: Sight, rulesets: Sequence[Ruleset], seed: int, games: int | None
) -> Iterator[None]:
    for ruleset in rulesets:
        inquiry.carry_over(rulesets[0], ruleset)
        if "deal-only" in inquiry.session.declared:
            yield from _from_deals(inquiry, sight, ruleset, DEALS_STEERED + (games or 0))
            continue
        yield from _shipped(inquiry, sight, ruleset, ruleset == rulesets[0])
        yield from _generated(inquiry, sight, ruleset, seed, game_count(ruleset, games))
        if "deal" in inquiry.session.features:
            yield from _deals(inquiry, ruleset, len(rulesets))
    for ruleset in rulesets if "deal-only" not in inquiry.session.declared else ():
        yield from _steered(inquiry, sight, ruleset)


def _shipped(inquiry: Inquiry, sight: Sight, ruleset: Ruleset, is_first: bool) -> Iterator[None]:
    is_on_course = True
    for batch in batches(ruleset, is_first):
        settled = sight.settled()
        scripts = [
            s for s in batch if not (s.rules and s.rules <= settled) and (is_on_course or not s.is_bulk)
        ]
        played, planned = inquiry.play(scripts), set(scripts)
        is_adapted = inquiry.dossier.variant != REFERENCE or not is_builtin(ruleset)
        astray = [r for r in played if r.differences or (is_adapted and r.trace.script not in planned)]
        is_on_course = 2 * len(astray) < len(played) if played else is_on_course
        yield


def _generated(inquiry: Inquiry, sight: Sight, ruleset: Ruleset, seed: int, count: int) -> Iterator[None]:
    for start in range(0, count, BATCH):
        if _is_unpredictable(inquiry):
            return
        variant, numbers = inquiry.dossier.variant, range(start, min(count, start + BATCH))
        games = (generated_game(ruleset, seeded(ruleset, seed, number), variant) for number in numbers)
        played = inquiry.play(
            [_script(inquiry, adapted(game, ruleset, variant), ruleset) for game in games], adapts=False
        )
        # Beyond the batches of a default run, a game that shows nothing wrong is not kept, so that memory stays flat.
        if start >= game_count(ruleset, None):
            inquiry.dossier.forget(
                r.trace for r in played if not r.differences and r.trace not in inquiry.dossier.search.games
            )
        yield


def _deals(inquiry: Inquiry, ruleset: Ruleset, share: int) -> Iterator[None]:
    for start in range(0, DEALS // share, BATCH):
        count = min(BATCH, DEALS // share - start)
        inquiry.play([Script(ruleset, (), (DEAL,))] * count)
        yield
    if not _is_unpredictable(inquiry):
        yield from _from_deals(inquiry, None, ruleset, DEALS_PLAYED // share)


def _from_deals(inquiry: Inquiry, sight: Sight | None, ruleset: Ruleset, count: int) -> Iterator[None]:
    """With `sight`, each game is the best of a few at reaching what is still unseen."""
    session = inquiry.session

    def played(number: int, wanted: list[Symptom]) -> Referee:
        variant = inquiry.dossier.variant
        dealt = session.play(Script(ruleset, (), (DEAL,)), variant)
        if dealt.is_lost or dealt.trace.broke_down:
            return dealt
        goals = wanted[number % len(wanted) :] + wanted if wanted else []
        steering = Steering(ruleset, variant, partial(list, [goal.tags for goal in goals]), number)
        matches = islice(steering.from_deal(dealt.trace.circle), GAMES_FOR_A_DEAL if wanted else 1)
        match = max(matches, key=lambda match: len(reached_by(_turns(match), wanted)))
        return session.play(_script(inquiry, match, ruleset), variant, dealt.trace)

    for start in range(0, count, DEALS_PLAYED):
        wanted, numbers = (
            sight.wanted(ruleset) if sight else [],
            range(start, min(count, start + DEALS_PLAYED)),
        )
        inquiry.take(played(n, wanted) for n in numbers if "deal" in session.features and not session.stopped)
        yield


def _steered(inquiry: Inquiry, sight: Sight, ruleset: Ruleset) -> Iterator[None]:
    """Reaches the corners that the suite missed, under the rules that the engine plays."""
    for _ in range(0 if _is_unpredictable(inquiry) else STEERING_ROUNDS):
        known = inquiry.dossier.variant
        matches = _reaching(sight.wanted(ruleset), ruleset, known)
        inquiry.play([_script(inquiry, match, ruleset) for match in matches], adapts=False)
        yield
        if inquiry.dossier.variant == known:
            return


def _reaching(wanted: list[Symptom], ruleset: Ruleset, variant: Variant) -> Iterator[Match]:
    games, idle = Steering(ruleset, variant, lambda: [goal.tags for goal in wanted]).games(), 0
    while wanted and idle <= (IDLE_GAMES if is_builtin(ruleset) else IDLE_GAMES_WITH_NO_SUITE):
        idle += 1
        if (match := next(games)) and (reached := reached_by(_turns(match), wanted)):
            wanted, idle = [goal for goal in wanted if goal not in reached], 0
            yield match


def _is_unpredictable(inquiry: Inquiry) -> bool:
    """Whether a long game would part from its plan, for a reason that is reported already."""
    return not inquiry.dossier.search.closed.isdisjoint(OF_POSITION - {"tile"})


def _script(inquiry: Inquiry, match: Match, ruleset: Ruleset) -> Script:
    return inquiry.questioner.script(record_of(match, ruleset), states_of(match))


def _turns(match: Match) -> list[Turn]:
    return turns_of(match.moves, states_of(match))

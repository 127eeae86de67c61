"""Differences that depend on more than the game: on a question, an undo, an earlier game or chance.

Each of these spoils the evidence on everything else, so once it is found, it is no longer provoked or believed.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from patchwork_ref.conformance.diagnosis.failures import describe, script_of
from patchwork_ref.conformance.diagnosis.symptoms import Site, field_of, last_root
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.report import Failure

FRESH_START = "setup.fresh-start"
GAME_UNCHANGED = "protocol.game-unchanged"
REPEATABLE = "protocol.repeatable"
UNDO = "protocol.undo"

# A difference is asked for again until so many requests are spent, and at least three times. A short game is
# cheap to repeat, and shows a tossed coin.
REQUESTS_TO_REPEAT = 32
# Of the questions in a game, so many are tried alone.
MAX_SUSPECTS = 30
# The run stops after so many games that needed a new process, or of which no two playings agreed.
MAX_FRESH_PROCESSES = 60
MAX_NEVER_ALIKE = 4
_BY_CHANCE = (
    "It gave other replies to the same requests. "
    "Does it use chance, the clock, unset memory, or something that an earlier game left?"
)
_LEFT_OVER = "A new process answers otherwise, so something is left over from an earlier game."


class History:
    def __init__(self, session: Session, declared: Variant) -> None:
        self._session, self._declared = session, declared
        self.failures: dict[str, Failure] = {}
        # The fields in which the same `start` gets other replies. That is a fault of the setup, and spoils nothing.
        self.varying: set[str] = set()
        self._fresh_processes = self._never_alike = 0

    @property
    def is_unsteady(self) -> bool:
        return not self.failures.keys().isdisjoint({FRESH_START, REPEATABLE})

    def steadied(self, referee: Referee) -> Referee | None:
        """For an unsteady engine's game: a playing with no difference, or one that it repeats."""
        session, trace, variant = self._session, referee.trace, referee.match.variant
        if trace.is_dealt or trace.broke_down or session.stopped:
            return None
        again = session.judge(variant, session.repeat(trace, trace.asks))
        if again.differences and FRESH_START in self.failures:
            self._fresh_processes += 1
            if self._fresh_processes > MAX_FRESH_PROCESSES:
                session.stopped = "almost every game needs a new process"
            session.restart()
            referee = again = session.judge(variant, session.repeat(trace, trace.asks))
        if not again.differences or again.differences == referee.differences:
            return again
        last = session.judge(variant, session.repeat(trace, trace.asks))
        if last.differences in ([], referee.differences, again.differences):
            return last
        self._never_alike += 1
        if self._never_alike >= MAX_NEVER_ALIKE:
            session.stopped = "the same game hardly ever goes the same way twice"
        return None

    def spoils(self, site: Site, others: Collection[Referee]) -> bool:
        """Asks for a difference again, alone and on a new process. If that changes it, finds out why."""
        session, line = self._session, site.trace.line_to(site.difference.index)
        # A deal cannot be had again.
        if site.trace.is_dealt or session.stopped:
            return False
        persists = self._again(site, line)
        session.restart()
        first, *later = (self._again(site, line) for _ in range(max(3, REQUESTS_TO_REPEAT // len(line))))
        if (first and all(later)) or session.stopped:
            return False
        if any(later) and (first or not all(later)):
            return self._by_chance(next(filter(None, later)), is_frequent=True)
        if failure := self._by_question(site, line):
            return self._found(failure)
        if failure := self._by_earlier_game(site, line, others):
            return self._found(failure)
        if persists or first:
            return self._found(self._failure(FRESH_START, site, _LEFT_OVER, is_seen=False))
        return self._by_chance(site, is_frequent=False)

    def _again(self, site: Site, indices: Iterable[int]) -> Site | None:
        """The same difference in the last reply, if just these requests bring it back."""
        asks = [site.trace.asks[index] for index in sorted(indices)]
        referee = self._session.judge(site.referee.match.variant, self._session.repeat(site.trace, asks))
        wanted = len(asks) - 1, site.difference.kind, site.difference.actual
        return next(
            (Site(referee, d) for d in referee.differences if (d.index, d.kind, d.actual) == wanted), None
        )

    def _by_chance(self, site: Site, is_frequent: bool) -> bool:
        if is_frequent and not site.difference.index:
            self.varying.add(field_of(*site))
            return False
        failure = self._failure(REPEATABLE, site, _BY_CHANCE)
        failure.cases = []
        return self._found(failure)

    def _by_question(self, site: Site, line: list[int]) -> Failure | None:
        session, stop = self._session, site.difference.index + 1
        needed = {*line, *range(line[-1], stop)}
        session.restart()
        if len(line) == stop or not (
            self._again(site, range(stop)) and (found := self._again(site, range(stop)))
        ):
            return None
        # What lies between two steps of the game ends where it began, so it can be left out.
        stretches = [set(range(start + 1, end)) for start, end in pairwise(line) if end > start + 1]
        kept = set(range(stop))
        for stretch in [set[int](), *stretches[::-1]][:MAX_SUSPECTS]:
            if fewer := self._again(site, needed | stretch):
                found, kept = fewer, needed | stretch
                break
        questions = [index for index in kept - {*line} if site.trace.asks[index].kind in ("moves", "probe")]
        for index in sorted(questions)[:MAX_SUSPECTS]:
            if fewer := self._again(site, kept - {index}):
                found, kept = fewer, kept - {index}
        extras = [site.trace.asks[index] for index in sorted(kept - {*line})]
        if not extras:
            return None
        order = ", ".join(f"`{ask.move or ask.kind}`" for ask in extras[:4]) + ", …" * (len(extras) > 4)
        seen = f"The game goes wrong only if it is also sent {order}."
        if any(ask.kind == "undo" for ask in extras):
            session.features.discard("undo")
            return self._failure(UNDO, found, seen)
        refused = extras[-1].move
        session.refusals_spoil |= bool(refused)
        session.features.discard("rejects" if refused else "moves")
        kinds = dict.fromkeys("refusing a move" if ask.move else "listing the moves" for ask in extras)
        hint = f"{' or '.join(kinds).capitalize()} changes the game. {seen}"
        return self._failure(GAME_UNCHANGED, found, hint)

    def _by_earlier_game(self, site: Site, line: list[int], others: Collection[Referee]) -> Failure | None:
        session = self._session
        for earlier in _suspects(site.trace, others):
            for indices in (line, range(site.difference.index + 1)):
                session.restart()
                session.repeat(earlier, earlier.asks)
                if found := self._again(site, indices):
                    # Chance would not strike in the same place after one more request.
                    session.restart()
                    session.repeat(earlier, earlier.asks[:1])
                    session.repeat(earlier, earlier.asks)
                    if self._again(site, indices):
                        failure = self._failure(FRESH_START, found, _LEFT_OVER)
                        failure.cases[:0] = [script_of(earlier)] if failure.cases else []
                        return failure
        return None

    def _failure(self, rule: str, site: Site, hint: str, is_seen: bool = True) -> Failure:
        """It is told against the true rules where it can be, since no claim is confirmed yet."""
        game = site.trace.only(range(site.difference.index + 1))
        plain = self._session.judge(self._declared, game)
        same = next((d for d in plain.differences if d.site == site.difference.site), None)
        failure = describe(rule, plain if same else site.referee, [same or site.difference])
        failure.hint, failure.certainty = hint, "confirmed" if is_seen else "likely"
        if not same:
            failure.message += " What is expected here follows from its other replies."
        elif is_seen and last_root(plain) == same:
            failure.cases = [script_of(game)]
        return failure

    def _found(self, failure: Failure) -> bool:
        self.failures.setdefault(failure.rule, failure)
        return True


def _suspects(trace: Trace, others: Collection[Referee]) -> Iterator[Trace]:
    """The game before, the game itself, and one of each ending: what is set only once may stem from any."""
    ends = ((referee.states[-1], referee.trace) for referee in others)
    endings = {
        (state.last_mover, state.tile, state.leather_due): game
        for state, game in ends
        if state.is_over or state.leather_due
    }
    games = (*filter(None, [trace.previous]), trace, *endings.values())
    return (game for game in games if not game.is_dealt)

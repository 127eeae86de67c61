"""Differences that depend on more than the game: on a question, an undo, a load, an earlier game or chance.

Each of these makes every other reply doubtful, so once it is found, it is no longer provoked or believed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from patchwork_ref.conformance.diagnosis.causes import field_of, last_cause
from patchwork_ref.conformance.model.script import Start, plays, script_of
from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.report.describe import describe
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply, compare
from patchwork_ref.conformance.verdict.suspects import FRESH_START, GAME_UNCHANGED, LOAD, REPEATABLE, UNDO

# A difference is asked for again until so many requests are spent, and at least three times. A short game is
# cheap to repeat, and shows a tossed coin.
REQUESTS_TO_REPEAT = 32
# Of the questions in a game, so many are tried alone.
MAX_SUSPECTS = 30
# A command names no more earlier games than this.
MAX_CASES = 4
# The run stops after so many games that needed a new process, or of which no two playings agreed.
MAX_FRESH_PROCESSES = 60
MAX_NEVER_ALIKE = 4
_BY_CHANCE = (
    "It gave other replies to the same requests. "
    "Does it use chance, the clock, unset memory, or something that an earlier game left?"
)
_LEFT_OVER = (
    "A new process answers otherwise, so something is left over from an earlier game. "
    "Is something not reset, or is the key of a cache too short?"
)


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

    def steadied(self, game: Comparison) -> Comparison | None:
        """For an unsteady engine's game: a playing with no difference, or one that it repeats."""
        session, trace = self._session, game.trace
        if trace.start.is_dealt or trace.broke_down or session.stopped:
            return None
        again = session.repeat(trace, trace.requests, game.variant)
        if again.differences and FRESH_START in self.failures:
            self._fresh_processes += 1
            if self._fresh_processes > MAX_FRESH_PROCESSES:
                session.stopped = "almost every game needs a new process"
            session.restart()
            game = again = session.repeat(trace, trace.requests, game.variant)
        if not again.differences or again.differences == game.differences:
            return again
        last = session.repeat(trace, trace.requests, game.variant)
        if last.differences in ([], game.differences, again.differences):
            return last
        self._never_alike += 1
        if self._never_alike >= MAX_NEVER_ALIKE:
            session.stopped = "the same game hardly ever goes the same way twice"
        return None

    def spoils(self, wrong: WrongReply) -> bool:
        """Asks for a difference again, alone and on a new process. If that changes it, finds out why."""
        session, line = self._session, _line(wrong)
        # A deal cannot be had again.
        if wrong.trace.start.is_dealt or session.stopped:
            return False
        persists = self._again(wrong, line)
        session.restart()
        first, *later = (self._again(wrong, line) for _ in range(max(3, REQUESTS_TO_REPEAT // len(line))))
        if (first and all(later)) or session.stopped:
            return False
        if any(later) and (first or not all(later)):
            return self._by_chance(next(filter(None, later)), is_frequent=True)
        if failure := self._by_question(wrong, line) or self._by_earlier_game(wrong, line):
            return self._found(failure)
        if persists or first:
            return self._found(self._failure(FRESH_START, wrong, _LEFT_OVER, is_seen=False))
        return self._by_chance(wrong, is_frequent=False)

    def is_of_load(self, wrong: WrongReply) -> bool:
        """Whether the reply to `load` is wrong, or a later one that is right in the whole game from setup."""
        session, trace, line = self._session, wrong.trace, _line(wrong)
        origin = trace.start.position and trace.start.position.origin
        if session.stopped or not (wrong.is_of_load or origin):
            return False
        for earlier in _shortest_first(trace):
            if found := self._after(earlier, wrong, line):
                break
        else:
            return False
        hint = "After `load`, it does not report the position that it was sent."
        if origin and not wrong.is_of_load:
            whole = script_of(
                Start(origin.ruleset, origin.circle), [*plays(origin.moves), *found.trace.requests[1:]]
            )
            self._replay(earlier, wrong.game.variant)
            game = session.repeat(replace(trace, start=whole.start), whole.requests, wrong.game.variant)
            if game.differences or len(game.moments) < len(whole.requests):
                return False
            hint = "It is right here in a game from setup, and wrong if the same position is loaded."
        session.features.discard("load")
        return self._found(self._failure(LOAD, found, hint, earlier=earlier))

    def _again(self, wrong: WrongReply, indices: Iterable[int]) -> WrongReply | None:
        """The same difference in the last reply, if just these requests bring it back."""
        requests = [wrong.trace.requests[index] for index in sorted(indices)]
        game = self._session.repeat(wrong.trace, requests, wrong.game.variant)
        wanted = len(requests) - 1, wrong.difference.kind, wrong.difference.actual
        return next(
            (
                new
                for new in game.wrong
                if (new.difference.index, new.difference.kind, new.difference.actual) == wanted
            ),
            None,
        )

    def _replay(self, earlier: Iterable[Trace], variant: Variant) -> None:
        self._session.restart()
        for trace in earlier:
            self._session.repeat(trace, trace.requests, variant)

    def _after(
        self, earlier: Iterable[Trace], wrong: WrongReply, indices: Iterable[int]
    ) -> WrongReply | None:
        self._replay(earlier, wrong.game.variant)
        return self._again(wrong, indices)

    def _by_chance(self, wrong: WrongReply, is_frequent: bool) -> bool:
        if is_frequent and not wrong.difference.index:
            self.varying.add(field_of(wrong))
            return False
        return self._found(replace(self._failure(REPEATABLE, wrong, _BY_CHANCE), cases=[]))

    def _by_question(self, wrong: WrongReply, line: list[int]) -> Failure | None:
        session, requests, stop = self._session, wrong.trace.requests, wrong.difference.index + 1
        needed = {*line, *range(line[-1], stop)}
        if len(line) == stop or not (
            self._after((), wrong, range(stop)) and (found := self._after((), wrong, range(stop)))
        ):
            return None
        # What lies between two steps of the game ends where it began, so it can be left out.
        stretches = [set(range(start + 1, end)) for start, end in pairwise(line) if end > start + 1]
        kept = set(range(stop))
        for stretch in [set[int](), *stretches[::-1]][:MAX_SUSPECTS]:
            if fewer := self._after((), wrong, needed | stretch):
                found, kept = fewer, needed | stretch
                break
        questions = [index for index in kept - {*line} if requests[index].kind not in ("play", "undo")]
        for index in sorted(questions)[:MAX_SUSPECTS]:
            if fewer := self._after((), wrong, kept - {index}):
                found, kept = fewer, kept - {index}
        extras = [requests[index] for index in sorted(kept - {*line})]
        if not extras:
            return None
        shown = [f"`{request.move or request.kind}`" for request in extras]
        seen = f"The game goes wrong only if it is also sent {', '.join([*shown[:4], '…'] if shown[4:] else shown)}."
        if any(request.kind == "undo" for request in extras):
            session.features.discard("undo")
            return self._failure(UNDO, found, seen)
        refused = extras[-1].move
        session.refusals_spoil |= bool(refused)
        session.features.discard("rejects" if refused else "moves")
        kinds = dict.fromkeys(
            "refusing a move" if request.move else "listing the moves" for request in extras
        )
        return self._failure(
            GAME_UNCHANGED, found, f"{' or '.join(kinds).capitalize()} changes a later reply. {seen}"
        )

    def _by_earlier_game(self, wrong: WrongReply, line: list[int]) -> Failure | None:
        everything = range(wrong.difference.index + 1)
        for earlier in [[wrong.trace], *_shortest_first(wrong.trace)[1:]]:
            for indices in (line, everything) if len(line) < len(everything) else (line,):
                if self._after(earlier, wrong, indices):
                    earlier = self._fewest(earlier, wrong, indices)
                    # Chance would not strike in the same place after one more request.
                    if found := self._after([earlier[0].only([0]), *earlier], wrong, indices):
                        return self._failure(FRESH_START, found, _LEFT_OVER, earlier=earlier)
                    return None
        return None

    def _fewest(self, earlier: Sequence[Trace], wrong: WrongReply, indices: Sequence[int]) -> Sequence[Trace]:
        """Halves the earlier games, for as long as one half alone brings the difference back."""
        while len(earlier) > 1 and not self._session.stopped:
            halves = earlier[len(earlier) // 2 :], earlier[: len(earlier) // 2]
            if not (half := next((half for half in halves if self._after(half, wrong, indices)), None)):
                break
            earlier = half
        return earlier

    def _failure(
        self, rule: str, wrong: WrongReply, hint: str, is_seen: bool = True, earlier: Sequence[Trace] = ()
    ) -> Failure:
        """It is told against the true rules where it can be, since no hypothesis is confirmed yet."""
        trace = wrong.trace.only(range(wrong.difference.index + 1))
        plain = compare(self._declared, trace)
        same = next(
            (other for other in plain.wrong if other.difference.place == wrong.difference.place), None
        )
        failure = describe(rule, same or wrong)
        failure.hint, failure.traces = hint, [*earlier, trace]
        failure.certainty = "confirmed" if is_seen else "likely"
        if not same:
            failure.message += " What is expected here allows for its other faults."
        elif is_seen and last_cause(plain) == same and len(earlier) <= MAX_CASES:
            failure.cases = (
                [] if any(t.start.is_dealt for t in earlier) else [t.script for t in failure.traces]
            )
        return failure

    def _found(self, failure: Failure) -> bool:
        self.failures.setdefault(failure.rule, failure)
        return True


def _line(wrong: WrongReply) -> list[int]:
    """After an `undo`, the same position is reached without it."""
    return [moment.index for moment in wrong.moment.line if moment.request != "undo"]


def _shortest_first(trace: Trace) -> list[Sequence[Trace]]:
    """What a new process may be sent before a game: nothing, the game before it, or all that its own process had."""
    earlier: list[Trace] = []
    while trace.previous:
        earlier.append(trace := trace.previous)
    return [(), *([earlier[:1]] if earlier else []), *([earlier[::-1]] if earlier[1:] else [])]

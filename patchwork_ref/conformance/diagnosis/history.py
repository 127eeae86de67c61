"""Differences that depend on more than the game: on a question, on an earlier game, or on chance.

Each of these spoils the evidence on everything else, so the runner starts again without provoking it.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import islice

from patchwork_ref.conformance.diagnosis.failures import Illustrator, case_of, contrast, game_of
from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.diagnosis.symptoms import field_of
from patchwork_ref.conformance.play.evidence import Ask, Reply, Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.report import Failure
from patchwork_ref.formats.states import StateView

FRESH_START = "setup.fresh-start"
GAME_UNCHANGED = "protocol.game-unchanged"
REPEATABLE = "protocol.repeatable"

# After each batch of games, at most so many differences are asked for again.
MAX_REPEATED = 20
# For an engine that answers at random, how often a game is played so that each reply has a majority.
VOTES = 5
# Games of which no two playings agree, before the run gives up. Rare noise all but never gives one.
MAX_NEVER_ALIKE = 4
_MOSTLY_CHANCE = (
    "the same game hardly ever goes the same way twice, as when paydays or leather are placed at random"
)


def _is_same(one: Reply | None, other: Reply | None) -> bool:
    return one is other if one is None or other is None else one == other or not contrast(one, other)[0]


def _last(trace: Trace) -> Reply | None:
    return None if trace.broke_down else trace.replies[-1]


def _first_unlike(one: Trace, other: Trace) -> int | None:
    pairs = enumerate(zip(one.replies, other.replies, strict=False))
    return next((index for index, pair in pairs if not _is_same(*pair)), None)


class History:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._repeated: set[Hashable] = set()
        self._seen_afresh: set[Hashable] = set()
        self._voted: set[Trace] = set()
        self._never_alike = 0
        self._tried_for_chance = self.is_random = self._varies_afresh = False

    @property
    def was_no_chance(self) -> bool:
        """What looked like chance stopped once each game had a process of its own."""
        return self.is_random and self._session.isolates and not self._varies_afresh

    def chance(self, fit: Fit) -> Failure | None:
        """Asked once, before anything is fitted: do two new processes answer the longest game that differs alike?"""
        traces = [r.trace for r in fit.differing() if not (r.trace.is_dealt or r.trace.broke_down)]
        if self._tried_for_chance or not traces:
            return None
        self._tried_for_chance, trace = True, max(traces, key=lambda trace: len(trace.asks))
        if _first_unlike(trace, self._session.repeat(trace, trace.asks)) is None:
            return None
        one, other = (self._session.repeat(trace, trace.asks, afresh=True) for _ in range(2))
        if (index := _first_unlike(one, other)) is None:
            return None
        self._varies_afresh, pictures = True, Illustrator(self._session, fit.variant, may_ask=False)
        return self._by_chance(other, index, one.replies[index], pictures)

    def outvote(self, fit: Fit) -> bool:
        """Takes chance out of the evidence. False, and the run stops, if there is too much of it."""
        for referee in fit.differing() if self.is_random else ():
            if (trace := referee.trace).is_dealt:
                # A deal cannot be asked for again, so its difference counts only if most deals have it too.
                deals, site = (
                    [r for r in fit.referees.values() if r.trace.is_dealt],
                    referee.differences[0].site,
                )
                if 2 * sum(any(d.site == site for d in deal.differences) for deal in deals) <= len(deals):
                    del fit.referees[trace]
            elif trace not in self._voted:
                del fit.referees[trace]
                self._voted.add(trace := self._by_majority(trace))
                if self._never_alike >= MAX_NEVER_ALIKE:
                    self._session.stopped = _MOSTLY_CHANCE
                    return False
                fit.add(fit.judge(fit.variant, trace).hear_all())
        return True

    def _by_majority(self, trace: Trace) -> Trace:
        """The game with each reply that the engine gives most often."""
        runs = [trace]
        while len(runs) < VOTES:
            if trace.broke_down or self._session.stopped:
                return trace
            again = self._session.repeat(trace, trace.asks)
            if again.broke_down or any(_first_unlike(run, again) is None for run in runs):
                return again
            runs.append(again)
            self._varies_afresh |= self._session.isolates
        self._never_alike += 1
        trace.replies = [
            max(replies, key=lambda reply: sum(_is_same(reply, other) for other in replies))
            for replies in zip(*(run.replies for run in runs), strict=True)
        ]
        return trace

    def spoiler(self, fit: Fit) -> Failure | None:
        """Asks again for some of the differences. If one depends on history, it says on what."""
        for trace, index, field in islice(self._new_kinds(fit), MAX_REPEATED):
            line, reply = trace.line_to(index), trace.replies[index]
            if self._session.stopped:
                break
            pictures = Illustrator(self._session, fit.variant, may_ask=False)
            persists = _is_same(straight := _last(self._session.repeat(trace, line)), reply)
            if self.is_random and not persists:
                if straight is not None and (failure := self._by_question(trace, index, straight, pictures)):
                    return failure
                fit.referees.pop(trace, None)
                continue
            if persists and field in self._seen_afresh:
                continue
            alone = _last(self._session.repeat(trace, line, afresh=True))
            if self.is_random and not _is_same(alone, _last(self._session.repeat(trace, line, afresh=True))):
                continue
            if alone is None or (persists and _is_same(alone, reply)):
                self._seen_afresh.add(field)
                continue
            return (
                self._by_question(trace, index, alone, pictures)
                or self._left_over(trace, index, alone, persists, fit.referees.values(), pictures)
                or self._by_chance(trace, index, alone, pictures)
            )
        return None

    def _new_kinds(self, fit: Fit) -> Iterator[tuple[Trace, int, Hashable]]:
        # What is left over from the first game can look just like a deviation, for the rest of the process's life.
        for name, kept in list(fit.kept.items()):
            trace, index, is_entry = kept.trace, kept.reply, kept.is_entry
            # A table may have dozens of wrong entries, so only those that first showed after a question are asked for.
            is_straight = len(trace.steps_before(index)) == index
            if not ((is_entry and is_straight) or trace.is_dealt or name in self._repeated):
                self._repeated.add(name)
                yield trace, index, "entry" if is_entry else name
        for referee in fit.differing():
            first = referee.differences[0]
            field = field_of(referee, first)
            kind = field, first.gap, type(referee.trace.asks[first.index].move).__name__
            key = id(referee.trace) if self.is_random else kind
            if not referee.trace.is_dealt and key not in self._repeated:
                self._repeated.add(key)
                yield referee.trace, first.index, field

    def _by_question(self, trace: Trace, index: int, alone: Reply, pictures: Illustrator) -> Failure | None:
        steps = {*trace.steps_before(index), index}
        questions = [step for step in range(index) if step not in steps]

        def asking(chosen: Iterable[int], afresh: bool = False) -> Trace | None:
            """The game, if these questions change its last reply, and do so twice running."""
            asks = [trace.asks[step] for step in sorted(steps.union(chosen))]
            first = self._session.repeat(trace, asks, afresh)
            # Without an earlier question, a move that was refused may be taken. That is no longer a question.
            if (
                first.broke_down
                or _is_same(_last(first), alone)
                or len(first.steps_before(len(asks) - 1)) >= len(steps)
            ):
                return None
            return first if _is_same(_last(first), _last(self._session.repeat(trace, asks))) else None

        if not (questions and (whole := asking(questions, afresh=True))):
            return None
        singly = ((step, asking([step])) for step in reversed(questions))
        step, game = next(((step, game) for step, game in singly if game), (questions[-1], whole))
        before, culprit = pictures.straight(trace, step), trace.asks[step]
        count = len(before.moves)
        hint = f"This happens only if `moves` is asked after move {count}, so that request changes the game."
        if culprit.move:
            hint = f"The engine rightly refused `{culprit.move}` as move {count + 1}, but refusing it changed the game."
        failure = pictures.of_replies(GAME_UNCHANGED, game, len(game.asks) - 1, alone, hint)
        if culprit.move:
            failure.game = game_of(before, count, culprit.move)
        self._session.refusals_spoil |= bool(culprit.move)
        self._session.features.discard("rejects" if culprit.move else "moves")
        return failure

    def _left_over(
        self,
        trace: Trace,
        index: int,
        alone: Reply,
        persists: bool,
        others: Collection[Referee],
        pictures: Illustrator,
    ) -> Failure | None:
        session, line = self._session, trace.line_to(index)
        hint = "A new process answers otherwise, so something is left over from an earlier game."

        def after(earlier: Trace, asks: list[Ask], is_padded: bool) -> Trace:
            if is_padded:
                session.repeat(earlier, asks[:1], afresh=True)
            session.repeat(earlier, asks, afresh=not is_padded)
            return session.repeat(trace, line)

        if session.isolates:
            return None
        # What is set only once may stem from any earlier game, so one of each ending is tried.
        endings = {
            (r.states[-1].last_mover, r.states[-1].tile): r.trace for r in others if r.states[-1].is_over
        }
        owing = [r.trace for r in others if r.states[-1].leather_due and not r.differences][:1]
        for earlier in (*filter(None, [trace.previous]), trace, *owing, *endings.values()):
            if earlier.is_dealt or any(ask.kind == "undo" for ask in earlier.asks) or session.stopped:
                continue
            asks = [ask for ask in earlier.asks if ask.kind in ("start", "play")]
            game = after(earlier, asks, False)
            # Chance would not strike in the same place after one more request.
            if (
                not game.broke_down
                and not _is_same(_last(game), alone)
                and not _is_same(_last(after(earlier, asks, True)), alone)
            ):
                step = next(
                    n for n, reply in enumerate(game.replies) if n == len(line) - 1 or isinstance(reply, str)
                )
                failure = pictures.of_replies(
                    FRESH_START, game, step, alone if step == len(line) - 1 else StateView(), hint
                )
                failure.cases[:0] = case_of(earlier, asks)
                break
        else:
            if not persists or _is_same(alone, trace.replies[index]):
                return None
            failure = pictures.of_replies(FRESH_START, trace, index, alone, hint)
        session.isolates = True
        return failure

    def _by_chance(self, trace: Trace, index: int, alone: Reply, pictures: Illustrator) -> Failure | None:
        if self.is_random:
            return None
        if _is_same(alone, trace.replies[index]):
            again = self._session.repeat(trace, trace.line_to(index))
            if again.broke_down or _is_same(alone, _last(again)):
                return None
            trace, index = again, len(again.replies) - 1
        self.is_random = True
        # What an undo leaves behind cannot be told from chance.
        self._session.features.discard("undo")
        hint = "The engine gave both replies to the same requests. Does it use chance, the clock or unset memory?"
        return pictures.of_replies(REPEATABLE, trace, index, alone, hint)

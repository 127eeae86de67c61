"""Which breaches of the protocol the engine is blamed for."""

from collections.abc import Collection, Iterator

from patchwork_ref.conformance.diagnosis.failures import Illustrator, at_setup
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.messages import Breach
from patchwork_ref.conformance.report import Failure
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Ruleset

# Of each kind of breach, so many games are kept, to find one that nothing excuses.
KEPT = 40


class Breaches:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._by_rule: dict[str, list[tuple[Trace, int, Breach]]] = {}
        # Rules that were broken in a game that had gone wrong already.
        self.doubted: set[str] = set()

    @property
    def rules(self) -> Collection[str]:
        return self._by_rule.keys()

    def note(self, trace: Trace) -> None:
        for index, breach in trace.breaches:
            if len(kept := self._by_rule.setdefault(breach.rule, [])) < KEPT:
                kept.append((trace, index, breach))

    def in_games(self, pictures: Illustrator) -> Iterator[Failure]:
        for found in self._by_rule.values():
            found.sort(key=lambda item: item[1])
            real = [item for item in found if not self._is_excused(*item, pictures)]
            if real or self._session.stopped:
                yield pictures.of_breach(*(real or found)[0])

    def outside_games(self, ruleset: Ruleset) -> Iterator[Failure]:
        for breach in (breach for client in self._session.clients for breach in client.breaches.values()):
            sides = "one well-formed reply", breach.reply or "no reply"
            failure = at_setup(ruleset, breach.rule, breach.message, *sides)
            failure.request, failure.reply, failure.stderr = breach.request, breach.reply, breach.stderr
            yield failure

    def _is_excused(self, trace: Trace, index: int, breach: Breach, pictures: Illustrator) -> bool:
        """An engine that had gone wrong unaccountably, or was sent what it need not take, may break down."""
        if index < len(trace.replies):
            return False
        line, move = pictures.straight(trace, index), trace.asks[index].move
        is_illegal = move and not self._session.rejects and broken_rule(line.states[-1], move)
        if line.differences and not (line.is_lost or is_illegal):
            self.doubted.add(breach.rule)
        return bool(line.is_lost or is_illegal or line.differences)

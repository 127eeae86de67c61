"""What another variant would make of one wrong reply. It is asked of hundreds, so it skips all that it can."""

from patchwork_ref.conformance.diagnosis.causes import last_of
from patchwork_ref.conformance.model.trace import Difference, Listed
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.game.moves import Move

# Of a list, so many moves are looked at, beside those that were wrong.
SAMPLE = 12


class _Sampling(Comparison):
    suspects: list[Move]

    def _list(self, listed: Listed) -> list[Difference]:
        if self._may_misread:
            return super()._list(listed)
        some = map(parse_move, listed.texts[:: len(listed.texts) // SAMPLE + 1])
        return [
            Difference(0, "allowed" if is_listed else "denied", None, not is_listed, is_listed, move)
            for move in (*self.suspects, *some)
            if (is_listed := str(move) in listed.texts) != self.match.accepts(move, "moves")
        ]


class Glance:
    def __init__(self, wrong: WrongReply) -> None:
        self._line = line = wrong.moment.line
        self._as_it_is = [d for d in wrong.game.differences if d.index == wrong.difference.index]
        self._turn = line.index(action) if (action := last_of(wrong).action) in line else 0
        self._traces = {first: wrong.trace.only(m.index for m in line[first:]) for first in (0, self._turn)}
        self.replies = 0

    def under(self, variant: Variant, from_setup: bool) -> list[Difference]:
        """The differences in that reply. Unless it is `from_setup`, the game is played from that turn alone."""
        first = 0 if from_setup else self._turn
        game = _Sampling(variant, self._traces[first])
        game.suspects = [difference.move for difference in self._as_it_is if difference.move]
        if first:
            game.last = self._line[first].previous
            game.match.past = [(moment.before, moment.move) for moment in self._line[:first] if moment.move]
            game.match.state = self._line[first].before._replace(ruleset=game.match.state.ruleset)
        last = len(game.trace.requests) - 1
        self.replies += last + 1
        if len(game.catch_up().moments) <= last:
            return self._as_it_is
        return [difference for difference in game.differences if difference.index == last]

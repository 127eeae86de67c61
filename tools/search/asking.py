"""The lists and the illegal moves of the stored suite."""

from collections.abc import Collection, Iterator
from itertools import islice
from random import Random

from patchwork_ref.conformance.catalogue.enumerated import BY_NAME
from patchwork_ref.conformance.catalogue.enumerated.moves import only_overlaps, overhangs
from patchwork_ref.conformance.catalogue.goals import Goals
from patchwork_ref.conformance.model.illegal import near_misses
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.conformance.model.quilts import EDGE_OF
from patchwork_ref.conformance.model.script import MOVES, Request, Start, probes
from patchwork_ref.conformance.suite.questions import Questioner
from patchwork_ref.conformance.suite.wanted import Wanted, met_by, strike, wanted_of
from patchwork_ref.conformance.verdict.reported import every_field_in
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES
from tools.search.goals import QUESTIONS, SORTS

# In one position. An engine that accepts a probe loses the rest of its game, so they are spread over many.
MOST_PROBES = 4


class Asker(Questioner):
    """It takes no sample. It tries each new kind of illegal move, and asks whatever meets a goal among its `aims`."""

    def __init__(self, rules: Ruleset) -> None:
        super().__init__(listed_share=0, probed_share=0)
        sorts = [goals for goals in SORTS if goals.field in QUESTIONS]
        refusals = [goals for goals in sorts if goals.name.endswith(": refused")]
        self._to_refuse = wanted_of(rules, refusals)
        self._to_list = wanted_of(rules, (goals for goals in sorts if goals not in refusals))
        self._near_miss_rng = Random(rules.name)
        self.aims: Collection[Goals] = ()

    def questions(self, start: Start, state: State) -> list[Request]:
        asked = super().questions(start, state)
        tried = self.unlike_any_before(state, near_misses(state, self._near_miss_rng), ())
        aimed_at = {goals: left for goals, left in self._to_list.items() if goals in self.aims}
        is_listed = bool(asked or tried or _met(start, state, None, aimed_at))
        tried += (request.move for request in asked if request.move)
        tried += islice(self._aimed_probes(start, state), MOST_PROBES)
        return self.asking(start, state, tried, is_listed)

    def asking(self, start: Start, state: State, tried: Collection[Move], is_listed: bool) -> list[Request]:
        """What these requests meet is not asked again."""
        for move in tried:
            strike(self._to_refuse, _met(start, state, move, self._to_refuse))
        if not is_listed:
            return probes(tried)
        strike(self._to_list, _met(start, state, None, self._to_list))
        return [MOVES, *probes(tried)]

    def _aimed_probes(self, start: Start, state: State) -> Iterator[Move]:
        for goals, left in self._to_refuse.items():
            # A list leaves out all that a probe could have refused here, and is quicker to look at.
            as_list = BY_NAME[goals.name.replace(": refused", ": not listed")]
            if goals in self.aims and _met(start, state, None, {as_list: left}):
                for move in _narrowly_illegal(state):
                    if _met(start, state, move, {goals: left}):
                        strike(self._to_refuse, _met(start, state, move, self._to_refuse))
                        yield move


def _met(start: Start, state: State, probe: Move | None, wanted: Wanted) -> Wanted:
    """By refusing the probe, or with `None` by a list."""
    moment = Moment(0, "probe" if probe else "moves", probe, state, state, state, None, start)
    return met_by([(moment, every_field_in(moment))], wanted)


def _narrowly_illegal(state: State) -> Iterator[Move]:
    if state.leather_due:
        leather = (Leather(cell) for cell in (*CELLS, *EDGE_OF))
        yield from (move for move in leather if not RULES.allows(state, move))
    else:
        yield from near_misses(state, Random(0))
        yield from (Buy(patch, cells) for patch, cells, _ in only_overlaps(state, None))
        yield from (Buy(patch, cells) for patch, cells, _ in overhangs(state, None))

"""Tries a change on the games that have been played, and counts the differences that it removes and adds."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.diagnosis.knowledge import Clue
from patchwork_ref.conformance.diagnosis.symptoms import visible
from patchwork_ref.conformance.play.evidence import Listed, Trace
from patchwork_ref.conformance.play.referee import Difference, Referee
from patchwork_ref.conformance.variant import Variant
from patchwork_ref.formats.states import StateView

# Two faults sometimes cancel, so a true change may add one difference for so many that it removes.
TOLERANCE = 10
# So many new differences are let pass in the games that differ already, before a trial is given up.
_SLACK = 10

# The fields through which a step can matter long after the move in which it ran.
_LASTING = {
    "take": {"circle"},
    "sew": {"quilt"},
    "tile": {"tile"},
    "square": {"tile"},
    "leather": {"leather-list"},
    "pick_up": {"leather-list"},
    "make": {"circle", "quilt", "tile", "leather-list", "income"},
    **{step: {"never reported"} for step in ("set_up", "shown", "convention")},
}


class Outcome(NamedTuple):
    change: Change
    gains: int
    losses: int
    referees: list[Referee]
    # Whole games that it changes, though no reply shows that.
    unseen: int = 0
    first_loss: Clue | None = None

    @property
    def merit(self) -> int:
        return self.gains - 2 * self.losses

    @property
    def rank(self) -> tuple[int, int]:
        """Of changes that do equally well, the one that assumes least comes first."""
        return self.losses - self.gains, self.unseen

    @property
    def is_sound(self) -> bool:
        return self.gains > TOLERANCE * self.losses


def gains_and_losses(old: Referee, new: Referee) -> tuple[list[Difference], list[Difference]]:
    """Of `old`'s differences those that go, and of `new`'s those that come, as far as both could judge."""
    if not (old.differences or new.differences):
        return [], []
    end = min(len(old.plies), len(new.plies))
    # Where a referee is lost, it has judged that the move was taken, and not the state that came of it.
    last = end - (end - 1 in (old.lost_at, new.lost_at))
    before, after = (
        {d.site: d for d in referee.differences if d.index < (end if d.move else last)}
        for referee in (old, new)
    )
    gone = [difference for site, difference in before.items() if site not in after]
    return gone, [difference for site, difference in after.items() if site not in before]


def is_lost_sooner(old: Referee, new: Referee) -> bool:
    return len(new.plies) < len(old.plies)


def is_a_check(referee: Referee, difference: Difference) -> bool:
    """A gap in the list of moves does not show that an engine without `rejects` checks what it plays."""
    return difference.field == "denied" and (referee.rejects or difference.actual == "refused")


class Trials:
    """Every game, as judged under the variant."""

    def __init__(self, judge: Callable[[Variant, Trace], Referee], variant: Variant) -> None:
        self.judge, self.variant = judge, variant
        self.referees: dict[Trace, Referee] = {}
        # How many replies have been judged in trials.
        self.work = 0

    def add(self, referee: Referee) -> None:
        self.referees[referee.trace] = referee

    def with_outcome(self, outcome: Outcome) -> "Trials":
        after = Trials(self.judge, outcome.change.applied(self.variant))
        after.referees = self.referees | {referee.trace: referee for referee in outcome.referees}
        return after

    def differing(self) -> list[Referee]:
        found = (referee for referee in self.referees.values() if referee.differences)
        return sorted(found, key=lambda referee: referee.differences[0].ply)

    def count(self, field: str = "") -> int:
        return sum(field in ("", d.field) for referee in self.referees.values() for d in referee.differences)

    def adopt(self, variant: Variant) -> None:
        """Judges anew every game that was judged under another variant."""
        self.variant = variant
        for trace, referee in self.referees.items():
            if referee.match.variant != variant:
                self.referees[trace] = self.judge(variant, trace).hear_all()

    def removes(self, change: Change, variant: Variant, clue: Clue) -> bool:
        return self.after(change, variant, clue) is None

    def after(self, change: Change, variant: Variant, clue: Clue) -> Clue | None:
        """What is left of one difference under a change. It judges as little as it can."""
        index, site, move = clue.difference.index, clue.difference.site, clue.difference.move
        referee = self.judge(change.applied(variant), clue.referee.trace)
        if not change.figures and clue.difference.ply and _is_of_one_turn(change, referee.trace):
            referee.skip(clue.referee, clue.difference.ply if move else clue.first)
        if move and isinstance(clue.reply, Listed) and not (change.figures or "convention" in change.steps):
            # One move of a list is far quicker to judge than all of it.
            referee.hear_all(index, only_last_question=True)
            if referee.match.accepts(move, "moves") == (clue.difference.expected == "listed"):
                return clue
        if len(referee.hear_all(index + 1, only_last_question=True).plies) <= index:
            return clue
        return next(
            (Clue(referee, other, clue.evidence) for other in referee.differences if other.site == site), None
        )

    def try_out(self, change: Change, referees: Iterable[Referee], gives_up: bool = False) -> Outcome:
        """It `gives_up` once the change has done more harm than it is likely to make up for."""
        variant, gains, losses, judged = change.applied(self.variant), 0, 0, []
        strays, unseen, explains_refusals, first_loss = 0, 0, False, None
        for old in referees:
            if change.touches(old.trace):
                judged.append(new := self.judge(variant, old.trace).hear_all())
                self.work += len(new.plies)
                gone, come = gains_and_losses(old, new)
                gains, losses = gains + len(gone), losses + len(come)
                unseen += not gone and old.states[-1].is_over and old.states[-1][1:] != new.states[-1][1:]
                if come and not first_loss:
                    first_loss = Clue(new, come[0], self.referees)
                # An engine without `rejects` may play any move. But if it is said to check them, it is held to that.
                strays += is_lost_sooner(old, new) and not come
                explains_refusals = explains_refusals or any(is_a_check(old, hit) for hit in gone)
                if explains_refusals:
                    losses, strays = losses + TOLERANCE * strays, 0
                if gives_up and losses > gains // 2 + (_SLACK if old.differences else 0):
                    return Outcome(change, 0, losses, [], unseen, first_loss)
        return Outcome(change, gains, losses, judged, unseen, first_loss)


def _is_of_one_turn(change: Change, trace: Trace) -> bool:
    """Whether all that the change did on earlier turns would have shown there."""
    reported = visible(view) if isinstance(view := trace.replies[0], StateView) else frozenset()
    return all(reported.issuperset(_LASTING.get(step, ())) for step in change.steps)

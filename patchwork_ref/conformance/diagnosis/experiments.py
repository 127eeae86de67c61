"""What we cannot explain, we experiment on. Each sentence here reports games that the engine played."""

from collections.abc import Iterable, Iterator
from random import Random

from patchwork_ref.conformance.diagnosis.symptoms import Site, field_of, roots
from patchwork_ref.conformance.diagnosis.trials import Trial, traits_of, trial_of, variations
from patchwork_ref.conformance.model.fields import OF_RESULT
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.evidence import Listed
from patchwork_ref.conformance.play.session import Session

# To change one of these is to change much else, so the field's other differences have to agree with the outcome.
_ENTANGLED = ("seat", "space", "action")


def experiment(site: Site, others: Iterable[Site], session: Session) -> Iterator[str]:
    """Changes one trait of the last move at a time, and says which ones change the outcome."""
    trial, field, variant = trial_of(site), field_of(*site), site.referee.match.variant
    # The result of a game is no more the work of its last move than of any other.
    if (
        field in OF_RESULT
        or (trial.kind == "play") == (field == "moves")
        or not (match := trial.before(variant))
    ):
        return
    own, wrong_at = traits_of(trial, match.state), {pair for other in others for pair in _entangled(other)}
    wrong: dict[str, list[str]] = {}
    right: dict[str, dict[str, Trial]] = {}
    for trait, value, other in variations(trial, variant, Random(0)):
        if not session.stopped and (is_wrong := _is_wrong(other, field, variant, session)) is not None:
            if is_wrong:
                wrong.setdefault(trait, []).append(value)
            else:
                right.setdefault(trait, {})[value] = other
    telling = [trait for trait in right if wrong_at.isdisjoint((trait, value) for value in right[trait])]
    for trait in telling:
        sides = "; ".join([own[trait], *wrong.get(trait, ())]), "; ".join(right[trait])
        yield "In this game, the {} matters. Wrong: {}. Right: {}.".format(trait, *sides)
    if idle := [f"the {trait}" for trait in wrong if trait not in right]:
        yield f"In this game, changing these made no difference: {', '.join(idle)}."
    if nearest := min(telling, key=_ENTANGLED.__contains__, default=None):
        value, other = next(iter(right[nearest].items()))
        yield f"The nearest move on which it is right is `{other.move}`, with another {nearest}: {value}."


def _entangled(site: Site) -> list[tuple[str, str]]:
    trial = trial_of(site)
    state = site.referee.states[len(trial.lead)]
    traits = traits_of(trial, state) if trial.move and not state.is_over else {}
    return [pair for pair in traits.items() if pair[0] in _ENTANGLED]


def _is_wrong(trial: Trial, field: str, variant: Variant, session: Session) -> bool | None:
    """`None` if the engine did not get there, or was wrong in something that could hide it."""
    referee, count = session.play(trial.script, variant), len(trial.lead)
    last = referee.trace.asks[-1]
    if referee.trace.broke_down or tuple(referee.moves[:count]) != trial.lead or not trial.move:
        return None
    if isinstance(reply := referee.trace.replies[-1], Listed):
        return referee.match.accepts(trial.move, "moves") != (str(trial.move) in reply.texts)
    if trial.kind != "play":
        is_sent = (last.kind, last.move) == ("probe", trial.move)
        return any(d.move == trial.move and d.ply == count for d in referee.differences) if is_sent else None
    if referee.moves[count : count + 1] != [trial.move]:
        return None
    if not any(d.ply > count and field_of(referee, d) == field for d in referee.differences):
        return False
    return any(d.ply > count and field_of(referee, d) == field for d in roots(referee)) or None

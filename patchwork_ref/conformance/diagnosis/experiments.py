"""What we cannot explain, we experiment on. Each sentence here reports games that the engine played."""

from collections.abc import Iterator
from random import Random

from patchwork_ref.conformance.diagnosis.symptoms import Site, field_of, roots
from patchwork_ref.conformance.diagnosis.trials import Trial, traits_of, trial_of, variations
from patchwork_ref.conformance.fields import OF_RESULT
from patchwork_ref.conformance.play.evidence import Listed
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.variant import Variant


def experiment(site: Site, session: Session) -> Iterator[str]:
    """Changes one trait of the last move at a time, and says which ones change the outcome."""
    trial, field, variant = trial_of(site), field_of(*site), site.referee.match.variant
    # The result of a game is no more the work of its last move than of any other.
    if (
        field in OF_RESULT
        or (trial.kind == "play") == (field == "moves")
        or not (match := trial.before(variant))
    ):
        return
    own, nearest = traits_of(trial, match.state), None
    outcomes: dict[str, dict[str, bool]] = {}
    for trait, value, other in variations(trial, variant, Random(0)):
        if not session.stopped and (is_wrong := _is_wrong(other, field, variant, session)) is not None:
            outcomes.setdefault(trait, {own[trait]: True})[value] = is_wrong
            nearest = nearest or (None if is_wrong else (other.move, trait, value))
    for trait, values in outcomes.items():
        if not all(values.values()):
            wrong, right = ("; ".join(v for v in values if values[v] == side) for side in (True, False))
            yield f"The {trait} matters. Wrong: {wrong}. Right: {right}."
    if idle := [trait for trait, values in outcomes.items() if all(values.values())]:
        yield f"Changing these made no difference: {', '.join(f'the {trait}' for trait in idle)}."
    if nearest:
        yield "The nearest move on which it is right is `{}`, with another {}: {}.".format(*nearest)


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

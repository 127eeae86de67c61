"""Each rule's status, and whether the run passes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from patchwork_ref.conformance.model.fields import FIELD_OF, Fields, with_effects
from patchwork_ref.conformance.model.trace import Breach, group_of
from patchwork_ref.conformance.model.variant import Hypothesis, Variant
from patchwork_ref.conformance.verdict import suspects
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply
from patchwork_ref.conformance.verdict.coverage import Coverage, chains_of
from patchwork_ref.conformance.verdict.known import Incident, is_covered, is_listed
from patchwork_ref.conformance.verdict.reported import reported_throughout
from patchwork_ref.formats.known import Known
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import legal_moves
from patchwork_ref.game.ruleset import Ruleset

# Wrong replies by their field, and breaches by their rule.
Groups = dict[str, list[WrongReply | Incident]]


class Run(NamedTuple):
    """All that was seen. Each game is compared anew, unless it was compared with the true rules already."""

    games: Sequence[Comparison]
    rulesets: Sequence[Ruleset]
    features: Collection[str]
    # The true rules with the engine's declared table. Each difference in that is a failure of its own.
    declared: Variant
    # Breaches that belong to no game.
    breaches: Sequence[Breach] = ()
    has_exited: bool = True
    # Whether the suite was played to its end. Any game may break any rule, so otherwise no rule passes.
    is_whole: bool = True
    # The fields whose samples were left out, on account of another's wrong replies.
    left_out: Fields = frozenset()


class Proposal(NamedTuple):
    """From the diagnosis: a variant of confirmed hypotheses, and the rules that its failures name."""

    variant: Variant
    named: Collection[str] = ()


@dataclass
class Verdict:
    coverage: Coverage
    # The hypotheses that no reply contradicts, and of those the ones that are known or not selected.
    upheld: list[Hypothesis]
    excused: list[Hypothesis]
    # The wrong replies that the upheld hypotheses do not predict.
    unexplained: Groups
    # Those that the excused ones do not: the groups that a known failure covers, and those that fail the run.
    covered: set[str] = field(default_factory=set)
    failing: Groups = field(default_factory=dict)
    passed: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    # Both are parts of `unchecked`.
    hidden: list[str] = field(default_factory=list)
    partly_checked: list[str] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        return bool(self.failing) or len(self.excused) < len(self.upheld)


def judge(
    run: Run, proposal: Proposal, selected: Collection[str] = (), known: Sequence[Known] = ()
) -> Verdict:
    games = [game.under(run.declared) for game in run.games]
    incidents = [*map(Incident, run.breaches), *incidents_of(games)]
    variant, unexplained = _upheld(proposal.variant, run, games)
    learnt = variant.without(*run.declared.hypotheses)
    upheld = [*run.declared.hypotheses, *learnt.hypotheses]

    hidden = _hidden(games, unexplained, learnt)
    hidden.update(rule for incident in incidents for rule in _behind(incident, games))
    hidden.update(rule for own in upheld for rule in own.also)
    hidden.update(own.rule for own in upheld if own.is_knock_on)

    # A hypothesis is taken at its word on its rule only if a wrong reply could be breaking that.
    named_truly = [own for own in upheld if own.rule in hidden or own in run.declared.hypotheses]
    unselected = [own for own in named_truly if selected and {own.rule, *own.also}.isdisjoint(selected)]
    excused = [own for own in upheld if own in unselected or is_listed(own, known)]
    coverage = Coverage(chains_of(games), run.rulesets, run.features)
    verdict = Verdict(coverage, upheld, excused, _grouped(unexplained, incidents))

    allowed = variant.without(*learnt.without(*excused).hypotheses)
    left = unexplained if allowed == variant else _unpredicted(allowed, run, games)
    for name, group in _grouped(left, incidents).items():
        if is_covered(group, known):
            verdict.covered.add(name)
        elif any(_concerns(wrong, selected) for wrong in group):
            verdict.failing[name] = group

    broken = {*proposal.named, *(incident.breach.rule for incident in incidents)}
    broken.update(own.rule for own in upheld if not own.is_knock_on)
    in_doubt = _in_doubt(run, games)
    for rule in _applying(selected, run.features):
        if rule not in broken:
            _sort(verdict, rule, rule in hidden, run.is_whole and rule not in in_doubt)
    return verdict


def _concerns(wrong: WrongReply | Incident, selected: Collection[str]) -> bool:
    """A broken protocol hides whatever was selected, so it always does."""
    return not selected or isinstance(wrong, Incident) or not _suspects(wrong).isdisjoint(selected)


def _in_doubt(run: Run, games: Sequence[Comparison]) -> set[str]:
    """A fault can keep another from showing in its field.

    It can also keep the run from the position that would crash the engine, or the games that show a stale cache.
    """
    wrong = [wrong for game in games for wrong in game.wrong]
    found = suspects.seen_in(run.left_out.union(FIELD_OF[each.way] for each in wrong if not each.is_of_load))
    if wrong or any(game.trace.was_cut for game in games):
        found |= {"protocol.stays-up", suspects.FRESH_START, suspects.GAME_UNCHANGED, suspects.UNDO}
    return found if run.has_exited else found | {"protocol.exits"}


def incidents_of(games: Iterable[Comparison]) -> Iterator[Incident]:
    return (Incident(breach, game.trace, index) for game in games for index, breach in game.trace.breaches)


def _sort(verdict: Verdict, rule: str, is_hidden: bool, may_pass: bool) -> None:
    if may_pass and not is_hidden and not any(verdict.coverage.lacking(rule)):
        verdict.passed.append(rule)
        return
    verdict.unchecked.append(rule)
    if is_hidden:
        verdict.hidden.append(rule)
    elif verdict.coverage.is_exercised(rule):
        verdict.partly_checked.append(rule)


def _applying(selected: Collection[str], features: Collection[str]) -> list[str]:
    """A rule about a feature that the engine lacks is neither passed nor unchecked."""
    applies = {
        suspects.UNDO: "undo" in features,
        suspects.LOAD: "load" in features,
        suspects.REPEATABLE: "deal-only" not in features,
    }
    return [rule for rule in rules() if applies.get(rule, True) and (not selected or rule in selected)]


def _unpredicted(variant: Variant, run: Run, games: Sequence[Comparison]) -> list[WrongReply]:
    """The replies that the variant does not give, and the wrong ones beyond where it can follow a game."""
    found: list[WrongReply] = []
    for played, true in zip(run.games, games, strict=True):
        other = true if variant == true.variant else played.under(variant)
        found += other.wrong
        found += (wrong for wrong in true.wrong if wrong.difference.index >= len(other.moments))
    return found


def _upheld(variant: Variant, run: Run, games: Sequence[Comparison]) -> tuple[Variant, list[WrongReply]]:
    """A hypothesis is refuted by a reply that the true rules give and it does not, in a field that it changes."""
    true = {game.trace: game for game in games}
    while True:
        unexplained = _unpredicted(variant, run, games)
        contradicted = {wrong.field for wrong in unexplained if _is_right(wrong, true[wrong.trace])}
        proposed = variant.without(*run.declared.hypotheses).hypotheses
        if not (refuted := [own for own in proposed if contradicted & (own.flow.writes or contradicted)]):
            return variant, unexplained
        variant = variant.without(*refuted)


def _is_right(wrong: WrongReply, true: Comparison) -> bool:
    """Whether all of that reply, and of the game before it, is as the true rules give."""
    index = wrong.difference.index
    return index < len(true.moments) and all(difference.index > index for difference in true.differences)


def _hidden(games: Sequence[Comparison], unexplained: Sequence[WrongReply], learnt: Variant) -> set[str]:
    """A reply that the variant predicts is wrong for no other reason than in the fields that the variant changes."""
    flows = [own.flow.writes for own in learnt.hypotheses]
    places = {(wrong.trace, wrong.difference.index) for wrong in unexplained}
    hidden = set[str]().union(*map(_suspects, unexplained))
    for wrong in (wrong for game in games for wrong in game.wrong):
        reported = reported_throughout(wrong.trace)
        if (wrong.trace, wrong.difference.index) in places:
            hidden |= _suspects(wrong)
        elif not all(flows) or wrong.field in with_effects(frozenset().union(*flows), reported):
            hidden |= suspects.rules_of_the_game(wrong, reported)
    return hidden


def _suspects(wrong: WrongReply) -> set[str]:
    of_history = () if wrong.is_of_load else suspects.rules_of_history(wrong)
    return suspects.rules_of_the_game(wrong, reported_throughout(wrong.trace)).union(of_history)


def _behind(incident: Incident, games: Sequence[Comparison]) -> Iterator[str]:
    """An engine that breaks down has not refused an illegal move, nor allowed the legal ones in question."""
    _, trace, index = incident
    if not (trace and trace.broke_down):
        return
    state = next(game for game in games if game.trace is trace).match.state
    kind, move, _ = trace.requests[index]
    if move and (rule := broken_rule(state, move)):
        yield rule
    elif move or kind == "moves":
        for legal in [move] if move else {group_of(each): each for each in legal_moves(state)}.values():
            yield from suspects.rules_allowing(trace.start, state, legal)


def _grouped(wrong_replies: Iterable[WrongReply], incidents: Iterable[Incident]) -> Groups:
    groups: Groups = {}
    for wrong in wrong_replies:
        groups.setdefault(group_name(wrong), []).append(wrong)
    for incident in incidents:
        groups.setdefault(incident.breach.rule, []).append(incident)
    return groups


def group_name(wrong: WrongReply) -> str:
    return suspects.LOAD if wrong.is_of_load else wrong.field


def outcome(*, failed: bool, stopped: bool, checked: bool, unchecked: bool, strict: bool) -> str:
    """`checked` says that something selected was seen. Only PASS is a pass."""
    if failed or (strict and unchecked):
        return "FAIL"
    if not checked:
        return "NOTHING CHECKED"
    return "STOPPED" if stopped else "PASS"

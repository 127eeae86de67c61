"""Puts each cause and each breach into words, with a short game that shows it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import UNSET

from patchwork_ref.conformance.diagnosis.causes import Cause, Site
from patchwork_ref.conformance.diagnosis.shrink import shrink, size
from patchwork_ref.conformance.diagnosis.symptoms import ANY_EXTENT, field_of, roots, symptom
from patchwork_ref.conformance.diagnosis.trials import gains_and_losses
from patchwork_ref.conformance.play.evidence import Ask, Listed, Reply, Trace
from patchwork_ref.conformance.play.referee import Difference, Referee
from patchwork_ref.conformance.play.session import Session, ask_to_play
from patchwork_ref.conformance.protocol.client import HANGS
from patchwork_ref.conformance.protocol.messages import Breach
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.suite.cases import Case
from patchwork_ref.conformance.suite.probes import Probe
from patchwork_ref.conformance.suite.steer import states_of
from patchwork_ref.conformance.tags import turns_of
from patchwork_ref.conformance.variant import NEVER, REFERENCE, Match, Variant, with_figure
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.records import Record, first_moves, is_legal
from patchwork_ref.formats.states import PlayerView, StateView
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import quilt_of
from patchwork_ref.game.refusals import broken_rule, refusal
from patchwork_ref.game.rules import play
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting, set_up
from patchwork_ref.game.state import State

TRIALS = 30
# Each of these costs a restart.
TRIALS_FOR_CRASH = 10
# Of a cause's shortest games, so many are searched for one in which nothing else has gone wrong.
SITES_SEARCHED = 40
SHORT_ENOUGH = 2


@dataclass(frozen=True)
class Played(Record):
    """A game that only the engine's other deviations make legal. It is drawn as the engine had it."""

    positions: tuple[State, ...] = ()

    def states(self) -> list[State]:
        return list(self.positions[: len(self.moves) + 1])


def game_of(referee: Referee, ply: int, *then: Move) -> Record:
    ruleset, circle = referee.trace.ruleset, referee.trace.circle
    game = Record(
        ruleset,
        circle_starting(ruleset, (p for p in circle if p in ruleset.patch)),
        tuple(referee.moves[:ply]),
    )
    positions = (*referee.states[:ply], referee.states[ply] if then else referee.due[ply])
    if not (is_legal(game) and game.states()[-1][1:] == positions[-1][1:]):
        after = [play(positions[-1], move) for move in then if not broken_rule(positions[-1], move)]
        table = positions[0].ruleset
        for patch in (patch for patch in table.patches if patch.cost == NEVER):
            table = with_figure(table, ("cost", patch.id), ruleset.patch.get(patch.id, patch).cost)
        game = Played(
            ruleset, game.circle, game.moves, tuple(s._replace(ruleset=table) for s in (*positions, *after))
        )
    return first_moves(game, ply, *then)


def case_of(trace: Trace, asks: Sequence[Ask]) -> list[Case]:
    """What makes `check` send these requests again. A deal cannot be had again."""
    ruleset, moves = trace.ruleset, list[Move]()
    if trace.is_dealt:
        return []
    state = set_up(
        ruleset, circle_starting(ruleset, (patch for patch in trace.circle if patch in ruleset.patch))
    )
    circle = state.circle
    for ask in asks[1:]:
        if ask.kind != "play" or not ask.move or broken_rule(state, ask.move):
            break
        moves.append(ask.move)
        state = play(state, ask.move)
    game, rest = Record(ruleset, circle, tuple(moves)), asks[len(moves) + 1 :]
    if len(rest) == 1 and rest[0].kind == "moves":
        return [Case(game, frozenset([len(moves)]))]
    if (
        len(rest) == 1
        and rest[0].move
        and (rule := broken_rule(state, rest[0].move))
        and rest[0].kind == "probe"
    ):
        return [Case(game, probes={len(moves): [Probe("", rest[0].move, rule)]})]
    return [Case(game, script=tuple(ask.move or ask.kind for ask in rest))]


def at_setup(ruleset: Ruleset, rule: str, message: str, expected: object, actual: object) -> Failure:
    """A failure that needs no move to show."""
    game = Record(ruleset, circle_starting(ruleset, ()))
    return Failure(rule, message, game, expected, actual, cases=[Case(game)])


def _spaces(noun: str, spaces: list[int]) -> str:
    return f"the {noun}{'s' * (len(spaces) > 1)} on {' and '.join(map(str, spaces))}" if spaces else ""


def last_turn(game: Record) -> str:
    if not game.moves:
        return "At setup"
    states, count = game.states(), len(game.moves)
    first = max((index for index, move in enumerate(game.moves) if not isinstance(move, Leather)), default=0)
    seat, before = states[first].mover, states[first]
    start, end = before.players[seat].time, states[-1].players[seat].time
    paydays = _spaces("payday", [space for space in before.ruleset.paydays if start < space <= end])
    leather = _spaces("leather", [space for space in before.leather if start < space <= end])
    reached = f", reaching {' and '.join(filter(None, (paydays, leather)))}" if paydays or leather else ""
    moves = " then ".join(f"`{move}`" for move in game.moves[first:])
    over = ", and the game ended" if states[-1].is_over else ""
    return f"After move {count}, {moves}, player {seat} went from space {start} to {end}{reached}{over}"


def describe(rule: str, referee: Referee, differences: Sequence[Difference]) -> Failure:
    """The differences are those of one reply, and the first is the one that matters."""
    first, trace = differences[0], referee.trace
    cases = case_of(trace, trace.line_to(first.index))
    if first.move is None:
        game = game_of(referee, first.ply)
        expected = {difference.path: difference.expected for difference in differences}
        actual = {difference.path: difference.actual for difference in differences}
        return Failure(rule, f"{last_turn(game)}.", game, expected, actual, cases=cases)
    move, reply = f"Move {first.ply + 1}, `{first.move}`,", trace.replies[first.index]
    said = (
        f", saying {json.dumps(excerpt(reply, 300), ensure_ascii=False)}"
        if reply and isinstance(reply, str)
        else ""
    )
    game = game_of(referee, first.ply, first.move)
    error = refusal(first_moves(game, first.ply).states()[-1], first.move)
    why = f": {error.reason}" if error else ""
    message = {
        "refused": f"{move} is legal, but the engine refused it{said}.",
        "not listed": f"{move} is legal, but the engine does not list it.",
        "accepted": f"{move} is illegal{why}. The engine played it.",
        "listed": f"{move} is illegal{why}. The engine lists it.",
    }[str(first.actual)]
    return Failure(rule, message, game, first.expected, first.actual, cases=cases)


def contrast(expected: Reply, actual: Reply) -> tuple[dict[str, object], dict[str, object]]:
    """Where two replies of one engine differ. A reason for refusing may be worded anew."""
    ours, theirs = _fields(expected), _fields(actual)
    if ours["reply"] != theirs["reply"]:
        return {"reply": ours["reply"]}, {"reply": theirs["reply"]}
    if isinstance(expected, Listed) and isinstance(actual, Listed):
        text = min(set(expected.texts) ^ set(actual.texts), default=None)
        return ({}, {}) if text is None else ({text: text in expected.texts}, {text: text in actual.texts})
    paths = [path for path in ours | theirs if ours.get(path) != theirs.get(path)]
    return {path: ours.get(path) for path in paths}, {path: theirs.get(path) for path in paths}


def _fields(reply: Reply) -> dict[str, object]:
    if not isinstance(reply, StateView):
        return {"reply": "a refusal" if isinstance(reply, str) else "a list"}
    found = {name: getattr(reply, name) for name in StateView.__struct_fields__ if name != "players"}
    found["leather"] = reply.leather and sorted(reply.leather)
    for seat, player in enumerate(reply.players):
        found |= {f"players[{seat}].{name}": getattr(player, name) for name in PlayerView.__struct_fields__}
        found[f"players[{seat}].quilt"] = player.quilt and quilt_of(player.quilt).rows
    return {"reply": "a state"} | {path: value for path, value in found.items() if value is not UNSET}


class Illustrator:
    """`may_ask` says whether the engine can be given more games."""

    def __init__(self, session: Session, variant: Variant, may_ask: bool) -> None:
        self._session, self._variant, self._may_ask = session, variant, may_ask

    def of_cause(self, cause: Cause) -> Failure:
        shortest = sorted(cause.sites, key=lambda site: (site.referee.trace.is_dealt, site.difference.ply))
        first_in_game = list({site.referee.trace: site for site in reversed(shortest)}.values())[::-1]
        first_in_game.sort(key=lambda site: (site.referee.trace.is_dealt, site.difference.ply))
        site = next(filter(self._stands_alone, first_in_game[:SITES_SEARCHED]), first_in_game[0])
        site = self._shrunk(cause, site)
        referee, first = site
        ours = self._session.referee(self._variant, referee.trace).hear_all(first.index + 1)
        hits = referee.differences if cause.sign else gains_and_losses(referee, ours)[0]
        others = [hit for hit in hits if hit.index == first.index and hit != first and not first.move]
        failure = describe(cause.rule, referee, [first, *others])
        if isinstance(failure.game, Played):
            failure.message += " The game is shown as the engine's other faults make it."
        places = len({(site.referee.trace, site.difference.index) for site in cause.sites})
        count = f"{'at least ' * bool(cause.entry)}{places:,} {'reply' if places == 1 else 'replies'}"
        failure.hint = cause.sentence + f" Confirmed on {count}." * cause.is_confirmed
        failure.subject, failure.entry = cause.subject, cause.entry
        failure.certainty = "confirmed" if cause.is_confirmed else "likely"
        failure.is_deviation, failure.is_edition = cause.is_confirmed, cause.is_edition
        return failure

    def of_breach(self, trace: Trace, index: int, breach: Breach) -> Failure:
        asks, is_fatal = trace.line_to(index), index == len(trace.replies)
        if any(ask.kind == "undo" for ask in trace.asks[: index + 1]):
            asks = trace.asks[: index + 1]
        elif is_fatal and breach.rule not in HANGS:
            trace, breach = self._shrunk_breach(trace, index, breach) or (trace, breach)
            index = len(trace.replies)
            asks = trace.line_to(index)
        referee, last = self.straight(trace, index), asks[-1]
        game = game_of(referee, len(referee.moves), *[last.move] if last.move else [])
        failure = Failure(
            breach.rule, breach.message, game, "one well-formed reply", breach.reply or "no reply"
        )
        failure.cases = case_of(trace, asks)
        failure.request, failure.reply, failure.stderr = breach.request, breach.reply, breach.stderr
        return failure

    def of_replies(self, rule: str, trace: Trace, index: int, expected: Reply, hint: str) -> Failure:
        """The engine disagrees with itself."""
        referee, ask = self.straight(trace, index + (trace.asks[index].kind == "undo")), trace.asks[index]
        game = game_of(referee, len(referee.moves), *[ask.move] if ask.move else [])
        right, wrong = contrast(expected, trace.replies[index])
        if ask.move and broken_rule(referee.states[-1], ask.move):
            message = f"At move {len(game.moves)}, `{ask.move}`."
        else:
            message = f"{last_turn(game)}."
        return Failure(rule, message, game, right, wrong, hint, cases=case_of(trace, trace.asks[: index + 1]))

    def straight(self, trace: Trace, stop: int) -> Referee:
        """The game that stands before an ask, without its questions and what was taken back."""
        steps = trace.steps_before(stop)
        line = Trace(trace.ruleset, trace.circle or circle_starting(trace.ruleset, ()), [trace.asks[0]])
        line.asks, line.replies = (
            [trace.asks[step] for step in steps] or line.asks,
            [trace.replies[step] for step in steps],
        )
        if not self._variant.table(trace.ruleset).patch.keys() >= set(line.circle):
            line.circle = self._session.dialect.circle(circle_starting(trace.ruleset, ()))
        return self._session.referee(self._variant, line).hear_all()

    def _stands_alone(self, site: Site) -> bool:
        """Whether the true reference, too, agrees with the engine until then."""
        trace, index = site.referee.trace, site.difference.index
        if not trace.ruleset.patch.keys() >= set(trace.circle):
            return False
        true = self._session.referee(REFERENCE, trace).hear_all(index + 1, only_last_question=True)
        return bool(true.differences) and true.differences[0].index == index

    def _can_shrink(self, trace: Trace, ply: int) -> bool:
        return self._may_ask and not (self._session.stopped or trace.is_dealt) and ply > SHORT_ENOUGH

    def _repeat(self, trace: Trace, match: Match, last: Ask | None) -> Trace:
        asks = [Ask("start"), *(ask_to_play(move, state.circle) for state, move in match.past)]
        if last:
            place = ask_to_play(last.move, match.state.circle).place if last.move else None
            asks.append(last._replace(place=place, circle=match.state.circle))
        return self._session.repeat(replace(trace, circle=match.circle), asks)

    def _shrunk(self, cause: Cause, site: Site) -> Site:
        (referee, difference), without = site, cause.removal.applied(self._variant)
        trace, field, move = referee.trace, field_of(*site), difference.move
        if not self._can_shrink(trace, difference.ply):
            return site
        last, alone = trace.asks[difference.index] if move else None, self._stands_alone(site)

        def promising(match: Match) -> bool:
            if move:
                return (
                    broken_rule(match.state, move) == broken_rule(referee.states[difference.ply], move)
                    or not cause.sign
                )
            if cause.sign:
                turn = turns_of([move for _, move in match.past], states_of(match))[-1]
                return cause.sign.tags <= turn.tags | turn.result | ANY_EXTENT
            other = without.start(trace.ruleset, match.circle)
            for _, played in match.past:
                if not other.can_play(played):
                    return True
                other.go(played)
            return (other.shown(other.state)[1:], other.result()) != (
                match.shown(match.state)[1:],
                match.result(),
            )

        def still_fails(match: Match) -> tuple[Record, Site] | None:
            if self._session.stopped or (
                last and last.kind == "play" and last.move and broken_rule(match.state, last.move)
            ):
                return None
            again = self._repeat(trace, match, last)
            judged = self._session.referee(without, again).hear_all()
            if cause.sign:
                hits = [d for d in roots(judged) if cause.sign.tags <= symptom(judged, d).tags]
            else:
                hits = gains_and_losses(judged, self._session.referee(self._variant, again).hear_all())[0]
            for hit in hits:
                found = Site(judged, hit)
                if field_of(*found) == field and (not alone or self._stands_alone(found)):
                    return Record(trace.ruleset, match.circle, tuple(judged.moves[: hit.ply])), found
            return None

        game = Record(trace.ruleset, trace.circle, tuple(referee.moves[: difference.ply]))
        trials = TRIALS_FOR_CRASH if self._session.isolates else TRIALS
        wanted, is_over = [move.patch] if isinstance(move, Buy) else [], referee.due[difference.ply].is_over
        return shrink(game, self._variant, promising, still_fails, trials, wanted, is_over) or site

    def _shrunk_breach(self, trace: Trace, index: int, breach: Breach) -> tuple[Trace, Breach] | None:
        referee, last = self.straight(trace, index), trace.asks[index]
        if not self._can_shrink(trace, len(referee.moves)):
            return None

        def promising(match: Match) -> bool:
            return not last.move or broken_rule(match.state, last.move) == broken_rule(
                referee.states[-1], last.move
            )

        def still_fails(match: Match) -> tuple[Record, tuple[Trace, Breach]] | None:
            again = None if self._session.stopped else self._repeat(trace, match, last)
            if not (again and again.broke_down and again.breaches[-1][1].rule == breach.rule):
                return None
            moves = tuple(self.straight(again, len(again.replies)).moves)
            return (
                (Record(trace.ruleset, match.circle, moves), (again, again.breaches[-1][1]))
                if size(moves) < size(game.moves)
                else None
            )

        game = Record(trace.ruleset, trace.circle, tuple(referee.moves))
        wanted = [last.move.patch] if isinstance(last.move, Buy) else []
        return shrink(game, self._variant, promising, still_fails, TRIALS_FOR_CRASH, wanted)

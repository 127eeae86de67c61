"""Gathers the failures of a run from all their sources, in the order in which to fix them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.claims import Claim
from patchwork_ref.conformance.diagnosis.conclusion import (
    keep_confirmed,
    of_claim,
    of_fields,
    unexplained_fields,
)
from patchwork_ref.conformance.diagnosis.doubts import behind_claims, behind_fields
from patchwork_ref.conformance.diagnosis.failures import at_setup, with_exchange
from patchwork_ref.conformance.diagnosis.history import FRESH_START, GAME_UNCHANGED, REPEATABLE, UNDO
from patchwork_ref.conformance.diagnosis.support import WITNESSES, Support, support_of
from patchwork_ref.conformance.diagnosis.symptoms import Site, last_root
from patchwork_ref.conformance.diagnosis.witness import Witnesses
from patchwork_ref.conformance.inquiry import Inquiry
from patchwork_ref.conformance.model.fields import read_by
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.table import table_failures
from patchwork_ref.formats.rulebook import section_of
from patchwork_ref.game.events import counted

# A fault in one of these can look like one in any that comes later.
_FIXING_ORDER = "protocol setup patch advance buy end turn leather income place tile score".split()  # noqa: SIM905


class Findings(NamedTuple):
    failures: list[Failure]
    # Rules that some failure keeps out of sight.
    doubted: set[str]
    # The ruleset that the engine plays, if it is another than it was asked to.
    plays: str


def findings_of(inquiry: Inquiry, given_rule: str | None = None) -> Findings:
    """With `given_rule`, the games were given by their codes, and no more are played. It may be empty."""
    session, dossier, history = inquiry.session, inquiry.dossier, inquiry.history
    supports, fitted = inquiry.supports(), dossier.referees
    confirmed = keep_confirmed(dossier, supports)
    may_ask = given_rule is None and not (
        session.stopped or history.is_unsteady or "deal-only" in session.declared
    )
    witnesses = Witnesses(session, dossier.variant, dossier.declared, dossier.search.reported, may_ask)
    failures = inquiry.seen_directly
    failures += _of_games_broken_off(inquiry, witnesses, but=set())
    failures += _of_declared_table(inquiry, witnesses)
    if given_rule and all(failure.rule != given_rule for failure in failures):
        failures += _as_given(inquiry, given_rule, witnesses)
    told = [support for support in confirmed if not support.claim.is_knock_on] or confirmed
    failures += (of_claim(support, witnesses) for support in told)
    doubtful = [support for support in supports if support not in confirmed]
    if not (given_rule and any(failure.rule == given_rule for failure in failures)):
        failures += of_fields(dossier, fitted, doubtful, witnesses, history)
    # The experiments may have found one more way to break it.
    failures += _of_games_broken_off(inquiry, witnesses, but={failure.rule for failure in failures})
    for client in session.clients:
        client.finish()
    if any(client.out_of_step for client in session.clients):
        # Replies were matched to the wrong requests, so nothing that they showed can be trusted.
        failures, session.stopped = (
            [],
            session.stopped or "the engine's replies were out of step with the requests",
        )
    for breach in (breach for client in session.clients for breach in client.breaches.values()):
        failures.append(
            with_exchange(at_setup(dossier.rulesets[0], breach.rule, breach.message, "", ""), breach)
        )
    plays = next((claim.edition for claim in dossier.claims() if claim.edition), "")
    return Findings(_in_order(failures), _doubted(inquiry, [support.claim for support in supports]), plays)


def _as_given(inquiry: Inquiry, rule: str, witnesses: Witnesses) -> Iterator[Failure]:
    """One game cannot tell causes apart, so the difference at its end keeps the name that the whole run gave it."""
    for referee in list(inquiry.dossier.referees.values())[-1:]:
        if difference := last_root(referee):
            failure = witnesses.failure(rule, Site(referee, difference))
            failure.certainty, failure.hint = (
                "likely",
                "It gives another reply than the rules do in this game.",
            )
            yield failure


def _of_declared_table(inquiry: Inquiry, witnesses: Witnesses) -> Iterator[Failure]:
    """What an engine declares is seen directly, and needs no confirming."""
    dossier, entries = inquiry.dossier, inquiry.session.dialect.entries
    for ruleset in dossier.rulesets:
        if dossier.declared.table(ruleset).patch.keys() != ruleset.patch.keys():
            yield from (
                failure for failure in table_failures(ruleset, entries) if failure.rule == "patch.ids"
            )
    played = dossier.claims()
    for claim in dossier.claims(dossier.declared):
        sites = support_of(claim, dossier, dossier.referees, WITNESSES).sites if claim in played else []
        if sites:
            yield of_claim(Support(claim, sites), witnesses)
            continue
        ruleset = claim.removal[0].ruleset or dossier.rulesets[0]
        sides = claim.entry[2:] if claim.entry else (ruleset.name, claim.edition)
        yield claim.put_to(at_setup(ruleset, claim.rule, "Its declared table says so.", *sides))


def _of_games_broken_off(inquiry: Inquiry, witnesses: Witnesses, but: set[str]) -> Iterator[Failure]:
    health = inquiry.session.health
    for rule in [rule for rule in health.incidents if rule not in but]:
        count, failure = health.counts[rule], witnesses.of_breach(health.incidents[rule])
        if count > 1:
            failure.findings.append(f"It happened {counted(count, 'time')}.")
        yield failure


def _doubted(inquiry: Inquiry, claims: Iterable[Claim]) -> set[str]:
    session, dossier = inquiry.session, inquiry.dossier
    wrong, reported = unexplained_fields(dossier), dossier.search.reported
    wrong.update(*[read_by(field, reported) - reported for field in wrong])
    doubted = behind_claims([*claims, *dossier.claims()]) | behind_fields(wrong, reported)
    doubted |= session.health.untried
    if wrong or inquiry.history.is_unsteady:
        doubted |= {FRESH_START, GAME_UNCHANGED, REPEATABLE, UNDO}
    if {"moves", "rejects"} & session.declared - session.features:
        doubted.add(GAME_UNCHANGED)
    # Any position may be the one that it crashes in, and a fault keeps the run from some.
    if doubted or session.health.provoked:
        doubted.add("protocol.stays-up")
    return doubted


def _in_order(failures: Sequence[Failure]) -> list[Failure]:
    """One for each rule and subject. What else was found of it is said there."""
    distinct: dict[tuple[str, str], Failure] = {}
    for failure in failures:
        first = distinct.setdefault((failure.rule, failure.subject), failure)
        if failure.hint not in ("", first.hint):
            first.findings.append(f"Also, {failure.certainty}: {failure.hint}")
    return sorted(
        distinct.values(), key=lambda f: (not f.is_edition, _FIXING_ORDER.index(section_of(f.rule)))
    )

"""Turns what was learnt into failures: one for each confirmed claim, and one for each field that is still wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from patchwork_ref.conformance.diagnosis.claims import Claim, by_formula, without_all
from patchwork_ref.conformance.diagnosis.dossier import Dossier
from patchwork_ref.conformance.diagnosis.experiments import experiment
from patchwork_ref.conformance.diagnosis.history import History
from patchwork_ref.conformance.diagnosis.naming import Namer
from patchwork_ref.conformance.diagnosis.rows import rows_of
from patchwork_ref.conformance.diagnosis.support import Support
from patchwork_ref.conformance.diagnosis.symptoms import Site, field_of
from patchwork_ref.conformance.diagnosis.witness import Witnesses
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.report import Failure
from patchwork_ref.game.events import counted

# Claims that nearly fit, stated for one field.
NEAR_FITS = 3
_OWN_IDS = "It refuses most patches. If it has its own ids, declare its table in the reply to hello."
_WRONG = {
    "moves": "It is wrong about which moves are legal",
    "leather": "It is wrong about leather",
    "turn": "It is wrong about whose turn it is",
}


def unexplained_fields(dossier: Dossier) -> set[str]:
    return {field_of(referee, d) for referee in dossier.referees.values() for d in referee.differences}


def keep_confirmed(dossier: Dossier, supports: Sequence[Support]) -> list[Support]:
    """Takes every other claim out of the variant. What those explained is then unexplained, and may cost more."""
    standing = [support for support in supports if support.sites]
    doubtful = [support for support in supports if not support.sites]
    while True:
        unexplained = unexplained_fields(dossier)
        while fallen := [s for s in standing if not s.is_earned(unexplained, dossier.search.reported)]:
            standing = [support for support in standing if support not in fallen]
            doubtful += fallen
            unexplained.update(*(support.fields for support in fallen))
        if not doubtful:
            return standing
        dossier.adopt(without_all(dossier.variant, [support.claim for support in doubtful], dossier.learnt))
        doubtful = []


def are_ids_in_doubt(dossier: Dossier) -> bool:
    """Whether the engine refuses most patches altogether, and may mean others by their ids."""
    if dossier.has_own_ids or "moves" not in dossier.search.closed:
        return False
    sides = zip(*(trace.orientations for trace in dossier.referees), strict=True)
    allowed, refused = ({patch for seen in side for patch, _ in seen} for side in sides)
    return len(refused - allowed) > len(allowed)


def credible(dossier: Dossier) -> list[Claim]:
    """The claims, less the wrong entries that follow a formula, or whose patch is not known."""
    tables = ((dossier.declared.table(r), dossier.variant.table(r)) for r in dossier.rulesets)
    patterned, is_unsure = {key for pair in tables for key in by_formula(*pair)}, are_ids_in_doubt(dossier)
    return [
        c for c in dossier.learnt() if not (c.entry and (is_unsure or (c.entry[1], c.entry[0]) in patterned))
    ]


def of_claim(support: Support, witnesses: Witnesses) -> Failure:
    claim = support.claim
    failure = claim.put_to(witnesses.failure(claim.rule, witnesses.for_claim(claim, support.sites), claim))
    if support.predicted:
        failure.findings.append(f"That predicted {counted(support.predicted, 'new game')}.")
    return failure


def of_fields(
    dossier: Dossier, doubtful: Sequence[Support], witnesses: Witnesses, session: Session, history: History
) -> Iterator[Failure]:
    namer, wrong = Namer(dossier.referees.values()), dossier.sites()
    if "moves" in wrong and are_ids_in_doubt(dossier):
        failure = witnesses.failure("patch.ids", wrong["moves"][0])
        yield replace(failure, certainty="likely", hint=_OWN_IDS)
        return
    for field, sites in wrong.items():
        tried = [site for site in sites if site.trace in dossier.search.games]
        near = _near_fits(tried, doubtful)
        name, named = namer.name(sites)
        rule, subject = name.rule, name.subject
        if near:
            claim, named = near[0][0].claim, near[0][1]
            rule, subject, name = claim.rule, claim.subject, namer.name(named)[0]
        site = witnesses.for_sign(name.sign, named)
        failure = witnesses.failure(rule, site)
        failure.certainty, failure.subject, failure.rows = "likely", subject, rows_of([site, *sites])
        failure.hint = _seen(field, sites)
        wrong_games = (
            r.trace for r in dossier.referees.values() if any(field_of(r, d) == field for d in r.differences)
        )
        if all(trace.is_dealt for trace in wrong_games):
            failure.hint += " That was seen only in games from its own `deal`."
        if field in history.varying:
            failure.hint += " The same `start` gets different replies."
            failure.cases = []
        stated = [_stated(support, len(hits), len(tried)) for support, hits in near[:NEAR_FITS]]
        failure.hint, failure.findings = " ".join([failure.hint, *stated[:1]]), stated[1:]
        if witnesses.may_ask and not site.trace.is_dealt and field not in history.varying:
            failure.findings += experiment(site, session)
        yield failure


def _near_fits(sites: Sequence[Site], doubtful: Sequence[Support]) -> list[tuple[Support, list[Site]]]:
    """The claims that give some of these replies and are seldom contradicted, if together they give most."""
    near = []
    for support in doubtful:
        explained = {(site.trace, site.difference.site) for site in support.sites}
        hits = [site for site in sites if (site.trace, site.difference.site) in explained]
        if hits and support.misses * 4 <= len(support.sites):
            near.append((support, hits))
    if 2 * len({site for _, hits in near for site in hits}) <= len(sites):
        return []
    return sorted(near, key=lambda fit: -len(fit[1]))


def _seen(field: str, sites: Sequence[Site]) -> str:
    replies = len({(site.trace, site.difference.index) for site in sites})
    wrong = _WRONG.get(field, f"It gives the wrong `{field}`")
    sentence = f"{wrong} in {replies:,} {'reply' if replies == 1 else 'replies'}"
    gaps = {site.difference.gap for site in sites}
    if len(sites) > 1 and len(gaps) == 1 and (gap := gaps.pop()) and sites[0].difference.seat is not None:
        sentence += f", each time {abs(gap)} too {'high' if gap > 0 else 'low'}"
    return f"{sentence}."


def _stated(support: Support, hits: int, total: int) -> str:
    against = f", but is contradicted {counted(support.misses, 'time')}" if support.misses else ""
    others = " ".join(f'"{rival.sentence}"' for rival in support.rivals[:2])
    return (
        f'"{support.claim.sentence}" would explain {hits:,} of {total:,} that it was tried on{against}.'
        + (f" These fit just as well: {others}" if others else "")
    )

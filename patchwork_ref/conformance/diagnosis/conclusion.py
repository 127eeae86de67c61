"""Turns what was learnt into failures: one for each confirmed claim, and one for each field that is still wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.claims import Claim, by_formula, without_all
from patchwork_ref.conformance.diagnosis.dossier import Dossier
from patchwork_ref.conformance.diagnosis.history import History
from patchwork_ref.conformance.diagnosis.naming import Namer
from patchwork_ref.conformance.diagnosis.rows import rows_of
from patchwork_ref.conformance.diagnosis.support import Support
from patchwork_ref.conformance.diagnosis.symptoms import Site, field_of
from patchwork_ref.conformance.diagnosis.witness import Witnesses
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Difference, Referee
from patchwork_ref.conformance.report import Failure
from patchwork_ref.game.events import counted
from patchwork_ref.game.refusals import broken_rule

# Claims that nearly fit, stated for one field.
NEAR_FITS = 3
_WRONG = {
    "moves": "It is wrong about which moves are legal",
    "leather": "It is wrong about leather",
    "turn": "It is wrong about whose turn it is",
}


def unexplained_fields(dossier: Dossier) -> set[str]:
    return {field for referee in dossier.referees.values() for field in _fields(referee)}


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


def credible(dossier: Dossier) -> list[Claim]:
    """The claims, less the wrong entries that follow a formula."""
    tables = ((dossier.declared.table(r), dossier.variant.table(r)) for r in dossier.rulesets)
    patterned = {key for pair in tables for key in by_formula(*pair)}
    return [c for c in dossier.learnt() if not (c.entry and (c.entry[1], c.entry[0]) in patterned)]


def of_claim(support: Support, witnesses: Witnesses) -> Failure:
    claim = support.claim
    failure = claim.put_to(witnesses.failure(claim.rule, witnesses.for_claim(claim, support.sites), claim))
    if support.predicted:
        failure.findings.append(f"That predicted {counted(support.predicted, 'new game')}.")
    return failure


class NearFit(NamedTuple):
    """Claims that were not confirmed, and what they would do for the differences in one field."""

    supports: list[Support]
    explained: list[Site]
    # Differences that there are only with them.
    caused: int

    def sentence(self, sites: Sequence[Site]) -> str:
        quoted = " ".join(f'"{support.claim.sentence}"' for support in self.supports[:NEAR_FITS])
        more = f" and {len(self.supports) - NEAR_FITS} more" if self.supports[NEAR_FITS:] else ""
        against = f", but be wrong in {counted(self.caused, 'other place')}" if self.caused else ""
        rivals = [
            f'"{rival.sentence}"' for support in self.supports[:1] for rival in support.rivals[:NEAR_FITS]
        ]
        mended = len(_replies(sites) - _replies({*sites} - {*self.explained}))
        subject = "Together, these" if self.supports[1:] else "This"
        fits = f"{subject} would explain {mended:,} of them{against}: {quoted}{more}"
        return f"{fits} So would: {' '.join(rivals)}" if rivals else fits


def of_fields(
    dossier: Dossier,
    fitted: Mapping[Trace, Referee],
    doubtful: Sequence[Support],
    witnesses: Witnesses,
    history: History,
) -> Iterator[Failure]:
    """`fitted` has the games as they were judged while the `doubtful` claims still stood."""
    namer = Namer(dossier.referees.values())
    for field, sites in dossier.sites().items():
        near = _near_fit(sites, [s for s in doubtful if field in s.fields], fitted, dossier)
        name, named = namer.name(near.explained if near else sites)
        rule, subject = (near.supports[0].claim.rule, near.supports[0].claim.subject) if near else name[:2]
        site = witnesses.for_sign(name.sign, named)
        failure = witnesses.failure(rule, site)
        failure.certainty, failure.subject, failure.rows = "likely", subject, rows_of([site, *sites])
        said = [_seen(field, sites), near and near.sentence(sites)]
        if all(r.trace.is_dealt for r in dossier.referees.values() if field in _fields(r)):
            said.append("That was seen only in games from its own `deal`.")
        if field in history.varying:
            said.append("The same `start` gets different replies.")
            failure.cases = []
        elif not (near and len(near.explained) == len(sites)):
            failure.findings += [*_forbidden(sites), *witnesses.experiments(site, sites)]
        failure.hint = " ".join(filter(None, said))
        yield failure


def _near_fit(
    sites: Sequence[Site], supports: list[Support], fitted: Mapping[Trace, Referee], dossier: Dossier
) -> NearFit | None:
    """They fit nearly if they explain all, or if they are few, explain most and are seldom contradicted."""
    explained = [site for site in sites if _is_explained(site.difference, fitted[site.trace])]
    concerned = {field for support in supports for field in support.claim.flow.writes | support.fields}
    caused = sum(
        field_of(referee, difference) in concerned and _is_explained(difference, dossier.referees[trace])
        for trace, referee in fitted.items()
        for difference in referee.differences
    )
    is_near = len(supports) <= NEAR_FITS and len(explained) > max(len(sites) // 2, 4 * caused)
    if supports and (is_near or (len(explained) == len(sites) and not caused)):
        places = {(site.trace, site.difference.site) for site in sites}
        ranked = sorted(supports, key=lambda s: -sum((o.trace, o.difference.site) in places for o in s.sites))
        return NearFit(ranked, explained, caused)
    return None


def _is_explained(difference: Difference, other: Referee) -> bool:
    return difference.index < len(other.plies) and all(d.site != difference.site for d in other.differences)


def _fields(referee: Referee) -> set[str]:
    return {field_of(referee, difference) for difference in referee.differences}


def _replies(sites: Iterable[Site]) -> set[tuple[Trace, int]]:
    return {(site.trace, site.difference.index) for site in sites}


def _forbidden(sites: Sequence[Site]) -> Iterator[str]:
    """One failure stands for all the moves that are wrongly allowed, and they may break several rules."""
    allowed = ((referee.states[d.ply], d.move) for referee, d in sites if d.field == "allowed")
    broken = Counter(rule for state, move in allowed if move and (rule := broken_rule(state, move)))
    if len(broken) > 1:
        yield f"It allows moves that these rules forbid: {', '.join(f'{r} ({n:,})' for r, n in broken.most_common())}."


def _seen(field: str, sites: Sequence[Site]) -> str:
    replies = len(_replies(sites))
    wrong = _WRONG.get(field, f"It gives the wrong `{field}`")
    sentence = f"{wrong} in {replies:,} {'reply' if replies == 1 else 'replies'}"
    gaps = {site.difference.gap for site in sites}
    if len(sites) > 1 and len(gaps) == 1 and (gap := gaps.pop()) and sites[0].difference.seat is not None:
        sentence += f", each time {abs(gap)} too {'high' if gap > 0 else 'low'}"
    return f"{sentence}."

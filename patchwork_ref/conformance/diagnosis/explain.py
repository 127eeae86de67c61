"""Turns what was learnt into failures: one for each confirmed hypothesis, and each field that is still wrong."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis import hints
from patchwork_ref.conformance.diagnosis.causes import field_of
from patchwork_ref.conformance.diagnosis.examples import Examples
from patchwork_ref.conformance.diagnosis.games import Games
from patchwork_ref.conformance.diagnosis.naming import Name, Namer
from patchwork_ref.conformance.diagnosis.support import Support, keep_confirmed
from patchwork_ref.conformance.diagnosis.trials import trial_of
from patchwork_ref.conformance.diagnosis.variations import variations
from patchwork_ref.conformance.model.fields import OF_RESULT
from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.report.describe import with_hypothesis
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply
from patchwork_ref.game.events import counted

# Of the hypotheses that were not confirmed, no more than so many together may name a field's rule.
NEAR_FITS = 3


class _Shown(NamedTuple):
    """A field that is still wrong: its name, its shortest game, and the traits of that which were varied."""

    name: Name
    example: WrongReply
    varied: list[str]


class Explainer:
    def __init__(self, games: Games, examples: Examples, supports: Sequence[Support]) -> None:
        self._games, self._examples, self._supports = games, examples, supports
        # The games as they compare while every hypothesis stands, confirmed or not.
        self._fitted_variant: Variant = games.variant
        self._fitted: dict[Trace, Comparison] = dict(games.compared)
        self._doubtful: list[Support] = []

    def failures(self) -> list[Failure]:
        """Shortening the games plays more of them, and any of those may refute a hypothesis."""
        games, confirmed = self._games, keep_confirmed(self._games, self._supports)
        while True:
            self._doubtful = [support for support in self._supports if support not in confirmed]
            found = [of_support(support, self._examples) for support in confirmed]
            shown = {field: self._shown(field, wrongs) for field, wrongs in games.causes().items()}
            if (standing := keep_confirmed(games, confirmed)) == confirmed:
                return [*found, *(self._of_field(field, each) for field, each in shown.items())]
            confirmed = standing

    def _shown(self, field: str, wrongs: list[WrongReply]) -> _Shown:
        near, explained = self._near_fit(field, wrongs)
        name, named = Namer(self._games).name(explained or wrongs, near[0].hypothesis.rule if near else "")
        if near and name.rule == near[0].hypothesis.rule:
            name = name._replace(subject=near[0].hypothesis.subject)
        example = self._examples.like(named, name.fits)
        others = () if field in OF_RESULT else variations(trial_of(example), self._games.variant, Random(0))
        played = [(trait, self._examples.play(trial)) for trait, trial in others]
        return _Shown(name, example, [trait for trait, game in played if game and not game.differences])

    def _near_fit(self, field: str, wrongs: Sequence[WrongReply]) -> tuple[list[Support], list[WrongReply]]:
        """Unconfirmed hypotheses that explain most of a field and are seldom contradicted, and what they explain."""
        supports = [support for support in self._doubtful if field in support.fields]
        explained = (
            [wrong for wrong in wrongs if _is_right(wrong, self._as_fitted(wrong.game))] if supports else []
        )
        caused = self._contradictions(supports)
        is_near = len(supports) <= NEAR_FITS and len(explained) > max(len(wrongs) // 2, 4 * caused)
        if not (is_near or (explained == list(wrongs) and not caused)):
            return [], []
        places = {(wrong.trace, wrong.difference.place) for wrong in wrongs}
        supports.sort(
            key=lambda s: -sum((wrong.trace, wrong.difference.place) in places for wrong in s.explained)
        )
        return supports, explained

    def _contradictions(self, supports: Sequence[Support]) -> int:
        """The differences that there are only with the unconfirmed hypotheses, in the fields of these."""
        fields = {field for support in supports for field in support.hypothesis.flow.writes | support.fields}
        return sum(
            field_of(wrong) in fields and _is_right(wrong, game)
            for game in (self._games.compared.values() if supports else ())
            for wrong in self._as_fitted(game).wrong
        )

    def _as_fitted(self, game: Comparison) -> Comparison:
        if game.trace not in self._fitted:
            self._fitted[game.trace] = game.under(self._fitted_variant)
        return self._fitted[game.trace]

    def _of_field(self, field: str, shown: _Shown) -> Failure:
        of_run = [wrong for game in self._games.compared.values() for wrong in game.wrong]
        every = [wrong for wrong in of_run if field_of(wrong) == field]
        wrongs = self._games.causes()[field]
        failure = self._examples.failure(shown.name.rule, shown.example)
        failure.certainty, failure.subject = "likely", shown.name.subject
        failure.hint = hints.what_is_wrong(field, every)
        failure.rows = hints.rows_of([shown.example, *wrongs])
        failure.findings += hints.where_it_is_wrong(every)
        near, explained = self._near_fit(field, wrongs)
        if (
            near
            and explained == wrongs
            and near[0].hypothesis.rule == failure.rule
            and not self._contradictions(near)
        ):
            failure.findings[:0] = _fitting_all(near, failure.hint)
            failure.hint = " ".join(support.hypothesis.sentence for support in near[:NEAR_FITS])
        else:
            alike = [wrong for wrong in of_run if wrong.field == shown.example.field]
            failure.findings += hints.shared_traits([*every, *alike], shown.varied)
        return failure


def of_support(support: Support, examples: Examples) -> Failure:
    hypothesis = support.hypothesis
    failure = examples.failure(
        hypothesis.rule, examples.for_hypothesis(hypothesis, support.explained), hypothesis
    )
    if support.predicted:
        failure.findings.append(f"Confirmed on {counted(support.predicted, 'more game')}.")
    return with_hypothesis(failure, hypothesis)


def _fitting_all(near: Sequence[Support], what_is_wrong: str) -> Iterator[str]:
    more = f", with {counted(len(near) - NEAR_FITS, 'more mistake')} like it," if near[NEAR_FITS:] else ""
    yield f"That{more} fits every reply, but is not confirmed. {what_is_wrong}"
    yield from (f"This fits just as well: {rival.sentence}" for rival in near[0].rivals[:NEAR_FITS])


def _is_right(wrong: WrongReply, other: Comparison) -> bool:
    """Whether the same game, compared with another variant, has that field of that reply right."""
    difference = wrong.difference
    return difference.index < len(other.moments) and all(
        d.place != difference.place for d in other.differences
    )

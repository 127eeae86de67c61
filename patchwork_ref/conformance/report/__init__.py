"""The outcome of `check` or `verify`. `spec/schemas/report.json` is derived from the JSON types here."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref import __version__
from patchwork_ref.conformance.suite.scripts import Script
from patchwork_ref.conformance.verdict import verdict
from patchwork_ref.formats.records import Record, RecordJson, first_moves, is_legal
from patchwork_ref.formats.rulebook import SECTIONS
from patchwork_ref.game.moves import Move
from patchwork_ref.game.refusals import broken_rule

Certainty = Literal["confirmed", "likely"]
RuleId = Annotated[str, Meta(pattern=rf"^({'|'.join(SECTIONS)})\.[a-z-]+$")]


class FailureJson(Struct, kw_only=True, omit_defaults=True):
    rule: RuleId
    certainty: Certainty | UnsetType = UNSET
    message: str = ""
    game: RecordJson
    expected: Any
    actual: Any
    subject: str = ""
    place: str = ""
    command: str = ""
    previous_game: RecordJson | UnsetType = UNSET
    request: str | UnsetType = UNSET
    reply: str | UnsetType = UNSET
    stderr: str | UnsetType = UNSET


class ReportJson(Struct, kw_only=True):
    format: Literal[1]
    verdict: Literal["pass", "fail"]
    version: str | UnsetType = UNSET
    seed: int | UnsetType = UNSET
    seconds: float | UnsetType = UNSET
    engine: str | UnsetType = UNSET
    rulesets: list[str] | UnsetType = UNSET
    plays: str | UnsetType = UNSET
    games: int = 0
    replies: int | UnsetType = UNSET
    unexplained: int | UnsetType = UNSET
    compared: dict[str, int] | UnsetType = UNSET
    passed: list[RuleId] = []
    unchecked: list[RuleId]
    unchecked_games: list[str] = []
    failures: list[FailureJson]
    known_failures: list[FailureJson] = []
    fixed: list[str] = []
    errors: list[str] = []
    skipped: list[str] | UnsetType = UNSET
    notes: list[str] = []
    stopped: str | None = None


@dataclass
class Failure:
    """`game` ends with the offending move, which may be an illegal one. `hint` says what the engine does instead."""

    rule: str
    message: str
    game: Record
    expected: object
    actual: object
    hint: str = ""
    subject: str = ""
    certainty: Certainty = "confirmed"
    # Whether it is a confirmed part of the variant that gives the engine's replies.
    is_deviation: bool = False
    # Whether it says that the engine plays another ruleset.
    is_edition: bool = False
    # For a wrong entry of the patch table: the patch, the figure's name, ours and the engine's.
    entry: tuple[int, str, object, object] | None = None
    # For a wrong mark of the track: what it is, our space and the engine's.
    mark: tuple[str, int | None, int | None] | None = None
    # What experiments showed, a sentence each, and some differences side by side under a row of headings.
    findings: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    # What to play, in order, to see it again.
    cases: list[Script] = field(default_factory=list)
    command: str = ""
    place: str = ""
    request: str = ""
    reply: str = ""
    stderr: str = ""

    def split_game(self) -> tuple[Record, Move | None]:
        """The legal part of the game, and its last move if that is illegal."""
        if self.game.moves:
            legal = first_moves(self.game, len(self.game.moves) - 1)
            if broken_rule(legal.states()[-1], self.game.moves[-1]):
                return legal, self.game.moves[-1]
        return self.game, None

    @property
    def previous_game(self) -> Record | None:
        if len(self.cases) < 2:
            return None
        game = self.cases[0].record
        while not is_legal(game) and game.moves:
            game = first_moves(game, len(game.moves) - 1)
        return game if is_legal(game) else None

    def to_json(self) -> FailureJson:
        found = FailureJson(
            rule=self.rule,
            certainty=self.certainty,
            message=" ".join(filter(None, [self.hint, *self.findings, self.message])),
            game=RecordJson.of(self.game),
            expected=self.expected,
            actual=self.actual,
            subject=self.subject,
            place=self.place,
            command=self.command,
            previous_game=RecordJson.of(self.previous_game) if self.previous_game else UNSET,
        )
        if self.request:
            found.request, found.reply, found.stderr = self.request, self.reply, self.stderr
        return found


@dataclass
class Report:
    engine: str = ""
    rulesets: list[str] = field(default_factory=list)
    plays: str = ""
    games: int = 0
    replies: int = 0
    unexplained: int = 0
    failures: list[Failure] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    unchecked_games: list[str] = field(default_factory=list)
    known_failures: list[Failure] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    # Said before the failures, and after them.
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # For each field or feature that the engine lacks, the unchecked rules that it would unlock.
    unlocks: list[tuple[str, list[str]]] = field(default_factory=list)
    # The engine's ids for our patches, where they are other ones.
    ids: dict[int, str] = field(default_factory=dict)
    # Confirmed deviations from rules that were not selected.
    unselected: int = 0
    # What a passing run has covered, as one line.
    covered: str = ""
    seed: int | None = None
    stopped: str = ""
    strict: bool = False
    # Whether something that was selected was seen: a rule that passes or is known to fail, a case or a record.
    checked: bool = False
    seconds: float = 0

    @property
    def verdict(self) -> str:
        return verdict(
            failed=bool(self.failures or self.fixed or self.errors),
            stopped=bool(self.stopped),
            checked=self.checked,
            unchecked=bool(self.unchecked),
            strict=self.strict,
        )

    @property
    def holds(self) -> bool:
        return self.verdict == "PASS"

    @property
    def advice(self) -> list[str]:
        return [f"{what} would unlock {len(rules)}: {', '.join(rules)}" for what, rules in self.unlocks]

    def to_json(self, **extra: object) -> dict[str, object]:
        found = ReportJson(
            format=1,
            verdict="pass" if self.holds else "fail",
            version=__version__,
            seed=UNSET if self.seed is None else self.seed,
            seconds=round(self.seconds, 2) if self.seconds else UNSET,
            plays=self.plays or UNSET,
            games=self.games,
            passed=self.passed,
            unchecked=self.unchecked,
            unchecked_games=self.unchecked_games,
            failures=[failure.to_json() for failure in self.failures],
            known_failures=[failure.to_json() for failure in self.known_failures],
            fixed=self.fixed,
            errors=self.errors,
            notes=[*self.warnings, *self.notes, *self.advice],
            stopped=self.stopped or None,
        )
        if self.engine:
            found.engine, found.rulesets = self.engine, self.rulesets
            found.replies, found.unexplained = self.replies, self.unexplained
        document: dict[str, object] = msgspec.to_builtins(msgspec.structs.replace(found, **extra))
        return document

"""The outcome of `check` or `verify`. `spec/schemas/report.json` is derived from the JSON types here."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref import __version__
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.model.variant import Hypothesis
from patchwork_ref.conformance.verdict.status import outcome
from patchwork_ref.formats.known import Known
from patchwork_ref.formats.records import Record, RecordJson, first_moves, is_legal
from patchwork_ref.formats.rulebook import SECTIONS
from patchwork_ref.formats.states import PatchId, StateView
from patchwork_ref.game.moves import Move
from patchwork_ref.game.refusals import broken_rule

Certainty = Literal["confirmed", "likely"]
RuleId = Annotated[str, Meta(pattern=rf"^({'|'.join(SECTIONS)})\.[a-z-]+$")]


JsonValue = Annotated[object, Meta(extra_json_schema={"description": "any JSON value"})]


class _Json(Struct):
    def __getitem__(self, key: str) -> Any:
        if key not in self.__struct_fields__ or (value := getattr(self, key)) is UNSET:
            raise KeyError(key)
        return value


class OwnIds(_Json, kw_only=True):
    """The same parts of a failure, in the engine's own ids."""

    subject: str
    circle: list[PatchId]
    moves: list[str]
    expected: Any
    actual: Any


class FailureJson(_Json, kw_only=True, omit_defaults=True):
    """One failure of a report, with the keys that it has in JSON."""

    rule: RuleId
    certainty: Certainty | UnsetType = UNSET
    message: str = ""
    game: RecordJson
    expected: JsonValue
    actual: JsonValue
    subject: str = ""
    place: str = ""
    command: str = ""
    dump: str = ""
    own: OwnIds | UnsetType = UNSET
    previous_game: RecordJson | UnsetType = UNSET
    request: str | UnsetType = UNSET
    reply: str | UnsetType = UNSET
    stderr: str | UnsetType = UNSET


class ReportJson(_Json, kw_only=True):
    """The report of a run, with the keys that it has in JSON. Each is both an attribute and an item."""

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
    partly_checked: list[RuleId] = []
    hidden: list[RuleId] = []
    ids: dict[str, str] | UnsetType = UNSET
    unchecked_games: list[str] = []
    failures: list[FailureJson]
    known_failures: list[FailureJson] = []
    fixed: list[str] = []
    errors: list[str] = []
    skipped: list[str] | UnsetType = UNSET
    notes: list[str] = []
    stopped: str | None = None

    def to_json(self) -> dict[str, object]:
        """Ready for `json.dumps`."""
        document: dict[str, object] = msgspec.to_builtins(self)
        return document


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
    # The confirmed or declared hypothesis that it states. Or else the field, or the breach, that it is about.
    hypothesis: Hypothesis | None = None
    group: str = ""
    # For a wrong entry of the patch table: the patch, the figure's name, ours and the engine's.
    entry: tuple[int, str, object, object] | None = None
    # For a wrong mark of the track: what it is, our space and the engine's.
    mark: tuple[str, int | None, int | None] | None = None
    # What else was seen, a sentence each, and some differences side by side under a row of headings.
    findings: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    # What to play, in order, to see it again.
    cases: list[Script] = field(default_factory=list)
    command: str = ""
    # The games that showed it, their requests and right replies as text, and the file that has those requests.
    traces: list[Trace] = field(default_factory=list)
    exchange: tuple[str, str] = ("", "")
    dump: str = ""
    # The whole reply in which it showed.
    reported: StateView | None = None
    own: OwnIds | None = None
    place: str = ""
    request: str = ""
    reply: str = ""
    stderr: str = ""

    @property
    def is_edition(self) -> bool:
        """Whether it says that the engine plays another ruleset."""
        return bool(self.hypothesis and self.hypothesis.edition)

    @property
    def is_knock_on(self) -> bool:
        return bool(self.hypothesis and self.hypothesis.is_knock_on)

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
            dump=self.dump,
            own=self.own or UNSET,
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
    # Parts of `unchecked`: what a wrong reply could be breaking, and what was right as far as it was seen.
    hidden: list[str] = field(default_factory=list)
    partly_checked: list[str] = field(default_factory=list)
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
    # What a passing run has enumerated and sampled.
    covered: str = ""
    seed: int | None = None
    stopped: str = ""
    strict: bool = False
    # Whether something that was selected was seen: a rule that passes or is known to fail, a case or a record.
    checked: bool = False
    seconds: float = 0
    # From the verdict: whether some wrong reply is neither known nor outside the selection.
    has_wrong_replies: bool = False
    is_by_case: bool = False
    # The lines of a known-failures file for this run. There are none unless it was whole.
    entries: list[Known] | None = None

    @property
    def verdict(self) -> str:
        return outcome(
            failed=self.has_wrong_replies or bool(self.failures or self.fixed or self.errors),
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
        return msgspec.structs.replace(self.typed(), **extra).to_json()

    def typed(self) -> ReportJson:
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
            partly_checked=self.partly_checked,
            hidden=self.hidden,
            ids={str(ours): theirs for ours, theirs in self.ids.items()} or UNSET,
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
        return found

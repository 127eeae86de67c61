"""The outcome of `check` or `verify`."""

from dataclasses import dataclass, field

from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.probes import broken_rule
from patchwork_ref.formats.jsonstream import FORMAT
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.moves import Move


@dataclass
class Failure:
    """`game` ends with the offending move, which may be an illegal one."""

    rule: str
    message: str
    game: Record
    expected: object
    actual: object
    hint: str = ""
    subject: str = ""
    # What to play, in order, to see it again.
    cases: list[Case] = field(default_factory=list)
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

    def to_json(self) -> dict[str, object]:
        optional = {
            "subject": self.subject,
            "place": self.place,
            "command": self.command,
            "previous_game": self.cases[0].record.to_json() if len(self.cases) > 1 else None,
        }
        exchange = (
            {"request": self.request, "reply": self.reply, "stderr": self.stderr} if self.request else {}
        )
        return {
            "rule": self.rule,
            "message": f"{self.message} {self.hint}".strip(),
            "game": self.game.to_json(),
            "expected": self.expected,
            "actual": self.actual,
            **{key: value for key, value in optional.items() if value},
            **exchange,
        }


@dataclass
class Report:
    engine: str = ""
    rulesets: list[str] = field(default_factory=list)
    games: int = 0
    failures: list[Failure] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    unchecked_games: list[str] = field(default_factory=list)
    known_failures: list[Failure] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped: str = ""
    strict: bool = False

    @property
    def holds(self) -> bool:
        return not (self.failures or self.fixed or self.errors or (self.strict and self.unchecked))

    def to_json(self) -> dict[str, object]:
        return {
            "format": FORMAT,
            "verdict": "pass" if self.holds else "fail",
            **({"engine": self.engine, "rulesets": self.rulesets} if self.engine else {}),
            "games": self.games,
            "passed": self.passed,
            "unchecked": self.unchecked,
            "unchecked_games": self.unchecked_games,
            "failures": [failure.to_json() for failure in self.failures],
            "known_failures": [failure.to_json() for failure in self.known_failures],
            "fixed": self.fixed,
            "errors": self.errors,
            "notes": self.notes,
            "stopped": self.stopped or None,
        }

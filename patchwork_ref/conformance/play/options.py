"""What a run is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass

from patchwork_ref.formats.known import Known
from patchwork_ref.game.ruleset import Ruleset

DEFAULT_TIMEOUT = 5.0


@dataclass(frozen=True)
class Options:
    """With no `rulesets`, those that the engine declares. With `cases`, only the games of those codes."""

    rulesets: Sequence[Ruleset] = ()
    rules: Sequence[str] = ()
    cases: Sequence[str] = ()
    seed: int = 0
    games: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    time_limit: float | None = None
    jobs: int = 1
    # With `None` there is no known-failures file, neither to read nor to write.
    known: Sequence[Known] | None = None
    strict: bool = False
    fail_fast: bool = False
    dumps: bool = False

    @property
    def may_pass_with_faults(self) -> bool:
        """Such a run leaves out no game on account of a wrong reply."""
        return self.known is not None or bool(self.rules)

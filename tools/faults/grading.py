"""Checks a faulty engine, and grades what the report says of it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from hashlib import sha256
from time import process_time

from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.protocol.transport import Handler, InProcess
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.runner import Watchers, check
from patchwork_ref.formats.known import Known
from patchwork_ref.formats.rulebook import section_of
from patchwork_ref.formats.rulesets import load_ruleset
from tools.faults import hints
from tools.faults.catalogue import Fault
from tools.faults.engines import load, source_of

# One ruleset is enough for every fault of the catalogue.
ORIGINAL = (load_ruleset(),)


def name_of(failure: Failure) -> str:
    return f"{failure.rule} {failure.subject}".strip()


def _is_crash(failure: Failure) -> bool:
    """One on the request `load` is filed under that."""
    return failure.rule == "protocol.stays-up" or (failure.rule == "protocol.load" and bool(failure.stderr))


def names(failure: Failure, fault: Fault) -> bool:
    return failure.rule in (fault.rule, *fault.also) and fault.subject in ("", failure.subject)


@dataclass(frozen=True)
class Run:
    faults: Sequence[Fault]
    profile: str
    report: Report
    crashes: int
    seconds: float
    # A digest of all that was sent and answered, in a run with a known-failures file.
    replies: str
    contradicted_hints: list[str]

    @property
    def _of_faults(self) -> list[Failure]:
        """A crash that happened is a fault, whichever edits brought it about."""
        return [failure for failure in self.report.failures if not (_is_crash(failure) and self.crashes)]

    @property
    def falsely_confirmed(self) -> list[str]:
        confirmed = (failure for failure in self._of_faults if failure.certainty == "confirmed")
        return [
            f"{name_of(f)}: {f.hint}" for f in confirmed if not any(names(f, fault) for fault in self.faults)
        ]

    @property
    def innocent(self) -> list[str]:
        guilty = {section_of(rule) for fault in self.faults for rule in (fault.rule, *fault.also)}
        return [f"{name_of(f)}: {f.hint}" for f in self._of_faults if section_of(f.rule) not in guilty]

    @property
    def unexercised(self) -> list[str]:
        likely = (failure for failure in self.report.failures if failure.certainty == "likely")
        return [f.rule for f in likely if not hints.is_exercised(f, self.profile.startswith("every"))]

    @property
    def falsely_passed(self) -> list[str]:
        return [f"{f.rule}: {f.description}" for f in self.faults if f.rule in self.report.passed]

    @property
    def untold(self) -> list[Fault]:
        return [fault for fault in self.faults if not any(names(f, fault) for f in self.report.failures)]

    @property
    def hides_a_crash(self) -> bool:
        is_told = any(map(_is_crash, self.report.failures))
        return bool(self.crashes) and not (is_told or any("broke down" in note for note in self.report.notes))

    def after_fixing(self) -> list[Fault]:
        """A failure leads to the fault that it names. A likely one leads to one fault of its section too."""
        left = self.untold
        for failure in self.report.failures:
            if failure.certainty == "likely" and not any(names(failure, fault) for fault in self.faults):
                found = next((fault for fault in left if fault.section == section_of(failure.rule)), None)
                left = [fault for fault in left if fault != found]
        return left


def run(faults: Sequence[Fault], profile: str, known: Sequence[Known] | None = None) -> Run:
    source, crashes, traces = source_of(faults, profile), [], list[Trace]()

    def counting(engine: Handler, request: dict[str, object]) -> Mapping[str, object]:
        try:
            return engine(request)
        except Exception:
            crashes.append(request)
            raise

    # Some faults use chance.
    random.seed(0)
    began, replies = process_time(), sha256()
    log = None if known is None else lambda process, direction, line: replies.update(line.encode())
    watchers = Watchers(on_game=lambda game: traces.append(game.trace), log=log)
    report = check(
        partial(InProcess, lambda: partial(counting, load(source))),
        Options(ORIGINAL, known=known),
        watchers,
    )
    seconds = process_time() - began
    contradicted = list(hints.contradicted(report.failures, traces))
    return Run(faults, profile, report, len(crashes), seconds, replies.hexdigest(), contradicted)


@cache
def passing(profile: str) -> Run:
    """The second of two, which finds the caches as warm as the other runs do."""
    run([], profile)
    return run([], profile)

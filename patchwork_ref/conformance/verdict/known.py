"""What a known-failures file covers: never a reply that was right when it was written.

A line covers the replies that a confirmed hypothesis of its rule predicts. Any other wrong replies are covered only
by the fingerprint of exactly those replies.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from patchwork_ref.conformance.model.trace import Breach, Trace
from patchwork_ref.conformance.model.variant import Hypothesis
from patchwork_ref.conformance.verdict.compare import WrongReply
from patchwork_ref.formats.keys import position_key
from patchwork_ref.formats.known import Known


class Incident(NamedTuple):
    """A breach, with its game and the number of its request. One round `hello` or the end of input has no game."""

    breach: Breach
    trace: Trace | None = None
    index: int = 0  # type: ignore[assignment]


def entry_for(hypothesis: Hypothesis) -> Known:
    return Known(hypothesis.rule, hypothesis.subject, _digest([hypothesis.sentence])[:8])


def is_listed(hypothesis: Hypothesis, entries: Iterable[Known]) -> bool:
    own = entry_for(hypothesis)
    return any(
        e.names(own.rule, own.subject) and e.mistake in ("", own.mistake) and not e.replies for e in entries
    )


def is_covered(group: Sequence[WrongReply | Incident], entries: Sequence[Known]) -> bool:
    if all(isinstance(wrong, Incident) and not wrong.trace for wrong in group):
        # There is only the one greeting, and the one end of input.
        return any(
            entry.rule == wrong.breach.rule
            for wrong in group
            if isinstance(wrong, Incident)
            for entry in entries
        )
    listed = {digits for entry in entries for digits in entry.replies}
    return bool(listed) and fingerprint(group) in listed


def fingerprint(group: Sequence[WrongReply | Incident]) -> str:
    """The engine's own deals may differ in every run, so there a mistake counts only if it is a new one."""
    given = [wrong for wrong in group if not (wrong.trace and wrong.trace.start.is_dealt)]
    dealt = {_mistake(wrong) for wrong in group} - {_mistake(wrong) for wrong in given}
    return _digest([*map(_exactly, given), *dealt])[:12]


def _exactly(wrong: WrongReply | Incident) -> str:
    if isinstance(wrong, WrongReply):
        return f"{position_key(wrong.moment.before)} {wrong.moment.move} {wrong.difference[1:]}"
    breach, trace, index = wrong
    return f"{breach.rule} {trace and trace.start.circle} {index} {breach.request} {breach.reply}"


def _mistake(wrong: WrongReply | Incident) -> str:
    if isinstance(wrong, Incident):
        return wrong.breach.rule
    difference = wrong.difference
    return f"{difference.field} {difference.gap} {difference.moves or difference.move}"


def _digest(lines: Iterable[str]) -> str:
    return sha256("\n".join(sorted(lines)).encode(errors="replace")).hexdigest()

"""What a suspect is, and the groups of symptoms that several of them cause."""

from dataclasses import dataclass, replace

from patchwork_ref.conformance.evidence import Evidence, Rows
from patchwork_ref.game.ruleset import Ruleset

ACTIONS = (("advance", "an advance"), ("buy", "a purchase"))
DENIED = ("refused", "unlisted")
OFFER = ("allowed:buy.next-three", "allowed:buy.patch-leaves", "refused-patch", "unlisted-patch")
PRICE = ("allowed:buy.afford", "allowed:buy.pay-first")
OVERLAP = ("allowed:place.no-overlap", "allowed:leather.one-cell")
LEATHER_DUTY = ("allowed:leather.at-once", "allowed:leather.only-when-due")
AFTER_TIME = ("leather", "turn", "over", "buttons", "leather-list")


@dataclass(frozen=True)
class Suspect:
    rule: str
    mark: str
    where: Rows
    hint: str = ""
    subject: str = ""
    # The least share of `where` that must show the symptom. Blaming one figure needs strong evidence.
    floor: float = 0
    # A suspect for all cases must beat a sharper one clearly.
    weight: float = 1
    # Other symptoms that the same fault causes, each within its own rows.
    also: tuple[tuple[tuple[str, ...], Rows], ...] = ()
    # Safe to name from one record alone.
    plain: bool = False
    family: str = ""

    @property
    def identity(self) -> tuple[str, ...]:
        return self.rule, self.mark, self.subject, self.hint

    def causing(self, marks: tuple[str, ...], rows: Rows | None = None) -> "Suspect":
        return replace(self, also=(*self.also, (marks, self.where if rows is None else rows)))


def plain(rule: str, mark: str, where: Rows, hint: str = "") -> Suspect:
    return Suspect(rule, mark, where, hint, weight=0.95, plain=True)


def table_of(evidence: Evidence) -> Ruleset:
    """The rulesets of one run differ in their leather at most."""
    return next(iter(evidence.rulesets.values()))

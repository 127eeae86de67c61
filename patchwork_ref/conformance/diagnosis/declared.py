"""What is wrong with a declared table, beyond what play has shown."""

from collections.abc import Iterator, Mapping, Sequence

from patchwork_ref.conformance.diagnosis.failures import at_setup
from patchwork_ref.conformance.diagnosis.figures import figure_causes, shown
from patchwork_ref.conformance.protocol.pairing import Entry
from patchwork_ref.conformance.report import Failure
from patchwork_ref.game.ruleset import Ruleset


def unpaired(ruleset: Ruleset, table: Ruleset, entries: Mapping[int, Entry]) -> Iterator[Failure]:
    for number in sorted(ruleset.patch.keys() ^ table.patch.keys()):
        patch = ruleset.patch.get(number) or table.patch[number]
        figures = f"cost {patch.cost}, time {patch.time}, income {patch.income}, shape {shown(patch.shape)}"
        if number in ruleset.patch:
            what, sides = f"no entry for patch {number}", (figures, "nothing")
        else:
            what, sides = f"an entry that is no patch of the game, {entries[number].id}", ("nothing", figures)
        failure = at_setup(ruleset, "patch.ids", f"The declared table has {what}: {figures}.", *sides)
        failure.subject, failure.entry = f"patch {number}", (number, "patch", *sides)
        yield failure


def unplayed(ruleset: Ruleset, table: Ruleset, played: Sequence[Failure]) -> Iterator[Failure]:
    """Wrong entries that no reply bears out. Where play shows a third figure, its failure is told so."""
    claims = {
        (c.rule, c.subject): (c.sentence, c.entry) for c in figure_causes(ruleset, table, True) if c.entry
    }
    for failure in played:
        claim = claims.pop((failure.rule, failure.subject), None)
        if failure.entry and failure.game.ruleset == ruleset:
            said = claim[1][3] if claim else failure.entry[2]
            if said != failure.entry[3]:
                failure.hint += f" The engine's table says {said}, but it does not play that."
    for (rule, subject), (sentence, entry) in claims.items():
        message = f"The declared table says so, but no reply bears it out. {sentence}"
        failure = at_setup(ruleset, rule, message, *entry[2:])
        failure.subject, failure.certainty, failure.entry = subject, "likely", entry
        yield failure

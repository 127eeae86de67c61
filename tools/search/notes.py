"""Notes what each script of a suite shows, and stores it.

After a change to what the rules need, `python -m tools.search.notes` renews the notes without a new search.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import get_args

import msgspec

from patchwork_ref.conformance.catalogue.enumerated import Entries, every_entry, numbered, own_entries
from patchwork_ref.conformance.catalogue.enumerated.kinds import Entry, Kind
from patchwork_ref.conformance.suite.passages import chains
from patchwork_ref.conformance.suite.questions import with_probes_in_lists
from patchwork_ref.conformance.suite.stored import Cover, Line, Stage, path_of, read_lines, script_of, written
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.ruleset import Ruleset
from tools.search.lines import Chain, credited
from tools.search.sides import Side, every_side, sides_shown

# So many scripts list each thing that they show, so that losing one game need not leave it unseen.
WITNESSES = 2

# An entry with its kind, or a side with the feature that shows it.
Thing = tuple[Kind, Entry] | Side


@dataclass(eq=False)
class _Link:
    """A chain, with all that it shows and what it is to be stored with."""

    stage: Stage
    chain: Chain
    things: set[Thing]
    always: bool = False
    listed: set[Thing] = field(default_factory=set)
    rules: set[str] = field(default_factory=set)

    @property
    def requests(self) -> int:
        return sum(len(script.asks) for script in self.chain)


def _things(entries: Entries, sides: Iterable[Side]) -> set[Thing]:
    return {*((kind, entry) for kind in entries for entry in entries[kind]), *sides}


def _mark_always(links: Sequence[_Link], own: set[Thing]) -> None:
    """Greedily, the fewest requests that show what an edition has of its own."""
    left = {link: link.things & own for link in links if link.things & own}
    while left:
        best = max(left, key=lambda link: len(left[link]) / link.requests)
        best.always, seen = True, left[best]
        left = {link: things - seen for link, things in left.items() if not things <= seen}


def _rules(thing: Thing, rules_of: dict[Side, set[str]]) -> Iterable[str]:
    source, name = thing
    return source.rules if isinstance(source, Kind) else rules_of[source, str(name)]


def _credit(links: Iterable[_Link], needed: set[Thing], rules_of: dict[Side, set[str]]) -> None:
    witnesses = Counter[Thing]()
    for link in links:
        for thing in link.things & needed:
            witnesses[thing] += 1
            if witnesses[thing] <= WITNESSES:
                link.listed.add(thing)
            if witnesses[thing] == 1:
                link.rules.update(_rules(thing, rules_of))


def _cover(things: Iterable[Thing], numbers: dict[Thing, int]) -> Cover:
    entries: dict[str, list[int]] = {}
    sides: dict[str, list[str]] = {}
    for thing in things:
        if isinstance(thing[0], Kind):
            entries.setdefault(thing[0].name, []).append(numbers[thing])
        else:
            sides.setdefault(thing[0], []).append(str(thing[1]))
    return Cover(
        {k: sorted(v) for k, v in sorted(entries.items())}, {k: sorted(v) for k, v in sorted(sides.items())}
    )


def _lines(rules: Ruleset, staged: Iterable[tuple[Stage, Chain]]) -> Iterator[Line]:
    everything, rules_of = every_entry(rules), every_side(rules)
    links = []
    for stage, chain in sorted(staged, key=lambda item: get_args(Stage).index(item[0])):
        chain = [replace(script, asks=with_probes_in_lists(list(script.asks))) for script in chain]
        sides = sides_shown(chain[0]) if len(chain) == 1 and not chain[0].needs else ()
        links.append(_Link(stage, chain, _things(credited(chain, everything), sides)))
    if missing := rules_of.keys() - set().union(*(link.things for link in links)):
        raise SystemExit(f"{rules.name}: no script shows {missing}")
    # With the tile's points, these pin every figure of the edition.
    own_sides = (side for side in rules_of if rules.name in side[1] or "score.tile" in rules_of[side])
    own = _things(own_entries(rules, builtin_rulesets().values()), own_sides)
    _mark_always(links, own)
    _credit(links, _things(everything, rules_of), rules_of)
    _credit((link for link in links if link.always), own, rules_of)
    numbers: dict[Thing, int] = {
        (kind, entry): n for kind in everything for n, entry in enumerate(numbered(kind, rules))
    }
    for link in links:
        is_short = link.stage in ("first moves", "short games")
        for script in link.chain:
            yield Line(
                stage=link.stage,
                always=link.always,
                follows=script.follows,
                rules=[] if is_short else sorted(link.rules or ["protocol.undo"] * ("undo" in script.needs)),
                circle=script.circle,
                asks=[written(ask) for ask in script.asks[1:]],
                # A chain has shown what it does only once its last script has been answered.
                shows=_cover(link.listed if script is link.chain[-1] else (), numbers),
            )


def save(rules: Ruleset, staged: Iterable[tuple[Stage, Chain]]) -> None:
    lines = list(_lines(rules, staged))
    write_text(path_of(rules.name), "".join(msgspec.json.encode(line).decode() + "\n" for line in lines))
    print(
        f"{rules.name}: {len(lines)} scripts, {sum(len(line.asks) + 1 for line in lines)} requests",
        flush=True,
    )


def _as_stored(rules: Ruleset) -> Iterator[tuple[Stage, Chain]]:
    for stage, lines in groupby(read_lines(rules.name), lambda line: line.stage):
        yield from ((stage, chain) for chain in chains(script_of(line, rules) for line in lines))


def renew_notes(editions: Iterable[str]) -> None:
    for rules in map(builtin_rulesets().__getitem__, editions):
        save(rules, list(_as_stored(rules)))


if __name__ == "__main__":
    renew_notes(builtin_rulesets())

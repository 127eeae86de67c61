"""What an engine's `hello` means for a run: which rulesets, which ids, and which figures it claims."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from patchwork_ref.conformance.catalogue.figures import as_declared
from patchwork_ref.conformance.model.trace import Breach
from patchwork_ref.conformance.model.variant import REFERENCE, Variant
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.dialect import Dialect
from patchwork_ref.conformance.protocol.messages import FEATURES, HELLO, PROTOCOL, Hello
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.rulesets import builtin_rulesets, is_builtin, load_ruleset, ruleset_name
from patchwork_ref.game.ruleset import Ruleset


@dataclass(frozen=True)
class Greeting:
    rulesets: list[Ruleset]
    dialect: Dialect
    # The true rules, with the table that it declares.
    variant: Variant
    # What may explain a failure, and what is merely worth saying.
    warnings: list[str]
    notes: list[str]
    # False if the reply was malformed, so that nothing can be played.
    is_sound: bool


def greet(clients: Sequence[Client], chosen: Sequence[Ruleset]) -> Greeting:
    is_sound, hello = all(client.greet() for client in clients), clients[0].hello
    names = [ruleset_name(name) for name in hello.rulesets]
    rulesets = list(chosen) or [ruleset for name, ruleset in builtin_rulesets().items() if name in names]
    if not rulesets:
        raise CannotRun(
            f"the engine declares no built-in ruleset (it has {_listed(hello.rulesets)}); choose one with --ruleset"
        )
    known = builtin_rulesets() | {ruleset_name(ruleset.name): ruleset for ruleset in rulesets}
    described = known.get(names[0] if names else "") or load_ruleset()
    if any(
        not is_builtin(r) and r != described and r.patch.keys() != described.patch.keys() for r in rulesets
    ):
        # The file has patches of its own, which the engine's table says nothing of.
        hello = replace(hello, patches=None)
    try:
        dialect = Dialect(hello, described)
    except Breach as breach:
        breach.request = HELLO
        clients[0].breaches[breach.rule], is_sound = breach, False
        dialect = Dialect(Hello(PROTOCOL), described)
    variant = as_declared(described, dialect.declared) if dialect.entries else REFERENCE
    # It most likely has the same slips in any other ruleset, wherever the true figures agree.
    idle = (
        own
        for own in variant.hypotheses
        if all(variant.without(own).table(r) == variant.table(r) for r in rulesets)
    )
    variant = variant.without(*idle)
    warnings = [
        f"The engine did not declare the ruleset {ruleset.name}; it declared {_listed(hello.rulesets)}. "
        "What follows may show only that it does not play that ruleset."
        for ruleset in rulesets
        if ruleset_name(ruleset.name) not in names
    ]
    return Greeting(rulesets, dialect, variant, warnings, list(_on_unknown_words(hello, known)), is_sound)


def _listed(words: Iterable[str]) -> str:
    return excerpt(", ".join(words)) or "none"


def _on_unknown_words(hello: Hello, rulesets: Collection[str]) -> Iterator[str]:
    features = (*FEATURES, "deal-only")
    if unknown := [word for word in hello.features if word not in features]:
        yield f"Unknown features in hello, ignored: {_listed(unknown)}. There are: {_listed(features)}."
    if unknown := [word for word in hello.rulesets if ruleset_name(word) not in rulesets]:
        yield f"Unknown rulesets in hello, not played: {_listed(unknown)}. There are: {_listed(rulesets)}."

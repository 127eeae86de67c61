"""The built-in rulesets and users' ruleset files."""

import json
import os
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import SPEC, open_text
from patchwork_ref.formats.jsonstream import FORMAT, check_format, convert, only_object
from patchwork_ref.game.quilt import SIDE, shape_of
from patchwork_ref.game.ruleset import Patch, Ruleset

DEFAULT = "original"
MAX_SPACE = 200
MAX_PATCHES = 100

Amount = Annotated[int, Meta(ge=0, le=1000)]
Space = Annotated[int, Meta(ge=1, le=MAX_SPACE)]
Spaces = Annotated[tuple[Space, ...], Meta(extra_json_schema={"uniqueItems": True})]
ShapeRow = Annotated[str, Meta(pattern=r"^[#.]{1,9}$")]


class PatchEntry(Struct, frozen=True, forbid_unknown_fields=True):
    id: Annotated[int, Meta(ge=1, le=1000)]
    cost: Amount
    time: Space
    income: Amount
    shape: Annotated[tuple[ShapeRow, ...], Meta(min_length=1, max_length=SIDE)]


# Unknown keys are refused: a mistyped one would silently leave the original figure in force.
class RulesetFile(Struct, forbid_unknown_fields=True, kw_only=True):
    format: int = FORMAT
    name: Annotated[str, Meta(min_length=1, max_length=64, extra_json_schema={"pattern": r"\S"})]
    description: str = ""
    start_buttons: Amount
    last_space: Space
    paydays: Spaces
    leather: Spaces
    offer_size: Annotated[int, Meta(ge=1, le=MAX_PATCHES)]
    tile_side: Annotated[int, Meta(ge=1, le=SIDE)]
    tile_points: Amount
    empty_penalty: Amount
    patches: Annotated[tuple[PatchEntry, ...], Meta(min_length=1, max_length=MAX_PATCHES)]


@cache
def spec_document(name: str) -> dict[str, object]:
    document: dict[str, object] = json.loads((SPEC / "rulesets" / f"{name}.json").read_bytes())
    return document


@cache
def _defaults() -> dict[str, object]:
    return {**spec_document(DEFAULT), "patches": json.loads((SPEC / "patches.json").read_bytes())}


@cache
def builtin_rulesets() -> dict[str, Ruleset]:
    stems = (path.stem for path in (SPEC / "rulesets").glob("*.json"))
    # The default comes first, then the others by how much they change.
    names = sorted(stems, key=lambda name: (name != DEFAULT, len(spec_document(name)), name))
    return {name: ruleset_from_json(spec_document(name)) for name in names}


def is_builtin(ruleset: Ruleset) -> bool:
    return builtin_rulesets().get(ruleset.name) == ruleset


def ruleset_name(text: str) -> str:
    return " ".join(text.lower().split())


def named_ruleset(name: str, extra: Ruleset | None = None) -> Ruleset:
    known = builtin_rulesets() | ({ruleset_name(extra.name): extra} if extra else {})
    if ruleset_name(name) not in known:
        advice = f"use {' or '.join(known)}, or give its file with --ruleset"
        raise InputError(f"unknown ruleset {excerpt(name)!r}: {advice}")
    return known[ruleset_name(name)]


def assumed_ruleset(name: str | None, given: Ruleset | None) -> Ruleset:
    """The ruleset that a file names, or else the one that the user gave, or else the default."""
    if name is None:
        return given or builtin_rulesets()[DEFAULT]
    return named_ruleset(name, given)


def as_ruleset(given: str | os.PathLike[str] | Ruleset) -> Ruleset:
    return given if isinstance(given, Ruleset) else load_ruleset(given)


def load_ruleset(name_or_path: str | os.PathLike[str] = DEFAULT) -> Ruleset:
    """A built-in ruleset by name, or a ruleset file. Raises `InputError`."""
    if isinstance(name_or_path, str) and ruleset_name(name_or_path) in builtin_rulesets():
        return builtin_rulesets()[ruleset_name(name_or_path)]
    name_or_path = os.fspath(name_or_path)
    if re.fullmatch(r"[\w -]{0,200}", name_or_path) and not os.path.isfile(name_or_path):
        known = ", ".join(builtin_rulesets())
        raise InputError(f"unknown ruleset {excerpt(str(name_or_path))!r}: use {known} or a ruleset file")
    with open_text(name_or_path) as stream:
        try:
            document = only_object(stream, RulesetFile.__struct_fields__)
            ruleset = ruleset_from_json({"name": Path(name_or_path).stem, **document})
            if ruleset_name(ruleset.name) in builtin_rulesets() and not is_builtin(ruleset):
                raise InputError(
                    f"the name {ruleset.name!r} belongs to a built-in ruleset with other figures"
                )
        except InputError as error:
            raise InputError(f"{name_or_path}: {error}") from None
    return ruleset


def ruleset_from_json(document: dict[str, object]) -> Ruleset:
    """Whatever the document leaves out is as in the default ruleset."""
    document = {
        key.strip().lower(): value
        for key, value in document.items()
        if key != "$schema" and value is not None
    }
    check_format(document)
    entry = convert({**_defaults(), **document}, RulesetFile)
    if not entry.name.strip():
        raise InputError("`name` is blank")
    ids = tuple(patch.id for patch in entry.patches)
    for key, numbers in (("paydays", entry.paydays), ("leather", entry.leather), ("patches", ids)):
        for number, count in Counter(numbers).items():
            if count > 1:
                raise InputError(f"`{key}` has {number} twice")
            if key != "patches" and number > entry.last_space:
                raise InputError(f"`{key}` has space {number}, past the last space, {entry.last_space}")
    for patch in entry.patches:
        # Python's `$` lets a final line end through.
        if "\n" in "".join(patch.shape):
            raise InputError(f"the shape of patch {patch.id} holds a line end; write its rows with # and .")
        if "#" not in "".join(patch.shape):
            raise InputError(f"the shape of patch {patch.id} has no '#'")
    return Ruleset(
        name=entry.name.strip(),
        start_buttons=entry.start_buttons,
        last_space=entry.last_space,
        paydays=tuple(sorted(entry.paydays)),
        leather=tuple(sorted(entry.leather)),
        offer_size=entry.offer_size,
        tile_side=entry.tile_side,
        tile_points=entry.tile_points,
        empty_penalty=entry.empty_penalty,
        patches=tuple(map(_patch, entry.patches)),
    )


@cache
def _patch(entry: PatchEntry) -> Patch:
    return Patch(entry.id, entry.cost, entry.time, entry.income, shape_of(entry.shape))


def ruleset_to_json(ruleset: Ruleset) -> dict[str, object]:
    figures = RulesetFile.__struct_fields__
    document = {key: getattr(ruleset, key) for key in figures if hasattr(ruleset, key)}
    document["patches"] = [PatchEntry(p.id, p.cost, p.time, p.income, p.shape.rows) for p in ruleset.patches]
    return {"format": FORMAT, **msgspec.to_builtins(document)}

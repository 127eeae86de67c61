"""Mutants that add to the game's code: a field, or a wrong answer in one rare case. Sampled games miss those."""

import ast
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from tools.mutation.mutants import ROOT, Mutant, module_of, walk

# For an argument of each type, a case that few games meet.
RARE = {
    "State": "{}.players[1].buttons == 64",
    "Player": "{}.buttons == 64",
    "Quilt": "{}.bits == 0b111000000111",
    "Ruleset": "{}.name == 'original'",
    "Patch": "{}.id == 17",
    "Shape": "{}.rows == ('####',)",
    "Choices": "{}._size == 17",
    "Cell": "{} == (3, 7)",
    "Cells": "len({}) == 7",
    "tuple[int, ...]": "{}[:1] == (17,)",
    "int": "{} == 17",
    "SupportsIndex": "{} == 17",
}
# For these arguments, that case would never arise or never matter.
SMALL = ("seat", "in_hand", "side", "end")
# For a result whose type begins so, a wrong one.
WRONG = {
    "bool": "not ({})",
    "int | None": "None",
    "tuple[int, int] | None": "None",
    "int": "({}) + 1",
    "State": "({})._replace(leather=())",
    "Step": "Step(state, ())",
    "Quilt": "Quilt(({}).bits ^ 1)",
    "Cells": "({})[1:]",
    "tuple[": "({})[1:]",
    "list[": "({})[1:]",
    "Sequence[": "({})[1:]",
    "Choices[": "Choices((), [])",
    "Iterator[": "iter(list({})[1:])",
    "Mapping[": "dict(list(({}).items())[1:])",
    "Found[": "(lambda found: (found[0], 0, 0))({})",
    "T |": "self[0]",
    "str": "({})[1:]",
}


def _type(annotation: ast.expr | None) -> str:
    return ast.unparse(annotation).strip("'") if annotation else ""


def _rare_case(function: ast.FunctionDef, owner: str) -> str | None:
    """One of the last argument that has any, since the first is most often the whole position."""
    types = {argument.arg: _type(argument.annotation) or owner for argument in reversed(function.args.args)}
    return next(
        (RARE[kind].format(name) for name, kind in types.items() if kind in RARE and name not in SMALL), None
    )


def special_cases(paths: Iterable[Path]) -> Iterator[Mutant]:
    for path in paths:
        tree = ast.parse(path.read_text("utf-8"))
        for function, outer, _ in list(walk(tree, path.stem, tree)):
            if not isinstance(function, ast.FunctionDef):
                continue
            scope, case = f"{outer}.{function.name}", _rare_case(function, outer.rpartition(".")[2])
            wrong = next(
                (text for kind, text in WRONG.items() if _type(function.returns).startswith(kind)), None
            )
            for node in list(ast.walk(function)):
                if not (case and wrong and isinstance(node, ast.Return) and (right := node.value)):
                    continue
                # Nothing can be taken from an empty result.
                if (usual := ast.unparse(right)) not in ("None", "()"):
                    node.value = ast.parse(
                        f"({wrong.format(usual)}) if {case} else ({usual})", mode="eval"
                    ).body
                    name = f"{scope}: return {usual}, but not if {case}"
                    yield Mutant(scope, name, {module_of(path): ast.unparse(tree)})
                    node.value = right


def new_fields(paths: Iterable[Path]) -> Iterator[Mutant]:
    """Nothing reads them yet. `edits.toml` has some that are put to use."""
    for path in paths:
        tree = ast.parse(path.read_text("utf-8"))
        for kind in tree.body:
            if isinstance(kind, ast.ClassDef) and any(isinstance(line, ast.AnnAssign) for line in kind.body):
                kind.body += ast.parse("luck: int = 0").body
                scope = f"{path.stem}.{kind.name}"
                yield Mutant(scope, f"{scope}: a new field", {module_of(path): ast.unparse(tree)})
                kind.body.pop()


def edits() -> Iterator[Mutant]:
    for name, changes in tomllib.loads(Path(__file__).with_name("edits.toml").read_text("utf-8")).items():
        sources: dict[str, str] = {}
        for file, old, new in changes:
            path = ROOT / "patchwork_ref" / file
            source = sources.get(module_of(path)) or path.read_text("utf-8")
            if source.count(old) != 1:
                raise ValueError(f"edits.toml, {name}: {file} must hold {old!r} once")
            sources[module_of(path)] = source.replace(old, new)
        yield Mutant("edits", f"edits: {name}", sources)

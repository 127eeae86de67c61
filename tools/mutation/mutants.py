"""Makes mutants of source files. mutmut skips decorated functions, which here are all the rules."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

SWAPS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
NAMES = {"min": "max", "max": "min", "any": "all", "start": "end", "end": "start", "mover": "opponent"}
NAMES |= {"least": "most", "most": "least"}


@dataclass(frozen=True)
class Mutant:
    """`name` holds no line number, so that it outlives edits elsewhere in the file. `sources` is by module."""

    scope: str
    name: str
    sources: Mapping[str, str]


def _changes(node: ast.AST) -> Iterator[tuple[str, object]]:
    """Fields of the node, each with another value for it."""
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (("op", other()) for other in SWAPS.get(type(node.op), ()))
    if isinstance(node, ast.Compare):
        for index, op in enumerate(node.ops):
            yield from (
                ("ops", [*node.ops[:index], other(), *node.ops[index + 1 :]]) for other in SWAPS[type(op)]
            )
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (("value", node.value + step) for step in (1, -1))
    if isinstance(node, ast.Name) and node.id in NAMES and isinstance(node.ctx, ast.Load):
        yield "id", NAMES[node.id]
    if isinstance(node, ast.Attribute) and node.attr in ("And", "Or"):
        yield "attr", "Or" if node.attr == "And" else "And"
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield "op", ast.UAdd()
    if isinstance(node, ast.If | ast.IfExp):
        yield from (("test", ast.Constant(value)) for value in (True, False))
    if isinstance(node, ast.AugAssign):
        yield "value", ast.Constant(0)


def walk(node: ast.AST, scope: str, statement: ast.AST) -> Iterator[tuple[ast.AST, str, ast.AST]]:
    """Each node, with its scope and the statement that it is in."""
    yield node, scope, statement
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        scope = f"{scope}.{node.name}"
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns", "decorator_list"):
                yield from walk(child, scope, child if isinstance(child, ast.stmt) else statement)


def module_of(path: Path) -> str:
    """`proofs/` lies beside the package, and is imported as a part of it."""
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts if parts[0] == "patchwork_ref" else ("patchwork_ref", *parts))


def mutants(paths: Iterable[Path]) -> Iterator[Mutant]:
    """Each has one other operator, constant, name or condition."""
    for path in paths:
        tree = ast.parse(path.read_text("utf-8"))
        for node, scope, statement in list(walk(tree, path.stem, tree)):
            for field, value in list(_changes(node)):
                original = getattr(node, field)
                was = ast.unparse(original) if field == "test" else ""
                setattr(node, field, value)
                line = ast.unparse(statement).partition("\n")[0]
                name = f"{scope}: {line}{f' (for {was})' if was else ''}"
                yield Mutant(scope, name, {module_of(path): ast.unparse(tree)})
                setattr(node, field, original)

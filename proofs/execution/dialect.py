"""The part of Python in which a stand-in cannot be told from the real thing, and no call affects the next.

It leaves out what could see through a stand-in, such as `is`, `type` and `try`, and whatever could keep state.
"""

import __future__

import ast
import builtins
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from ..obligations import NotProved
from .paths import CannotFollow
from .unknowns import Unknown

BUILTINS = (
    "abs",
    "all",
    "any",
    "bool",
    "enumerate",
    "len",
    "max",
    "min",
    "range",
    "sorted",
    "sum",
    "tuple",
    "zip",
)
# What may stand outside a function. None of it makes a value that can change.
CONSTANT = (
    *(
        ast.Module,
        ast.ImportFrom,
        ast.alias,
        ast.ClassDef,
        ast.FunctionDef,
        ast.Lambda,
        ast.arguments,
        ast.arg,
    ),
    *(ast.Expr, ast.Assign, ast.AnnAssign, ast.Name, ast.Constant, ast.Tuple, ast.Call, ast.Subscript),
    *(ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.expr_context),
)
IN_FUNCTIONS = (
    *CONSTANT,
    *(
        ast.If,
        ast.For,
        ast.Break,
        ast.Continue,
        ast.Return,
        ast.Pass,
        ast.AugAssign,
        ast.NamedExpr,
        ast.IfExp,
    ),
    *(ast.Attribute, ast.Slice, ast.Starred, ast.keyword, ast.Compare, ast.cmpop, ast.BoolOp, ast.boolop),
    *(ast.List, ast.ListComp, ast.GeneratorExp, ast.comprehension),
)
CALLED_OUTSIDE = ("implements", "Finder", "Steps")
# Attributes that a stand-in has, and the real thing lacks.
OF_STAND_INS = ("explorer", "term", "length", "at", "longest")


def _objection(node: ast.AST, in_function: bool) -> str:
    if not isinstance(node, IN_FUNCTIONS if in_function else CONSTANT):
        return f"{type(node).__name__}{'' if in_function else ' outside a function'}"
    match node:
        case ast.Compare(ops=ops, comparators=others):
            for comparison, other in zip(ops, others, strict=True):
                if isinstance(comparison, ast.Is | ast.IsNot) and ast.unparse(other) != "None":
                    return "`is`, but for `is None`"
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            return "an assignment to part of a value"
        case ast.Attribute(attr=name) | ast.Name(id=name) | ast.FunctionDef(name=name) if name.startswith(
            "__"
        ):
            return f"the name {name}"
        case ast.Attribute(attr=name) if name.startswith("_") or name in OF_STAND_INS:
            return f"the name {name}"
        case ast.Call(func=function) if not in_function and ast.unparse(function) not in CALLED_OUTSIDE:
            return f"a call of {ast.unparse(function)} outside a function"
        case ast.FunctionDef(decorator_list=decorators) | ast.ClassDef(decorator_list=decorators):
            if not all(isinstance(decorator, ast.Call) for decorator in decorators):
                return "this decorator"
    return ""


def _objections(node: ast.AST, in_function: bool = False) -> Iterator[str]:
    if objection := _objection(node, in_function):
        yield f"line {getattr(node, 'lineno', '?')}: cannot follow {objection}"
    body = (
        node.body
        if isinstance(node, ast.FunctionDef)
        else [node.body]
        if isinstance(node, ast.Lambda)
        else []
    )
    for child in ast.iter_child_nodes(node):
        yield from _objections(child, in_function or child in body)


def _isinstance(value: object, kinds: Any) -> bool:
    if isinstance(value, Unknown):
        raise CannotFollow("a question about the type of an unknown")
    return isinstance(value, kinds)


def load(source: str, imports: Mapping[object, object]) -> dict[str, Any]:
    """Runs a module's source, and gives its names. It may import only the keys of `imports`, and gets their values."""
    tree = ast.parse(source)
    if objection := next(_objections(tree), None):
        raise NotProved(objection)

    def provide(module: str, _globals: object, _locals: object, names: Sequence[str], level: int) -> object:
        real = {name: getattr(import_module(module), name) for name in names}
        return SimpleNamespace(
            **{name: imports[value] for name, value in real.items() if value in list(imports)}
        )

    allowed = {name: getattr(builtins, name) for name in (*BUILTINS, "__build_class__")}
    names = {
        "__name__": "steps",
        "__builtins__": allowed | {"isinstance": _isinstance, "__import__": provide},
    }
    try:
        # Annotations are left unevaluated, so they may name any type.
        exec(compile(tree, "steps", "exec", __future__.annotations.compiler_flag), names)
    except Exception as error:
        raise NotProved(f"cannot follow the module as it loads: {error}") from None
    return names

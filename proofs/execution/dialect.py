"""The part of Python in which a stand-in cannot be told from the real thing, and no call affects the next.

It leaves out what could see through a stand-in, such as `is` and `match`, and whatever could keep state.
"""

import ast
import inspect
from collections.abc import Collection
from dataclasses import dataclass
from textwrap import dedent
from types import FunctionType

from ..obligations import NotProved

STATEMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Pass, ast.Return, ast.Raise)
CONTROL = (ast.If, ast.For, ast.While, ast.Break, ast.Continue, ast.Try, ast.ExceptHandler)
VALUES = (ast.Name, ast.Constant, ast.Tuple, ast.List, ast.Slice, ast.JoinedStr, ast.FormattedValue)
OPERATIONS = (
    ast.BinOp,
    ast.UnaryOp,
    ast.BoolOp,
    ast.Compare,
    ast.IfExp,
    ast.NamedExpr,
    ast.Call,
    ast.Starred,
)
LOOKUPS = (ast.Attribute, ast.Subscript)
NESTED = (ast.ListComp, ast.GeneratorExp, ast.comprehension, ast.Lambda, ast.arguments, ast.arg)
PARTS = (ast.keyword, ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.expr_context)
CONSTRUCTS = (*STATEMENTS, *CONTROL, *VALUES, *OPERATIONS, *LOOKUPS, *NESTED, *PARTS)

# Attributes that a stand-in has, and the real thing lacks. Its others begin with an underscore.
OF_STAND_INS = ("explorer", "term", "length", "at", "longest", "places")


@dataclass(frozen=True)
class Dialect:
    """A proof that accounts for some `private` attributes lets the code read them, and one function assign them."""

    private: Collection[str] = ()
    stored_by: str = ""

    def check(self, function: FunctionType) -> None:
        """Raises `NotProved` at the first construct that is not of the dialect."""
        code = function.__code__
        if code.co_name == "<lambda>" or code.co_freevars:
            raise NotProved(f"cannot follow {code.co_qualname}, which is a lambda or a closure")
        try:
            (definition,) = ast.parse(dedent(inspect.getsource(code))).body
        except OSError:
            raise NotProved(f"cannot follow {code.co_qualname} without its source") from None
        assert isinstance(definition, ast.FunctionDef)
        for statement in definition.body:
            for node in ast.walk(statement):
                if objection := self._objection(node, may_store=code.co_name == self.stored_by):
                    raise NotProved(f"cannot follow {objection} in {code.co_qualname}")

    def _objection(self, node: ast.AST, may_store: bool) -> str:
        if not isinstance(node, CONSTRUCTS):
            return f"the construct {type(node).__name__}"
        match node:
            case ast.Compare(ops=ops, comparators=others):
                for comparison, other in zip(ops, others, strict=True):
                    if isinstance(comparison, ast.Is | ast.IsNot) and ast.unparse(other) != "None":
                        return "`is`, but for `is None`,"
            case ast.Try(finalbody=[_, *_]) | ast.ExceptHandler(type=None):
                return "a `finally` or a bare `except`"
            case ast.Attribute(attr=name, ctx=ast.Store()) if may_store and name in self.private:
                return ""
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return "an assignment to part of a value"
            case ast.Attribute(attr=name) if name in ("__name__", *self.private):
                return ""
            case ast.Attribute(attr=name) if name.startswith("_") or name in OF_STAND_INS:
                return f"the attribute {name}"
        return ""

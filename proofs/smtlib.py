"""Questions in standard SMT-LIB, for any solver. Z3's own printer writes a dialect, and not the same text twice."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

import z3

from patchwork_ref.formats.files import write_text

from .model import Term
from .obligations import Question

# Z3 lets these take fewer than two arguments, and the standard does not.
NEUTRAL = {"and": "true", "or": "false", "+": "0", "*": "1"}


@dataclass(frozen=True, eq=False)
class _Node:
    """A term, read out of Z3 once: the questions of a theorem share most of theirs, and reading is slow."""

    head: str
    sort: str
    arguments: list["_Node"]
    is_declared: bool


class Exporter:
    """Writes each question to a file of its own, numbered after `stem`."""

    def __init__(self, stem: Path) -> None:
        self._paths = (Path(f"{stem}.{number:03}.smt2") for number in count(1))
        # Each term is kept alive, or Z3 would give its id to another.
        self._nodes: dict[int, tuple[Term, _Node]] = {}

    def __call__(self, question: Question) -> None:
        # None of the standard's linear logics allows a multiple of a sum.
        head = [f"; {question.name}", "(set-logic ALL)", f"(set-info :status {question.expected})"]
        commands = _commands([self._node(fact) for fact in question.facts])
        write_text(next(self._paths), "\n".join([*head, *commands, "(check-sat)", ""]))

    def _node(self, term: Term) -> _Node:
        if (key := term.get_id()) not in self._nodes:
            declaration, arguments = term.decl(), [self._node(child) for child in term.children()]
            is_declared = declaration.kind() == z3.Z3_OP_UNINTERPRETED
            if is_declared:
                head = f"|{declaration.name()}|"
            elif declaration.kind() == z3.Z3_OP_ANUM:
                head = term.sexpr()
            else:
                head = "ite" if declaration.kind() == z3.Z3_OP_ITE else declaration.name()
            self._nodes[key] = term, _Node(head, term.sort().name(), arguments, is_declared)
        return self._nodes[key][1]


def _commands(facts: list[_Node]) -> list[str]:
    """Each compound term is defined once, so the text is as small as the graph of terms."""
    declarations: dict[str, str] = {}
    definitions: list[str] = []
    written: dict[_Node, str] = {}

    def write(node: _Node) -> str:
        if node not in written:
            written[node] = define(node, list(map(write, node.arguments)))
        return written[node]

    def define(node: _Node, arguments: list[str]) -> str:
        if node.is_declared:
            domain = " ".join(argument.sort for argument in node.arguments)
            declarations[node.head] = f"(declare-fun {node.head} ({domain}) {node.sort})"
        if node.head in NEUTRAL and len(arguments) < 2:
            return arguments[0] if arguments else NEUTRAL[node.head]
        if not arguments:
            return node.head
        name = f"t{len(definitions)}"
        definitions.append(f"(define-fun {name} () {node.sort} ({node.head} {' '.join(arguments)}))")
        return name

    assertions = [f"(assert {write(fact)})" for fact in facts]
    return [*declarations.values(), *definitions, *assertions]

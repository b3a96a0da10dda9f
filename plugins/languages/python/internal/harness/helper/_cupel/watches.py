"""Gives a site a form for traced runs that also tells whether its mutants would give another value.

That works for a comparison whose operator changes, and for a condition on plain names that
becomes a constant. The module compare defines _cupel_watch.
"""

from __future__ import annotations

import ast
from typing import Any

from .sites import Node, Place

ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def parts(place: Place) -> tuple[str, list[ast.expr]] | None:
    """Return the operator and the operands of a test."""
    node = place.node
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        return type(node.ops[0]).__name__, [node.left, *node.comparators]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return "Not", [node.operand]
    if isinstance(node, ast.Name) and place.field == "test":
        return "Truth", [node]
    return None


def alternative(place: Place, new: Node) -> str | bool | None:
    """Return the other operator or the constant that a mutant amounts to. Call it before any weaving."""
    old, found = place.node, parts(place)
    if found is None or found[0] in ("In", "NotIn"):
        return None
    if isinstance(new, ast.Constant) and isinstance(new.value, bool):
        # The mutant does not evaluate the operands, so that must be without effect.
        return new.value if all(isinstance(operand, (ast.Name, ast.Constant)) for operand in found[1]) else None
    if isinstance(old, ast.Compare) and isinstance(new, ast.Compare) and len(new.ops) == 1 and isinstance(new.ops[0], ORDERINGS):
        same = list(map(ast.dump, found[1])) == list(map(ast.dump, [new.left, *new.comparators]))
        return type(new.ops[0]).__name__ if same and isinstance(old.ops[0], ORDERINGS) else None
    return None


def watching(place: Place, alternatives: list[tuple[int, str | bool]], at: dict[str, Any]) -> ast.expr:
    """Return the call that stands for a test. Each alternative has the slot to mark when it differs."""
    operator, operands = parts(place) or ("", [])
    slots: Any = tuple(alternatives)
    arguments = [ast.Constant(operator, **at), ast.Constant(slots, **at), *operands]
    return ast.Call(ast.Name("_cupel_watch", ast.Load(), **at), arguments, [], **at)

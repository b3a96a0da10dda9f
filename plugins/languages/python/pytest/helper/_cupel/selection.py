"""Names the collected tests, and picks among them."""

from __future__ import annotations

import ast
import functools
import tokenize
from collections import Counter
from typing import Any

import pytest
import sitecustomize

from .failures import file_of


def name_of(node: pytest.Item | pytest.Collector) -> str:
    file, _, name = node.nodeid.partition("::")
    return f"{file_of(str(node.path)) or file}::{name.replace(sitecustomize.WORKSPACE, '<project>')}"


def function_of(test: str) -> str:
    """Return a test's id without its parameters."""
    file, _, name = test.partition("::")
    return f"{file}::{name.partition('[')[0]}"


def identify(items: list[pytest.Item]) -> dict[str, pytest.Item]:
    """Give each test an id that is unique, and the same in every workspace."""
    named: dict[str, pytest.Item] = {}
    seen: Counter[str] = Counter()
    for item in items:
        test = name_of(item)
        seen[test] += 1
        named[test if seen[test] == 1 else f"{test}#{seen[test]}"] = item
    return named


def is_unsafe(test: str, item: pytest.Item, names: list[str]) -> bool:
    if item.get_closest_marker("mutation_unsafe") is not None:
        return True
    if not names:
        return False
    file, _, name = test.partition("::")
    aliases = (test, function_of(test), file, name, name.partition("[")[0], item.name, item.name.partition("[")[0])
    return any(alias in names for alias in aliases)


def span(item: pytest.Item) -> dict[str, Any]:
    """Return the lines of a test's declaration, decorators included, if it is in the test's own file."""
    path, line, _ = item.reportinfo()
    if line is None or line < 0 or file_of(str(path)) != file_of(str(item.path)):
        return {}
    first, last = declarations(str(path)).get(line + 1, (line + 1, 0))
    return {"Line": first, "EndLine": last}


@functools.cache
def declarations(path: str) -> dict[int, tuple[int, int]]:
    try:
        with tokenize.open(path) as file:
            pending: list[ast.AST] = [ast.parse(file.read())]
    except (OSError, SyntaxError, ValueError):
        return {}
    spans = {}
    for node in pending:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            first = min(part.lineno for part in [node, *node.decorator_list])
            spans[first] = spans[node.lineno] = (first, node.end_lineno or 0)
        else:
            pending.extend(child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return spans

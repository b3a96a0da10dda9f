"""The ids of tests, which are `file::name`, and the lines that declare them."""

from __future__ import annotations

import ast
import functools
import tokenize
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import sitecustomize

Test = TypeVar("Test")


def name_of(file: str, name: str) -> str:
    """It is the same in every workspace."""
    return f"{file}::{name.replace(sitecustomize.WORKSPACE, '<project>')}"


def function_of(test: str) -> str:
    """Return a test's id without its parameters."""
    file, _, name = test.partition("::")
    return f"{file}::{name.partition('[')[0]}"


def identify(tests: Iterable[Test], name: Callable[[Test], str]) -> dict[str, Test]:
    """Give each test an id that is unique."""
    named: dict[str, Test] = {}
    seen: Counter[str] = Counter()
    for each in tests:
        test = name(each)
        seen[test] += 1
        named[test if seen[test] == 1 else f"{test}#{seen[test]}"] = each
    return named


def is_among(test: str, names: list[str]) -> bool:
    """Report whether a user's list has a test, by its file, its name or both."""
    if not names:
        return False
    file, _, name = test.partition("::")
    function, bracket, parameters = name.partition("[")
    last = function.rpartition("::")[2]
    return any(alias in names for alias in (test, function_of(test), file, name, function, last, last + bracket + parameters))


def span(path: str, line: int) -> dict[str, Any]:
    """Return the lines of the declaration that starts at a line, decorators included."""
    first, last = declarations(path).get(line, (line, 0))
    return {"Line": first, "EndLine": last}


def docstring_span(path: str, example: Any) -> dict[str, Any]:
    """Return the lines of a doctest's docstring. Its own line is a guess, which is only good to choose among equal ones."""
    spans = docstrings(path).get("".join((example.docstring or "").split()))
    if not spans:
        return {}
    first, last = min(spans, key=lambda lines: abs(lines[0] - (example.lineno or 0)))
    return {"Line": first, "EndLine": last}


def parse(path: str) -> ast.AST:
    try:
        with tokenize.open(path) as file:
            return ast.parse(file.read())
    except (OSError, SyntaxError, ValueError):
        return ast.Module([], [])


@functools.cache
def docstrings(path: str) -> dict[str, list[tuple[int, int]]]:
    """Return their lines by their text, without the spaces that some versions of Python take out."""
    spans: dict[str, list[tuple[int, int]]] = {}
    for node in ast.walk(parse(path)) if path.endswith(".py") else []:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(text := node.value.value, str):
            spans.setdefault("".join(text.split()), []).append((node.lineno, node.end_lineno or 0))
    return spans


@functools.cache
def declarations(path: str) -> dict[int, tuple[int, int]]:
    pending = [parse(path)]
    spans = {}
    for node in pending:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            first = min(part.lineno for part in [node, *node.decorator_list])
            spans[first] = spans[node.lineno] = (first, node.end_lineno or 0)
        else:
            pending.extend(child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return spans

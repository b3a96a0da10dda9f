"""Prints the spans that Python's own parser finds in each file that is named on standard input."""

from __future__ import annotations

import ast
import codecs
import itertools
import json
import sys
import warnings
from collections.abc import Iterator
from typing import Any

# Types, patterns and formats get no mutants.
UNCOMPARED = ("annotation", "returns", "type_params", "pattern", "format_spec")
NOT_WHOLE = ("Name", "Starred", "Slice", "FormattedValue", "Interpolation")
TEMPLATES = ("JoinedStr", "TemplateStr")


class Source:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.lines = [0, *itertools.accumulate(map(len, text.splitlines(keepends=True)))]
        self.lines[0] = len(codecs.BOM_UTF8) if text.startswith(codecs.BOM_UTF8) else 0

    def start(self, node: Any) -> int:
        return int(self.lines[node.lineno - 1] + node.col_offset)

    def span(self, kind: str, first: Any, last: Any) -> dict[str, Any]:
        return {"kind": kind, "start": self.start(first), "end": self.lines[last.end_lineno - 1] + last.end_col_offset}

    def spans(self, node: ast.AST, parent: ast.AST) -> Iterator[dict[str, Any]]:
        if isinstance(node, ast.stmt) and not (isinstance(node, ast.If) and self.text.startswith(b"elif", self.start(node))):
            yield self.span("statement", node, node)
        if isinstance(node, ast.expr) and is_value(node, parent):
            yield self.span("expression", node, node)
        if isinstance(node, ast.BoolOp):
            # A chain is one node here, and groups to the left.
            yield from (self.span("expression", node, last) for last in node.values[1:-1])
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield self.span("function", node, node)
        for field, value in ast.iter_fields(node):
            if field not in UNCOMPARED and type(node).__name__ != "TypeAlias":
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, ast.AST):
                        yield from self.spans(child, node)


def is_value(node: ast.expr, parent: ast.AST) -> bool:
    """A tuple is left out, since a list of targets or indexes is one too. Its elements show how it is grouped."""
    if type(node).__name__ in NOT_WHOLE or isinstance(node, ast.Tuple) or type(parent).__name__ in TEMPLATES:
        return False
    return not (isinstance(node, ast.List) and isinstance(node.ctx, ast.Store))


def read(path: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        text = file.read()
    try:
        text.decode()
        tree = ast.parse(text)
        return {"spans": list(Source(text).spans(tree, tree))}
    except (SyntaxError, ValueError, RecursionError) as error:
        return {"rejected": repr(error)}


def main() -> None:
    warnings.simplefilter("ignore")
    for path in json.load(sys.stdin):
        sys.stdout.write(json.dumps(read(path)) + "\n")


if __name__ == "__main__":
    main()

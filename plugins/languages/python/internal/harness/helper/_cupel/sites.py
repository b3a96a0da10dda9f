"""Turns a mutant, which is an edit of text, into the replacement of one node of the syntax tree.

The node is the smallest whose new text parses alone just as it would in the file. So a mutant
costs the size of that node, however large its function is.
"""

from __future__ import annotations

import ast
import bisect
import codecs
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple, Union

Node = Union[ast.expr, ast.stmt]

# Nothing below these can stand alone, or has a position that all versions of Python agree on.
SEALED = ("JoinedStr", "TemplateStr", "TypeAlias")
UNEVALUATED = ("annotation", "returns", "pattern", "type_params")
ATOM = 20
BINDING = {
    "Tuple": 0, "Yield": 0, "YieldFrom": 0, "NamedExpr": 0, "Lambda": 1, "IfExp": 2, "Or": 3, "And": 4, "Not": 5,
    "Compare": 6, "BitOr": 7, "BitXor": 8, "BitAnd": 9, "LShift": 10, "RShift": 10, "Add": 11, "Sub": 11,
    "Mult": 12, "MatMult": 12, "Div": 12, "FloorDiv": 12, "Mod": 12, "UAdd": 13, "USub": 13, "Invert": 13,
    "Pow": 14, "Await": 15,
}  # fmt: skip
# These fields take any expression.
OPEN_FIELDS = {
    "args", "elts", "keys", "elt", "key", "slice", "test", "body", "orelse", "defaults", "kw_defaults", "msg", "exc",
}  # fmt: skip
OPEN_PARENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Expr, ast.keyword, ast.DictComp)
WORD = re.compile(rb"[\w\x80-\xff.]{2}|[\w][\"']")


class Place(NamedTuple):
    """A node, its range of bytes, and where its parent holds it."""

    start: int
    end: int
    node: Node
    parent: ast.AST
    field: str
    position: int | None

    def put(self, node: Node) -> None:
        if self.position is None:
            setattr(self.parent, self.field, node)
        else:
            getattr(self.parent, self.field)[self.position] = node


class Source:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.tree = ast.parse(text)
        self.lines = [0, *itertools.accumulate(map(len, text.splitlines(keepends=True)))]
        self.lines[0] = len(codecs.BOM_UTF8) if text.startswith(codecs.BOM_UTF8) else 0
        self.below: dict[ast.AST, tuple[list[int], list[Place]]] = {}

    def locate(self, start: int, end: int, replacement: bytes) -> tuple[Place, list[Node]] | None:
        """Return the place that an edit changes, and what then stands there."""
        for place in reversed(list(self.enclosing(start, end))):
            text = self.text[place.start : start] + replacement + self.text[end : place.end]
            try:
                nodes = self.statements(place, text) if isinstance(place.node, ast.stmt) else self.expression(place, text)
            except (SyntaxError, ValueError):
                continue
            if nodes:
                return None if changes_scope(place.node, self.text[place.start : place.end], nodes, text) else (place, nodes)
        return None

    def function_at(self, offset: int) -> Node | None:
        """Return the outermost function around an offset."""
        around = (place.node for place in self.enclosing(offset, offset))
        return next((node for node in around if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))), None)

    def enclosing(self, start: int, end: int) -> Iterator[Place]:
        node: ast.AST = self.tree
        while type(node).__name__ not in SEALED:
            if node not in self.below:
                found = sorted(self.places(node), key=lambda place: place.start)
                self.below[node] = [place.start for place in found], found
            starts, places = self.below[node]
            index = bisect.bisect_right(starts, start) - 1
            if index < 0 or places[index].end < end:
                return
            yield places[index]
            node = places[index].node

    def places(self, parent: ast.AST) -> Iterator[Place]:
        for field, value in ast.iter_fields(parent):
            if field in UNEVALUATED:
                continue
            children = list(enumerate(value)) if isinstance(value, list) else [(None, value)]
            for position, node in children:
                if isinstance(node, (ast.expr, ast.stmt)):
                    yield Place(self.start(node), self.end(node), node, parent, field, position)
                elif isinstance(node, ast.AST):
                    yield from self.places(node)

    def start(self, node: Node) -> int:
        if decorators := getattr(node, "decorator_list", None):
            return self.text.rindex(b"@", 0, self.start(decorators[0]))
        return self.lines[node.lineno - 1] + node.col_offset

    def end(self, node: Node) -> int:
        return self.lines[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)

    def expression(self, place: Place, text: bytes) -> list[Node]:
        old, before = place.node, self.text[place.start : place.end]
        if isinstance(old, (ast.Starred, ast.Slice)) or not isinstance(getattr(old, "ctx", ast.Load()), ast.Load):
            return []
        if isinstance(old, ast.Tuple) and any(isinstance(part, ast.Slice) for part in old.elts):
            return []
        edges = (self.text[place.start - 1 : place.start] + text[:1], text[-1:] + self.text[place.end : place.end + 1])
        if is_docstring(place) or any(WORD.fullmatch(edge) for edge in edges):
            return []
        padding = b"\n" * (old.lineno - 1)
        try:
            new = ast.parse(padding + text.lstrip(b" "), mode="eval").body
        except SyntaxError:
            if parses_alone(before):
                return []
            new = ast.parse(padding + b"(" + text + b")", mode="eval").body
        return [new] if fits(place, new) and not (isinstance(new, ast.Tuple) and text[:1] != before[:1]) else []

    def statements(self, place: Place, text: bytes) -> list[Node]:
        if is_docstring(place) or isinstance(place.node, (ast.Global, ast.Nonlocal, ast.ImportFrom)):
            return []
        line = bisect.bisect_right(self.lines, place.start)
        indent = self.text[self.lines[line - 1] : place.start]
        shares_line = bool(indent.strip()) or self.text[place.end : place.end + 80].lstrip(b" \t").startswith(b";")
        if indent and not shares_line:
            wrapper = ast.parse(b"\n" * (line - 2) + b"if 1:\n" + indent + text).body
            return list(wrapper[0].body) if len(wrapper) == 1 and isinstance(wrapper[0], ast.If) else []
        nodes: list[Node] = list(ast.parse(b"\n" * (line - 1) + text).body)
        return [] if shares_line and (len(nodes) != 1 or hasattr(nodes[0], "body")) else nodes


def parses_alone(text: bytes) -> bool:
    """An expression that does not is inside brackets, or is a yield."""
    try:
        ast.parse(text, mode="eval")
    except SyntaxError:
        return False
    return True


def is_docstring(place: Place) -> bool:
    statement = place.node if isinstance(place.node, ast.stmt) else place.parent
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def binding(node: ast.AST) -> int:
    return BINDING.get(type(getattr(node, "op", node)).__name__, ATOM)


def fits(place: Place, new: ast.expr) -> bool:
    """Report whether the text around an expression would leave it in one piece."""
    if binding(new) == 0:
        return type(new) is type(place.node)
    if isinstance(place.parent, ast.IfExp):
        takes_any = place.field == "orelse"
    elif isinstance(place.parent, ast.Dict):
        takes_any = place.parent.keys[place.position or 0] is not None
    else:
        takes_any = place.field in OPEN_FIELDS or isinstance(place.parent, OPEN_PARENTS)
    return takes_any or binding(new) >= (binding(place.node) or ATOM)


def changes_scope(old: Node, old_text: bytes, new: list[Node], new_text: bytes) -> bool:
    """Report whether a change may matter even when it does not run, by making a name local or a function a generator."""
    if isinstance(old, ast.expr) and not any(word in old_text or word in new_text for word in (b"yield", b":=")):
        return False
    return declared([old]) != declared(new)


def declared(nodes: list[Node]) -> set[str]:
    names = set()
    for node in itertools.chain.from_iterable(map(ast.walk, nodes)):
        if isinstance(node, (ast.Yield, ast.YieldFrom)):
            names.add("yield")
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.alias)):
            names.add(node.name)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            names.update(f"outer {name}" for name in node.names)
    return names

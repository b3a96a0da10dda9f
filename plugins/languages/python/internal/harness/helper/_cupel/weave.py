"""Compiles each source file once, with all its mutants behind switches.

A site, which is one expression or statement, becomes

    original if _cupel_off[site] else (first if _cupel_mutant < 8 else second)

where a traced run may take a further branch, as mutant 0. Each loop calls _cupel_step(),
and each outermost function sets its slot in _cupel_marks. The module switch defines these names.
"""

from __future__ import annotations

import ast
import bisect
import gc
import io
import json
import marshal
import os
import sys
import tokenize
import warnings
from collections.abc import Sequence
from types import CodeType
from typing import Any, NamedTuple

from . import watches
from .sites import Node, Place, Source


class Edit(NamedTuple):
    number: int
    start: int
    end: int
    replacement: str
    mark: int = 0
    """The number to report where the mutant would give another value, if any."""


class Site(NamedTuple):
    place: Place
    variants: list[tuple[int, list[Node]]]
    marks: list[tuple[int, str | bool | None]]
    """Each mark, with what its mutant amounts to if that can be watched."""


class Woven(NamedTuple):
    tree: ast.Module
    code: CodeType
    slots: list[list[int]]
    """The numbers to report for each slot. A site has a slot, and so has each mark that it watches."""
    watching: list[int]
    """The slots of the sites that watch."""
    bodies: dict[int, int]
    """The slot of each function's mark."""
    copying: list[int]
    """The mutants that run a copy of a function, which has no mark."""


Bodies = Sequence[tuple[int, int]]
"""An offset within each outermost function, and its mark."""


def weave(text: bytes, edits: list[Edit], first_slot: int, bodies: Bodies = ()) -> Woven:
    source = Source(text)
    functions = {mark: found for offset, mark in bodies if (found := source.function_at(offset))}
    sites: dict[Node, Site] = {}
    loops = loops_in([source.tree])
    starts, copying = list(map(source.start, functions.values())), []
    for edit in sorted(edits):
        if located := source.locate(edit.start, edit.end, edit.replacement.encode()):
            place, nodes = located
            site = sites.setdefault(place.node, Site(place, [], []))
            site.variants.append((edit.number, nodes))
            if edit.mark:
                site.marks.append((edit.mark, watches.alternative(place, nodes[0])))
            if any(text.find(word, place.start, place.end) >= 0 or word.decode() in edit.replacement for word in (b"for", b"while")):
                loops += loops_in(list(nodes))
            if isinstance(place.node, ast.stmt) and any(place.start <= start < place.end for start in starts):
                copying.append(edit.number)

    slots: list[list[int]] = []
    watching: list[int] = []
    # Inner sites come first, since a watch shares its operands with the original.
    for place, variants, marks in sorted(sites.values(), key=lambda site: site.place.end - site.place.start):
        slot, at = first_slot + len(slots), position(place.node)
        slots.append([number for number, _ in variants] + [mark for mark, other in marks if other is None])
        if watched := [(mark, other) for mark, other in marks if other is not None]:
            alternatives = [(index, other) for index, (_, other) in enumerate(watched, slot + 1)]
            variants.insert(0, (0, [watches.watching(place, alternatives, at)]))
            slots += [[mark] for mark, _ in watched]
            watching.append(slot)
        off = ast.Subscript(ast.Name("_cupel_off", ast.Load(), **at), ast.Constant(slot, **at), ast.Load(), **at)
        place.put(branch(off, [place.node], choose(variants, at), at))
    for loop in loops:
        count_steps(loop)
    marked = {mark: first_slot + len(slots) + index for index, mark in enumerate(functions)}
    for mark, function in functions.items():
        slots.append([mark])
        note_entry(function, marked[mark])
    return Woven(source.tree, compile(source.tree, "<woven>", "exec", dont_inherit=True), slots, watching, marked, copying)


def position(node: Any) -> dict[str, Any]:
    return {"lineno": node.lineno, "end_lineno": node.lineno, "col_offset": 0, "end_col_offset": 0}


def branch(test: ast.expr, yes: list[Any], no: list[Any], at: dict[str, Any]) -> Node:
    return ast.If(test, yes, no, **at) if isinstance(yes[0], ast.stmt) else ast.IfExp(test, yes[0], no[0], **at)


def choose(variants: list[tuple[int, list[Node]]], at: dict[str, Any]) -> list[Node]:
    """Halving keeps the tree shallow, however many mutants a site has."""
    if len(variants) == 1:
        return variants[0][1]
    half = len(variants) // 2
    test = ast.Compare(ast.Name("_cupel_mutant", ast.Load(), **at), [ast.Lt()], [ast.Constant(variants[half][0], **at)], **at)
    return [branch(test, choose(variants[:half], at), choose(variants[half:], at), at)]


def loops_in(trees: list[ast.AST]) -> list[Any]:
    kinds = (ast.For, ast.AsyncFor, ast.While, ast.comprehension)
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, kinds)]


def count_steps(loop: Any) -> None:
    at = position(loop.target if isinstance(loop, ast.comprehension) else loop)
    step = ast.Call(ast.Name("_cupel_step", ast.Load(), **at), [], [], **at)
    if isinstance(loop, ast.comprehension):
        loop.ifs.insert(0, step)
    else:
        loop.body.insert(0, ast.Expr(step, **at))


def note_entry(function: Any, slot: int) -> None:
    after_docstring = int(ast.get_docstring(function, clean=False) is not None)
    at = position(function.body[min(after_docstring, len(function.body) - 1)])
    target = ast.Subscript(ast.Name("_cupel_marks", ast.Load(), **at), ast.Constant(slot, **at), ast.Store(), **at)
    function.body.insert(after_docstring, ast.Assign([target], ast.Constant(1, **at), **at))


def syntax_error(text: bytes, edit: Edit) -> str | None:
    try:
        compile(text[: edit.start] + edit.replacement.encode() + text[edit.end :], "<mutant>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return str(error)
    return None


def weave_what_compiles(text: bytes, edits: list[Edit], first_slot: int, bodies: Bodies) -> Woven | None:
    """Some errors, such as a break outside a loop, show only when the whole file is compiled."""

    def attempt(chosen: list[Edit]) -> Woven | None:
        try:
            if text.isascii() or tokenize.detect_encoding(io.BytesIO(text).readline)[0].startswith("utf-8"):
                return weave(text, chosen, first_slot, bodies)
        except (SyntaxError, ValueError, RecursionError):
            pass
        return None

    def sift(groups: list[list[Edit]]) -> list[Edit]:
        """Return the edits of those groups that can be woven."""
        together = [edit for group in groups for edit in group]
        if attempt(together):
            return together
        half = len(groups) // 2
        return sift(groups[:half]) + sift(groups[half:]) if half else []

    if woven := attempt(edits):
        return woven
    marks_only = attempt([])
    if not marks_only:
        return None
    starts = sorted(offset for offset, _ in bodies)
    by_function: dict[int, list[Edit]] = {}
    for edit in edits:
        if not syntax_error(text, edit):
            by_function.setdefault(bisect.bisect_right(starts, edit.start), []).append(edit)
    return attempt(sift(list(by_function.values()))) or marks_only


def main(build: str) -> None:
    """Read the mutants and the bodies of each file from standard input, and print what became of them."""
    warnings.simplefilter("ignore")
    gc.disable()
    sys.setrecursionlimit(5000)
    slots: list[list[int]] = []
    watching: set[int] = set()
    files: dict[str, tuple[int, int, int]] = {}
    alone: list[int] = []
    not_viable: dict[int, str] = {}
    marked: dict[int, int] = {}
    copying: list[int] = []
    for path, listed in json.load(sys.stdin.buffer).items():
        with open(os.path.join(os.environ["CUPEL_PYTHON_WORKSPACE"], path), "rb") as source:
            text = source.read()
        edits = [Edit(*edit) for edit in listed["Edits"]]
        woven = weave_what_compiles(text, edits, len(slots), listed["Bodies"] or ())
        numbers = {number for slot in woven.slots for number in slot} if woven else set()
        for edit in edits:
            if edit.number not in numbers:
                if error := syntax_error(text, edit):
                    not_viable[edit.number] = error
                else:
                    alone.append(edit.number)
        if woven:
            save(build, str(len(files)), woven.code)
            files[path] = len(files), len(slots), len(slots) + len(woven.slots)
            slots += woven.slots
            watching.update(woven.watching)
            marked |= woven.bodies
            copying += woven.copying
    save(build, "index", ((sys.implementation.cache_tag, sys.flags.optimize), files, slots, watching))
    json.dump({"Alone": alone, "NotViable": not_viable, "Slots": marked, "Copying": copying}, sys.stdout)


def save(build: str, name: str, value: Any) -> None:
    with open(os.path.join(build, name), "wb") as file:
        marshal.dump(value, file)

"""Compiles each source file once, with all its mutants behind switches.

A site, which is one expression or statement, becomes

    original if _cupel_off[site] else (first if _cupel_mutant < 8 else second)

and each loop calls _cupel_step(). The module switch defines these names.
"""

from __future__ import annotations

import ast
import gc
import io
import json
import marshal
import os
import sys
import tokenize
import warnings
from types import CodeType
from typing import Any, NamedTuple

from .sites import Node, Place, Source


class Edit(NamedTuple):
    number: int
    start: int
    end: int
    replacement: str


class Woven(NamedTuple):
    code: CodeType
    sites: list[list[int]]
    """The numbers of the mutants at each site."""


def weave(text: bytes, edits: list[Edit], first_site: int) -> Woven:
    source = Source(text)
    places: dict[Node, tuple[Place, list[tuple[int, list[Node]]]]] = {}
    loops = loops_in([source.tree])
    for edit in sorted(edits):
        if found := source.locate(edit.start, edit.end, edit.replacement.encode()):
            place, nodes = found
            places.setdefault(place.node, (place, []))[1].append((edit.number, nodes))
            if any(text.find(word, place.start, place.end) >= 0 or word.decode() in edit.replacement for word in (b"for", b"while")):
                loops += loops_in(list(nodes))

    for site, (place, variants) in enumerate(places.values(), first_site):
        at = position(place.node)
        off = ast.Subscript(ast.Name("_cupel_off", ast.Load(), **at), ast.Constant(site, **at), ast.Load(), **at)
        switched = branch(off, [place.node], choose(variants, at), at)
        if place.position is None:
            setattr(place.parent, place.field, switched)
        else:
            getattr(place.parent, place.field)[place.position] = switched
    for loop in loops:
        count_steps(loop)
    code = compile(source.tree, "<woven>", "exec", dont_inherit=True)
    return Woven(code, [[number for number, _ in variants] for _, variants in places.values()])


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


def syntax_error(text: bytes, edit: Edit) -> str | None:
    try:
        compile(text[: edit.start] + edit.replacement.encode() + text[edit.end :], "<mutant>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return str(error)
    return None


def weave_what_compiles(text: bytes, edits: list[Edit], first_site: int) -> Woven | None:
    """Some errors, such as a break outside a loop, show only when the whole file is compiled."""
    try:
        if not text.isascii() and not tokenize.detect_encoding(io.BytesIO(text).readline)[0].startswith("utf-8"):
            return None
        try:
            return weave(text, edits, first_site)
        except SyntaxError:
            return weave(text, [edit for edit in edits if not syntax_error(text, edit)], first_site)
    except (SyntaxError, ValueError, RecursionError):
        return None


def main(build: str) -> None:
    """Read the mutants of each file from standard input, and print those that were not woven."""
    warnings.simplefilter("ignore")
    gc.disable()
    sys.setrecursionlimit(5000)
    sites: list[list[int]] = []
    files: dict[str, tuple[int, int, int]] = {}
    alone: list[int] = []
    not_viable: dict[int, str] = {}
    for path, listed in json.load(sys.stdin.buffer).items():
        with open(os.path.join(os.environ["CUPEL_PYTHON_WORKSPACE"], path), "rb") as source:
            text = source.read()
        edits = [Edit(*edit) for edit in listed]
        woven = weave_what_compiles(text, edits, len(sites))
        numbers = {number for site in woven.sites for number in site} if woven else set()
        for edit in edits:
            if edit.number not in numbers:
                if error := syntax_error(text, edit):
                    not_viable[edit.number] = error
                else:
                    alone.append(edit.number)
        if woven:
            save(build, str(len(files)), woven.code)
            files[path] = len(files), len(sites), len(sites) + len(woven.sites)
            sites += woven.sites
    save(build, "index", ((sys.implementation.cache_tag, sys.flags.optimize), files, sites))
    json.dump({"Alone": alone, "NotViable": not_viable}, sys.stdout)


def save(build: str, name: str, value: Any) -> None:
    with open(os.path.join(build, name), "wb") as file:
        marshal.dump(value, file)

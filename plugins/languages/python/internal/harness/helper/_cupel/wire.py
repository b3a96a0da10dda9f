"""Writes woven files as source that traces itself, under any command."""

from __future__ import annotations

import ast
import json
import os
import sys
import warnings

from .weave import Edit, weave_what_compiles

START = """
if "_cupel_off" not in __import__("builtins").__dict__:
    __import__("runpy").run_path({runtime!r}, {{"LOG": {log!r}, "WATCHING": {watching!r}}})
"""


def main(log: str) -> None:
    """Read the mutants and the bodies of each file from standard input, and print the files."""
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(5000)
    slots: list[list[int]] = []
    watching: list[int] = []
    trees: dict[str, tuple[str, ast.Module]] = {}
    numbers: list[int] = []
    for path, listed in json.load(sys.stdin.buffer).items():
        with open(os.path.join(os.environ["CUPEL_PYTHON_WORKSPACE"], path), "rb") as source:
            text = source.read()
        edits = [Edit(*edit) for edit in listed["Edits"]]
        woven = weave_what_compiles(text, edits, len(slots), listed["Bodies"] or ())
        numbers += [edit.number for edit in edits]
        if woven:
            trees[path] = text.partition(b"\n")[0].decode() if text.startswith(b"#!") else "", woven.tree
            slots += woven.slots
            watching += woven.watching
    with open(listing := log + ".watching", "w", encoding="ascii") as file:
        file.write(" ".join(map(str, watching)))
    start = ast.parse(START.format(runtime=os.path.join(os.path.dirname(__file__), "wired.py"), log=log, watching=listing)).body
    for _, tree in trees.values():
        at = int(ast.get_docstring(tree, clean=False) is not None)
        at += sum(isinstance(node, ast.ImportFrom) and node.module == "__future__" for node in tree.body)
        tree.body[at:at] = start
    files = {path: f"{shebang}\n{ast.unparse(tree)}\n" for path, (shebang, tree) in trees.items()}
    json.dump({"Files": files, "Slots": slots, "Watching": watching, "Alone": sorted(set(numbers).difference(*slots))}, sys.stdout)

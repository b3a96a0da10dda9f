"""Runs the cases that cupel sends in the woven project, and describes what came of each."""

from __future__ import annotations

import builtins
import contextlib
import importlib
import inspect
import io
import itertools
import json
import os
import sys
import warnings
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from typing import Any, NoReturn

from _cupel.compare import watching

from . import project, signatures, values
from .values import Value

MOST_STEPS = 100_000
FAULTS = (TypeError, AttributeError, NameError, LookupError, RecursionError, MemoryError, OverflowError, OSError, ImportError)
SLOTS: list[list[int]] = project.SETTINGS["slots"]
SLOT_OF = {number: slot for slot, numbers in enumerate(SLOTS) for number in numbers}
WATCHING = set(project.SETTINGS["watching"])

reached: dict[int, int] = {}
announced: set[str] = set()


class Endless(BaseException):
    """A case has taken too many steps."""


class Tracing(dict):  # type: ignore[type-arg]
    """Stands in for the list of switches, and notes each site that is asked for."""

    def __missing__(self, site: int) -> bool:
        reached[site] = 1
        off = self[site] = site not in WATCHING
        return off


def endless() -> NoReturn:
    raise Endless


def select(mutant: int) -> None:
    off: Any = Tracing()
    if mutant:
        off = [True] * len(SLOTS)
        off[SLOT_OF[mutant]] = False
    vars(builtins).update(_cupel_off=off, _cupel_mutant=mutant, _cupel_marks=reached, _cupel_watch=watching(reached))


def begin(steps: int) -> None:
    names = vars(builtins)
    reached.clear()
    if not names["_cupel_mutant"]:
        names["_cupel_off"].clear()
    names["_cupel_step"] = itertools.chain(itertools.repeat(True, steps), iter(endless, None)).__next__


def load() -> Value:
    begin(100 * MOST_STEPS)
    for name in project.modules():
        del sys.modules[name]
    if project.SETTINGS["django"]:
        os.environ["DJANGO_SETTINGS_MODULE"] = project.SETTINGS["django"]
        importlib.import_module("django").setup()
    failures = []
    for name in project.SETTINGS["modules"]:
        try:
            importlib.import_module(name)
        except Exception as error:
            failures.append(error)
    if failures and not project.modules():
        raise failures[0]
    return {"sites": list(reached)}


def failure(error: BaseException) -> Value:
    last = error.__traceback__
    while last is not None and last.tb_next is not None:
        last = last.tb_next
    code = last.tb_frame.f_code if last else None
    on_purpose = code and last and project.is_source(code.co_filename) and code.co_code[last.tb_lasti] == RAISE
    name = next(filter(None, map(project.name_of, type(error).__mro__)))
    return {"class": {"kind": "name", **name}, "message": str(error)[:2000], "fault": isinstance(error, FAULTS) and not on_purpose}


def run(case: list[Value], signed: list[Value]) -> Value:
    results: list[Any] = []
    steps: list[Value] = []
    items: list[Any] = []
    for step in case:
        is_call = step["kind"] in ("call", "method", "form")
        items = [values.build(item, results) for item in step.get("items", ())] if is_call else []
        steps.append({"values": []})
        try:
            result = values.apply(step, items) if is_call else values.build(step, results)
            if inspect.iscoroutine(result):
                steps[-1]["awaited"] = True
                result = importlib.import_module("asyncio").run(result)
        except (Exception, SystemExit) as error:
            return {"steps": steps, "error": failure(error)}
        results.append(result)
        kind = type(result)
        if project.is_own(kind) or kind.__module__ != "builtins" and not values.is_literal(values.encode(result, values.written)):
            name = steps[-1]["type"] = project.type_name(kind)
            if name not in announced:
                announced.add(name)
                signed += signatures.of_methods(kind)
    for entry, result in reversed(list(zip(steps, results))):
        # An iterator that a later step has used is not as a test would see it.
        entry["values"] = [values.OPAQUE if isinstance(result, Iterator) and entry is not steps[-1] else values.describe(result)]
    changeable = [given["kind"] in ("list", "map", "set") for given in case[-1].get("items", ())]
    return {"steps": steps, "arguments": [values.describe(item) if may else values.OPAQUE for item, may in zip(items, changeable)]}


def answer(case: list[Value], tracing: bool) -> Value:
    begin(MOST_STEPS)
    reply: Value = {"signatures": []}
    sys.stdout = sys.stderr = printed = io.StringIO()
    with contextlib.suppress(values.Unbuildable, Endless, Exception):
        reply["outcome"] = run(case, reply["signatures"])
        reply["outcome"]["printed"] = printed.getvalue()[:500]
    return {**reply, "sites": list(reached)} if tracing else reply


def get_code(loader: SourceFileLoader, name: str) -> Any:
    """Load the woven code in the place of a source file, and compile it only once."""
    path = os.path.realpath(loader.path)
    if path not in project.SOURCES:
        return _get_code(loader, name)
    if path not in _compiled:
        woven = project.SETTINGS["woven"].get(os.path.relpath(path, project.ROOT).replace(os.sep, "/"))
        _compiled[path] = compile(woven, loader.path, "exec", dont_inherit=True) if woven else _get_code(loader, name)
    return _compiled[path]


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    SourceFileLoader.get_code = get_code  # type: ignore[assignment,method-assign]
    sys.path[:] = project.SETTINGS["path"] or sys.path
    sys.argv[1:] = []
    warnings.simplefilter("always")
    warnings.showwarning = lambda message, *_, **__: print(message)

    def send(reply: Value) -> None:
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()

    select(int(os.environ["CUPEL_SUGGEST_MUTANT"]))
    send({**load(), "signatures": list(signatures.of_functions())})
    for request in map(json.loads, requests):
        select(request["mutant"])
        # Django's registry outlives the modules that filled it.
        stale = request["reload"] and bool(project.SETTINGS["django"])
        send(load() if request["reload"] and not stale else {"stale": stale})
        for case in request["cases"]:
            send(answer(case, tracing=not request["mutant"]))


RAISE = importlib.import_module("dis").opmap["RAISE_VARARGS"]
_get_code = SourceFileLoader.get_code
_compiled: dict[str, Any] = {}

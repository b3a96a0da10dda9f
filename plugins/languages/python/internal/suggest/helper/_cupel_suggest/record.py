"""Wraps the project's functions as its modules are loaded, and logs each call that comes from outside the project."""

from __future__ import annotations

import collections
import functools
import inspect
import itertools
import json
import os
import sys
import threading
import types
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from typing import Any

from . import project, values
from .values import Value

MOST_CALLS, MOST_OF_ONE = 30_000, 1500
PLAIN = (type(None), bool, int, float, str, bytes, list, tuple, dict, set)

_log = os.open(os.path.join(project.SETTINGS["calls"], str(os.getpid())), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
_write, _numbers, _thread = os.write, itertools.count(1), threading.local()
_counts: collections.Counter[str] = collections.Counter()
_objects: dict[int, tuple[Any, int]] = {}
"""Each object that a call gave, by its address, with that call's number. Holding it keeps the address its own."""


def other(thing: Any, depth: int) -> Value:
    if id(thing) in _objects:
        return {"kind": "ref", "step": _objects[id(thing)][1]}
    value = values.written(thing, depth)
    if value is not values.OPAQUE or not project.is_own(type(thing)):
        return value
    # It was made without any of the project's code, or else by a module, which has it under a name.
    for module_name, module in project.modules().items():
        for name, member in vars(module).items():
            if member is thing:
                return remember(thing, {"kind": "name", **project.public_name(module_name, name)}, "")
    kind = project.name_of(type(thing))
    return remember(thing, {"kind": "call", **kind}, "") if kind and type(thing).__init__ is object.__init__ else value


def remember(thing: Any, call: Value, file: str) -> Value:
    number = next(_numbers)
    _write(_log, json.dumps({"id": number, "file": file, "call": call}).encode() + b"\n")
    if type(thing) not in PLAIN:
        _objects.setdefault(id(thing), (thing, number))
    return {"kind": "ref", "step": number}


def test_file(frame: types.FrameType | None) -> str | None:
    """Return the test's file, or None if the project's own code is calling."""
    found = ""
    while frame is not None and not frame.f_code.co_filename.endswith("runner.py"):
        path = frame.f_code.co_filename
        if project.is_source(path):
            return None
        if path.startswith(project.ROOT + os.sep) and "site-packages" not in path:
            found = os.path.relpath(path, project.ROOT).replace(os.sep, "/")
        frame = frame.f_back
    return found


def wrap(function: Any, describe: Callable[[tuple[Any, ...]], tuple[Value | None, int]], makes: bool = False) -> Any:
    """describe gives the call without its items, and how many of the first arguments it covers."""

    @functools.wraps(function)
    def wrapper(*arguments: Any, **named: Any) -> Any:
        if getattr(_thread, "inside", False):
            return function(*arguments, **named)
        _thread.inside = True
        call, file, result = None, None, None
        try:
            _counts[function.__qualname__] += 1
            if _counts[function.__qualname__] < MOST_OF_ONE and len(_objects) < MOST_CALLS:
                file = test_file(sys._getframe(1))
            if file is not None:
                call, skipped = describe(arguments)
            if call is not None:
                items = [values.encode(item, other) for item in (*arguments[skipped:], *named.values())]
                call = {**call, "items": items, "keys": list(map(values.text, named))}
            result = function(*arguments, **named)
            return result
        finally:
            if call is not None:
                remember(arguments[0] if makes else result, call, file or "")
            _thread.inside = False

    if inspect.iscoroutinefunction(function):

        @functools.wraps(function)
        async def awaited(*arguments: Any, **named: Any) -> Any:
            return await wrapper(*arguments, **named)

        return awaited
    return wrapper


def call_to(owner: Any, member: str = "") -> Value | None:
    name = project.name_of(owner)
    return name and {"kind": "call", "module": name["module"], "text": name["text"] + (member and "." + member)}


def wrap_member(owner: type, name: str, member: Any) -> Any:
    if isinstance(member, property) and isinstance(member.fget, types.FunctionType):
        return member.getter(wrap(member.fget, lambda _: ({"kind": "form", "text": "$0." + name}, 0)))
    if isinstance(member, (classmethod, staticmethod)) and name[:2] != "__" and isinstance(member.__func__, types.FunctionType):
        if isinstance(member, classmethod):
            return classmethod(wrap(member.__func__, lambda given: (call_to(given[0], name), 1)))
        return staticmethod(wrap(member.__func__, lambda _: (call_to(owner, name), 0)))
    if not isinstance(member, types.FunctionType):
        return member
    if name == "__init__":
        return wrap(member, lambda given: (call_to(type(given[0])), 1), makes=True)
    if name in values.FORMS:
        return wrap(member, lambda _: ({"kind": "form", "text": values.FORMS[name]}, 0))
    return wrap(member, lambda _: ({"kind": "method", "text": name}, 0)) if name[:2] != "__" or name == "__call__" else member


def wrap_module(module: types.ModuleType) -> None:
    for name, thing in list(vars(module).items()):
        if getattr(thing, "__module__", None) != module.__name__:
            continue
        if isinstance(thing, type):
            for member_name, member in list(vars(thing).items()):
                if (wrapped := wrap_member(thing, member_name, member)) is not member:
                    type.__setattr__(thing, member_name, wrapped)
        elif isinstance(thing, (types.FunctionType, functools._lru_cache_wrapper)):
            setattr(module, name, wrap_function(module.__name__, name, thing))


def wrap_function(module: str, name: str, function: Any) -> Any:
    return wrap(function, lambda _: ({"kind": "call", **project.public_name(module, name)}, 0))


def exec_module(loader: SourceFileLoader, module: types.ModuleType) -> None:
    _exec_module(loader, module)
    if project.is_source(loader.path):
        wrap_module(module)
        note_setting()


def note_setting() -> None:
    """Write down how the tests find the project, for the process that replays."""
    setting = {"path": sys.path, "modules": list(project.modules()), "django": os.environ.get("DJANGO_SETTINGS_MODULE")}
    if os.getpid() == _process:
        with _open(f"{project.SETTINGS['calls']}.{_process}.setting", "w", encoding="utf-8") as file:
            json.dump(setting, file)


_exec_module, _open, _process = SourceFileLoader.exec_module, open, os.getpid()
SourceFileLoader.exec_module = exec_module  # type: ignore[assignment,method-assign]

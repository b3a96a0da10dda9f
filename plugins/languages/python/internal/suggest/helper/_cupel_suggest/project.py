"""Tells the project's own modules, and the names by which tests would reach their functions."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

with open(os.environ["CUPEL_PYTHON_SUGGEST"], encoding="utf-8") as _file:
    SETTINGS: dict[str, Any] = json.load(_file)

ROOT = os.path.realpath(os.environ["CUPEL_PYTHON_WORKSPACE"])
SOURCES = {os.path.join(ROOT, os.path.normpath(path)) for path in SETTINGS["sources"]}
_is_source: dict[str, bool] = {}


def is_source(path: object) -> bool:
    if not isinstance(path, str):
        return False
    if path not in _is_source:
        _is_source[path] = os.path.realpath(path) in SOURCES
    return _is_source[path]


def is_own(thing: object) -> bool:
    """Report whether a function or a class is the project's."""
    module = sys.modules.get(getattr(thing, "__module__", None) or "")
    return is_source(getattr(module, "__file__", None))


def modules() -> dict[str, Any]:
    return {name: module for name, module in list(sys.modules.items()) if is_source(getattr(module, "__dict__", {}).get("__file__"))}


def public_name(module: str, name: str) -> dict[str, Any]:
    """Return a name by way of the outermost package that has it."""
    head = name.partition(".")[0]
    thing = getattr(sys.modules.get(module), head, None)
    parts = module.split(".")
    for package in (".".join(parts[:length]) for length in range(1, len(parts))):
        if thing is not None and vars(sys.modules.get(package, sys)).get(head) is thing:
            return {"module": package, "text": name}
    return {"module": module, "text": name}


def name_of(thing: Any) -> dict[str, Any] | None:
    """Return the name of a function or a class, if a test could import it."""
    module, name = getattr(thing, "__module__", None), getattr(thing, "__qualname__", "<")
    if not isinstance(module, str) or "<" in name or not hasattr(sys.modules.get(module), name.partition(".")[0]):
        return None
    file = getattr(sys.modules[module], "__file__", None) or ""
    if file.startswith(ROOT + os.sep) and not is_source(file) and "site-packages" not in file:
        return None
    return {"module": "", "text": name} if module == "builtins" else public_name(module, name)


def type_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"

"""Says how the project's public functions and methods are called."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from typing import Any

from . import project, values
from .values import Value

EXAMPLES: dict[str, Any] = {"int": 1, "float": 1.5, "str": "a", "bytes": b"a", "bool": True, "list": [], "dict": {}, "set": set()}


def example(parameter: inspect.Parameter) -> Value:
    if parameter.default is not parameter.empty and parameter.default is not None:
        default = values.encode(parameter.default, values.written)
        if values.is_literal(default):
            return default
    annotation = parameter.annotation
    if isinstance(annotation, type) and project.is_own(annotation):
        return {"kind": "hole", "type": project.type_name(annotation)}
    words = re.findall(r"\w+", str(annotation).lower())
    return next((values.encode(EXAMPLES[word], values.written) for word in words if word in EXAMPLES), {"kind": "hole"})


def signature(call: Value, function: Any, receiver: type | None = None) -> Iterator[Value]:
    try:
        parameters = list(inspect.signature(function).parameters.values())[receiver is not None :]
    except (TypeError, ValueError):
        return
    needed: Value = {**call, "items": [{"kind": "hole", "type": project.type_name(receiver)}] if receiver else [], "keys": []}
    optional: Value = {"kind": "tuple", "items": [], "keys": []}
    for parameter in parameters:
        if parameter.kind is parameter.VAR_POSITIONAL:
            optional["items"].insert(0, example(parameter))
        elif parameter.kind is not parameter.VAR_KEYWORD:
            into = needed if parameter.default is parameter.empty else optional
            into["items"].append(example(parameter))
            if into is optional or parameter.kind is parameter.KEYWORD_ONLY:
                into["keys"].append(values.text(parameter.name))
    yield {"call": needed, "optional": optional}


def of_functions() -> Iterator[Value]:
    for module_name, module in project.modules().items():
        for name, thing in list(vars(module).items()):
            if name[0] == "_" or not callable(thing) or getattr(thing, "__module__", None) != module_name:
                continue
            call = {"kind": "call", **project.public_name(module_name, name)}
            if any(part[0] == "_" for part in call["module"].split(".")) or isinstance(thing, type) and issubclass(thing, BaseException):
                continue
            yield from signature(call, thing)
            for member_name, member in vars(thing).items() if isinstance(thing, type) else ():
                if member_name[0] != "_" and isinstance(member, (classmethod, staticmethod)):
                    yield from signature({**call, "text": f"{name}.{member_name}"}, getattr(thing, member_name))


def of_methods(kind: type) -> Iterator[Value]:
    for owner in filter(project.is_own, kind.__mro__):
        for name, member in vars(owner).items():
            if inspect.isfunction(member) and name in values.FORMS:
                yield from signature({"kind": "form", "text": values.FORMS[name]}, member, kind)
            elif inspect.isfunction(member) and name[0] != "_":
                yield from signature({"kind": "method", "text": name}, member, kind)

"""Finds the state of other libraries that the project could change without a call, by assigning to it."""

from __future__ import annotations

import contextlib
import gc
import sys
import types
from collections.abc import Iterator
from typing import Any

from .objects import FRAMEWORK, Kind, is_native, is_own, kind_of, namespace


def names_in(code: types.CodeType) -> Iterator[str]:
    """Yield all that some code could use as the name of a module, an attribute or a key."""
    for name in code.co_names:
        # Woven code has names of cupel's.
        yield from () if name.startswith("_cupel") else name.split(".")
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant)
        elif isinstance(constant, str) and constant.isidentifier():
            yield constant


def nameable(roots: list[Any], names: set[str]) -> Iterator[Any]:
    """Yield the objects that these names lead to, from these modules and classes or from an import."""
    pending, seen = [*roots, *(module for name, module in sys.modules.items() if name in names)], {id(sys.modules)}
    while pending:
        subject = pending.pop()
        kind = kind_of(type(subject))
        if id(subject) in seen or kind in (Kind.VALUE, Kind.FIXED) or is_own(subject) or package_of(subject) in FRAMEWORK:
            continue
        seen.add(id(subject))
        yield subject
        if type(subject) is dict:
            pending += [value for key, value in subject.items() if type(key) is str and key in names]
        elif kind is Kind.CLASS:
            # Only its view of itself gives a class's own dict.
            pending += [*gc.get_referents(type.__getattribute__(subject, "__dict__")), *type.__getattribute__(subject, "__bases__")]
        else:
            with contextlib.suppress(AttributeError):
                pending.append(namespace(subject))


def package_of(subject: Any) -> str:
    kind = kind_of(type(subject))
    if kind is Kind.MODULE:
        return str(namespace(subject).get("__name__")).partition(".")[0]
    return str((subject if kind is Kind.CLASS else type(subject)).__module__).partition(".")[0]


def runs_unseen(subject: Any) -> bool:
    """Report whether calling an object runs C code of which the profiler hears nothing, as with Cython or ctypes."""
    cls = subject if kind_of(type(subject)) is Kind.CLASS else type(subject)
    package = package_of(cls)
    standard = getattr(sys, "stdlib_module_names", ("builtins", *sys.builtin_module_names))
    foreign = package in ("ctypes", "_ctypes") or (package not in standard and package not in FRAMEWORK)
    return callable(subject) and foreign and any(is_native(base) and base.__module__ == cls.__module__ for base in cls.__mro__)

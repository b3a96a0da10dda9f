"""Sorts objects by how their state can be read, without running any of their code."""

from __future__ import annotations

import contextlib
import enum
import gc
import io
import pickle
import types
import warnings
from typing import Any

from .failures import file_of


class Kind(enum.Enum):
    VALUE = "Its repr says all."
    FIXED = "It has no state that tests share, or it is the test framework's."
    FROZEN = "It never changes, though what it refers to may."
    MUTABLE = "Its state is what it refers to."
    NATIVE = "It also has state that only C code sees."
    CLASS = "It is mutable if it is the project's."
    MODULE = "It is mutable if it is the project's, and else watched on the surface."


VALUES = (type(None), bool, int, float, complex, str, bytes, range, type(...), type(NotImplemented))
FROZEN = (tuple, frozenset, types.FunctionType, types.MethodType, types.BuiltinFunctionType, types.MappingProxyType,
          property, staticmethod, classmethod)  # fmt: skip
FRAMEWORK = {"_pytest", "pytest", "pluggy", "hypothesis", "_cupel", "__future__", "_frozen_importlib", "_frozen_importlib_external"}
# Native types, by module or by name.
STATELESS = {
    "typing", "_typing", "_abc", "_struct", "operator", "_operator", "zoneinfo", "Struct", "GenericAlias", "UnionType",
    "code", "getset_descriptor", "member_descriptor", "wrapper_descriptor", "method_descriptor", "classmethod_descriptor",
    "_tuplegetter", "ContextVar", "weakref", "ReferenceType", "ufunc", "PyCapsule",
}  # fmt: skip
PRINTABLE = {"datetime", "Decimal", "Pattern", "slice"}
TRANSPARENT = {
    "object", "list", "dict", "set", "deque", "OrderedDict", "defaultdict", "cell", "partial", "SimpleNamespace",
    "_lru_cache_wrapper", "_local", "Generic", "method-wrapper",
}  # fmt: skip
HEAP_TYPE, SEALED_TYPE = 1 << 9, 1 << 7 | 1 << 8

_kinds: dict[type, Kind] = {}


def kind_of(cls: type) -> Kind:
    return _kinds.get(cls) or _kinds.setdefault(cls, classify(cls))


def classify(cls: type) -> Kind:
    if cls in VALUES:
        return Kind.VALUE
    if issubclass(cls, type):
        return Kind.CLASS
    if issubclass(cls, types.ModuleType):
        return Kind.MODULE
    package = str(cls.__module__).partition(".")[0]
    if package in FRAMEWORK or package == "typing":
        return Kind.FIXED
    if cls in FROZEN:
        return Kind.FROZEN
    for base in filter(is_native, cls.__mro__):
        names = {base.__name__, base.__module__}
        if base.__name__ in TRANSPARENT or base in FROZEN or base in VALUES or issubclass(base, BaseException):
            continue
        if base is cls and names & PRINTABLE:
            return Kind.VALUE
        if names & STATELESS:
            return Kind.FIXED if base is cls else Kind.MUTABLE
        return Kind.NATIVE
    return Kind.MUTABLE


def is_native(cls: type) -> bool:
    own_constructor = isinstance(vars(cls).get("__new__"), types.BuiltinFunctionType) and not isinstance(cls, enum.EnumMeta)
    return not cls.__flags__ & HEAP_TYPE or bool(cls.__flags__ & SEALED_TYPE) or own_constructor


def namespace(module: object) -> dict[str, Any]:
    found: dict[str, Any] = object.__getattribute__(module, "__dict__")
    return found


def is_own(module: object) -> bool:
    """Report whether a module is the project's, or one of its tests."""
    path = namespace(module).get("__file__") if kind_of(type(module)) is Kind.MODULE else None
    return isinstance(path, str) and file_of(path) is not None


def contents(subject: Any) -> list[Any]:
    """Return what an object refers to. A dict gives its keys, then its values."""
    if type(subject) is dict:
        return [*subject, *subject.values()]
    if type(subject) is types.FunctionType:
        return [subject.__closure__, subject.__defaults__, subject.__kwdefaults__, subject.__dict__]
    if type(subject).__dictoffset__:
        # Some versions make an object's dict only when asked, which would look like a change.
        with contextlib.suppress(Exception):
            object.__getattribute__(subject, "__dict__")
    found = gc.get_referents(subject)
    return [*found, *dict.keys(subject)] if issubclass(type(subject), dict) else found


def hidden_state(subject: Any) -> object:
    """Return the state of a native object, or None if it can't be read."""
    cls = type(subject)
    with contextlib.suppress(Exception):
        if issubclass(cls, (io.StringIO, io.BytesIO)):
            return "closed" if subject.closed else (subject.getvalue(), subject.tell())
        if issubclass(cls, io.IOBase) and cls.__module__ != "builtins":
            return "closed" if subject.closed else subject.tell() if subject.readable() and not subject.writable() else "open"
        if cls.__module__ == "_thread":
            return repr(subject).partition(" ")[0]
        if cls is types.GeneratorType:
            return subject.gi_frame.f_lasti if subject.gi_frame else "done"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return hash(pickle.dumps(subject))
    return None

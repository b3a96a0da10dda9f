"""Turns Python's values into cupel's, and back."""

from __future__ import annotations

import contextlib
import enum
import functools
import importlib
import itertools
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import project

Value = dict[str, Any]
OPAQUE: Value = {"kind": "opaque"}
LONGEST_TEXT, LONGEST_LIST, MOST_VIEWS, DEEPEST = 2000, 100, 24, 6
SEQUENCES: dict[type, str] = {list: "list", tuple: "tuple", set: "set"}
FORMS: dict[str, str] = {
    "__eq__": "$0 == $1", "__ne__": "$0 != $1", "__lt__": "$0 < $1", "__le__": "$0 <= $1", "__gt__": "$0 > $1", "__ge__": "$0 >= $1",
    "__add__": "$0 + $1", "__sub__": "$0 - $1", "__mul__": "$0 * $1", "__truediv__": "$0 / $1", "__floordiv__": "$0 // $1",
    "__mod__": "$0 % $1", "__and__": "$0 & $1", "__or__": "$0 | $1", "__neg__": "-$0", "__contains__": "$1 in $0",
    "__getitem__": "$0[$1]", "__len__": "len($0)", "__iter__": "list($0)", "__next__": "next($0)", "__str__": "str($0)",
    "__repr__": "repr($0)", "__bool__": "bool($0)", "__int__": "int($0)", "__float__": "float($0)", "__abs__": "abs($0)",
}  # fmt: skip
"""How a test would call each special method."""

ARGUMENTS: dict[str, Callable[[Any], tuple[Any, ...] | None]] = {
    "builtins.range": lambda r: (r.start, r.stop, r.step)[: 2 if r.step == 1 else 3],
    "builtins.slice": lambda s: (s.start, s.stop, s.step)[: 2 if s.step is None else 3],
    "builtins.frozenset": lambda s: (set(s),),
    "builtins.bytearray": lambda b: (bytes(b),),
    "collections.OrderedDict": lambda d: (dict(d),),
    "datetime.date": lambda d: (d.year, d.month, d.day),
    "datetime.datetime": lambda d: None if d.tzinfo else (*d.timetuple()[:6], d.microsecond)[: 7 if d.microsecond else 6],
    "datetime.timedelta": lambda d: (d.days, d.seconds, d.microseconds)[: 3 if d.microseconds else 2],
    "decimal.Decimal": lambda d: (str(d),),
    "fractions.Fraction": lambda f: (f.numerator, f.denominator),
}
"""What gives each of these classes an equal object."""


def text(string: str) -> Value:
    return {"kind": "string", "text": string}


def encode(thing: Any, other: Callable[[Any, int], Value], depth: int = 0) -> Value:
    """Write plain data, and leave all else to a function."""
    kind = type(thing)
    if thing is None:
        return {"kind": "null"}
    if kind is bool:
        return {"kind": "bool", "text": str(thing).lower()}
    if kind is int:
        return {"kind": "int", "text": str(thing)} if thing.bit_length() < 400 else OPAQUE
    if kind is float:
        return {"kind": "float", "text": {"nan": "NaN", "inf": "+Inf", "-inf": "-Inf"}.get(repr(thing), repr(thing))}
    if kind in (str, bytes) and len(thing) <= LONGEST_TEXT:
        return text(thing) if kind is str else {"kind": "bytes", "text": thing.decode("latin-1")}
    if depth > DEEPEST:
        return OPAQUE
    if kind in SEQUENCES and len(thing) <= LONGEST_LIST:
        items = [encode(item, other, depth + 1) for item in thing]
        return {"kind": SEQUENCES[kind], "items": sorted(items, key=repr) if kind is set else items}
    if kind is dict and len(thing) <= LONGEST_LIST:
        keys = [encode(key, written, depth + 1) for key in thing]
        return {"kind": "map", "keys": keys, "items": [encode(item, other, depth + 1) for item in thing.values()]}
    return other(thing, depth)


def written(thing: Any, depth: int) -> Value:
    """Write what is no plain data, but has an expression."""
    kind = type(thing)
    if isinstance(thing, enum.Enum) and (name := project.name_of(kind)) and str(thing.name).isidentifier():
        return {"kind": "name", "module": name["module"], "text": f"{name['text']}.{thing.name}"}
    if isinstance(thing, (type, types.FunctionType, types.BuiltinFunctionType)) and (name := project.name_of(thing)):
        return {"kind": "name", **name}
    is_record = isinstance(thing, tuple) and hasattr(kind, "_fields")
    arguments = tuple(thing) if is_record else ARGUMENTS.get(project.type_name(kind), lambda _: None)(thing)
    if arguments is not None and (name := project.name_of(kind)):
        return {"kind": "call", **name, "items": [encode(argument, written, depth + 1) for argument in arguments]}
    return OPAQUE


def is_literal(value: Value) -> bool:
    return value["kind"] not in ("object", "opaque") and all(map(is_literal, value.get("items", []) + value.get("keys", [])))


def describe(thing: Any, depth: int = 0) -> Value:
    """Write a result: as it is if that can be done, else as what a test could see of it."""
    value = encode(thing, written)
    if is_literal(value) or depth > 2:
        return value
    forms, items = [], []
    for form, look in itertools.islice(views(thing), MOST_VIEWS):
        with contextlib.suppress(Exception):
            items.append(describe(look(), depth + 1))
            forms.append(text(form))
    return {"kind": "object", "keys": forms, "items": items}


def views(thing: Any) -> Iterator[tuple[str, Callable[[], Any]]]:
    kind = type(thing)
    if isinstance(thing, Iterator):
        # Reading uses it up, so there can be no other view.
        yield "list($0)", lambda: short(list(itertools.islice(thing, LONGEST_LIST + 1)))
        return
    if kind in (list, tuple, dict, set, str, bytes):
        yield "len($0)", lambda: len(thing)
        keys = [key for key in thing if type(key) in (str, int)] if kind is dict else range(len(thing) if kind in (list, tuple) else 0)
        yield from ((f"$0[{key!r}]", functools.partial(thing.__getitem__, key)) for key in keys)
        return
    if not callable(thing) or project.is_own(kind):
        if kind.__str__ is not object.__str__:  # type: ignore[comparison-overlap]
            yield "str($0)", lambda: str(thing)
        if isinstance(thing, (Mapping, list, tuple)):
            whole: Any = dict if isinstance(thing, Mapping) else list
            yield f"{whole.__name__}($0)", lambda: whole(thing)
        for name in attributes(thing):
            yield f"$0.{name}", functools.partial(getattr, thing, name)
        if project.is_own(kind.__repr__):
            yield "repr($0)", lambda: repr(thing)
    yield "type($0).__name__", lambda: kind.__name__


def short(items: list[Any]) -> list[Any]:
    if len(items) > LONGEST_LIST:
        raise OverflowError
    return items


def attributes(thing: Any) -> list[str]:
    return [name for name in (*getattr(thing, "__dict__", ()), *properties(type(thing))) if name[:1] != "_" and name.isidentifier()]  # type: ignore[arg-type]


@functools.lru_cache(maxsize=1000)
def properties(kind: type) -> list[str]:
    owners = [owner for owner in kind.__mro__ if project.is_own(owner)]
    return [name for owner in owners for name, member in vars(owner).items() if isinstance(member, (property, types.MemberDescriptorType))]


class Unbuildable(BaseException):
    """A case names something that is not there."""


@functools.cache
def function_of(form: str) -> Any:
    return eval("lambda _0=None, _1=None: " + form.replace("$", "_"), {})


def resolve(value: Value) -> Any:
    name = value.get("module") or "builtins"
    try:
        return functools.reduce(getattr, value["text"].split("."), sys.modules.get(name) or importlib.import_module(name))
    except (AttributeError, ImportError) as error:
        raise Unbuildable from error


def apply(value: Value, items: list[Any]) -> Any:
    """Make a call whose items have been built."""
    first_named = len(items) - len(value.get("keys", ()))
    named = {key.get("text", ""): item for key, item in zip(value.get("keys", ()), items[first_named:])}
    if value["kind"] == "form":
        return function_of(value["text"])(*items)
    if value["kind"] == "method":
        return getattr(items[0], value["text"])(*items[1:first_named], **named)
    return resolve(value)(*items[:first_named], **named)


BUILDERS: dict[str, Callable[[str, list[Any]], Any]] = {
    "null": lambda *_: None,
    "bool": lambda string, _: string == "true",
    "int": lambda string, _: int(string),
    "float": lambda string, _: float(string),
    "string": lambda string, _: string,
    "bytes": lambda string, _: string.encode("latin-1"),
    "list": lambda _, items: items,
    "tuple": lambda _, items: tuple(items),
    "set": lambda _, items: set(items),
}


def build(value: Value, results: list[Any]) -> Any:
    kind, items = value["kind"], [build(item, results) for item in value.get("items", ())]
    try:
        if kind in BUILDERS:
            return BUILDERS[kind](value.get("text", ""), items)
        if kind == "ref":
            return results[value.get("step", 0)]
        if kind == "map":
            return dict(zip((build(key, results) for key in value.get("keys", ())), items))
        return resolve(value) if kind == "name" else apply(value, items)
    except Exception as error:
        raise Unbuildable from error

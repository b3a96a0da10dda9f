"""Tells how the state that tests share differs from what it was.

That state is all that the project's and the tests' modules reach, what they can name of other
modules, and the settings of the process that the calls in the module calls can change or read.
"""

from __future__ import annotations

import contextvars
import decimal
import gc
import itertools
import locale
import logging
import operator
import os
import random
import re
import sys
import threading
import types
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

from .objects import VALUES, Kind, contents, hidden_state, is_own, kind_of, namespace
from .surfaces import nameable, names_in, runs_unseen

CHUNK = 64
MOST_KNOWN, MOST_NEW = 500_000, 30_000
VOLATILE = {"last_type", "last_value", "last_traceback", "last_exc", "path_importer_cache"}
# The modules warnings and unittest keep these in the project's modules and test classes.
BOOKKEEPING = {"__warningregistry__", "tearDown_exceptions"}


class UnreadableError(Exception):
    """Some state can't be read, or there is too much."""


class Chunk:
    """Some mutable objects and what they held. Checking them takes a few calls into C."""

    def __init__(self, objects: list[Any]) -> None:
        self.objects = objects
        self.dicts = [each for each in objects if type(each) is dict]
        self.held = [contents(each) for each in objects]
        self.flat = self.flatten()

    def flatten(self) -> list[Any]:
        flat = gc.get_referents(*self.objects)
        flat.extend(itertools.chain.from_iterable(self.dicts))
        return flat

    def changed(self) -> Iterator[tuple[Any, list[Any], list[Any]]]:
        if not identical(self.flat, self.flatten()):
            for subject, before in zip(self.objects, self.held):
                if not identical(before, now := contents(subject)):
                    yield subject, before, now


def identical(one: list[Any], other: list[Any]) -> bool:
    return len(one) == len(other) and all(map(operator.is_, one, other))


class Snapshot:
    """Known objects are described by their address, so descriptions compare only among forks of one process."""

    def __init__(self, *, with_random: bool) -> None:
        self.with_random = with_random
        self.known: dict[int, Any] = {}
        self.watched: list[Any] = []
        self.natives: list[tuple[Any, object]] = []
        self.surfaces: set[int] = set()
        self.callables: list[Any] = []
        self.own_names = {name for name, module in sys.modules.items() if is_own(module)}
        self.new: dict[int, tuple[int, Any]] = {}
        self.assigned: set[tuple[int, str, int]] = set()
        """The variables that differed at the last look: where each is, its name, and what it holds."""
        self.names = {"sys", "builtins"}
        """All that the project's code could use as a name."""

        self.watch_surfaces(self.walk([sys.modules[name] for name in sorted(self.own_names)]))
        self.chunks = [Chunk(self.watched[start : start + CHUNK]) for start in range(0, len(self.watched), CHUNK)]
        self.settings, self.variables = self.read_settings(), context_variables()
        self.complete = len(self.known) < MOST_KNOWN and all(state is not None for _, state in self.natives)
        self.complete = self.complete and not any(map(runs_unseen, self.callables))

    def walk(self, pending: list[Any]) -> list[Any]:
        """Learn all that these objects reach, and return the modules and classes of others on the way."""
        imported = []
        self.known.update({id(shared): shared for shared in (vars(sys.modules["builtins"]), sys.modules)})
        while pending and len(self.known) < MOST_KNOWN:
            subject = pending.pop()
            kind = kind_of(type(subject))
            if kind is Kind.VALUE or id(subject) in self.known:
                continue
            self.known[id(subject)] = subject
            if type(subject) is types.FunctionType and subject.__globals__.get("__name__") in self.own_names:
                self.names.update(names_in(subject.__code__))
            if kind in (Kind.CLASS, Kind.NATIVE):
                self.callables.append(subject)
            if kind in (Kind.MODULE, Kind.CLASS) and not self.is_open(subject, kind):
                imported.append(subject)
            elif self.is_open(subject, kind):
                pending += contents(subject)
                if kind in (Kind.MUTABLE, Kind.NATIVE):
                    self.watched.append(subject)
                if kind is Kind.NATIVE:
                    self.natives.append((subject, hidden_state(subject)))
        return imported

    def is_open(self, subject: Any, kind: Kind) -> bool:
        if kind is Kind.CLASS:
            return type.__getattribute__(subject, "__dict__").get("__module__") in self.own_names
        return is_own(subject) if kind is Kind.MODULE else kind is not Kind.FIXED

    def watch_surfaces(self, imported: list[Any]) -> None:
        surfaces: dict[int, Any] = {id(sys.modules): sys.modules}
        for subject in nameable(imported, self.names):
            kind = kind_of(type(subject))
            if kind is Kind.MUTABLE and (id(subject) not in self.known or subject is vars(sys.modules["builtins"])):
                surfaces[id(subject)] = subject
            elif kind in (Kind.CLASS, Kind.NATIVE):
                self.callables.append(subject)
            if type(subject) is decimal.Context:
                self.natives.append((subject, hidden_state(subject)))
        self.surfaces.update(surfaces)
        self.watched += surfaces.values()
        self.known.update(surfaces)
        self.known.update((id(held), held) for surface in surfaces.values() for held in contents(surface))

    def read_settings(self) -> list[Any]:
        return [
            [pair for pair in os.environ.items() if pair[0] != "PYTEST_CURRENT_TEST"],
            os.getcwd(),
            sys.getrecursionlimit(),
            locale.setlocale(locale.LC_ALL),
            (
                logging.root.level,
                logging.root.manager.disable,
                sum(type(each).__module__ != "_pytest.logging" for each in logging.root.handlers),
            ),
            hash(random.getstate()) if self.with_random else None,
            repr(decimal.getcontext()),
        ]

    def differences(self, extra: Iterable[Any]) -> list[object]:
        """Describe what has changed, and these other objects. It is empty if there is nothing."""
        if threading.active_count() > 1:
            raise UnreadableError("a thread is running")
        self.new, self.assigned = {}, set()
        found: list[object] = []
        weak: list[tuple[weakref.ref[Any], Any]] = []
        for subject, before, now in itertools.chain.from_iterable(chunk.changed() for chunk in self.chunks):
            if type(subject) is dict:
                entries = self.changed_entries(subject, before)
                self.assigned.update((id(subject), key, id(value)) for key, value in entries if type(key) is str)
                weak += [entry for entry in entries if type(entry[0]) is weakref.ref]
                now = [entry for entry in entries if type(entry[0]) is not weakref.ref]
                found += [id(subject), *self.describe(now)] if now else []
            elif len(before) != len(now) or not all(map(is_same, before, now)):
                found += [id(subject), len(now), *self.describe(now)]
        found += [(id(subject), state) for subject, old in self.natives if (state := hidden_state(subject)) != old]

        settings, variables = self.read_settings(), context_variables()
        self.assigned.update((0, name, hash(value)) for name, value in set(settings[0]).symmetric_difference(self.settings[0]))
        found += [(old, setting) for old, setting in zip(self.settings, settings) if old != setting]
        found += self.describe([(key.name, value) for key, value in variables.items() if self.variables.get(key, key) is not value])
        found += self.describe(list(extra))
        # No test can look up an entry of a weak dictionary whose key it can't reach.
        return found + self.describe([(key(), value) for key, value in weak if id(key()) in self.known or id(key()) in self.new])

    def changed_entries(self, entries: dict[Any, Any], held: list[Any]) -> list[tuple[Any, Any]]:
        keys, values = held[: len(held) // 2], held[len(held) // 2 :]
        replaced, added, order = compare_entries(list(entries.items()), keys, values)
        if id(entries) in self.surfaces:
            # Importing another library's module changes nothing that a test could tell.
            return [entry for entry in replaced + [entry for entry in added if not is_foreign(entry[1])] if self.is_named(entry[0])]
        changed = [entry for entry in replaced + added if identity(entry[0]) not in BOOKKEEPING]
        return [*changed, ("order", order)] if order else changed

    def is_named(self, key: object) -> bool:
        """A library's private variables matter only if the project knows of them."""
        return not isinstance(key, str) or key in self.names or not (key.startswith("_") or key in VOLATILE)

    def describe(self, pending: list[Any]) -> list[object]:
        pending, words = pending[::-1], list[object]()
        while pending:
            subject = pending.pop()
            cls = type(subject)
            kind = kind_of(cls)
            if kind is Kind.VALUE:
                words.append(spell(subject))
            elif id(subject) in self.known:
                words.append(id(subject))
            elif id(subject) in self.new:
                words.append(("again", self.new[id(subject)][0]))
            else:
                self.new[id(subject)] = len(self.new), subject
                if kind is Kind.MODULE and is_own(subject):
                    self.own_names.add(namespace(subject)["__name__"])
                parts = contents(subject) if self.is_open(subject, kind) else []
                words.append((cls.__qualname__, len(parts), label(subject, kind)))
                pending += reversed(parts)
            if len(self.new) > MOST_NEW:
                raise UnreadableError("too many new objects")
        return words


def context_variables() -> dict[contextvars.ContextVar[Any], Any]:
    """The context of the module decimal is among the settings."""
    pairs = sorted(contextvars.copy_context().items(), key=lambda pair: pair[0].name)
    return {key: value for key, value in pairs if type(value).__module__ != "decimal"}


Entries = list[tuple[Any, Any]]


def compare_entries(now: Entries, keys: list[Any], values: list[Any]) -> tuple[Entries, Entries, list[object]]:
    """Return the entries of a dict that changed or went, those that are new, and the order of the old ones if that changed.

    Keys are compared by identity, since their own comparison may be the project's code.
    """
    if identical([key for key, _ in now[: len(keys)]], keys):
        return [entry for entry, old in zip(now, values) if entry[1] is not old and not is_same(old, entry[1])], now[len(keys) :], []
    before = {identity(key): value for key, value in zip(keys, values)}
    named = {identity(entry[0]): entry for entry in now}
    kept = [name for name in named if name in before]
    replaced: Entries = [(key, ...) for key in keys if identity(key) not in named]
    replaced += [named[name] for name in kept if not is_same(before[name], named[name][1])]
    added = [entry for name, entry in named.items() if name not in before]
    return replaced, added, [] if kept == [name for name in before if name in named] else kept


def identity(key: object) -> object:
    return key if type(key) is str else (key,) if type(key) is int else id(key)


def is_foreign(value: object) -> bool:
    return kind_of(type(value)) is Kind.MODULE and not is_own(value)


def is_same(one: Any, other: Any) -> bool:
    return one is other or (type(one) is type(other) and type(one) in (str, bytes, int) and one == other)


def spell(value: Any) -> object:
    """repr refuses a long integer, and shortens a pattern."""
    if type(value) is re.Pattern:
        return value.pattern, value.flags
    return hex(value) if type(value) is int else repr(value)


def label(subject: Any, kind: Kind) -> object:
    """Return what a new object holds beside the objects that it refers to."""
    cls = type(subject)
    if kind is Kind.NATIVE:
        if (state := hidden_state(subject)) is None:
            raise UnreadableError(cls.__qualname__)
        return state
    if kind is Kind.MODULE:
        return namespace(subject).get("__name__")
    if cls is types.FunctionType:
        return subject.__code__.co_filename, subject.__code__.co_firstlineno, subject.__qualname__
    if kind is Kind.CLASS or cls is types.BuiltinFunctionType:
        return subject.__module__, subject.__qualname__
    return [vars(base)["__repr__"](subject) for base in VALUES if issubclass(cls, base)]

"""Gives a plain test its fixtures, with as little of pytest's bookkeeping as makes no difference."""

from __future__ import annotations

import functools
import inspect
from types import FunctionType
from typing import Any

# pytest's other fixtures, such as capsys and tmp_path, rely on the hooks.
PLAIN_FIXTURES = ("_pytest.python", "_pytest.unittest", "_pytest.doctest", "_pytest.monkeypatch", "pytest_django.plugin",
                  "pytest_django.fixtures")  # fmt: skip
# These fixtures of pytest-django's are in every test, and do nothing unless it has their mark or fixture.
IDLE_WITHOUT = {
    "_django_db_marker": "django_db", "_django_set_urlconf": "urls", "_django_isolate_apps": "django_isolate_apps",
    "_template_string_if_invalid_marker": "ignore_template_errors", "_live_server_helper": "live_server",
}  # fmt: skip


@functools.cache
def is_plain(fixturedef: Any) -> bool:
    """Through `request` a fixture could reach any other, or mark the test."""
    module = str(getattr(fixturedef.func, "__module__", ""))
    return module in PLAIN_FIXTURES or not (module.startswith("_pytest.") or "request" in fixturedef.argnames)


@functools.cache
def is_simple(fixturedef: Any) -> bool:
    """Report whether a fixture is only a call, for each test anew."""
    function = fixturedef.func
    suspends = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
    return (
        fixturedef.scope == "function"
        and type(function) is FunctionType
        and not function.__code__.co_flags & suspends
        and not hasattr(function, "__wrapped__")
        and {"request", fixturedef.argname}.isdisjoint(fixturedef.argnames)
    )


class Needs:
    """What the tests of one function share."""

    def __init__(self, item: Any, *, heard: bool) -> None:
        """heard says that some plugin wants to know of each fixture."""
        info = item._fixtureinfo
        involved = [each for overriding in info.name2fixturedefs.values() for each in overriding]
        self.plain = "request" not in info.argnames and all(map(is_plain, involved)) and not hasattr(item.obj, "is_hypothesis_test")
        fixtures = {name: overriding[-1] for name, overriding in info.name2fixturedefs.items()}
        # pytest would pass each parameter through a fixture of its own.
        self.parameters = {name for name, each in fixtures.items() if each.func.__name__ == "get_direct_param_fixture_func"}
        self.idle = {name for name, each in fixtures.items() if name in IDLE_WITHOUT and each.func.__module__.startswith("pytest_django.")}
        self.lasting: dict[str, Any] = {}
        self.simple: dict[str, Any] = {}
        varies = set(getattr(getattr(item, "callspec", None), "params", ())) - self.parameters
        if not (heard or varies or any(fixtures[name].scope != "function" for name in self.parameters)):
            self.lasting = {name: each for name, each in fixtures.items() if each.scope != "function"}
            # pytest would call a fixture again for another that asks for it, or for a doctest.
            asked = {name for each in involved for name in each.argnames}
            if not hasattr(item, "dtest"):
                self.simple = {name: each for name, each in fixtures.items() if name not in asked and is_simple(each)}

    def fill(self, item: Any) -> None:
        for name in item.fixturenames:
            if name not in item.funcargs:
                item.funcargs[name] = self.value_of(name, item)

    def value_of(self, name: str, item: Any) -> object:
        if name in self.parameters:
            return item.callspec.params[name]
        if name in self.idle and IDLE_WITHOUT[name] not in item.fixturenames and not item.get_closest_marker(IDLE_WITHOUT[name]):
            return None
        if fixture := self.simple.get(name):
            return fixture.func(**{argument: self.value_of(argument, item) for argument in fixture.argnames})
        if name in self.lasting and (kept := self.lasting[name].cached_result) and kept[2] is None:
            return kept[0]
        return item._request.getfixturevalue(name)

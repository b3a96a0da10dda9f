"""Spares trials the work that pytest would do again and again, or only for a person to read."""

from __future__ import annotations

import contextlib
import functools
import importlib
import re
import warnings
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import pytest
from _pytest import fixtures
from _pytest.assertion import rewrite

from . import switch
from .failures import WORKSPACE
from .selection import function_of, name_of

# Plugins may ask for these by name, so they stay, and only hear of no test.
ONLOOKERS = ("terminalreporter", "lfplugin", "nfplugin")


def cache_rewritten_tests() -> None:
    """Rewriting their assertions is most of the time that collecting tests takes."""
    original = rewrite._rewrite_test
    # What comes before the code serves only to write a .pyc, which is off.
    vars(rewrite)["_rewrite_test"] = lambda path, config: (
        None,
        switch.compiled(path.read_bytes(), str(path), "test", lambda: original(path, config)[1]),
    )


def spare_search_for_fixtures() -> None:
    """Looking through its own plugins for fixtures is a third of the time that pytest takes to start."""
    if pytest.version_tuple < (8, 4):
        return
    original = fixtures.FixtureManager.pytest_plugin_registered

    def pytest_plugin_registered(self: Any, plugin: Any, plugin_name: str) -> None:
        holders: Any = [plugin] if isinstance(plugin, ModuleType) else type(plugin).__mro__
        known = (plugin.__name__ if isinstance(plugin, ModuleType) else type(plugin).__module__).startswith(("_pytest.", "_cupel."))
        if not known or any(fixtures.FixtureFunctionDefinition in map(type, vars(holder).values()) for holder in holders):
            original(self, plugin, plugin_name)

    setattr(fixtures.FixtureManager, "pytest_plugin_registered", pytest_plugin_registered)  # noqa: B010


def import_ahead(modules: list[str]) -> None:
    """Import once the standard modules that tests would import in each trial."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in modules:
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def compiled_patterns() -> list[tuple[str, int]]:
    return [(key[1], int(key[2])) for key in getattr(re, "_cache", ()) if key[0] is str and key[1].isascii()]


def compile_ahead(patterns: list[tuple[str, int]]) -> None:
    """Fill the cache of the module re, but leave a pattern that warns to the test that may expect it."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for pattern, flags in patterns:
            with contextlib.suppress(Exception):
                re.compile(pattern, flags)


class Narrowing:
    """Collects only what a trial runs. A function's parameters can make thousands of tests."""

    def __init__(self, deselected: list[str]) -> None:
        self.deselected = set(deselected)
        self.narrow([])

    def narrow(self, tests: list[str]) -> None:
        self.functions = set(map(function_of, tests))
        files = {Path(WORKSPACE, test.partition("::")[0]) for test in tests}
        self.paths = {path for file in files for path in (file, *file.parents)}
        self.names = {path.name for path in self.paths}

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if not self.paths or collection_path.name == "__init__.py":
            return None
        may_match = collection_path.name in self.names or collection_path.is_symlink()
        return None if may_match and collection_path.resolve() in self.paths else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str, obj: object) -> list[pytest.Item] | None:
        if type(obj) is not FunctionType:
            return None
        function = f"{name_of(collector).removesuffix('::')}::{name}"
        return [] if function in self.deselected or (self.functions and function not in self.functions) else None


def trim(session: pytest.Session) -> None:
    """Call this once the tests are collected."""
    hook = session.config.hook
    for caller in (hook.pytest_runtest_logstart, hook.pytest_runtest_logreport, hook.pytest_runtest_logfinish):
        for implementation in caller.get_hookimpls():
            if implementation.plugin_name in ONLOOKERS:
                setattr(implementation, "function", ignore)  # noqa: B010
    # Which conftest.py applies to a file is settled by now.
    vars(session)["gethookproxy"] = functools.cache(session.gethookproxy)
    for item in session.items:
        # Formatting a traceback takes longer than many a test.
        vars(item).update(repr_failure=brief, _repr_failure_py=brief)


def look_up_ahead(session: pytest.Session) -> None:
    """Fill pytest's caches before a fork, so that each fork need not."""
    for item in session.items:
        _ = item.location, item.ihook


def ignore(*_: object) -> None:
    pass


def brief(excinfo: pytest.ExceptionInfo[BaseException], *_: object, **__: object) -> str:
    return excinfo.typename

"""Spares trials the work that pytest would do again and again, or only for a person to read."""

from __future__ import annotations

import functools
import sys
from collections.abc import Generator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import pytest
from _pytest import fixtures
from _pytest.assertion import rewrite
from _pytest.reports import CollectReport

from .. import switch
from ..failures import WORKSPACE
from ..names import function_of
from .direct import has_only_known
from .options import VERSION
from .selection import name_of, path_of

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
    if VERSION < (8, 4):
        return
    original = fixtures.FixtureManager.pytest_plugin_registered

    def pytest_plugin_registered(self: Any, plugin: Any, plugin_name: str) -> None:
        holders: Any = [plugin] if isinstance(plugin, ModuleType) else type(plugin).__mro__
        known = (plugin.__name__ if isinstance(plugin, ModuleType) else type(plugin).__module__).startswith(("_pytest.", "_cupel."))
        if not known or any(fixtures.FixtureFunctionDefinition in map(type, vars(holder).values()) for holder in holders):
            original(self, plugin, plugin_name)

    setattr(fixtures.FixtureManager, "pytest_plugin_registered", pytest_plugin_registered)  # noqa: B010


class Narrowing:
    """Collects only what a trial runs. A function's parameters can make thousands of tests."""

    def __init__(self, deselected: list[str]) -> None:
        self.deselected, self.function = set(deselected), ""
        self.narrow([])

    def narrow(self, tests: list[str]) -> None:
        self.tests, self.functions = set(tests), set(map(function_of, tests))
        self.classes = {name.rsplit("::", depth)[0] for name in self.functions for depth in range(name.count("::"))}
        files = {Path(WORKSPACE, test.partition("::")[0]) for test in tests}
        self.paths = {path for file in files for path in (file, *file.parents)}
        self.names = {path.name for path in self.paths}
        if tests and (doctest := sys.modules.get("doctest")):
            narrow_doctests(doctest, {test.partition("::")[2] for test in tests})

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if not self.paths or collection_path.name == "__init__.py":
            return None
        may_match = collection_path.name in self.names or collection_path.is_symlink()
        return None if may_match and collection_path.resolve() in self.paths else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str, obj: object) -> list[pytest.Item] | None:
        if type(obj) is not FunctionType and not isinstance(obj, type):
            return None
        self.function = f"{name_of(collector).removesuffix('::')}::{name}"
        return [] if self.function in self.deselected or (self.tests and self.function not in self.classes) else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        """A fork that was taken in the midst of collecting has its list of files already."""
        if self.paths and isinstance(collector, pytest.Module) and path_of(collector).name not in {*self.names, "__init__.py"}:
            return None if path_of(collector).is_symlink() else CollectReport(collector.nodeid, "passed", None, [])
        return None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_generate_tests(self, metafunc: Any) -> Generator[None, Any, None]:
        yield
        if self.tests:
            # Where a plugin or cupel renames tests, all stay.
            wanted = [call for call in metafunc._calls if f"{self.function}[{call.id}]" in self.tests]
            if len(wanted) == sum(function_of(test) == self.function for test in self.tests) > 0:
                metafunc._calls = wanted


if VERSION < (7,):
    # Its hook has other parameters.
    del Narrowing.pytest_ignore_collect


def spare_reordering() -> None:
    """Only the parameters of wide fixtures change the order, but pytest takes long to find that there are none."""
    original = fixtures.reorder_items

    def reorder_items(items: Any) -> Any:
        scopes = (scope for item in items for scope in getattr(getattr(item, "callspec", None), "_arg2scope", {}).values())
        return original(items) if any(scope.value != "function" for scope in scopes) else list(items)

    if VERSION >= (7,):
        vars(fixtures)["reorder_items"] = reorder_items


def narrow_doctests(doctest: Any, names: set[str]) -> None:
    """pytest parses every docstring of a module, which takes longer than to import it."""
    original = doctest.DocTestFinder._find

    def find(finder: Any, found: Any, subject: Any, name: str, *more: Any) -> None:
        if type(finder).__module__ != "_pytest.doctest" or any(f"{wanted}.".startswith(f"{name}.") for wanted in names):
            original(finder, found, subject, name, *more)

    doctest.DocTestFinder._find = find


def trim(session: pytest.Session) -> None:
    """Call this once the tests are collected."""
    hook = session.config.hook
    for caller in (hook.pytest_runtest_logstart, hook.pytest_runtest_logreport, hook.pytest_runtest_logfinish):
        for implementation in caller.get_hookimpls():
            if implementation.plugin_name in ONLOOKERS:
                setattr(implementation, "function", ignore)  # noqa: B010
    # Which conftest.py applies to a file is settled by now.
    vars(session)["gethookproxy"] = functools.cache(session.gethookproxy)
    spare_subtest_reports(session)
    for item in session.items:
        # Formatting a traceback takes longer than many a test.
        vars(item).update(repr_failure=brief, _repr_failure_py=brief)


def spare_subtest_reports(session: pytest.Session) -> None:
    """Those that pass need none, unless a plugin reads it."""
    for item in session.items if has_only_known(session.config, "runtest_logreport", "runtest_makereport") else ():
        if hasattr(item, "addSubTest"):
            vars(item)["addSubTest"] = functools.partial(report_if_failed, item.addSubTest)


def report_if_failed(report: Any, case: object, subtest: object, failure: object) -> None:
    if failure is not None:
        report(case, subtest, failure)


def look_up_ahead(session: pytest.Session) -> None:
    """Fill pytest's caches before a fork, so that each fork need not."""
    for item in session.items:
        _ = item.location, item.ihook


def ignore(*_: object) -> None:
    pass


def brief(excinfo: pytest.ExceptionInfo[BaseException], *_: object, **__: object) -> str:
    return excinfo.typename

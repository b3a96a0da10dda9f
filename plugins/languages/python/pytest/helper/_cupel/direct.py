"""Runs a plain test with pytest's own steps, but without the hooks and reports between them.

Those take longer than a small test does. A test is plain if nothing could tell the difference.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Literal

import pytest
from _pytest import logging, runner, skipping, threadexception, unraisableexception

BYPASSED = ("setup", "call", "teardown", "logstart", "logreport", "logfinish", "makereport")
# Hypothesis's plugin only looks at other tests than its own.
KNOWN_PLUGINS = ("_pytest.", "_cupel.", "_hypothesis_pytestplugin")
NEEDED_PLUGINS = ("capturemanager", "logging-plugin", "skipping", "threadexception", "unraisableexception")
PLAIN_ITEMS = ("_pytest.python.Function", "_pytest.unittest.TestCaseFunction", "_pytest.doctest.DoctestItem")
# pytest's other fixtures, such as capsys and tmp_path, rely on the hooks.
PLAIN_FIXTURES = ("_pytest.python", "_pytest.unittest", "_pytest.doctest", "_pytest.monkeypatch")


def is_possible(config: pytest.Config) -> bool:
    if pytest.version_tuple < (8, 4):
        return False
    hooks = [each for name in BYPASSED for each in getattr(config.hook, f"pytest_runtest_{name}").get_hookimpls()]
    hooks += config.hook.pytest_exception_interact.get_hookimpls()
    hooks += [each for each in config.hook.pytest_runtest_protocol.get_hookimpls() if not (each.wrapper or each.hookwrapper)]
    return (
        all(map(config.pluginmanager.has_plugin, NEEDED_PLUGINS))
        and all(str(each.function.__module__).startswith(KNOWN_PLUGINS) for each in hooks)
        and not config.option.setuponly
    )


@functools.cache
def is_plain_fixture(fixturedef: Any) -> bool:
    """Through `request` a fixture could reach any other, or mark the test."""
    module = str(getattr(fixturedef.func, "__module__", ""))
    return module in PLAIN_FIXTURES or not (module.startswith("_pytest.") or "request" in fixturedef.argnames)


def is_plain(item: Any) -> bool:
    if f"{type(item).__module__}.{type(item).__name__}" not in PLAIN_ITEMS or "xfail" in item.keywords:
        return False
    needs = item._fixtureinfo
    return (
        "request" not in needs.argnames
        and all(is_plain_fixture(each) for overriding in needs.name2fixturedefs.values() for each in overriding)
        and not hasattr(item.obj, "is_hypothesis_test")
    )


def give_parameters(item: Any) -> None:
    """pytest would pass each through a fixture of its own."""
    for name, value in item.callspec.params.items() if hasattr(item, "callspec") else ():
        if item._fixtureinfo.name2fixturedefs[name][-1].func.__name__ == "get_direct_param_fixture_func":
            item.funcargs[name] = value


def passes(item: Any, when: Literal["setup", "call", "teardown"], *steps: Callable[[Any], object]) -> bool:
    def take_steps() -> None:
        for step in (*steps, unraisableexception.pytest_runtest_call, threadexception.pytest_runtest_call):
            step(item)

    call = pytest.CallInfo.from_call(take_steps, when, reraise=(pytest.exit.Exception, KeyboardInterrupt))
    # unittest's failures wait in the item.
    if call.excinfo is None and not getattr(item, "_excinfo", None):
        return True
    report = item.ihook.pytest_runtest_makereport(item=item, call=call)
    item.ihook.pytest_runtest_logreport(report=report)
    return bool(report.passed)


class Direct:
    def __init__(self) -> None:
        self.plain: set[pytest.Item] = set()
        self.wanted = False

    def look_at(self, session: pytest.Session) -> None:
        """Call this once the tests are collected."""
        self.plain = set(filter(is_plain, session.items)) if is_possible(session.config) else set()
        self.capture: Any = session.config.pluginmanager.getplugin("capturemanager")
        self.logs: Any = session.config.pluginmanager.getplugin("logging-plugin")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: Any, nextitem: pytest.Item | None) -> bool | None:
        if not (self.wanted and item in self.plain):
            return None
        item.stash[logging.caplog_records_key] = {}
        with self.capture.item_capture("call", item), self.logs._runtest_for(item, "call"):
            if passes(item, "setup", skipping.pytest_runtest_setup, give_parameters, runner.pytest_runtest_setup):
                passes(item, "call", runner.pytest_runtest_call)
            following = None if item.session.shouldfail or item.session.shouldstop else nextitem
            passes(item, "teardown", functools.partial(runner.pytest_runtest_teardown, nextitem=following))
        item._request, item.funcargs = False, None
        return True

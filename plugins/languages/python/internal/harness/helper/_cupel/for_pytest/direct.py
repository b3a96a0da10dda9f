"""Runs a plain test with pytest's own steps, but without the hooks and reports between them.

Those take longer than a small test does. A test is plain if nothing could tell the difference.
"""

from __future__ import annotations

import contextlib
import functools
import sys
import warnings
from collections.abc import Callable
from typing import Any, Literal

import pytest
from _pytest import logging, runner
from _pytest.warnings import catch_warnings_for_item

from .. import events, failures
from . import options
from .needs import Needs
from .recorder import Recorder

Step = Callable[[Any], object]

PHASES = ("setup", "call", "teardown")
BYPASSED = ("runtest_protocol", "runtest_logstart", "runtest_logreport", "runtest_logfinish", "runtest_makereport",
            "exception_interact", "warning_recorded", "assertion_pass", "runtestloop")  # fmt: skip
# Hypothesis's plugin only looks at other tests than its own.
KNOWN_PLUGINS = ("_pytest.", "_cupel.", "_hypothesis_pytestplugin")
NEEDED_PLUGINS = ("capturemanager", "logging-plugin", "threadexception", "unraisableexception", "warnings")
PLAIN_ITEMS = ("_pytest.python.Function", "_pytest.unittest.TestCaseFunction", "_pytest.doctest.DoctestItem")
SPECIAL_MARKS = {"xfail", "filterwarnings"}


def is_known(implementation: Any) -> bool:
    return str(implementation.function.__module__).startswith(KNOWN_PLUGINS)


def is_wrapper(implementation: Any) -> bool:
    return bool(implementation.hookwrapper or getattr(implementation, "wrapper", False))


def has_only_known(config: pytest.Config, *hooks: str) -> bool:
    return all(is_known(each) for name in hooks for each in getattr(config.hook, f"pytest_{name}").get_hookimpls())


def is_possible(config: pytest.Config) -> bool:
    phases = [each for name in PHASES for each in getattr(config.hook, f"pytest_runtest_{name}").get_hookimpls()]
    return (
        options.VERSION >= (8, 4)
        and all(map(config.pluginmanager.has_plugin, NEEDED_PLUGINS))
        and has_only_known(config, *BYPASSED)
        and all(is_known(each) or (not is_wrapper(each) and tuple(each.argnames) == ("item",)) for each in phases)
        and not (config.option.setuponly or config.option.collectonly or options.counts_warnings(config))
        and not float(config.getini("faulthandler_timeout") or 0 if config.pluginmanager.has_plugin("faulthandler") else 0)
    )


class Direct:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.needs: dict[int, Needs] = {}
        self.steps: dict[object, list[list[Step]]] = {}
        self.plain: dict[pytest.Item, tuple[bytes, list[list[Step]], Needs]] = {}
        self.possible = False

    def look_at(self, session: pytest.Session) -> None:
        """Call this once the tests are collected."""
        config = session.config
        self.possible = is_possible(config)
        if not self.possible:
            return
        self.fixtures_heard = not has_only_known(config, "fixture_setup", "fixture_post_finalizer")
        self.capture: Any = config.pluginmanager.getplugin("capturemanager")
        self.logs: Any = config.pluginmanager.getplugin("logging-plugin")
        with catch_warnings_for_item(config, config.hook, "runtest", None):
            self.filters = list(warnings.filters)
        for item in session.items:
            if f"{type(item).__module__}.{type(item).__name__}" in PLAIN_ITEMS:
                self.look_at_test(item)

    def look_at_test(self, item: Any) -> None:
        if id(item._fixtureinfo) not in self.needs:
            self.needs[id(item._fixtureinfo)] = Needs(item, heard=self.fixtures_heard)
        needs = self.needs[id(item._fixtureinfo)]
        if needs.plain and SPECIAL_MARKS.isdisjoint(mark.name for mark in item.iter_markers()):
            if item.parent not in self.steps:
                hooks = [getattr(item.ihook, f"pytest_runtest_{name}").get_hookimpls() for name in PHASES]
                self.steps[item.parent] = [[each.function for each in reversed(phase) if not is_wrapper(each)] for phase in hooks]
            self.plain[item] = events.encode(Started={"ID": self.recorder.ids[item]}), self.steps[item.parent], needs

    def run(self, session: pytest.Session, after_plain: Step | None = None) -> None:
        """Run the session's tests, up to a failure that should stop it."""
        items: list[Any] = session.items
        streams = None
        for item, following in zip(items, [*items[1:], None]):
            if item not in self.plain:
                streams = None
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            else:
                if not streams:
                    self.capture.resume_global_capture()
                    streams = sys.stdout, sys.stderr
                sys.stdout, sys.stderr = streams
                self.run_plain(item, following)
                if after_plain:
                    after_plain(item)
            if session.shouldfail or session.shouldstop:
                break
        self.capture.suspend_global_capture()

    def run_plain(self, item: Any, following: pytest.Item | None) -> None:
        started, (setup, call, teardown), needs = self.plain[item]
        events.log(started)
        self.recorder.result = {"Status": "passed"}
        item._request._fillfixtures = functools.partial(needs.fill, item)
        item.stash[logging.caplog_records_key] = {}
        with warnings.catch_warnings(record=True), self.logs._runtest_for(item, "call"):
            vars(warnings)["filters"][:] = self.filters
            if self.passes(item, "setup", setup):
                self.passes(item, "call", call)
            following = None if item.session.shouldfail or item.session.shouldstop else following
            end = functools.partial(runner.pytest_runtest_teardown, nextitem=following)
            self.passes(item, "teardown", [end if step.__module__ == runner.__name__ else step for step in teardown])
        item._request, item.funcargs = False, None
        events.ended(self.recorder.result)

    def passes(self, item: Any, when: Literal["setup", "call", "teardown"], steps: list[Step]) -> bool:
        raised: BaseException | None = None
        try:
            for step in steps:
                step(item)
        except BaseException as error:
            raised = error
        # unittest's failures wait in the item.
        waiting = getattr(item, "_excinfo", None)
        cause = waiting[0].value if waiting else raised
        if cause is None:
            return True
        if item.config.option.maxfail and is_failure(cause):
            if self.recorder.result["Status"] != "failed":
                self.recorder.result = {"Status": "failed", "Failure": failures.describe(cause)}
            item.session.testsfailed += 1
            item.session.shouldfail = "a test failed"
            return False
        report = item.ihook.pytest_runtest_makereport(item=item, call=pytest.CallInfo.from_call(lambda: throw(raised), when))
        item.ihook.pytest_runtest_logreport(report=report)
        return bool(report.passed)


def is_failure(error: BaseException) -> bool:
    """Only pytest's report can tell what a skip, an expected failure or a group of exceptions amounts to."""
    with contextlib.suppress(KeyError):
        if isinstance(error, sys.modules["unittest"].SkipTest):
            return False
    return (isinstance(error, Exception) and not hasattr(error, "exceptions")) or type(error) is pytest.fail.Exception


def throw(error: BaseException | None) -> None:
    if error:
        raise error

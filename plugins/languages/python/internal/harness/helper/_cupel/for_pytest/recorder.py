"""The pytest plugin that runs a selection of tests and logs how each ends."""

from __future__ import annotations

import contextlib
from collections.abc import Generator
from typing import Any

import pytest

from .. import failures, names
from ..events import emit
from ..request import Request
from . import options, selection


class Recorder:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.tests: dict[str, pytest.Item] = {}
        self.ids: dict[pytest.Item, str] = {}
        self.result: dict[str, Any] = {}
        self.positions: dict[str, int] = {}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, None]:
        options.neutralise(config, mutating=self.request.mutating, fail_fast=self.request.fail_fast)
        config.addinivalue_line("markers", "mutation_unsafe: cupel leaves this test out of mutation runs")
        if self.request.files:
            config.args, config.option.pyargs = selection.files_to_collect(self.request, config), False
        yield

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            failure = getattr(report, "cupel_failure", {"Kind": "crash", "Message": str(report.longrepr)})
            emit(Failure=failure)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo:
            emit(Failure=failures.describe(outcome.excinfo[1]))
            return
        report = outcome.get_result()
        if report.failed and getattr(report, "call", None) and report.call.excinfo:
            report.cupel_failure = failures.describe(report.call.excinfo.value)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.tests = names.identify(session.items, selection.name_of)
        if self.request.mutating:
            unsafe = self.request.unsafe
            self.tests = {test: item for test, item in self.tests.items() if not selection.is_unsafe(test, item, unsafe)}
        self.ids = {item: test for test, item in self.tests.items()}
        self.positions = {test: position for position, test in enumerate(self.tests)}
        done = set(self.request.done)
        session.items[:] = [item for item in self.pick(self.request.tests) if self.ids[item] not in done]

    def pick(self, tests: list[str]) -> list[pytest.Item]:
        """Return these tests, or all, in the suite's order."""
        if unknown := [test for test in tests if test not in self.tests]:
            emit(Unknown=unknown)
        known = sorted({test for test in tests if test in self.tests}, key=self.positions.__getitem__)
        return [self.tests[test] for test in (known if tests else self.tests)]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        test = self.ids.get(item, item.nodeid)
        emit(Started={"ID": test, **(selection.span(item) if self.request.trace or not self.request.woven else {})})
        self.result = {"Status": "passed", "Duration": 0}
        outcome = yield
        if outcome.excinfo and self.result["Status"] != "failed":
            self.result.update(Status="failed", Failure=failures.describe(outcome.excinfo[1]))
        emit(Ended=self.result)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo or not (report := outcome.get_result()).failed:
            return
        if not self.request.mutating and passed_unexpectedly(report, call):
            report.outcome, report.wasxfail = "skipped", "passed, but was expected to fail"
        elif call.excinfo:
            report.cupel_failure = failures.describe(call.excinfo.value)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.result["Duration"] = self.result.get("Duration", 0) + int(report.duration * 1e9)
        if self.result.get("Status") == "failed":
            return
        if report.failed and not hasattr(report, "wasxfail"):
            failure = getattr(report, "cupel_failure", None) or {"Kind": "assertion", "Message": str(report.longrepr)}
            self.result.update(Status="failed", Failure=failure)
        elif (report.skipped or hasattr(report, "wasxfail")) and not hasattr(report, "context"):
            # A subtest has a context. Skipping one does not skip the test.
            self.result["Status"] = "skipped"

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        with contextlib.suppress(Exception):
            emit(Failure=failures.describe(excinfo.value))


def passed_unexpectedly(report: pytest.TestReport, call: pytest.CallInfo[None]) -> bool:
    if call.excinfo is None:
        return str(report.longrepr).startswith("[XPASS")
    return isinstance(call.excinfo.value, pytest.fail.Exception) and str(call.excinfo.value).startswith("Unexpected success")

"""Logs how each test ends, beside whatever the project's runner does with that."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter_ns
from typing import Any

from .. import failures
from ..events import emit
from ..request import Request
from . import suites

HEARD = ("startTest", "stopTest", "addError", "addFailure", "addSubTest", "addSkip", "addExpectedFailure", "addUnexpectedSuccess")


class Recorder:
    """Its methods are those of a TestResult."""

    def __init__(self, request: Request, ids: dict[int, str]) -> None:
        self.request, self.ids = request, ids
        self.running: Any = None
        self.outcome: dict[str, Any] = {}
        self.began, self.failed = 0, False
        self.before_test: Callable[[], object] = object
        self.after_test: Callable[[Any], object] = id

    def listen_to(self, result: Any) -> None:
        self.result = result
        result.failfast = self.request.fail_fast
        for name in HEARD:
            if hasattr(result, name):
                setattr(result, name, both(getattr(self, name), getattr(result, name)))
        if self.request.woven and not self.request.trace:
            # Formatting a traceback takes longer than many a test.
            result._exc_info_to_string = lambda error, _: error[0].__name__

    def startTest(self, test: Any) -> None:
        self.before_test()
        lines = suites.span(test) if self.request.trace or not self.request.woven else {}
        emit(Started={"ID": self.ids.get(id(test)) or suites.name_of(test), **lines})
        self.running, self.outcome, self.began = test, {"Status": "passed"}, perf_counter_ns()

    def stopTest(self, test: Any) -> None:
        if test is self.running:
            emit(Ended={**self.outcome, "Duration": perf_counter_ns() - self.began})
            self.running = None
            self.after_test(test)

    def addError(self, _: Any, error: Any) -> None:
        self.fail(failures.describe(error[1]))

    addFailure = addError

    def addSubTest(self, test: Any, _: Any, error: Any) -> None:
        if error:
            self.addError(test, error)

    def addSkip(self, test: Any, _: Any = None) -> None:
        # Skipping a subtest does not skip the test.
        if test is self.running and self.outcome["Status"] != "failed":
            self.outcome["Status"] = "skipped"

    addExpectedFailure = addSkip

    def addUnexpectedSuccess(self, test: Any) -> None:
        if self.request.mutating:
            self.fail({"Kind": "assertion", "Message": "passed, but was expected to fail"})
        else:
            self.addSkip(test)

    def fail(self, failure: dict[str, Any]) -> None:
        """Outside a test, it is the failure of a class's or a module's fixture."""
        self.failed = True
        if self.running is None:
            emit(Failure=failure)
        elif self.outcome["Status"] != "failed":
            self.outcome = {"Status": "failed", "Failure": failure}
        if self.request.fail_fast:
            self.result.stop()


def both(first: Callable[..., object], second: Callable[..., object]) -> Callable[..., object]:
    def call(*arguments: Any) -> object:
        first(*arguments)
        return second(*arguments)

    return call

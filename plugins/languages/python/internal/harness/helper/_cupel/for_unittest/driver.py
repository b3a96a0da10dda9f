"""Takes over the running of a suite, whoever loaded it and whichever runner reports on it."""

from __future__ import annotations

import os
import sys
import unittest
from collections.abc import Callable
from typing import Any

import sitecustomize

from .. import failures, names
from ..events import emit
from ..request import Request, hide
from . import suites
from .django_runner import Django
from .recorder import Recorder


class Driver:
    """It serves the reference path. The fast path adds to its steps."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.django = Django(self.configured)
        self.running = False
        self.import_failures: dict[str, dict[str, Any]] = {}

    def configured(self) -> None:
        """The tests are loaded, and Django is about to make their databases."""

    def loaded(self, recorder: Recorder, tests: dict[str, Any]) -> None:
        """The tests are about to run."""

    def ran(self, recorder: Recorder) -> None:
        """So have the fixtures of their classes and modules."""

    def run(self, original: Callable[..., Any], suite: Any, result: Any, *more: Any, **named: Any) -> Any:
        if self.running:
            return original(suite, result, *more, **named)
        self.running = True
        hide()
        emit(Suite=True)
        found = list(suites.tests_in(suite))
        tests = names.identify((test for test in found if not suites.unloadable(test)), suites.name_of)
        if self.request.mutating:
            tests = {name: test for name, test in tests.items() if not names.is_among(name, self.request.unsafe)}
        recorder = Recorder(self.request, {id(test): name for name, test in tests.items()})
        for test in filter(suites.unloadable, found):
            self.report_unloadable(test, recorder)
        self.loaded(recorder, tests)
        suites.keep(suite, set() if recorder.failed and self.request.fail_fast else self.pick(tests))
        recorder.listen_to(result)
        try:
            original(suite, result, *more, **named)
        finally:
            self.running = False
        self.ran(recorder)
        return result

    def pick(self, tests: dict[str, Any]) -> set[int]:
        if unknown := [name for name in self.request.tests if name not in tests]:
            emit(Unknown=unknown)
        files, done = set(map(failures.file_of, self.request.files)), set(self.request.done)
        wanted = (name for name in self.request.tests or tests if name in tests and name not in done)
        if files and suites.load_examples(files):
            files |= {name.partition("::")[0] for name, test in tests.items() if hasattr(test, "_dt_test")}
        return {id(tests[name]) for name in wanted if not files or name.partition("::")[0] in files}

    def report_unloadable(self, test: Any, recorder: Recorder) -> None:
        module = str(suites.unloadable(test))
        if not self.request.files or any(file.endswith(os.sep + module.replace(".", os.sep) + ".py") for file in self.request.files):
            emit(Failure=self.import_failures.get(module) or failures.describe(test._exception))
            print(test._exception, file=sys.stderr)
            recorder.failed = True

    def note_import_failure(self, original: Callable[..., Any], module: str, *more: Any) -> Any:
        """unittest keeps only the text of the error."""
        if error := sys.exc_info()[1]:
            self.import_failures[module] = failures.describe(error)
        return original(module, *more)

    def load(self, original: Callable[..., Any], *arguments: Any) -> Any:
        self.django.fit()
        return original(*arguments)

    def take_over(self) -> None:
        wrap(unittest.TestSuite, "run", self.run)
        wrap(unittest.TestLoader, "loadTestsFromTestCase", self.load)
        wrap(unittest.loader, "_make_failed_import_test", self.note_import_failure)


def wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **named: wrapper(original, *arguments, **named))


def attach() -> None:
    emit(Loaded=True)
    request = Request.read()
    if request.woven:
        from .trials import FastDriver

        program = [word.replace(sitecustomize.WORKSPACE, "") for word in getattr(sys, "orig_argv", ["", *sys.argv])[1:]]
        FastDriver(request, program).take_over()
    else:
        Driver(request).take_over()

"""The pytest plugin that logs which mutants each test reaches, and how many loop steps it takes."""

from __future__ import annotations

import builtins
import itertools
import operator
import sys
from collections.abc import Generator
from typing import Any

import pytest

from . import reach
from .events import emit
from .probe import is_shared
from .switch import numbers


class Tracer:
    def __init__(self) -> None:
        self.steps = itertools.repeat(True, sys.maxsize)
        self.early = set(reach.take())
        self.in_test: set[int] = set()
        self.shared: set[int] = set()
        """The sites reached outside any test, or in a fixture that tests share."""
        self.fixtures: dict[Any, Any] = {}
        """The values of the shared fixtures that are set up."""
        vars(builtins)["_cupel_step"] = self.steps.__next__
        reach.sites.remember = True

    def steps_taken(self) -> int:
        return sys.maxsize - operator.length_hint(self.steps)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self) -> Generator[None, Any, None]:
        self.shared.update(reach.take())
        self.in_test, before = set(), self.steps_taken()
        yield
        self.in_test.update(reach.take())
        emit(Traced={"Reached": numbers(self.in_test), "Steps": self.steps_taken() - before}, Disturbs=self.disturbed())

    def disturbed(self) -> bool:
        return False

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        if not is_shared(fixturedef):
            yield
            return
        self.close_stretch(shared=False)
        outcome = yield
        self.close_stretch(shared=True)
        # Finalizers run last to first, so this one comes before the fixture's own.
        request.addfinalizer(lambda: self.close_stretch(shared=False))
        if not outcome.excinfo:
            self.fixtures[fixturedef] = outcome.get_result()

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef in self.fixtures:
            del self.fixtures[fixturedef]
            self.close_stretch(shared=True)

    def close_stretch(self, *, shared: bool) -> None:
        reached = reach.take()
        self.in_test.update(reached)
        if shared:
            self.shared.update(reached)

"""Logs which mutants each test reaches, and how many loop steps it takes."""

from __future__ import annotations

import builtins
import itertools
import operator
import sys
from typing import Any

from . import reach
from .events import emit
from .switch import numbers


class Tracer:
    def __init__(self) -> None:
        self.steps = itertools.repeat(True, sys.maxsize)
        self.before = 0
        self.in_test: set[int] = set()
        self.shared: set[int] = set()
        """The sites reached outside any test, or in a fixture that tests share."""
        self.fixtures: dict[Any, Any] = {}
        """The values of the shared fixtures that are set up."""
        self.start()
        vars(builtins)["_cupel_step"] = self.steps.__next__
        reach.sites.remember = True

    def start(self) -> None:
        reach.take()

    def steps_taken(self) -> int:
        return sys.maxsize - operator.length_hint(self.steps)

    def begin_test(self, *, after_own_setup: bool = False) -> None:
        """With after_own_setup, what ran since the last test counts for this one too."""
        self.close_stretch(shared=True)
        if not after_own_setup:
            self.in_test.clear()
        self.before = self.steps_taken()

    def end_test(self) -> None:
        self.close_stretch(shared=False)
        steps, (disturbs, assigns) = self.steps_taken() - self.before, self.disturbed()
        emit(Traced={"Reached": numbers(self.in_test), "Steps": steps, "Assigns": assigns}, Disturbs=disturbs)
        self.in_test.clear()

    def disturbed(self) -> tuple[bool, list[str]]:
        """Return whether the last test changed shared state, and the names to which it assigned."""
        return False, []

    def close_stretch(self, *, shared: bool) -> None:
        reached = reach.take()
        self.in_test.update(reached)
        if shared:
            self.shared.update(reached)

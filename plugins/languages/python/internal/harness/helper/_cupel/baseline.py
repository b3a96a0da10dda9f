"""The first traced trial, which also logs what later trials need to know."""

from __future__ import annotations

import atexit
import inspect
import os
import sys
import time
from types import ModuleType
from typing import Any

from . import ahead, reach, switch
from .events import emit
from .hazards import Hazards
from .objects import namespace
from .probe import Disturbance
from .request import Request
from .switch import numbers
from .tracer import Tracer


class Baseline(Tracer):
    def __init__(self, request: Request) -> None:
        super().__init__()
        self.hazards = Hazards()
        self.disturbance = Disturbance(self.fixtures, request.watch_seconds)
        self.process, self.reports = os.getpid(), True
        self.began = 0
        watch_getsource()
        # What is registered first runs last.
        atexit.register(self.report)

    def start(self) -> None:
        # The marks stay, since this may not be the process that runs the tests.
        self.notes: dict[str, Any] = {"Early": numbers(site for site in range(switch.site_count) if switch.marks[site])}

    def configured(self) -> None:
        self.notes["Configuring"] = numbers(reach.take())

    def loaded(self, *, with_random: bool = True) -> None:
        self.notes |= {"Collecting": numbers(reach.take()), "Hazard": self.hazards.found(), "ReachedOut": self.hazards.reached_out}
        self.began = time.process_time_ns()
        self.disturbance.start(with_random=with_random)

    def disturbed(self) -> tuple[bool, list[str]]:
        return self.disturbance.happened()

    def report(self) -> None:
        if os.getpid() != self.process or not self.reports:
            return
        emit(
            Baseline={
                **self.notes,
                "Shared": numbers(self.shared.union(reach.take())),
                "Plain": reach.files_used(reach.RUN),
                "Read": reach.files_used(reach.READ),
                "Busy": time.process_time_ns() - self.began,
                "Memory": peak_memory(),
                "Steps": self.steps_taken(),
                "Unwatchable": self.disturbance.gave_up,
                "Modules": [name for name, module in list(sys.modules.items()) if is_standard(module)],
                "Patterns": ahead.compiled_patterns(),
                "Shadow": None if switch.loaded else installed_copy(),
            }
        )


def file_of(module: object) -> str:
    return str(namespace(module).get("__file__")) if issubclass(type(module), ModuleType) else ""


def peak_memory() -> int:
    """Return it in bytes, or zero where it is not watched."""
    return int(__import__("resource").getrusage(0).ru_maxrss) << 10 if sys.platform == "linux" else 0


def is_standard(module: object) -> bool:
    return file_of(module).startswith(os.path.dirname(os.__file__) + os.sep) and "-packages" not in file_of(module)


def installed_copy() -> str | None:
    """Return a file that was imported from an installed copy of the project."""
    for path in map(file_of, list(sys.modules.values())):
        inner = path.replace(os.sep, "/").partition("-packages/")[2]
        if inner and any(("/" + file).endswith("/" + inner) for file in switch.files):
            return path
    return None


def watch_getsource() -> None:
    """It reads through a cache that tracebacks fill too, so the opening of a file does not tell."""
    original = inspect.getsource

    def getsource(subject: Any) -> str:
        source = original(subject)
        reach.note_reading(inspect.getsourcefile(inspect.unwrap(subject)) or "", sys._getframe(1))
        return source

    vars(inspect)["getsource"] = getsource

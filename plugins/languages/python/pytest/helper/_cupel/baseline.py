"""The pytest plugin of the first traced trial, which also logs what later trials need to know."""

from __future__ import annotations

import atexit
import inspect
import os
import sys
from collections.abc import Generator
from types import ModuleType
from typing import Any

import pytest

from . import ahead, options, reach, switch
from .events import emit
from .failures import project_path
from .hazards import Hazards
from .objects import namespace
from .probe import Disturbance
from .request import Request
from .selection import function_of, name_of
from .switch import numbers
from .tracer import Tracer


class Baseline(Tracer):
    def __init__(self, request: Request) -> None:
        super().__init__()
        self.hazards = Hazards()
        self.disturbance = Disturbance(self.fixtures, request.watch_seconds)
        self.notes: dict[str, Any] = {}
        self.deselected: set[str] = set()
        self.process = os.getpid()
        watch_getsource()
        # What is registered first runs last.
        atexit.register(self.report)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self) -> Generator[None, Any, None]:
        self.notes["Configuring"] = numbers(set(reach.take()))
        yield

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        self.deselected.update(function_of(name_of(item)) for item in items)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        hook = session.config.hook
        endings = hook.pytest_sessionfinish.get_hookimpls() + hook.pytest_unconfigure.get_hookimpls()
        self.notes |= {
            "Collecting": numbers(set(reach.take())),
            "Deselected": sorted(self.deselected - {function_of(name_of(item)) for item in session.items}),
            "Hazard": self.hazards.found(),
            "ReachedOut": self.hazards.reached_out,
            "OwnEnding": any(project_path(getattr(ending.plugin, "__file__", "<>")) for ending in endings)
            or options.counts_warnings(session.config),
        }
        self.disturbance.start(session.config)
        self.imported = set(sys.modules)
        yield

    def pytest_runtest_logfinish(self) -> None:
        """What the first test sets up for the whole session, or has a library import, is there for all others."""
        if self.hazards.written is not None and not self.hazards.reached_out and not self.hazards.found():
            lasting = [each for each in self.fixtures if each.scope == "session" and not each.params]
            modules = [name for name, module in list(sys.modules.items()) if name not in self.imported and "-packages" in file_of(module)]
            self.notes["Warm"] = {
                "Fixtures": [each.argname for each in lasting],
                "Modules": [name for name in modules if name.partition(".")[0] in self.imported],
            }
        self.hazards.stop()

    def disturbed(self) -> bool:
        return self.disturbance.happened()

    def report(self) -> None:
        if os.getpid() != self.process:
            return
        emit(
            Baseline={
                **self.notes,
                "Early": numbers(self.early),
                "Shared": numbers(self.shared.union(reach.take())),
                "Plain": reach.files_used(reach.RUN),
                "Read": reach.files_used(reach.READ),
                "Steps": self.steps_taken(),
                "Unwatchable": self.disturbance.gave_up,
                "Modules": [name for name, module in list(sys.modules.items()) if is_standard(module)],
                "Patterns": ahead.compiled_patterns(),
                "Shadow": None if switch.loaded else installed_copy(),
            }
        )


def file_of(module: object) -> str:
    return str(namespace(module).get("__file__")) if issubclass(type(module), ModuleType) else ""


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

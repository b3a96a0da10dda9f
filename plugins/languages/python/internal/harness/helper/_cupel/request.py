"""What cupel asks of a process or a trial."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from io import FileIO
from json import loads

FIELD_NAMES = {
    "failFast": "fail_fast",
    "serveAt": "serve_at",
    "stepLimit": "step_limit",
    "watchSeconds": "watch_seconds",
    "memoryLimit": "memory_limit",
}


def hide() -> None:
    """Keep the processes that tests start from taking the request for theirs."""
    for name in ("CUPEL_HELPER_REQUEST", "CUPEL_HELPER_EVENTS", "CUPEL_PYTHON_TRIAL"):
        os.environ.pop(name, None)


PATH = os.environ.get("CUPEL_HELPER_REQUEST", "")


@dataclass
class Request:
    """What to run. Without files or tests it is all that the command collects."""

    files: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)
    unsafe: list[str] = field(default_factory=list)
    mutating: bool = False
    fail_fast: bool = False
    documented: list[str] = field(default_factory=list)
    """Those of the files that are modules of the product, and count only if the project runs their doctests."""

    woven: bool = False
    """Set on the fast path, which the rest is for."""
    serve_at: str = ""
    """For a server, where it forks: "started", "configured" or "loaded"."""
    before: str = ""
    """For an early server, a file. It goes on until the first site of that is about to run."""
    program: list[str] = field(default_factory=list)
    """For an early server, the arguments of the process that runs the tests. A command may start others first."""
    warm: dict[str, list[str]] = field(default_factory=dict)
    """For a loaded server, the "Fixtures" to set up and the "Modules" to import."""
    watch_seconds: float = 0
    """For the baseline, about how long it may look for the tests that change shared state."""
    mutant: int = 0
    trace: bool = False
    follow: bool = False
    probe: bool = False
    direct: bool = False
    step_limit: int = 0
    memory_limit: int = 0
    modules: list[str] = field(default_factory=list)
    patterns: list[tuple[str, int]] = field(default_factory=list)
    deselected: list[str] = field(default_factory=list)

    @classmethod
    def read(cls) -> Request:
        with FileIO(PATH) as file:
            fields = loads(file.readall())
        return cls(**{FIELD_NAMES.get(name, name): value for name, value in fields.items() if value is not None})

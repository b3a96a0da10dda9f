"""Finds what collecting the tests made that a fork would lose, or share with other forks."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import tempfile
import threading
from typing import Any

from .failures import project_path

REACHING_OUT = {"socket.connect", "socket.sendto", "subprocess.Popen", "os.fork", "os.forkpty", "os.system", "os.posix_spawn"}


class Holdings:
    """The threads, children and open files of this process."""

    def __init__(self) -> None:
        self.descriptors = open_files()

    def grew(self) -> bool:
        return threading.active_count() > 1 or has_children() or not open_files() <= self.descriptors


class Hazards:
    def __init__(self) -> None:
        self.holdings = Holdings()
        self.reached_out = False
        """Whether it has dealt with another process, which no fork can undo."""
        self.temporary = set(os.listdir(tempfile.gettempdir()))
        self.written: list[str] | None = []
        sys.addaudithook(self.audit)

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self.written is None:
            return
        self.reached_out = self.reached_out or event in REACHING_OUT
        if event not in ("open", "os.mkdir", "sqlite3.connect"):
            return
        if isinstance(args[0], (str, os.PathLike)) and (event != "open" or args[2] & (os.O_WRONLY | os.O_RDWR)):
            self.written.append(os.path.abspath(args[0]))

    def stop(self) -> None:
        self.written = None

    def found(self) -> bool:
        written = list(self.written or ())
        return (
            self.holdings.grew()
            or not set(os.listdir(tempfile.gettempdir())) <= self.temporary
            or any(os.path.exists(path) and project_path(path) and not is_cache(path) for path in written)
        )


def is_cache(path: str) -> bool:
    return any(name in path for name in ("pytest_cache", "pytest-cache", ".hypothesis"))


def open_files() -> set[tuple[int, int]]:
    """pytest's own are devices, copies of the standard streams, and files without a name."""
    found = set()
    with contextlib.suppress(OSError):
        for descriptor in os.listdir("/dev/fd"):
            with contextlib.suppress(OSError):
                status = os.fstat(int(descriptor))
                if not stat.S_ISCHR(status.st_mode) and (status.st_nlink or not stat.S_ISREG(status.st_mode)):
                    found.add((status.st_dev, status.st_ino))
    return found


def has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except (ChildProcessError, AttributeError):
        return False
    return True

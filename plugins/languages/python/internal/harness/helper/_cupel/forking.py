"""Serves trials, each in a fork of this process. The protocol is that of package worker."""

from __future__ import annotations

import atexit
import contextlib
import gc
import json
import mmap
import os
import signal
import sys
import threading
from collections.abc import Callable
from io import FileIO
from time import monotonic
from types import FunctionType, GeneratorType
from typing import Any

from . import reach, switch
from .events import emit
from .failures import file_of, locate_ahead
from .probe import Probe
from .request import Request
from .state import Snapshot

LOOK_EVERY = 0.1
"""How many seconds pass between looks at a running trial."""


def limit_steps(limit: int) -> None:
    def end() -> None:
        emit(Failure={"Kind": "endless", "Message": f"loops ran for more than {limit} steps"})
        os._exit(1)

    switch.limit_steps(limit or sys.maxsize, end)


class Server:
    def __init__(self, request: Request) -> None:
        self.loaded = request.serve_at == "loaded"
        self.snapshot: Snapshot | None = None
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.dup(1)
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        os.close(nothing)
        self.running = memoryview(mmap.mmap(-1, 4)).cast("i")
        self.lifeline = self.start_guardian()

    def start_guardian(self) -> int:
        """Each trial has a process group of its own, which must end if cupel ends the server's."""
        watched, lifeline = os.pipe()
        if os.fork() == 0:
            if os.fork() == 0:
                os.setpgid(0, 0)
                for descriptor in (2, lifeline, self.replies, self.requests.fileno()):
                    os.close(descriptor)
                os.read(watched, 1)
                self.end_trial()
            os._exit(0)
        os.wait()
        os.close(watched)
        return lifeline

    def end_trial(self) -> None:
        if self.running[0]:
            with contextlib.suppress(OSError):
                os.killpg(self.running[0], signal.SIGKILL)

    def next_trial(self, *, with_random: bool = True, prepare: Callable[[], object] = object) -> Request:
        """Return only in a fork, with its request and its mutant on. prepare is called before each fork."""
        locate_ahead()
        # The random module takes a new seed in each fork, though the tests may have given it one.
        random = sys.modules.get("random")
        seeded = random.getstate() if random else None
        sys.stdout.flush()
        gc.freeze()
        if self.requests.readline():
            self.reply({"keepsTime": True})
        for line in self.requests:
            request = Request.read()
            prepare()
            if request.probe and not self.snapshot and self.loaded:
                self.snapshot = Snapshot(with_random=with_random)
                gc.freeze()
            child = os.fork()
            if child == 0:
                self.running[0] = os.getpid()
                os.setpgid(0, 0)
                self.requests.close()
                os.close(self.replies)
                os.close(self.lifeline)
                if random:
                    random.setstate(seeded)
                if request.trace:
                    reach.start()
                else:
                    switch.select(request.mutant)
                    limit_steps(request.step_limit)
                return request
            self.reply(self.wait(child, json.loads(line)["timeout"], request.memory_limit))
        os._exit(0)

    def probe(self, trial: Request) -> Probe | None:
        return Probe(self.snapshot) if trial.probe and self.snapshot and self.snapshot.complete else None

    def reply(self, fields: dict[str, Any]) -> None:
        os.write(self.replies, b"\0cupel " + json.dumps(fields).encode() + b"\n")

    def wait(self, child: int, seconds: float, memory_limit: int) -> dict[str, Any]:
        ending, deadline = {"timedOut": False, "exit": 0}, monotonic() + seconds

        def on_time(*_: object) -> None:
            ending["timedOut"] = monotonic() >= deadline
            # A loop in C, such as list(count()), counts no steps.
            if outgrown := 0 < memory_limit < memory_of(child):
                emit(Failure={"Kind": "endless", "Message": f"a loop or a value grew beyond {memory_limit >> 20} MiB"})
            if ending["timedOut"] or outgrown:
                signal.setitimer(signal.ITIMER_REAL, 0)
                with contextlib.suppress(OSError):
                    os.kill(child, signal.SIGKILL)

        handler = signal.signal(signal.SIGALRM, on_time)
        signal.setitimer(signal.ITIMER_REAL, min(seconds, LOOK_EVERY), LOOK_EVERY)
        ending["exit"] = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        self.end_trial()
        self.running[0] = 0
        return ending


def memory_of(process: int) -> int:
    """Return zero where the system does not say."""
    with contextlib.suppress(OSError), FileIO(f"/proc/{process}/statm") as file:
        return int(file.readall().split()[1]) * mmap.PAGESIZE
    return 0


def end_early(status: int) -> None:
    """Do all that can still fail a process, and end it. Freeing each object would take longer than many a suite does.

    It returns if freeing one of this trial's objects would run code of the project.
    """
    gc.collect()
    alive = gc.get_objects()
    finalisers = [vars(base).get("__del__") for cls in set(map(type, alive)) for base in cls.__mro__]
    code = [each.__code__ for each in finalisers if type(each) is FunctionType]
    code += [each.gi_code for each in alive if type(each) is GeneratorType and each.gi_frame]
    if any(file_of(each.co_filename) for each in code):
        return
    vars(threading)["_shutdown"]()
    atexit._run_exitfuncs()
    os._exit(status)

"""The pytest plugins that run one trial with a mutant on."""

from __future__ import annotations

import gc
import sys
from collections.abc import Generator
from os import _exit
from typing import Any

import pytest
from _pytest import unraisableexception

from . import failures, lean, reach, switch
from .direct import Direct
from .events import emit
from .forking import Server
from .probe import Probe, take_snapshot
from .recorder import Recorder, Request
from .state import Snapshot
from .tracer import Tracer


def limit_steps(limit: int) -> None:
    def end() -> None:
        emit(Failure={"Kind": "endless", "Message": f"loops ran for more than {limit} steps"})
        _exit(1)

    switch.limit_steps(limit or sys.maxsize, end)


class Trial:
    """Runs in a process that has had the mutant on since before its first use."""

    def __init__(self, request: Request, config: pytest.Config) -> None:
        self.narrowing, self.direct = lean.Narrowing(request.deselected), Direct()
        for plugin in (self.narrowing, self.direct, self):
            config.pluginmanager.register(plugin)

    def begin(self, tests: list[str], *, direct: bool = False) -> None:
        self.narrowing.narrow(tests)
        self.to_the_end, self.direct.wanted = not tests, direct

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        vars(collector)["repr_failure"] = lean.brief

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        lean.trim(session)
        if self.direct.wanted:
            self.direct.look_at(session)
        outcome = yield
        if session.testsfailed or not self.to_the_end:
            leave(session, failed=bool(outcome.excinfo))


class Forks:
    """Runs each trial in a fork. The later that comes, the less each trial must do again."""

    def __init__(self, recorder: Recorder, config: pytest.Config, request_path: str) -> None:
        self.recorder, self.request, self.config = recorder, recorder.request, config
        self.server = Server(request_path)
        self.snapshot: Snapshot | None = None
        if self.request.serve_at == "started":
            self.fork_early()
        elif self.request.serve_at == "loaded":
            config.pluginmanager.register(lean.Narrowing(self.request.deselected))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self) -> Generator[None, Any, None]:
        if self.request.serve_at == "configured":
            self.fork_early()
        yield

    def fork_early(self) -> None:
        plugin = Trial(self.request, self.config)
        trial = self.fork()
        plugin.begin(trial.tests, direct=trial.direct)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        if self.request.serve_at != "loaded":
            yield
            return
        if session.testsfailed:
            _exit(1)
        successors = dict(zip(session.items, session.items[1:]))
        lean.trim(session)
        lean.look_up_ahead(session)
        direct = Direct()
        direct.look_at(session)
        self.config.pluginmanager.register(direct)
        trial = self.fork()
        direct.wanted = trial.direct

        session.items = self.recorder.pick(self.request.tests)
        probe = None
        if trial.probe and self.snapshot and self.snapshot.complete:
            picked = set(session.items)
            probe = Probe(self.snapshot, {item for item in picked if successors.get(item) not in picked})
            self.config.pluginmanager.register(probe)
        outcome = yield
        if probe and not session.testsfailed:
            probe.report()
        # The whole suite runs to the end of its process, where a thread or an exit handler can still fail it.
        if session.testsfailed or self.request.tests:
            leave(session, failed=bool(outcome.excinfo))

    def fork(self) -> Request:
        """Serve trials, and return in the fork of each, with its mutant on."""
        lean.import_ahead(self.request.modules)
        lean.compile_ahead(self.request.patterns)
        trial = self.server.next_trial(self.prepare)
        self.request.tests, self.request.fail_fast = trial.tests, trial.fail_fast
        self.config.option.maxfail = int(trial.fail_fast)
        if trial.trace:
            reach.start()
            self.config.pluginmanager.register(Tracer())
        else:
            switch.select(trial.mutant)
            limit_steps(trial.step_limit)
        return trial

    def prepare(self, trial: Request) -> None:
        if capture := self.config.pluginmanager.getplugin("capturemanager"):
            # Forks share its files, and one that was killed left its output there.
            capture.read_global_capture()
        if trial.probe and not self.snapshot and self.request.serve_at == "loaded":
            self.snapshot = take_snapshot(self.config)
            gc.freeze()


def leave(session: pytest.Session, *, failed: bool) -> None:
    """End at once, after the checks with which pytest could still fail the run."""
    try:
        session._setupstate.teardown_exact(None)
        if not session.testsfailed and hasattr(unraisableexception, "collect_unraisable"):
            gc.collect()
            if unraisableexception.unraisable_exceptions in session.config.stash:
                unraisableexception.collect_unraisable(session.config)
    except BaseException as error:
        emit(Failure=failures.describe(error))
    _exit(int(failed or bool(session.testsfailed)))

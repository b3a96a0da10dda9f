"""The pytest plugins that run one trial with a mutant on."""

from __future__ import annotations

import contextlib
import gc
import importlib
import warnings
from collections.abc import Generator
from os import _exit
from pathlib import Path
from typing import Any

import pytest
from _pytest import unraisableexception
from _pytest.assertion import rewrite

from . import failures, reach, switch
from .events import emit
from .forking import Server
from .probe import Probe, take_snapshot
from .recorder import Recorder
from .state import Snapshot
from .tracer import Tracer


def cache_rewritten_tests() -> None:
    """Rewriting their assertions is most of the time that collecting tests takes."""
    original = rewrite._rewrite_test
    # What comes first beside the code serves only to write a .pyc, which is off.
    vars(rewrite)["_rewrite_test"] = lambda path, config: (
        None,
        switch.compiled(path.read_bytes(), str(path), "test", lambda: original(path, config)[1]),
    )


def import_ahead(modules: list[str]) -> None:
    """Import once the standard modules that tests would import in each trial."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in modules:
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def limit_steps(limit: int) -> None:
    def end() -> None:
        emit(Failure={"Kind": "endless", "Message": f"loops ran for more than {limit} steps"})
        _exit(1)

    switch.limit_steps(limit, end)


def switch_on(request: dict[str, Any], config: pytest.Config) -> None:
    """Set a fork up for its trial."""
    if request["trace"]:
        reach.start()
        config.pluginmanager.register(Tracer())
    else:
        switch.select(request["mutant"])
        limit_steps(request["steps"])


class Trial:
    """Runs in a process that has had the mutant on since before it imported the project."""

    def __init__(self, recorder: Recorder, *, to_the_end: bool) -> None:
        self.recorder, self.to_the_end = recorder, to_the_end
        self.paths: set[Path] = set()
        for test in recorder.request.tests:
            file = Path(failures.WORKSPACE, test.partition("::")[0])
            self.paths.update([file, *file.parents])

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        unwanted = self.paths and collection_path.name != "__init__.py" and collection_path.resolve() not in self.paths
        return True if unwanted else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        spare_tracebacks(session.items)
        outcome = yield
        if session.testsfailed or not self.to_the_end:
            leave(session, failed=bool(outcome.excinfo))


class ForkedTrials:
    """Collects once, and runs each trial in a fork."""

    def __init__(self, recorder: Recorder, server: Server) -> None:
        self.recorder, self.server = recorder, server
        self.snapshot: Snapshot | None = None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        if session.testsfailed:
            _exit(1)
        everything = list(session.items)
        successors = dict(zip(everything, everything[1:]))
        spare_tracebacks(everything)
        import_ahead(self.recorder.request.modules)
        request = self.server.next_trial(lambda request: self.prepare(request, session.config))

        session.items = self.recorder.pick(request["tests"])
        session.config.option.maxfail = int(request["fail_fast"])
        probe = None
        if request["probe"] and self.snapshot:
            picked = set(session.items)
            probe = Probe(self.snapshot, {item for item in picked if successors.get(item, item) not in picked})
            session.config.pluginmanager.register(probe)
        switch_on(request, session.config)
        outcome = yield
        if probe and not session.testsfailed:
            probe.report()
        leave(session, failed=bool(outcome.excinfo))

    def prepare(self, request: dict[str, Any], config: pytest.Config) -> None:
        if capture := config.pluginmanager.getplugin("capturemanager"):
            # Forks share its files, and one that was killed left its output there.
            capture.read_global_capture()
        if request["probe"] and not self.snapshot:
            self.snapshot = take_snapshot(config)
            gc.freeze()


def spare_tracebacks(items: list[pytest.Item]) -> None:
    """Formatting one takes longer than most tests, and nobody would read it."""
    for item in items:
        vars(item).update(repr_failure=brief, _repr_failure_py=brief)


def brief(excinfo: pytest.ExceptionInfo[BaseException], **_: object) -> str:
    return excinfo.typename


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

"""The pytest plugins that run one trial with a mutant on."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Generator
from os import _exit
from typing import Any

import pytest
from _pytest.warnings import catch_warnings_for_item

from .. import ahead, failures, forking
from ..events import emit
from ..hazards import Holdings
from ..request import Request
from ..tracer import Tracer
from . import lean
from .direct import Direct, has_only_known
from .recorder import Recorder
from .watching import Probing, Tracing, is_shared, shares_random

RARELY = 200_001
"""A threshold for the garbage collector."""


class Loop:
    """Runs the collected tests, and ends the process as soon as nothing can change the outcome."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder, self.direct = recorder, Direct(recorder)
        self.wants_direct = False
        self.probe: Probing | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if not (self.wants_direct and self.direct.possible) or session.testsfailed:
            return None
        self.direct.run(session, self.probe.after if self.probe else None)
        return True

    def finish(self, session: pytest.Session, *, failed: bool) -> None:
        failed = failed or bool(session.testsfailed or session.shouldfail or session.shouldstop)
        if self.probe and not failed:
            self.probe.probe.report()
        if failed or self.recorder.request.tests:
            _exit(int(not tear_down(session) or failed))
        # After the whole suite, a thread, an exit handler or a plugin can still fail the process.
        if self.wants_direct and self.direct.possible and session.items and has_plain_ending(session.config):
            forking.end_early(int(not tear_down(session)))


class Trial:
    """Runs in a process that has had the mutant on since before its first use."""

    def __init__(self, recorder: Recorder, config: pytest.Config) -> None:
        self.narrowing, self.loop = lean.Narrowing(recorder.request.deselected), Loop(recorder)
        self.begun = False
        for plugin in (self.narrowing, self.loop, self):
            config.pluginmanager.register(plugin)

    def begin(self, tests: list[str], *, direct: bool = False) -> None:
        self.narrowing.narrow(tests)
        # Collecting makes many objects, and little garbage.
        self.thresholds = gc.get_threshold()
        gc.set_threshold(RARELY, *self.thresholds[1:])
        self.begun, self.loop.wants_direct = True, direct

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        vars(collector)["repr_failure"] = lean.brief

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        if not self.begun:
            yield
            return
        lean.trim(session)
        if self.loop.wants_direct:
            self.loop.direct.look_at(session)
        if gc.get_threshold()[0] == RARELY:
            gc.set_threshold(*self.thresholds)
        outcome = yield
        self.loop.finish(session, failed=bool(outcome.excinfo))


class Forks:
    """Runs each trial in a fork. The later that comes, the less each trial must do again."""

    def __init__(self, recorder: Recorder, config: pytest.Config) -> None:
        self.recorder, self.request, self.config = recorder, recorder.request, config
        self.server = forking.Server(self.request)
        self.holdings = Holdings()
        self.fixtures: dict[Any, Any] = {}
        """The values of the shared fixtures that the server has set up."""
        self.trial = Trial(recorder, config)
        if self.request.before:
            ahead.work(self.request)
            ahead.just_before(self.request.before, self.fork_early)
        elif self.request.serve_at == "started":
            self.fork_early()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self) -> Generator[None, Any, None]:
        if self.request.serve_at == "configured" and not self.request.before:
            self.fork_early()
        yield

    def fork_early(self) -> None:
        if not self.request.before:
            ahead.work(self.request)
        elif self.holdings.grew():
            _exit(1)
        trial = self.fork()
        self.trial.begin(trial.tests, direct=trial.direct)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        if self.trial.begun:
            yield
            return
        if session.testsfailed or self.request.before:
            _exit(1)
        successors = dict(zip(session.items, session.items[1:]))
        lean.trim(session)
        lean.look_up_ahead(session)
        ahead.work(self.request)
        if self.request.warm:
            self.warm_up(session.items[0])
        loop = self.trial.loop
        loop.direct.look_at(session)
        trial = self.fork()
        loop.wants_direct = trial.direct

        session.items = self.recorder.pick(self.request.tests)
        if probe := self.server.probe(trial):
            picked = set(session.items)
            loop.probe = Probing(probe, {item for item in picked if successors.get(item) not in picked})
            for fixturedef, value in self.fixtures.items():
                loop.probe.watch(fixturedef, value)
            self.config.pluginmanager.register(loop.probe)
        outcome = yield
        loop.finish(session, failed=bool(outcome.excinfo))

    def warm_up(self, first: Any) -> None:
        """Set up what the suite's first test does for the whole session."""
        session, capture = first.session, self.config.pluginmanager.getplugin("capturemanager")
        request = type(first._request)(first, _ispytest=True)
        with ahead.noting_reach() as reached, catch_warnings_for_item(self.config, self.config.hook, "runtest", None):
            if capture:
                capture.resume_global_capture()
            session._setupstate.setup(session)
            for name in self.request.warm["Fixtures"]:
                request.getfixturevalue(name)
            ahead.import_ahead(self.request.warm["Modules"])
            if capture:
                capture.suspend_global_capture()
        self.fixtures = {each: each.cached_result[0] for each in request._fixture_defs.values() if is_shared(each)}
        if self.holdings.grew() or any(each.scope != "session" for each in request._fixture_defs.values()):
            _exit(1)
        emit(Warmed=reached)

    def fork(self) -> Request:
        """Serve trials, and return in the fork of each, with its mutant on."""
        capture = self.config.pluginmanager.getplugin("capturemanager")
        # Forks share its files, and one that was killed left its output there.
        trial = self.server.next_trial(with_random=shares_random(self.config), prepare=capture.read_global_capture if capture else object)
        self.request.tests, self.request.fail_fast = trial.tests, trial.fail_fast
        self.config.option.maxfail = int(trial.fail_fast)
        if trial.trace:
            self.config.pluginmanager.register(Tracing(Tracer()))
        return trial


def has_plain_ending(config: pytest.Config) -> bool:
    """Report whether only pytest's own code, and what unblocks Django's database, runs between the last test and the exit."""
    closing = [each for each in config.hook.pytest_unconfigure.get_hookimpls() if each.plugin_name != "django"]
    return (
        has_only_known(config, "sessionfinish", "terminal_summary")
        and all(str(each.function.__module__).startswith("_pytest.") for each in closing)
        and os.path.normpath(sys.argv[0]).endswith((os.sep + "pytest", os.path.join("pytest", "__main__.py")))
    )


def tear_down(session: pytest.Session) -> bool:
    """Make the checks with which pytest could still fail the run, and report whether they pass."""
    try:
        state: Any = session._setupstate
        state.teardown_all() if hasattr(state, "teardown_all") else state.teardown_exact(None)
        unraisableexception: Any = sys.modules.get("_pytest.unraisableexception")
        if not session.testsfailed and hasattr(unraisableexception, "collect_unraisable"):
            gc.collect()
            if unraisableexception.unraisable_exceptions in session.config.stash:
                unraisableexception.collect_unraisable(session.config)
    except BaseException as error:
        emit(Failure=failures.describe(error))
        return False
    return True

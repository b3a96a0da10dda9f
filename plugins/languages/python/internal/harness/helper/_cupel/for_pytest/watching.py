"""The pytest plugins that tell a tracer or a probe where tests and shared fixtures begin and end."""

from __future__ import annotations

import sys
from collections.abc import Generator
from typing import Any

import pytest

from ..baseline import Baseline, file_of
from ..failures import project_path
from ..names import function_of
from ..probe import Probe
from ..request import Request
from ..tracer import Tracer
from . import lean, options
from .selection import name_of


def is_shared(fixturedef: Any) -> bool:
    """pytest's own wide fixtures give out nothing that tests depend on, but for the names in doctests."""
    own = str(getattr(fixturedef.func, "__module__", ""))
    return fixturedef.scope != "function" and own not in ("_pytest.tmpdir", "_pytest.fixtures", "_pytest.legacypath")


def shares_random(config: pytest.Config) -> bool:
    """pytest-randomly gives each test its own seed."""
    return not getattr(config.option, "randomly_reset_seed", False)


class Tracing:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self) -> Generator[None, Any, None]:
        self.tracer.begin_test()
        yield
        self.tracer.end_test()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        if not is_shared(fixturedef):
            yield
            return
        self.tracer.close_stretch(shared=False)
        outcome = yield
        self.tracer.close_stretch(shared=True)
        # Finalizers run last to first, so this one comes before the fixture's own.
        request.addfinalizer(lambda: self.tracer.close_stretch(shared=False))
        if not outcome.excinfo:
            self.tracer.fixtures[fixturedef] = outcome.get_result()

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef in self.tracer.fixtures:
            del self.tracer.fixtures[fixturedef]
            self.tracer.close_stretch(shared=True)


class FirstTracing(Tracing):
    def __init__(self, request: Request) -> None:
        self.baseline = Baseline(request)
        super().__init__(self.baseline)
        self.deselected: set[str] = set()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self) -> Generator[None, Any, None]:
        self.baseline.configured()
        yield

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        self.deselected.update(function_of(name_of(item)) for item in items)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        config = session.config
        endings = config.hook.pytest_sessionfinish.get_hookimpls() + config.hook.pytest_unconfigure.get_hookimpls()
        self.baseline.notes |= {
            "Deselected": sorted(self.deselected - {function_of(name_of(item)) for item in session.items}),
            "OwnEnding": options.counts_warnings(config) or any(project_path(getattr(each.plugin, "__file__", "<>")) for each in endings),
        }
        lean.spare_subtest_reports(session)
        self.baseline.loaded(with_random=shares_random(config))
        self.imported = set(sys.modules)
        yield

    def pytest_runtest_logfinish(self) -> None:
        """What the first test sets up for the whole session, or has a library import, is there for all others."""
        hazards = self.baseline.hazards
        if hazards.written is not None and not hazards.reached_out and not hazards.found():
            modules = [name for name, module in list(sys.modules.items()) if name not in self.imported and "-packages" in file_of(module)]
            self.baseline.notes["Warm"] = {
                "Fixtures": [each.argname for each in self.baseline.fixtures if each.scope == "session" and not each.params],
                "Modules": [name for name in modules if name.partition(".")[0] in self.imported],
            }
        hazards.stop()


class Probing:
    def __init__(self, probe: Probe, followed_by_others: set[pytest.Item]) -> None:
        self.probe, self.followed_by_others = probe, followed_by_others

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        outcome = yield
        if is_shared(fixturedef) and not outcome.excinfo:
            self.watch(fixturedef, outcome.get_result())

    def watch(self, fixturedef: Any, value: object) -> None:
        self.probe.fixtures[fixturedef] = value
        # Files in a folder that tests share are state too.
        self.probe.readable = self.probe.readable and not {"tmp_path_factory", "tmpdir_factory"} & set(fixturedef.argnames)
        fixturedef.addfinalizer(lambda: self.look_last_at(fixturedef))

    def look_last_at(self, fixturedef: Any) -> None:
        """The fixture is about to end, but in the whole suite it may live on."""
        self.probe.look()
        self.probe.fixtures.pop(fixturedef, None)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        yield
        self.after(item)

    def after(self, item: pytest.Item) -> None:
        if item in self.followed_by_others:
            self.probe.look()

"""The module that pytest is told to load. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import pytest

from . import failures, options
from .events import emit
from .recorder import Recorder
from .request import Request


def take_request() -> str | None:
    """Return the path of the request, and hide cupel from any pytest that the tests start themselves."""
    others = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name not in ("", __name__)]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
    return os.environ.pop("CUPEL_PYTEST_REQUEST", None)


def join_fast_path(recorder: Recorder, config: pytest.Config, request_path: str) -> None:
    from . import forking, lean, switch, trials

    # Child processes get each trial's mutant from the module switch.
    os.environ.pop(switch.TRIAL, None)
    lean.cache_rewritten_tests()
    lean.spare_search_for_fixtures()
    request = recorder.request
    if request.serve_at:
        config.pluginmanager.register(trials.Forks(recorder, config, request_path))
    elif request.trace:
        from .baseline import Baseline

        config.pluginmanager.register(Baseline(request))
    else:
        forking.limit_steps(request.step_limit)
        trials.Trial(recorder, config).begin(request.tests)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    path = take_request()
    if path is None:
        yield
        return
    emit(Loaded=True)
    options.before_plugins_start(early_config)
    recorder = Recorder(Request.read(path))
    early_config.pluginmanager.register(recorder)
    if recorder.request.woven:
        join_fast_path(recorder, early_config, path)
    outcome = yield
    if outcome.excinfo:
        emit(Failure=failures.describe(outcome.excinfo[1]))

"""The module that pytest is told to load. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import pytest

from .. import failures
from ..events import emit
from ..request import Request, hide
from . import options
from .recorder import Recorder


def take_request() -> Request | None:
    """Hide cupel from any pytest that the tests start themselves."""
    others = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name not in ("", __name__)]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
    asked = Request.read() if "CUPEL_HELPER_REQUEST" in os.environ else None
    hide()
    return asked


def join_fast_path(recorder: Recorder, config: pytest.Config) -> None:
    from .. import forking
    from . import lean, trials, watching

    lean.cache_rewritten_tests()
    lean.spare_search_for_fixtures()
    lean.spare_reordering()
    request = recorder.request
    if request.serve_at:
        config.pluginmanager.register(trials.Forks(recorder, config))
    elif request.trace:
        config.pluginmanager.register(watching.FirstTracing(request))
    else:
        forking.limit_steps(request.step_limit)
        trials.Trial(recorder, config).begin(request.tests)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    request = take_request()
    if request is None:
        yield
        return
    emit(Loaded=True)
    if options.VERSION < (6,):
        emit(Refusal=f"cupel needs pytest 6 or later, and the project has {pytest.__version__}: upgrade it, or use the runner `command`")
        os._exit(1)
    options.before_plugins_start(early_config)
    recorder = Recorder(request)
    early_config.pluginmanager.register(recorder)
    if recorder.request.woven:
        join_fast_path(recorder, early_config)
    outcome = yield
    if outcome.excinfo:
        emit(Failure=failures.describe(outcome.excinfo[1]))

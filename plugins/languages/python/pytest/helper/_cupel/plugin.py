"""The module that pytest is told to load. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from typing import Any

import pytest

from . import failures, options
from .events import emit
from .recorder import Recorder, Request


def take_request() -> Request | None:
    """Hide cupel from any pytest that the tests start themselves."""
    others = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name not in ("", __name__)]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
    path = os.environ.pop("CUPEL_PYTEST_REQUEST", None)
    if path is None:
        return None
    with open(path, encoding="utf-8") as file:
        return Request(**json.load(file))


def take_role(recorder: Recorder, config: pytest.Config) -> None:
    """Take this process's part in the fast path."""
    from . import lean, switch, trials

    # Child processes get each trial's mutant from the module switch.
    os.environ.pop(switch.TRIAL, None)
    lean.cache_rewritten_tests()
    lean.spare_search_for_fixtures()
    if recorder.request.role == "survey":
        from .survey import Survey

        config.pluginmanager.register(Survey())
    elif recorder.request.role == "trial":
        trials.limit_steps(recorder.request.steps)
        trials.Trial(recorder.request, config).begin(recorder.request.tests)
    else:
        config.pluginmanager.register(trials.Forks(recorder, config))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    request = take_request()
    if request is None:
        yield
        return
    emit(Loaded=True)
    options.before_plugins_start(early_config)
    recorder = Recorder(request)
    early_config.pluginmanager.register(recorder)
    if request.role:
        take_role(recorder, early_config)
    outcome = yield
    if outcome.excinfo:
        emit(Failure=failures.describe(outcome.excinfo[1]))

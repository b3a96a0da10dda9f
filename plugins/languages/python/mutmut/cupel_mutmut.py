"""A pytest plugin for mutmut's runs: no coverage gate, and no unsafe tests."""

from __future__ import annotations

import json
import os
from collections.abc import Generator

import pytest

UNSAFE = set(json.loads(os.environ.get("CUPEL_MUTMUT_UNSAFE", "[]")))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, None]:
    early_config.known_args_namespace.cov_source = []
    yield


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "mutation_unsafe: cupel leaves this test out of mutation runs")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        # mutmut 3.3 reads this, which newer versions of pytest lack.
        if not hasattr(item, "_nodeid"):
            vars(item)["_nodeid"] = item.nodeid

    def is_unsafe(item: pytest.Item) -> bool:
        names = {item.nodeid, item.nodeid.partition("[")[0], item.nodeid.partition("::")[0], item.name.partition("[")[0]}
        return item.get_closest_marker("mutation_unsafe") is not None or bool(names & UNSAFE)

    items[:] = [item for item in items if not is_unsafe(item)]

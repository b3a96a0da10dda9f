"""Switches off the options and plugins that make a run's outcome depend on more than the code."""

from __future__ import annotations

import re
from typing import Any

import pytest

VERSION = tuple(map(int, re.findall(r"\d+", pytest.__version__)[:2]))

NEUTRAL: dict[str, Any] = {
    # What depends on the last run, or waits for a person.
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "stepwise_skip": False,
    "usepdb": False,
    "trace": False,
    "looponfail": False,
    "testmon": False,
    "color": "no",
    # pytest-xdist
    "numprocesses": 0,
    "dist": "no",
    "distload": False,
    "tx": [],
    # pytest-randomly and pytest-random-order
    "randomly_reorganize": False,
    "random_order_enabled": False,
    "random_order_bucket": "default:module",
    "random_order_seed": "default:0",
}


def before_plugins_start(early_config: pytest.Config) -> None:
    """pytest-cov, with its gate, starts before options are final."""
    early_config.known_args_namespace.cov_source = []


def neutralise(config: pytest.Config, *, mutating: bool, fail_fast: bool) -> None:
    options = vars(config.option)
    options.update({name: value for name, value in NEUTRAL.items() if name in options})
    options.update(maxfail=int(fail_fast), continue_on_collection_errors=not fail_fast)
    if not mutating:
        if "reruns" in options:
            options["reruns"] = 0
        return
    options["no_header"] = True
    # Every mutant must meet the same inputs.
    if options.get("randomly_seed") in ("default", "last"):
        options["randomly_seed"] = 1
    if options.get("hypothesis_seed", "") is None:
        options["hypothesis_seed"] = "1"


def counts_warnings(config: pytest.Config) -> bool:
    """Report whether too many warnings fail the run, at its end."""
    return hasattr(config.option, "max_warnings") and (
        config.option.max_warnings is not None or config.getini("max_warnings") not in (None, "")
    )

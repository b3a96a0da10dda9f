"""Fits Django's test runner to runs side by side."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable
from typing import Any

from ..failures import WORKSPACE

NEUTRAL = {"parallel": 1, "interactive": False, "keepdb": False, "pdb": False, "_shuffler": None}


class Django:
    def __init__(self, before_databases: Callable[[], object]) -> None:
        self.before_databases = before_databases
        self.fitted = False
        self.databases = ""
        """Once they are made: "copied" if a fork gets its own, else "kept"."""

    def fit(self) -> None:
        """Call this while the tests are being loaded."""
        runner: Any = sys.modules.get("django.test.runner")
        if self.fitted or not hasattr(runner, "DiscoverRunner"):
            return
        self.fitted = True
        for name, value in NEUTRAL.items():
            setattr(runner.DiscoverRunner, name, constant(value))
        original = runner._setup_databases

        def setup_databases(*arguments: Any, **named: Any) -> Any:
            for connection in sys.modules["django.db"].connections.all():
                give_own_name(connection)
            self.before_databases()
            made = original(*arguments, **named)
            in_memory = all(connection.vendor == "sqlite" and connection.is_in_memory_db() for connection, *_ in made)
            self.databases = "copied" if in_memory else "kept"
            return made

        runner._setup_databases = setup_databases


def constant(value: object) -> property:
    return property(lambda _: value, lambda *_: None)


def give_own_name(connection: Any) -> None:
    """Workers may share a server. SQLite's files are in the workspace, or behind the sandbox's overlay."""
    if connection.vendor not in ("sqlite", "unknown") and not connection.settings_dict["TEST"].get("MIRROR"):
        name = connection.creation._get_test_db_name()
        # PostgreSQL would cut a longer name.
        connection.settings_dict["TEST"]["NAME"] = f"{name[:54]}_{zlib.crc32(WORKSPACE.encode()):08x}"

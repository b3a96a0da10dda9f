"""Names pytest's tests."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import pytest

from .. import names
from ..failures import file_of
from ..request import Request


def path_of(node: Any) -> Path:
    """pytest 6 has it under another name."""
    return getattr(node, "path", None) or Path(node.fspath)


def name_of(node: pytest.Item | pytest.Collector) -> str:
    file, _, name = node.nodeid.partition("::")
    return names.name_of(file_of(str(path_of(node))) or file, name)


def files_to_collect(request: Request, config: pytest.Config) -> list[str]:
    runs_doctests = getattr(config.option, "doctestmodules", False)
    return [file for file in request.files if file not in request.documented or (runs_doctests and os.path.exists(file))]


def is_unsafe(test: str, item: pytest.Item, unsafe: list[str]) -> bool:
    return item.get_closest_marker("mutation_unsafe") is not None or names.is_among(test, unsafe)


def span(item: pytest.Item) -> dict[str, Any]:
    """Return the lines of a test's declaration, if it is in the test's own file."""
    if (example := getattr(item, "dtest", None)) and (lines := names.docstring_span(str(path_of(item)), example)):
        return lines
    path, line, _ = item.reportinfo()
    return {} if line is None or line < 0 or file_of(str(path)) != file_of(str(path_of(item))) else names.span(str(path), line + 1)

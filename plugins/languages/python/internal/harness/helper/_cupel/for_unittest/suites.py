"""Names the tests of a suite, and picks among them."""

from __future__ import annotations

import contextlib
import inspect
import sys
import unittest
from collections.abc import Container, Iterator
from types import ModuleType
from typing import Any

from .. import names
from ..failures import file_of


def tests_in(suite: Any) -> Iterator[Any]:
    for each in suite:
        yield from tests_in(each) if isinstance(each, unittest.BaseTestSuite) else [each]


def keep(suite: Any, wanted: Container[int]) -> None:
    """Leave only the tests of these addresses. The suites stay, since a project's own may set something up."""
    for each in suite:
        if isinstance(each, unittest.BaseTestSuite):
            keep(each, wanted)
    suite._tests = [each for each in suite if (list(each) if isinstance(each, unittest.BaseTestSuite) else id(each) in wanted)]


def load_examples(files: Container[str | None]) -> bool:
    """Report whether one of some test modules may add doctests, which go by the files of their docstrings."""
    if "doctest" not in sys.modules:
        return False
    scopes = (vars(module) for module in list(sys.modules.values()) if type(module) is ModuleType)
    return any("load_tests" in scope and file_of(scope.get("__file__") or "<>") in files for scope in scopes)


def unloadable(test: Any) -> str | None:
    """Return the name of a module that could not be imported, if the test only stands for that."""
    return str(test._testMethodName) if type(test).__name__ == "_FailedTest" else None


def name_of(test: Any) -> str:
    if example := getattr(test, "_dt_test", None):
        return names.name_of(file_of(example.filename or "<>") or "doctest", example.name)
    module = getattr(test, "_testFunc", type(test)).__module__
    file = file_of(getattr(sys.modules.get(module), "__file__", None) or "<>") or module
    owner, dot, method = test.id().removeprefix(f"{module}.").partition(".")
    return names.name_of(file, f"{owner}::{method}" if dot else owner)


def span(test: Any) -> dict[str, Any]:
    """Return the lines of a test's declaration, if it is in the test's own file."""
    if example := getattr(test, "_dt_test", None):
        return names.docstring_span(example.filename or "", example)
    with contextlib.suppress(AttributeError, ValueError):
        code = inspect.unwrap(getattr(type(test), test._testMethodName)).__code__
        if file_of(code.co_filename) == name_of(test).partition("::")[0]:
            return names.span(code.co_filename, code.co_firstlineno)
    return {}

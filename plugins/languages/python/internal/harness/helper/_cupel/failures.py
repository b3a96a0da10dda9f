"""Describes an exception as an engine.Failure."""

from __future__ import annotations

import functools
import os
import re
import sys
import traceback
from types import FrameType, ModuleType
from typing import Any

from . import doctests

WORKSPACE = os.path.realpath(os.environ["CUPEL_PYTHON_WORKSPACE"])
MESSAGE_LIMIT = 4000
# An example is in no file, so an error that came from one is not the test's own.
EXAMPLE_FRAME: dict[str, Any] = {"File": "<doctest>", "Line": 0}
WRONG_PARAMETERS = re.compile(
    r"unexpected keyword argument|missing \d+ required|got multiple values for|positional-only arguments passed"
    r"|takes (no|exactly|at most|at least|from \d+ to \d+|\d+) .*argument|is an invalid keyword argument"
)


real_folder = functools.lru_cache(maxsize=None)(os.path.realpath)


def project_path(path: object) -> str | None:
    """Return a file's path in the project, unless it is outside or is an installed dependency."""
    folder, name = os.path.split(str(path))
    real = (
        os.path.realpath(str(path)) if os.path.islink(str(path)) or not os.path.isabs(folder) else os.path.join(real_folder(folder), name)
    )
    if not real.startswith(WORKSPACE + os.sep) or str(path).startswith("<"):
        return None
    parts = real[len(WORKSPACE) + 1 :].split(os.sep)
    environment = real_folder(sys.prefix)
    if "site-packages" in parts or (environment.startswith(WORKSPACE + os.sep) and real.startswith(environment + os.sep)):
        return None
    return "/".join(parts)


file_of = functools.lru_cache(maxsize=None)(project_path)


def describe(error: BaseException) -> dict[str, Any]:
    in_example = type(error).__name__ in ("UnexpectedException", "MultipleDoctestFailures")
    error = unwrap(error)
    if (report := doctests.first_report(error)) is not None and doctests.TRACEBACK in report:
        return describe_example(error, report)
    frames = project_frames(error)
    stack = [{"File": file_of(frame.f_code.co_filename), "Line": line} for frame, line in frames]
    if isinstance(error, SyntaxError) and project_path(error.filename or "<>"):
        stack.insert(0, {"File": project_path(error.filename), "Line": error.lineno})
    if in_example and stack:
        stack.append(EXAMPLE_FRAME)
    return {"Kind": kind(error, frames), "Message": message(error)[:MESSAGE_LIMIT], "Stack": stack}


def describe_example(error: BaseException, report: str) -> dict[str, Any]:
    """Describe a doctest that raised an error of which only the text is left."""
    name, words = doctests.raised(report)
    stack = [{"File": file_of(file), "Line": line} for file, line in doctests.frames(report) if file_of(file)]
    found = "crash" if "\nException raised:\n" in report and name != "AssertionError" else "assertion"
    if name in ("ImportError", "ModuleNotFoundError") or (name == "TypeError" and WRONG_PARAMETERS.search(words)):
        found = "missing"
    elif name in ("AttributeError", "NameError") and "'NoneType' object" not in words:
        found = "name"
    return {"Kind": found, "Message": message(error)[:MESSAGE_LIMIT], "Stack": [*stack, EXAMPLE_FRAME] if stack else []}


def unwrap(error: BaseException) -> BaseException:
    """Return the exception that one of pytest's, doctest's or a group stands for."""
    name = type(error).__name__
    inner: Any = None
    if name in ("CollectError", "ConftestImportFailure"):
        inner = error.__cause__
    elif name == "UnexpectedException":
        inner = vars(error).get("exc_info", [None, None])[1]
    elif name == "MultipleDoctestFailures":
        inner = vars(error)["failures"][0]
    elif name in ("ExceptionGroup", "BaseExceptionGroup"):
        inner = getattr(error, "exceptions", [None])[0]
    return unwrap(inner) if isinstance(inner, BaseException) else error


def project_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """Return them innermost first."""
    frames = list(traceback.walk_tb(error.__traceback__))
    return [(frame, line or 0) for frame, line in reversed(frames) if file_of(frame.f_code.co_filename)]


def locate_ahead() -> None:
    """Look up the loaded files before a fork, so that each fork need not."""
    for module in list(sys.modules.values()):
        if type(module) is ModuleType and isinstance(path := vars(module).get("__file__"), str) and path.endswith(".py"):
            file_of(path)


def failed() -> tuple[type[BaseException], ...]:
    """Return what pytest.fail raises, if pytest is there."""
    return (sys.modules["_pytest.outcomes"].Failed,) if "_pytest.outcomes" in sys.modules else ()


def kind(error: BaseException, frames: list[tuple[FrameType, int]]) -> str:
    """The kind "name" is Missing in a test, and a Crash in the code under test."""
    name = type(error).__name__
    if isinstance(error, failed()) and str(error).startswith("Timeout "):
        return "clock"
    if isinstance(error, (AssertionError, *failed())) or name == "DocTestFailure":
        return "missing" if hides_missing_name(error, frames) else "assertion"
    if isinstance(error, SyntaxError):
        return "build"
    if isinstance(error, ImportError) or name == "FixtureLookupError":
        return "missing"
    if isinstance(error, TypeError) and WRONG_PARAMETERS.search(message(error)):
        return "missing"
    if isinstance(error, AttributeError) and frames and frames[0][0].f_code.co_name in ("__getattr__", "__setattr__"):
        return "missing"
    if isinstance(error, (AttributeError, NameError)) and "'NoneType' object" not in message(error):
        return "name"
    return "crash"


def hides_missing_name(error: BaseException, frames: list[tuple[FrameType, int]]) -> bool:
    """Report whether a check such as pytest.raises failed on an error that only says a name is missing."""
    caught = error.__context__
    if caught is None or isinstance(caught, (AssertionError, *failed())):
        return False
    inner = project_frames(caught)
    in_test = not inner or not frames or inner[0][0].f_code.co_filename == frames[0][0].f_code.co_filename
    caught_kind = kind(caught, inner)
    return caught_kind == "missing" or (caught_kind == "name" and in_test)


def message(error: BaseException) -> str:
    name, fields = type(error).__name__, getattr(error, "__dict__", {})
    if name == "DocTestFailure":
        example = fields["example"]
        return f"{example.source.strip()}: expected {example.want.strip()!r}, got {fields['got'].strip()!r}"
    if name == "FixtureLookupError":
        return f"fixture {fields.get('argname')!r} not found"
    try:
        text = str(error)
    except Exception:
        text = ""
    return f"{name}: {text}" if text else name

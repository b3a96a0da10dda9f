"""Reads what doctest says of a failed example, which is only text."""

from __future__ import annotations

import re

TRACEBACK = "Traceback (most recent call last):"
FRAME = re.compile(r'^ +File "(.+)", line (\d+), in ', re.MULTILINE)
LAST_ERROR = re.compile(r"^ *(\w+Error): (.*)", re.MULTILINE)


def first_report(error: BaseException) -> str | None:
    """Return what the first failed example gave, under pytest or unittest. It is None for any other error."""
    if type(error).__name__ == "DocTestFailure":
        return str(vars(error)["got"])
    if type(error) is AssertionError and error.args and isinstance(text := error.args[0], str) and "\nFailed example:\n" in text:
        report = text.split("\nFailed example:\n")[1]
        return report if "\nException raised:\n" in report else re.split(r"\nGot:\n|\nDifferences \(", report)[-1]
    return None


def raised(report: str) -> tuple[str, str]:
    """Return the class and the words of the error in a traceback, or nothing."""
    errors = LAST_ERROR.findall(report.partition(TRACEBACK)[2])
    return errors[-1] if errors else ("", "")


def frames(report: str) -> list[tuple[str, int]]:
    """Return the files and lines of a traceback, innermost first."""
    return [(file, int(line)) for file, line in reversed(FRAME.findall(report.partition(TRACEBACK)[2]))]

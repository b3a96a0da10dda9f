"""A pytest plugin that runs only the Hypothesis tests, on cupel's seed, and records them.

--hypothesis-seed is not enough: a profile with derandomize, which Hypothesis
chooses by itself in CI, wins over it, and so does @seed.
"""

from __future__ import annotations

import inspect
import json
import os
import random
import re
from collections.abc import Callable, Generator, Iterator
from types import CodeType
from typing import Any

import pytest

SEED = os.environ["CUPEL_PROPERTY_SEED"]
EXAMPLES = int(os.environ["CUPEL_PROPERTY_EXAMPLES"])
RECORDS = os.environ["CUPEL_PROPERTY_RECORDS"]

# These say that Hypothesis gave up, not that an example failed.
GAVE_UP = ("FailedHealthCheck", "Unsatisfiable", "InvalidArgument")
ADVICE = re.compile(r"\s*(Explanation:|You can reproduce|You can add @seed|Highest target)")


class Tally:
    """What Hypothesis did in the test that is running."""

    def __init__(self, test: str) -> None:
        self.test = test
        self.properties = 0
        self.examples = 0


tally = Tally("")


class Override:
    """Changes how one field of every settings object reads."""

    def __init__(self, original: Any, change: Callable[[Any], Any]) -> None:
        self.original = original
        self.change = change

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        value = self.original.__get__(instance, owner)
        return value if instance is None else self.change(value)

    def __set__(self, instance: Any, value: Any) -> None:
        self.original.__set__(instance, value)


def take_over(hypothesis: Any) -> None:
    phase, normal = hypothesis.Phase, hypothesis.Verbosity.normal
    needed = (phase.generate, phase.shrink)
    changes: dict[str, Callable[[Any], Any]] = {
        "database": lambda _: None,
        "max_examples": lambda own: max(own, EXAMPLES),
        "phases": lambda own: tuple(each for each in phase if each in own or each in needed),
        "verbosity": lambda _: normal,
    }
    for name, change in changes.items():
        # The class refuses an ordinary assignment.
        type.__setattr__(hypothesis.settings, name, Override(vars(hypothesis.settings)[name], change))

    def seeded(_test: Any, wrapped_test: Any) -> random.Random:
        wrapped_test._hypothesis_internal_use_generated_seed = None
        tally.properties += 1
        return random.Random(f"{SEED} {tally.test} {tally.properties}")

    note_statistics = hypothesis.core.note_statistics

    def count(statistics: dict[str, Any]) -> None:
        cases = statistics.get("generate-phase", {}).get("test-cases", [])
        tally.examples += sum(case["status"] in ("valid", "interesting") for case in cases)
        note_statistics(statistics)

    hypothesis.core.get_random_for_wrapped_test = seeded
    hypothesis.core.note_statistics = count


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def checks_property(function: Any, seen: set[int]) -> bool:
    """Tell a property, or a function that makes or calls one of its own module."""
    if (not inspect.isfunction(function) and not inspect.ismethod(function)) or id(function) in seen:
        return False
    if getattr(function, "is_hypothesis_test", False) is True:
        return True
    seen.add(id(function))
    function = inspect.unwrap(function)
    if not hasattr(function, "__code__"):
        return False
    return any(
        name in ("given", "run_state_machine_as_test") or checks_property(function.__globals__.get(name), seen)
        for name in names_in(function.__code__)
    )


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    # A pytest that a test starts is that test's own business.
    if "PYTEST_CURRENT_TEST" in os.environ:
        config.pluginmanager.unregister(name=__name__)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = [item for item in items if checks_property(getattr(item, "obj", None), set())]
    if items:
        take_over(__import__("hypothesis"))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    global tally
    tally = Tally(item.nodeid)


def leaves(error: BaseException) -> list[BaseException]:
    """Hypothesis raises a group when it finds several bugs."""
    group = getattr(error, "exceptions", None)
    return list(group) if group and str(error).startswith("Hypothesis found") else [error]


def describe(error: BaseException) -> dict[str, str]:
    examples, messages = [], []
    for leaf in leaves(error):
        notes = [note for note in getattr(leaf, "__notes__", []) if not ADVICE.match(note)]
        examples.append("\n".join(notes).strip())
        messages.append(f"{type(leaf).__name__}: {leaf}")
    gave_up = type(error).__name__ in GAVE_UP and type(error).__module__.startswith("hypothesis")
    return {"example": "\n\n".join(examples), "problem" if gave_up else "error": "\n\n".join(messages)}


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    yield
    if call.when != "call" or tally.properties == 0:
        return
    record = {"path": str(item.path), "test": "::" + item.nodeid.partition("::")[2], "examples": tally.examples}
    if call.excinfo is not None:
        record.update(describe(call.excinfo.value))
    with open(os.path.join(RECORDS, str(os.getpid())), "a", encoding="ascii") as file:
        print(json.dumps(record), file=file)

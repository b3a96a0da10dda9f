"""Does in a server what each of its forks would otherwise do again."""

from __future__ import annotations

import builtins
import contextlib
import importlib
import os
import re
import warnings
from collections.abc import Callable, Iterator

from . import switch
from .request import Request


def import_ahead(modules: list[str]) -> None:
    """Import once the standard modules that tests would import in each trial."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in modules:
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def compiled_patterns() -> list[tuple[str, int]]:
    return [(key[1], int(key[2])) for key in getattr(re, "_cache", ()) if key[0] is str and key[1].isascii()]


def compile_ahead(patterns: list[tuple[str, int]]) -> None:
    """Fill the cache of the module re, but leave a pattern that warns to the test that may expect it."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for pattern, flags in patterns:
            with contextlib.suppress(Exception):
                re.compile(pattern, flags)


def work(request: Request) -> None:
    import_ahead(request.modules)
    compile_ahead(request.patterns)


class Trap(dict):  # type: ignore[type-arg]
    """Stands in for the list of switches, and tells of each site that is about to run."""

    def __init__(self, on_site: Callable[[int], object]) -> None:
        self.on_site = on_site

    def __missing__(self, site: int) -> bool:
        self.on_site(site)
        return switch.is_off(site)


def just_before(file: str, serve: Callable[[], object]) -> None:
    """Call serve, which must switch on a mutant or none, when the first site of a file is about to run."""
    sites, process = range(*switch.files[file][1:]), os.getpid()
    vars(builtins)["_cupel_off"] = Trap(lambda site: site in sites and os.getpid() == process and serve())


@contextlib.contextmanager
def noting_reach() -> Iterator[list[int]]:
    """Give the numbers of the mutants and bodies that ran within the block, once it has ended."""
    marks, reached = bytearray(len(switch.marks)), list[int]()
    vars(builtins).update(_cupel_off=Trap(lambda site: marks.__setitem__(site, 1)), _cupel_marks=marks)
    yield reached
    vars(builtins)["_cupel_marks"] = switch.marks
    switch.select(0)
    reached += switch.numbers(site for site in range(switch.site_count) if marks[site])

"""What the files from the module wire call. The first of them runs this one by its path, and gives it LOG and WATCHING."""

from __future__ import annotations

import builtins
import itertools
import os
import runpy


class Marks(dict):  # type: ignore[type-arg]
    """Writes down each slot at once, since the process may be killed."""

    def __init__(self, log: str) -> None:
        # Tests may replace these later.
        self.write, self.log = os.write, os.open(log, os.O_WRONLY | os.O_APPEND)

    def __setitem__(self, slot: int, value: int) -> None:
        if slot not in self:
            super().__setitem__(slot, value)
            self.write(self.log, b"%d\n" % slot)


class Sites(dict):  # type: ignore[type-arg]
    """Stands in for the list of switches."""

    def __init__(self, marks: Marks, watching: set[int]) -> None:
        self.marks, self.watching = marks, watching

    def __missing__(self, site: int) -> bool:
        self.marks[site] = 1
        off = self[site] = site not in self.watching
        return off


def start(log: str, listing: str) -> None:
    marks = Marks(log)
    with open(listing, encoding="ascii") as file:
        sites = Sites(marks, set(map(int, file.read().split())))
    watch = runpy.run_path(os.path.join(os.path.dirname(__file__), "compare.py"))["watching"](marks)
    step = itertools.repeat(True).__next__
    vars(builtins).update(_cupel_off=sites, _cupel_mutant=0, _cupel_marks=marks, _cupel_watch=watch, _cupel_step=step)


start(globals()["LOG"], globals()["WATCHING"])

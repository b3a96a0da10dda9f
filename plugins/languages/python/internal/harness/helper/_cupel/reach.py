"""Notes which sites run in a traced trial.

It also notes each file that was read as text, or compiled by other means. The switches don't reach such a use.
"""

from __future__ import annotations

import builtins
import os
import sys

import sitecustomize

from . import compare, switch
from .switch import marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

RUN, READ = 1, 2
# Reading a file passes through the first. The second read source only to show or describe it.
CONDUITS = ("pathlib", "tokenize", "codecs", "io", "inspect", "importlib", "_frozen_importlib_external")
BYSTANDERS = ("linecache", "_pytest", "doctest", "hypothesis", "coverage", "zipimport", "_cupel.names")
ISOLATED = r"(python[\d.]*|pypy\d*)(\.exe)?\"?\s+(-\w+\s+)*-[bBdOqsuvP]*[IES]|\benv\s+-i?\s"
LINTERS = r"(^|[\s/\\])(ruff|pyright|basedpyright|pyrefly|semgrep)(\.exe)?(\s|$)|\bty check\b"


class Sites(dict):  # type: ignore[type-arg]
    """Stands in for the list of switches. With remember set, a site costs a call only once a test."""

    remember = False

    def __missing__(self, site: int) -> bool:
        marks[site] = 1
        off = site not in switch.watching
        if self.remember:
            self[site] = off
        return off

    def forget(self) -> None:
        self.remember = False
        self.clear()


def take() -> list[int]:
    """Return the sites that were reached since the last call."""
    sites.clear()
    found = []
    site = marks.find(b"\1", 0, switch.site_count)
    while site >= 0:
        marks[site] = 0
        found.append(site)
        site = marks.find(b"\1", site + 1, switch.site_count)
    return found


def files_used(how: int) -> list[str]:
    return [file for file, (number, _, _) in switch.files.items() if marks[switch.site_count + number] & how]


def use_plain(file: str) -> None:
    number, first, end = switch.files[file]
    marks[first:end] = b"\1" * (end - first)
    marks[switch.site_count + number] |= RUN


def use_text(file: str) -> None:
    marks[switch.site_count + switch.files[file][0]] |= READ


def note_reading(path: str, frame: FrameType | None) -> None:
    file = switch.woven_file(path)
    while file and frame and package_of(frame) in CONDUITS:
        frame = frame.f_back
    if file and not (frame and package_of(frame) in BYSTANDERS):
        use_text(file)
        if os.path.exists(path):
            read_by_size.setdefault(os.path.getsize(path), set()).add(file)


def package_of(frame: FrameType) -> str:
    name = str(frame.f_globals.get("__name__"))
    return name if name.startswith("_cupel.") else name.partition(".")[0]


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event == "open" and isinstance(args[0], (str, bytes, os.PathLike)):
        path = os.fsdecode(args[0])
        if switch.woven_file(path):
            note_reading(path, sys._getframe().f_back)
    elif event == "exec" and id(args[0]) not in switch.loaded and (file := switch.woven_file(getattr(args[0], "co_filename", ""))):
        use_plain(file)
    elif event == "compile" and args[1] == "<string>" and isinstance(args[0], bytes):
        # As with exec(text). A file that only has the same size takes a slower way to the same result.
        for file in read_by_size.get(len(args[0]), ()):
            use_plain(file)


def note_spawn(command: Any) -> None:
    """A Python that ignores its environment may run any file unseen, and another program may read one."""
    import re

    words = [command] if isinstance(command, (str, bytes)) else command or ()
    line = " ".join(map(os.fsdecode, words))
    for file in switch.files if re.search(ISOLATED, line) else ():
        use_plain(file)
    named = set() if re.search(r"^\S*(python|pypy)", line) else {os.path.basename(word.strip("'\"")) for word in line.split()}
    lints = re.search(LINTERS, line)
    for file in switch.files:
        if lints or os.path.basename(file) in named:
            use_text(file)


def start() -> None:
    """Trace this process, and those that it starts."""
    vars(builtins).update(_cupel_off=sites, _cupel_mutant=0, _cupel_watch=compare.watching(marks))
    sitecustomize.SETTINGS[switch.TRIAL] = "trace"
    sitecustomize.spawn_watchers.append(note_spawn)
    sys.addaudithook(audit)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=sites.forget)


sites = Sites()
read_by_size: dict[int, set[str]] = {}

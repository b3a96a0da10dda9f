"""Loads woven code in the place of source files, and holds the switches that it reads.

Every Python process of a trial imports this first, so it leaves only what is built in imported.
"""

from __future__ import annotations

import _imp
import builtins
import itertools
import marshal
import os
import sys
from io import FileIO
from os import getpid, replace
from os.path import basename, join, realpath

import sitecustomize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import CodeType
    from typing import Any

TRIAL = "CUPEL_PYTHON_TRIAL"
"""Holds the number of the mutant, or "trace"."""
BUILD = sitecustomize.SETTINGS["CUPEL_PYTHON_BUILD"]
Loader: Any = sys.modules["_frozen_importlib_external"].SourceFileLoader
_set_filename = vars(_imp)["_fix_co_filename"]


def load(name: str) -> Any:
    with FileIO(join(BUILD, name)) as file:
        return marshal.loads(file.readall())


files: dict[str, tuple[int, int, int]]
"""The number of each woven file, and its range of sites."""
mutants_at: list[list[int]]
watching: set[int]
compiler, files, mutants_at, watching = load("index")
site_count = len(mutants_at)
site_of = {mutant: site for site, mutants in enumerate(mutants_at) for mutant in mutants}
_names = {basename(path) for path in files}
_paths = {realpath(join(sitecustomize.WORKSPACE, path)): path for path in files}
_off = [True] * site_count
loaded: dict[int, CodeType] = {}
"""The woven code that this process has loaded, by id."""


def open_marks() -> Any:
    """Map the file that all processes of a trial share. It has a byte for each slot, then one for each file."""
    imported = "mmap" in sys.modules
    mmap = __import__("mmap").mmap
    if not imported:
        del sys.modules["mmap"]
    size = site_count + len(files) + 1
    with FileIO(sitecustomize.SETTINGS["CUPEL_PYTHON_MARKS"], "a+") as file:
        if file.seek(0, os.SEEK_END) < size:
            file.truncate(size)
        return mmap(file.fileno(), size)


def woven_file(path: str) -> str | None:
    """Return the project's name for a file, if it has mutants."""
    return _paths.get(realpath(path)) if basename(path) in _names else None


def woven_code(path: str) -> CodeType | None:
    file = woven_file(path)
    if file is None or compiler != (sys.implementation.cache_tag, sys.flags.optimize):
        return None
    code: CodeType = load(str(files[file][0]))
    _set_filename(code, path)
    loaded[id(code)] = code
    return code


def compiled(source: bytes, path: str, flavour: str, make: Callable[[], CodeType]) -> CodeType:
    """Compile each text once for all trials. Unlike a .pyc, this goes by content."""
    name = f"{flavour}-{sys.implementation.cache_tag}-{sys.flags.optimize}-{_imp.source_hash(0, source).hex()}"
    try:
        code: CodeType = load(name)
        _set_filename(code, path)
    except (OSError, EOFError, ValueError):
        code = make()
        try:
            with FileIO(draft := join(BUILD, f"{name}.{getpid()}"), "w") as file:
                file.write(marshal.dumps(code))
            replace(draft, join(BUILD, name))
        except OSError:
            pass
    return code


def get_code(loader: Any, name: str) -> Any:
    # A loader that compiles in its own way must see the source.
    code = woven_code(loader.path) if type(loader).source_to_code is source_to_code else None
    return code or _get_code(loader, name)


def source_to_code(loader: Any, data: Any, path: Any, *more: Any, **named: Any) -> Any:
    def make() -> Any:
        return _source_to_code(loader, data, path, *more, **named)

    return compiled(data, path, "plain", make) if isinstance(data, bytes) and isinstance(path, str) and not named else make()


def run_script(event: str, args: tuple[Any, ...]) -> None:
    """An audit hook that runs the woven code for `python file.py`, which uses no loader."""
    if event == "cpython.run_file" and (code := woven_code(args[0])):
        main = vars(sys.modules["__main__"])
        main.update(__file__=args[0], __cached__=None, __loader__=Loader("__main__", args[0]))
        exec(code, main)
        raise SystemExit


def select(mutant: int) -> None:
    """Switch a mutant on, here and in the processes that this one starts."""
    if mutant:
        _off[site_of[mutant]] = False
    vars(builtins).update(_cupel_off=_off, _cupel_mutant=mutant)
    sitecustomize.SETTINGS[TRIAL] = str(mutant)


def is_off(site: int) -> bool:
    return _off[site]


def numbers(sites: Iterable[int]) -> list[int]:
    """Return those that some sites report."""
    return sorted(itertools.chain.from_iterable(map(mutants_at.__getitem__, sites)))


def limit_steps(limit: int, on_excess: Callable[[], object]) -> None:
    vars(builtins)["_cupel_step"] = itertools.chain(itertools.repeat(True, limit), iter(on_excess, None)).__next__


def allow_any_steps() -> None:
    vars(builtins)["_cupel_step"] = itertools.repeat(True).__next__


marks = vars(builtins)["_cupel_marks"] = open_marks()
_get_code, _source_to_code = Loader.get_code, Loader.source_to_code
Loader.get_code, Loader.source_to_code = get_code, source_to_code
allow_any_steps()
if hasattr(os, "register_at_fork"):
    # The steps of a child process are not counted without a mutant either.
    os.register_at_fork(after_in_child=allow_any_steps)
if woven_file(getattr(sys, "argv", [""])[0]):
    sys.addaudithook(run_script)
if sitecustomize.SETTINGS.get(TRIAL) == "trace":
    __import__("_cupel.reach", fromlist=["start"]).start()
else:
    select(int(sitecustomize.SETTINGS.get(TRIAL, "0")))

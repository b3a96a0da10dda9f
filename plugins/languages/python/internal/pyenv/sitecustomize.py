"""Runs at the start of every Python process in a workspace, and leads imports of the project there.

It imports nothing that Python has not loaded by then, since tests may check what their code imports.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from importlib.machinery import ModuleSpec
    from typing import Any

HERE = os.path.dirname(__file__)
SETTINGS = {name: value for name, value in os.environ.items() if name.startswith("CUPEL_PYTHON_")}
ORIGIN = SETTINGS.get("CUPEL_PYTHON_ORIGIN", "")
WORKSPACE = SETTINGS.get("CUPEL_PYTHON_WORKSPACE", "")

spawn_watchers: list[Callable[[Any], None]] = []
"""Each is called with the command of a child process that is about to start."""


def is_within(path: str, folder: str) -> bool:
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(os.path.realpath(folder) + os.sep))


def relocate(path: str) -> str:
    """Return the workspace's path for one in the user's tree, and any other as it is."""
    real = os.path.realpath(path)
    if not is_within(real, ORIGIN) or is_within(real, WORKSPACE) or is_within(real, HERE):
        return path
    if is_within(real, sys.prefix) and is_within(os.path.realpath(sys.prefix), ORIGIN):
        return path
    return os.path.normpath(os.path.join(WORKSPACE, os.path.relpath(real, os.path.realpath(ORIGIN))))


def find_in_workspace(entry: str) -> Any:
    """A path hook, for entries that are added later."""
    moved = relocate(entry)
    if moved == entry:
        raise ImportError(entry)
    return sys.modules["_frozen_importlib_external"].FileFinder(
        moved, *sys.modules["_frozen_importlib_external"]._get_supported_file_loaders()
    )


def redirect(finder: Any) -> None:
    """Correct the finder of an editable install, which has the user's paths built in."""
    original = finder.find_spec

    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = original(name, path, target)
        if spec is None or not spec.has_location or spec.origin is None or relocate(spec.origin) == spec.origin:
            return spec
        moved = relocate(spec.origin)
        locate = sys.modules["_frozen_importlib_external"].spec_from_file_location
        return locate(name, moved) if os.path.exists(moved) else None

    finder.find_spec = staticmethod(find_spec) if isinstance(finder, type) else find_spec


def lead_into_workspace() -> bool:
    """Report whether anything may have led to the user's tree."""
    before = list(sys.path)
    sys.path[:] = map(relocate, before)
    sys.path_hooks.insert(0, find_in_workspace)
    for entry in list(sys.path_importer_cache):
        if relocate(entry) != entry:
            del sys.path_importer_cache[entry]
    added = [f for f in sys.meta_path if not f.__module__.startswith(("_frozen", "_distutils", "_virtualenv"))]
    for finder in added:
        if hasattr(finder, "find_spec") and hasattr(finder, "__dict__"):
            redirect(finder)
    return bool(added) or sys.path != before


def carried(environment: Mapping[Any, Any]) -> dict[str, str]:
    """Return the variables that an environment lacks for this module to run."""
    given = {os.fsdecode(name): os.fsdecode(value) for name, value in environment.items()}
    wanted = {name: value for name, value in SETTINGS.items() if name not in given}
    path = given.get("PYTHONPATH", "")
    if path.split(os.pathsep)[0] != HERE:
        wanted["PYTHONPATH"] = HERE + os.pathsep + path if path else HERE
    return wanted


def carry_through(owner: Any, name: str, command_at: int, environment_at: int | None) -> None:
    """Keep this module in the children that a function starts, whatever environment they are given."""
    original = getattr(owner, name, None)
    if original is None:
        return

    def start(*given: Any, **named: Any) -> Any:
        args = list(given)
        for watch in spawn_watchers:
            watch(args[command_at] if len(args) > command_at else ())
        if environment_at is None or len(args) <= environment_at or args[environment_at] is None:
            for variable, value in carried(os.environ).items():
                os.putenv(variable, value)
        elif isinstance(args[environment_at], list):
            entries = dict(entry.split(b"=", 1) for entry in args[environment_at])
            entries.update((os.fsencode(key), os.fsencode(value)) for key, value in carried(entries).items())
            args[environment_at] = [key + b"=" + value for key, value in entries.items()]
        else:
            added = carried(args[environment_at])
            kept = {key: value for key, value in args[environment_at].items() if os.fsdecode(key) not in added}
            args[environment_at] = {**kept, **added}
        return original(*args, **named)

    setattr(owner, name, start)


def carry_into_children() -> None:
    if sys.platform == "win32":
        carry_through(__import__("_winapi"), "CreateProcess", 1, 6)
    else:
        carry_through(__import__("_posixsubprocess"), "fork_exec", 0, 5)
        carry_through(sys.modules.get("subprocess"), "_fork_exec", 0, 5)
    for name in ("execve", "posix_spawn", "posix_spawnp"):
        carry_through(os, name, 1, 2)
    carry_through(os, "execv", 1, None)
    carry_through(os, "system", 0, None)


def run_shadowed() -> None:
    """Run the sitecustomize that Python would have found without this one."""
    finder = sys.modules["_frozen_importlib_external"].PathFinder
    spec = finder.find_spec("sitecustomize", [entry for entry in sys.path if not is_helpers(entry)])
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(sys.modules["_frozen_importlib"].module_from_spec(spec))


def is_helpers(entry: str) -> bool:
    return os.path.realpath(entry) == os.path.realpath(HERE)


if ORIGIN:
    sys.dont_write_bytecode = True
    preload = SETTINGS.get("CUPEL_PYTHON_PRELOAD", "").split()
    if lead_into_workspace() or preload:
        carry_into_children()
    for module in preload:
        __import__(module)
run_shadowed()

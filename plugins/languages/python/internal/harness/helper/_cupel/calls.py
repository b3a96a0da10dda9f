"""Tells whether the project and its tests called only code that is known to keep no state out of sight.

A snapshot can't see a signal handler, a registry in another library or a variable in C. Whatever
changes those is a call, and any call that is not listed here is taken to be one.
"""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .failures import file_of

# These change only the objects that they are given, or what a snapshot or cupel looks at.
MODULES = """
    abc argparse array ast base64 binascii bisect cmath collections collections_abc colorsys contextlib contextvars copy csv
    dataclasses datetime decimal difflib doctest enum fnmatch fractions functools genericpath glob graphlib gzip hashlib heapq hmac
    html inspect io ipaddress itertools json keyword math numbers operator pathlib pickle posixpath pprint pydecimal random re reprlib
    secrets shlex shutil sre sre_compile statistics string strptime struct tempfile textwrap tomllib traceback types typing
    unicodedata urllib.parse uuid weakrefset zlib zoneinfo
    cupel pluggy pytest unittest
"""
TYPES = """
    BaseException bool bytearray bytes complex dict float frozenset generator coroutine int list mappingproxy memoryview
    object property range set slice str tuple type
"""
FUNCTIONS = {
    "builtins": """__build_class__ abs all any ascii bin callable chr compile delattr dir divmod eval exec format getattr globals hasattr
        hash hex id isinstance issubclass iter len locals max min next oct ord pow print repr round setattr sorted sum vars""",
    "codecs": "__init__ decode encode lookup",
    "importlib._bootstrap": "_handle_fromlist parent",
    "logging": "critical debug error exception info isEnabledFor log warning",
    "os": "__contains__ __delitem__ __getitem__ __iter__ __len__ __setitem__ copy fsdecode fsencode getenv makedirs walk",
    "posix": "fspath getcwd getpid listdir lstat mkdir remove rename replace rmdir scandir stat unlink urandom",
    "sys": "_getframe exc_info exception exit getsizeof intern",
    "time": "gmtime localtime mktime monotonic monotonic_ns perf_counter perf_counter_ns sleep strftime strptime time time_ns",
    "warnings": "__enter__ __exit__ __init__ warn warn_explicit",
}
HARMLESS = re.compile(
    "|".join(
        [
            rf"_?({'|'.join(map(re.escape, (MODULES + TYPES).split()))})(\..*)?",
            *(rf"_?{re.escape(module)}\.({'|'.join(names.split())})" for module, names in FUNCTIONS.items()),
        ]
    )
)
LASTING = re.compile(r".*\.(register\w*|unregister\w*|field_size_limit|reconfigure|reset_tzpath|start|install\w*)")
"""What the modules above have that does outlast a test."""
# These call what they were given, so their calls count too.
CONDUITS = re.compile(r"contextlib\..*|builtins\.(next|exec|eval|setattr|delattr)")
BUILT_IN = re.compile(r"<(?:built-in \w+ ([\w.]+)|(?:method|function) '(\w+)' of '([\w.]+)' objects)")


class Calls:
    """Records who calls whom. The profiler does that in C."""

    def __init__(self) -> None:
        self.profiler = __import__("_lsprof").Profiler()
        self.profiler.enable()

    def unknown(self) -> list[str]:
        """Stop, and name the calls that may have left state."""
        # From Python 3.12 on, nothing else can take a profiler's place.
        replaced = sys.version_info < (3, 12) and sys.getprofile() is not self.profiler
        self.profiler.disable()
        callees = {entry.code: [call.code for call in entry.calls or ()] for entry in self.profiler.getstats()}
        return ["sys.setprofile"] if replaced else sorted(name for name in names_called(callees) if not is_harmless(name))


def names_called(callees: dict[Any, list[Any]]) -> Iterator[str]:
    pending = [code for code in callees if name_of(code) is None]
    seen = set(pending)
    while pending:
        for callee in set(callees.get(pending.pop(), ())) - seen:
            seen.add(callee)
            name = str(name_of(callee))
            yield name
            if CONDUITS.fullmatch(name):
                pending.append(callee)


def is_harmless(name: str) -> bool:
    return bool(HARMLESS.fullmatch(name)) and (name.startswith(("re.", "_pytest.", "_cupel.", "pluggy.")) or not LASTING.fullmatch(name))


def name_of(code: CodeType | str) -> str | None:
    """Return a function's name after its module's or type's, or None for the project's own."""
    if isinstance(code, CodeType):
        module = module_of(code.co_filename)
        return module and f"{module}.{code.co_name}"
    found = BUILT_IN.match(code)
    if not found:
        return code
    # The profiler gives no owner for a constructor or another static method in C.
    return f"{found[3]}.{found[2]}" if found[2] else found[1] if "." in found[1] else f"type.{found[1]}"


@functools.cache
def module_of(path: str) -> str | None:
    if path.startswith("<frozen "):
        return path[len("<frozen ") : -1]
    # Code that was made from text, as for a dataclass or a doctest, is looked into like the project's.
    if path.startswith("<") or file_of(path):
        return None
    folder = max((entry for entry in sys.path if path.startswith(entry + os.sep)), key=len, default="")
    return path[len(folder) + 1 :].removesuffix(".py").removesuffix(os.sep + "__init__").replace(os.sep, ".")

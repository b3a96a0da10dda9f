"""The log from which cupel reads what a run did, even if the process dies. Each line is one event."""

from __future__ import annotations

import os
from json import dumps
from os import write
from typing import Any

PATH = os.environ.get("CUPEL_HELPER_EVENTS", os.devnull)

_log = os.open(PATH, os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0))


def encode(**event: Any) -> bytes:
    return dumps(event).encode() + b"\n"


def log(line: bytes) -> None:
    write(_log, line)


def emit(**event: Any) -> None:
    log(encode(**event))


def ended(result: dict[str, Any]) -> None:
    log(b'{"Ended":{"Status":"passed"}}\n' if result == {"Status": "passed"} else encode(Ended=result))

"""Watches what tests leave behind for others."""

from __future__ import annotations

import hashlib
import os
import time
from typing import Any

from .calls import Calls
from .events import emit
from .state import Snapshot


def observe(snapshot: Snapshot, fixtures: dict[Any, Any]) -> list[object] | None:
    """Return None when the state can't be read, for whatever reason."""
    try:
        return snapshot.differences(fixtures.values())
    except Exception:
        return None


class Probe:
    """Logs a digest of the shared state at each point where the whole suite would run another test."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.fixtures: dict[Any, Any] = {}
        self.digest = hashlib.sha256()
        self.readable = True
        self.calls = Calls()

    def look(self) -> None:
        found = observe(self.snapshot, self.fixtures) if self.readable else None
        self.readable = found is not None
        self.digest.update(ascii(found).encode())

    def report(self) -> None:
        if not self.calls.unknown() and self.readable:
            emit(State={"Server": os.getppid(), "Digest": self.digest.hexdigest()})


class Disturbance:
    """Tells which tests change the shared state without any mutant. It gives up if that costs too much."""

    def __init__(self, fixtures: dict[Any, Any], seconds: float) -> None:
        self.fixtures, self.seconds = fixtures, seconds
        self.gave_up = True

    def start(self, *, with_random: bool) -> None:
        self.with_random, self.began, self.spent = with_random, time.process_time(), 0.0
        self.renew()
        # Servers start from this state, and can't probe unless they can read it.
        self.gave_up = self.gave_up or not self.snapshot.complete

    def renew(self) -> None:
        try:
            self.snapshot = Snapshot(with_random=self.with_random)
        except Exception:
            self.gave_up = True
        else:
            self.last, self.gave_up, self.described = self.look(), False, 0

    def look(self) -> list[object] | None:
        """A fixture without a value holds no state, and pytest makes one for every unittest class."""
        return observe(self.snapshot, {fixture: value for fixture, value in self.fixtures.items() if value is not None})

    def happened(self) -> tuple[bool, list[str]]:
        if self.gave_up:
            return False, []
        began, assigned = time.process_time(), self.snapshot.assigned
        before, self.last = self.last, self.look()
        names = sorted({name for _, name, _ in assigned ^ self.snapshot.assigned})
        changed = self.last is None or self.last != before
        # Changes are described again after each test, until that has cost as much as a new snapshot.
        self.described += len(self.last or ())
        if self.last is None or self.described > len(self.snapshot.known):
            self.renew()
        self.spent += time.process_time() - began
        self.gave_up = self.gave_up or self.spent > self.seconds * (1 + (time.process_time() - self.began) / 12)
        return changed, names

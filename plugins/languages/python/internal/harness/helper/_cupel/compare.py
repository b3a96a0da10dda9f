"""Tells, in a traced run, whether a mutant would give a test another answer."""

from __future__ import annotations

import _operator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

NUMBERS = {int, float, bool}
PLAIN_TRUTH = {*NUMBERS, type(None), str, bytes, list, tuple, dict, set, frozenset}
OPERATIONS: dict[str, Any] = {
    "Lt": _operator.lt, "LtE": _operator.le, "Gt": _operator.gt, "GtE": _operator.ge, "Eq": _operator.eq, "NotEq": _operator.ne,
    "Is": _operator.is_, "IsNot": _operator.is_not, "Not": _operator.not_, "Truth": _operator.truth,
}  # fmt: skip


def watching(marks: Any) -> Callable[..., Any]:
    def watch(operation: str, alternatives: tuple[tuple[int, str | bool], ...], *values: Any) -> Any:
        """Make a test, and mark each alternative that may give another answer."""
        kinds = set(map(type, values))
        if len(values) == 1:
            comparable = kinds <= PLAIN_TRUTH
        else:
            comparable = operation in ("Is", "IsNot") or kinds <= NUMBERS or kinds == {str} or kinds == {bytes}
        for slot, other in alternatives:
            if not comparable or OPERATIONS[operation](*values) != (other if isinstance(other, bool) else OPERATIONS[other](*values)):
                marks[slot] = 1
        return OPERATIONS[operation](*values)

    return watch

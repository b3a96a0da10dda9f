from datetime import date, datetime, timezone

import pytest
from invoice import Line, due_date, total


def test_total():
    assert total([Line(250), Line(100, quantity=3)]) == 550


def test_bulk_discount():
    assert Line(11, quantity=505).amount == 5000


def test_needs_a_line():
    with pytest.raises(ValueError, match="needs a line"):
        total([])


def test_due_date():
    assert due_date(datetime(2025, 3, 1, 12, tzinfo=timezone.utc), timezone.utc) == date(2025, 3, 31)

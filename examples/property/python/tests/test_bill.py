import bill
from hypothesis import given
from hypothesis import strategies as st


@given(cents=st.integers(0, 1_000_000), people=st.integers(1, 20))
def test_shares_add_up(cents: int, people: int) -> None:
    assert sum(bill.split(cents, people)) == cents

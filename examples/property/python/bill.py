def split(cents: int, people: int) -> list[int]:
    """Share some cents among people as evenly as possible."""
    return [cents // people for i in range(people)]  # The bug: the remainder is lost.

"""Reads version numbers such as v1.22."""


class MalformedError(Exception):
    """The only way in which parse should fail."""


def parse(text: str) -> list[int]:
    if not text.startswith("v"):
        raise MalformedError(text)
    numbers = []
    for part in text[1:].split("."):
        if not all("0" <= digit <= "9" for digit in part):  # The bug: an empty part passes.
            raise MalformedError(text)
        numbers.append(int(part[:9]))
    return numbers

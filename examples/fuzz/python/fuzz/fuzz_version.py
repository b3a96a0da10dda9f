import contextlib
import sys

import atheris

with atheris.instrument_imports():
    import version


def test_one_input(data: bytes) -> None:
    with contextlib.suppress(version.MalformedError):
        version.parse(data.decode("latin-1"))


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()

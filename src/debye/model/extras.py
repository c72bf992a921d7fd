"""Libraries that only some users need."""

from collections.abc import Iterator
from contextlib import contextmanager

from debye.model.errors import Error


@contextmanager
def needs(extra: str, subject: str) -> Iterator[None]:
    """Around the import of a library that comes with an extra."""
    try:
        yield
    except ImportError as error:
        raise Error(f"{subject} needs a library that is not installed. Run: pip install 'debye[{extra}]'") from error

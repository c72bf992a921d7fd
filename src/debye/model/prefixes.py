"""In place of `os.path.commonprefix`, which Python 3.15 deprecates."""

from collections.abc import Sequence


def shared_start(texts: Sequence[str]) -> str:
    """What the first and last in alphabetical order share, all share."""
    first, last = min(texts, default=""), max(texts, default="")
    return first[: next((at for at, sign in enumerate(first) if sign != last[at]), None)]

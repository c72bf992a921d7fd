"""Reading a user's file, and writing one so that it is whole or untouched."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from debye.model.errors import Error, OutputError

FilePath = str | os.PathLike[str]


def read_bytes(path: FilePath, failure: type[Error]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise failure(f"Cannot read {os.fspath(path)}: {error.strerror}. Check the path.") from error


@contextmanager
def atomic_file(path: FilePath) -> Iterator[BinaryIO]:
    """Writes beside the target and renames at the end. A device or pipe is written directly."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            with target.open("wb") as device:
                yield device
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
        try:
            with draft.open("xb") as file:
                yield file
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(
            f"Cannot write {os.fspath(path)}: {error.strerror}. Check the folder and its space."
        ) from error


def remove_drafts(path: FilePath) -> None:
    """Those that a killed process has left."""
    target = Path(path).resolve()
    for draft in target.parent.glob(f".{glob.escape(target.name[:100])}.{'[0-9a-f]' * 8}.part"):
        draft.unlink(missing_ok=True)

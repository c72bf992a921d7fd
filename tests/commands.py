"""Running the `debye` command, in this process or in one of its own."""

import io
import logging
import os
import signal
import subprocess
import sys
import warnings
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile

import pytest

from debye.cli.main import main

DEBYE = [sys.executable, "-m", "debye"]


def run_apart(*arguments, **options):
    command = [*DEBYE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def run_here(*arguments, input=""):
    """Gives what `run_apart` would, without the time that Python takes to start and import."""
    command, status = ["debye", *map(str, arguments)], 0
    with TemporaryFile("w+", encoding="utf-8") as out, TemporaryFile("w+", encoding="utf-8") as err:
        with _like_a_new_process(command, input, out, err):
            try:
                main()
            except SystemExit as ending:
                status = ending.code or 0
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(command, status, out.read(), err.read())


@contextmanager
def _like_a_new_process(command, given, out, err):
    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(sys, "argv", command)
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode()), "utf-8"))
        # By descriptor, because the command's own child processes write there too.
        patch.setattr(sys, "stdout", stack.enter_context(_redirected(1, out)))
        patch.setattr(sys, "stderr", stack.enter_context(_redirected(2, err)))
        # A user would see stray warnings and log lines, which pytest takes aside.
        patch.setattr(logging.root, "handlers", [])
        stack.enter_context(warnings.catch_warnings())
        for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        warnings.showwarning = lambda *warning: sys.stderr.write(warnings.formatwarning(*warning[:4]))
        yield


@contextmanager
def _redirected(descriptor, file):
    before = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    try:
        with open(descriptor, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False) as stream:
            yield stream
    finally:
        os.dup2(before, descriptor)
        os.close(before)

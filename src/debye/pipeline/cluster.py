"""Extraction on a Dask cluster. Workers read their own inputs and write parts, which are joined here in order."""

from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from debye.model.errors import Error, OutputError, PageError
from debye.model.extras import needs
from debye.model.wording import counted
from debye.pages.locations import STANDARD_INPUT, Source
from debye.pages.page import Page
from debye.pages.remote import file_system, is_remote
from debye.pipeline.parts import DRAFT, Job, Part, groups, make_part, read_part
from debye.pipeline.processes import ahead
from debye.pipeline.run import Report, Result
from debye.wrapper.extractor import Extractor

CONNECT_SECONDS = 10
WORKER_SECONDS = 120
_PARTS_AHEAD = 500
_RESUME = "Run again: the finished parts are kept."


def on_cluster(
    sources: Iterable[Source], extractor: Extractor, address: str, folder: str, report: Report
) -> Iterator[Result]:
    job = Job(extractor, folder if is_remote(folder) else str(Path(folder).absolute()), str(Path.cwd()))
    system, root = file_system(job.folder)
    done = reused = 0
    with _connect(address) as client:
        try:
            system.makedirs(root, exist_ok=True)
        except OSError as error:
            raise OutputError(f"Cannot make the folder {folder}: {error.strerror}. Give --parts another.") from error

        def submit(task: tuple[int, list[Source]]) -> Any:
            # Hidden in a partial, the names are not searched for keys of Dask's own.
            return client.submit(partial(make_part, task[1], job), pure=False, priority=-task[0])

        for future in ahead(submit, enumerate(groups(map(_readable_by_workers, sources))), _PARTS_AHEAD):
            part = _wait(future, client, address)
            done, reused = done + 1, reused + part.is_reused
            for result in read_part(job.folder, part.name):
                yield result if isinstance(result, PageError) else extractor.finish(result)
    with suppress(OSError):
        for draft in system.ls(root, detail=False):
            if draft.endswith(DRAFT):  # of a worker that died
                system.rm(draft)
    report(f"{counted(done, 'part')} in {folder}: {done - reused:,} made, {reused:,} kept from an earlier run.")


def _connect(address: str) -> Any:
    with needs("cluster", "Running on a cluster"):
        from distributed import Client
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise Error(f"Cannot reach a Dask scheduler at {address}. Check the address, and that it runs.") from error


def _wait(future: Any, client: Any, address: str) -> Part:
    """A part may take any time, as long as the cluster has a worker."""
    from distributed import KilledWorker

    was_empty = False
    try:
        while True:
            with suppress(TimeoutError):
                part: Part = future.result(timeout=WORKER_SECONDS / 2)
                return part
            is_empty = not client.nthreads()
            if is_empty and was_empty:
                raise Error(f"The cluster at {address} has no workers. Start one with `dask worker`. {_RESUME}")
            was_empty = is_empty
    except KilledWorker as error:
        raise Error(f"Several workers died on one part, perhaps for lack of memory. {_RESUME}") from error
    except (OSError, CancelledError) as error:
        raise Error(f"The connection to the cluster at {address} was lost. {_RESUME}") from error
    except ImportError as error:
        raise Error(f"A worker lacks a library ({error}). Install the same debye on each.") from error


def _readable_by_workers(source: Source) -> Source:
    if isinstance(source, Page) or source == STANDARD_INPUT:
        raise PageError("Workers read their own inputs, so they need paths or addresses. Save the pages first.")
    return source

"""A whole job whose records go to a store, as one run."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice

from debye.formats.files import FilePath
from debye.model.errors import DriftError
from debye.pages.locations import Pages
from debye.pipeline.job import LOG, Progress, Workers, extractor_for, outcomes
from debye.pipeline.run import Report, Run
from debye.pipeline.summary import Summary
from debye.storage.database import connect
from debye.storage.writing import RunWriter, StoredPage
from debye.wrapper import file
from debye.wrapper.extractor import Extractor, Outcome
from debye.wrapper.wrapper import Wrapper


def extract_to_store(
    wrapper: Wrapper,
    pages: Pages,
    store: FilePath,
    *,
    table: str = "records",
    key: str | Sequence[str] = (),
    replace: bool = False,
    flag_outliers: bool = False,
    strict: bool = False,
    strategy: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    parts: FilePath | None = None,
    report: Report = LOG.warning,
    progress: Progress = None,
) -> Summary:
    """What `debye extract --store` does. `store` is a SQLite file or a PostgreSQL address.

    The run's pages become current when it ends and passes its check; with `replace`, no others stay so. `key` names
    the columns by which `changes` knows a record.
    """
    extractor, run = extractor_for(wrapper, None, False, flag_outliers, strict, strategy), Run(report)
    with closing(outcomes(run, pages, extractor, Workers(jobs, cluster, parts), strict, report, progress)) as found:
        write_run(found, run.summary, extractor, store, table, key, replace)
    return run.summary


def write_run(
    found: Iterator[Outcome],
    summary: Summary,
    extractor: Extractor,
    store: FilePath,
    table: str,
    key: str | Sequence[str],
    replace: bool,
) -> None:
    """The summary is complete once the outcomes have been read."""
    # A call with no readable page leaves no trace.
    first = list(islice(found, 1))
    with connect(store, create=True) as database:
        writer = RunWriter(database, table, extractor.layout, key, file.encode(extractor.contents), replace)
        try:
            writer.write(StoredPage(outcome.page, outcome.url, outcome.records) for outcome in chain(first, found))
        except DriftError as error:
            writer.finish([error])
            raise
        # The records of a page that could not be read must not pass for removed.
        gaps = ["Some pages were skipped, and the run was to replace all."] if replace and summary.skipped else []
        writer.finish([*summary.findings, *gaps])
    summary.run, summary.is_held = writer.run, bool(summary.findings or gaps)

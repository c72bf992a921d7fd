"""A whole job: read the pages, extract, convert and write."""

import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

from msgspec.structs import replace

from debye.checking.check import profile_or_examples
from debye.checking.drift import Watch
from debye.formats.files import FilePath
from debye.formats.output import format_of, write_batches
from debye.model.errors import Error, OutputError
from debye.model.records import Batch
from debye.pages.locations import Pages
from debye.pipeline.flagging import Flagging
from debye.pipeline.run import Report, Result, Run, results_of
from debye.pipeline.summary import Summary
from debye.wrapper.extractor import Counting, Extractor
from debye.wrapper.wrapper import Wrapper, contents_of

_LOG = logging.getLogger("debye")


def extract_to_file(
    wrapper: Wrapper,
    pages: Pages,
    path: FilePath | None,
    *,
    format: str | None = None,
    places: bool = False,
    page_columns: bool = False,
    flag_outliers: bool = False,
    strict: bool = False,
    jobs: int = 1,
    cluster: str | None = None,
    parts: FilePath | None = None,
    report: Report = _LOG.warning,
    progress: Callable[[Summary], object] | None = None,
) -> Summary:
    """What `debye extract` does: stream the records into a file, or to standard output if the path is None.

    `report` is told of each page that is skipped and each sign that the site has changed, and `progress` gets the
    counts after each page. With `strict`, such a sign raises DriftError, and nothing is written.
    """
    name = format_of(path, format)
    if places and name not in ("jsonl", "json", "xml"):
        raise OutputError(f"The {name} format has no room for places. Write jsonl, json or xml.")
    counting: Counting = "bytes" if name == "xml" else "characters" if places else None
    contents, run = contents_of(wrapper), Run(report, path)
    if strict or flag_outliers:
        contents = replace(contents, profile=profile_or_examples(contents))
    extractor = Extractor(contents, counting, page_columns, watch=True)
    if flag_outliers and contents.profile:
        extractor = Flagging(contents, counting, page_columns, contents.profile)
    if type(jobs) is not int or jobs < 0:
        raise Error(f"The number of jobs is {jobs!r}. Give 1 or more, or 0 for one on each core.")
    if cluster and not (parts or path):
        raise OutputError("A job on a cluster needs a place for its parts. Give -o FILE or --parts FOLDER.")

    def results() -> Generator[Result, None, None]:
        if cluster:
            from debye.pipeline.cluster import on_cluster

            yield from on_cluster(run.sources(pages), extractor, cluster, os.fspath(parts or f"{path}.parts"), report)
        elif jobs != 1:
            from debye.pipeline.processes import in_processes

            yield from in_processes(run.sources(pages), extractor, jobs or os.cpu_count() or 1)
        else:
            yield from results_of(run.sources(pages), extractor)

    def shown(batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            yield batch
            if progress:
                progress(run.summary)

    with closing(results()) as running:
        checked = (
            run.watched(running, Watch(contents.records, contents.profile), strict) if contents.profile else running
        )
        write_batches(shown(run.batches(checked)), extractor.layout, path, name, all_or_nothing=strict)
    return run.summary

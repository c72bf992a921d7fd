"""Extract nested records from web pages by example."""

from importlib import import_module
from typing import TYPE_CHECKING

from debye.model.errors import (
    AgentError,
    ColumnError,
    ConversionWarning,
    DriftError,
    Error,
    ExampleError,
    FormatError,
    OutputError,
    PageError,
    QueryError,
    StoreError,
    WrapperError,
)

if TYPE_CHECKING:
    from debye.checking.check import check
    from debye.checking.findings import Finding, Outlier, Report
    from debye.collecting.collect import collect
    from debye.collecting.single_pages import render
    from debye.formats.frames import to_pandas, to_polars
    from debye.formats.input import read_records
    from debye.formats.output import write_records
    from debye.methods import answer, learn
    from debye.model.doubts import Confidence, Doubt
    from debye.model.exports import Export
    from debye.model.repairs import Repair
    from debye.pages.page import Page
    from debye.pipeline.summary import Summary
    from debye.pipeline.to_file import extract_to_file
    from debye.pipeline.to_store import extract_to_store
    from debye.querying.changes import changes
    from debye.querying.query import matches, query, skeleton
    from debye.repairing.adaptation import adapt
    from debye.repairing.repair import repair
    from debye.storage.runs import StoredRun, accept_run, prune, runs
    from debye.storage.writing import store_records
    from debye.structuring.structure import structure
    from debye.unaided.classes import classify
    from debye.unaided.discovery import discover, tables
    from debye.unaided.found_table import FoundTable
    from debye.wrapper.wrapper import Wrapper, load

__all__ = [
    "AgentError",
    "ColumnError",
    "Confidence",
    "ConversionWarning",
    "Doubt",
    "DriftError",
    "Error",
    "ExampleError",
    "Export",
    "Finding",
    "FormatError",
    "FoundTable",
    "Outlier",
    "OutputError",
    "Page",
    "PageError",
    "QueryError",
    "Repair",
    "Report",
    "StoreError",
    "StoredRun",
    "Summary",
    "Wrapper",
    "WrapperError",
    "accept_run",
    "adapt",
    "answer",
    "changes",
    "check",
    "classify",
    "collect",
    "discover",
    "extract_to_file",
    "extract_to_store",
    "learn",
    "load",
    "matches",
    "prune",
    "query",
    "read_records",
    "render",
    "repair",
    "runs",
    "skeleton",
    "store_records",
    "structure",
    "tables",
    "to_pandas",
    "to_polars",
    "write_records",
]

# Imported on first use, so that `import debye` is instant and extraction never loads the learner.
_HOMES = {
    "Confidence": "model.doubts",
    "Doubt": "model.doubts",
    "Export": "model.exports",
    "Finding": "checking.findings",
    "FoundTable": "unaided.found_table",
    "Outlier": "checking.findings",
    "Page": "pages.page",
    "Repair": "model.repairs",
    "Report": "checking.findings",
    "StoredRun": "storage.runs",
    "Summary": "pipeline.summary",
    "Wrapper": "wrapper.wrapper",
    "accept_run": "storage.runs",
    "adapt": "repairing.adaptation",
    "answer": "methods",
    "changes": "querying.changes",
    "check": "checking.check",
    "classify": "unaided.classes",
    "collect": "collecting.collect",
    "discover": "unaided.discovery",
    "extract_to_file": "pipeline.to_file",
    "extract_to_store": "pipeline.to_store",
    "learn": "methods",
    "load": "wrapper.wrapper",
    "matches": "querying.query",
    "prune": "storage.runs",
    "query": "querying.query",
    "read_records": "formats.input",
    "render": "collecting.single_pages",
    "repair": "repairing.repair",
    "runs": "storage.runs",
    "skeleton": "querying.query",
    "store_records": "storage.writing",
    "structure": "structuring.structure",
    "tables": "unaided.discovery",
    "to_pandas": "formats.frames",
    "to_polars": "formats.frames",
    "write_records": "formats.output",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'debye' has no attribute {name!r}")
        return getattr(import_module(f"debye.{_HOMES[name]}"), name)

    def __dir__():
        return __all__

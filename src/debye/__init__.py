"""Extract nested records from web pages by example."""

from importlib import import_module
from typing import TYPE_CHECKING

from debye.model.errors import (
    ColumnError,
    ConversionWarning,
    DriftError,
    Error,
    ExampleError,
    FormatError,
    OutputError,
    PageError,
    WrapperError,
)

if TYPE_CHECKING:
    from debye.checking.check import check
    from debye.checking.findings import Finding, Outlier, Report
    from debye.formats.frames import to_pandas, to_polars
    from debye.formats.input import read_records
    from debye.formats.output import write_records
    from debye.learning.by_example import learn
    from debye.model.doubts import Doubt
    from debye.model.repairs import Repair
    from debye.pages.page import Page
    from debye.pipeline.summary import Summary
    from debye.pipeline.to_file import extract_to_file
    from debye.repairing.adaptation import adapt
    from debye.repairing.repair import repair
    from debye.structuring.structure import structure
    from debye.unaided.classes import classify
    from debye.unaided.discovery import discover
    from debye.wrapper.wrapper import Wrapper, load

__all__ = [
    "ColumnError",
    "ConversionWarning",
    "Doubt",
    "DriftError",
    "Error",
    "ExampleError",
    "Finding",
    "FormatError",
    "Outlier",
    "OutputError",
    "Page",
    "PageError",
    "Repair",
    "Report",
    "Summary",
    "Wrapper",
    "WrapperError",
    "adapt",
    "check",
    "classify",
    "discover",
    "extract_to_file",
    "learn",
    "load",
    "read_records",
    "repair",
    "structure",
    "to_pandas",
    "to_polars",
    "write_records",
]

# Imported on first use, so that `import debye` is instant and extraction never loads the learner.
_HOMES = {
    "Doubt": "model.doubts",
    "Finding": "checking.findings",
    "Outlier": "checking.findings",
    "Page": "pages.page",
    "Repair": "model.repairs",
    "Report": "checking.findings",
    "Summary": "pipeline.summary",
    "Wrapper": "wrapper.wrapper",
    "adapt": "repairing.adaptation",
    "check": "checking.check",
    "classify": "unaided.classes",
    "discover": "unaided.discovery",
    "extract_to_file": "pipeline.to_file",
    "learn": "learning.by_example",
    "load": "wrapper.wrapper",
    "read_records": "formats.input",
    "repair": "repairing.repair",
    "structure": "structuring.structure",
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

"""Extract nested records from web pages by example."""

from importlib import import_module
from typing import TYPE_CHECKING

from debye.model.errors import Error, ExampleError, OutputError, PageError, WrapperError

if TYPE_CHECKING:
    from debye.learning.by_example import learn
    from debye.model.doubts import Doubt
    from debye.pages.page import Page
    from debye.wrapper.wrapper import Wrapper, load

__all__ = [
    "Doubt",
    "Error",
    "ExampleError",
    "OutputError",
    "Page",
    "PageError",
    "Wrapper",
    "WrapperError",
    "learn",
    "load",
]

# Imported on first use, so that `import debye` is instant and extraction never loads the learner.
_HOMES = {
    "Doubt": "model.doubts",
    "Page": "pages.page",
    "Wrapper": "wrapper.wrapper",
    "learn": "learning.by_example",
    "load": "wrapper.wrapper",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'debye' has no attribute {name!r}")
        return getattr(import_module(f"debye.{_HOMES[name]}"), name)

    def __dir__():
        return __all__

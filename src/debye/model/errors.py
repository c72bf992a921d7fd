"""Every error that debye raises. A message names the cause and the fix."""


class Error(Exception):
    """The base of every error that debye raises."""


class PageError(Error):
    """A page cannot be found or read."""


class ExampleError(Error):
    """An example is malformed, or is not on the pages."""


class WrapperError(Error):
    """A wrapper file cannot be used."""


class OutputError(Error):
    """A result cannot be written."""

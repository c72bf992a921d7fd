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


class FormatError(Error):
    """A file of records cannot be read."""


class ColumnError(Error):
    """A column cannot have the type or the name that it is given."""


class AgentError(Error):
    """What is said about collecting pages cannot be carried out."""


class StoreError(Error):
    """A store cannot be opened, read or written."""


class QueryError(Error):
    """A query or a view asks for something that cannot be answered."""


class DriftError(Error):
    """The site has changed, and a strict run stopped for it."""


class ConversionWarning(UserWarning):
    """Some values did not convert to their column's type."""

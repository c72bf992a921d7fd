"""What the front end sends when it asks about pages, the live browser or the agent."""

from msgspec import Struct

from debye.webapp.desk import Desk


class Order(Struct, forbid_unknown_fields=True):
    """Each action reads the few fields that it needs.

    `consent` is the site for which the user lets the agent have the live browser's login. `known` counts the batches
    of the run number `run` that the front end has already.
    """

    desk: Desk
    page: int = 0
    tab: int = 0
    text: str = ""
    name: str = ""
    format: str = "csv"
    as_written: bool = False
    page_columns: bool = False
    consent: str = ""
    resume: bool = False
    run: int = 0
    known: int = 0

"""One text wrapper applied to one page."""

from debye.model.records import Record
from debye.pages.document import Document
from debye.wrapper.deadline import Deadline
from debye.wrapper.profile import Profile
from debye.wrapper.sighting import Sighting
from debye.wrapper.text_rules import TextRules
from debye.wrapper.textual.assembly import Assembly
from debye.wrapper.textual.scanning import scan
from debye.wrapper.textual.source import Hit, Source
from debye.wrapper.textual.watching import sight
from debye.wrapper.top_down import Shapes


def read_page(
    rules: TextRules,
    document: Document,
    deadline: Deadline,
    places: bool,
    shapes: Shapes | None,
    profile: Profile | None,
) -> tuple[list[Record], dict[str, int], Sighting | None]:
    """The records, the count of those dropped, and a sighting if there is a profile to compare it with."""
    source = Source(document)

    def value(hit: Hit) -> object:
        deadline.check()
        return source.placed(hit) if places else source.read(hit)

    hits, assembly = scan(rules, source.text, deadline.check), Assembly(value, shapes)
    # A blank such as "&nbsp;" keeps its place bottom-up, but does not make a record whole.
    records = assembly.records(rules.columns, list(filter(source.read, hits)) if shapes else hits)
    return records, dict(assembly.dropped), sight(rules, document, hits, profile) if profile else None

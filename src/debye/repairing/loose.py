"""From known columns, with no word of which values belong together, to records of the pages."""

from collections.abc import Mapping, Sequence
from itertools import islice

from debye.learning.folding import fold
from debye.learning.respelling import Speller
from debye.learning.site import Site
from debye.model.errors import PageError
from debye.model.records import Record
from debye.repairing.frames import Frame
from debye.repairing.known import Finder
from debye.repairing.roles import Roles
from debye.repairing.sought import Reading, Sought
from debye.repairing.verdicts import verdict_on
from debye.repairing.weighing import Evidence, weigh
from debye.structuring.structure import structure
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column
from debye.wrapper.profile import ColumnProfile
from debye.wrapper.profiling import with_values

_VALUES_A_COLUMN = 4
_LONG = 6


def loose_examples(columns: Mapping[str, list[str]], spellers: Sequence[Speller]) -> list[Record]:
    """Each column's first values on the pages go to `structure`, which finds the nesting."""
    site = Site([speller.document for speller in spellers], ())
    frame, roles = Frame(site, [Extraction(document) for document in site.documents]), Roles(site)
    texts: dict[Reading, dict[int, list[str]]] = {}
    options: list[Evidence] = []
    for name, values in columns.items():
        profile = with_values(ColumnProfile(1, 1, pages=0), [values])
        sought = Sought(name, Column((name,), (), many=True), [], profile, set(map(fold, values)), None, roles, texts)
        found = (weigh(sought, rule, frame, frame.count, {}) for rule in sought.offers)
        options += [evidence for evidence in found if evidence and verdict_on(evidence, None, False)]
    chosen: dict[str, Evidence] = {}
    for evidence in sorted(options, key=lambda evidence: -evidence.merit):
        if all(evidence.found.cells != other.found.cells for other in chosen.values()):
            chosen.setdefault(evidence.sought.name, evidence)
    finders = [Finder(speller) for speller in spellers]
    picked = {name: _picked(values, chosen.get(name), finders) for name, values in columns.items()}
    if not (picked := {name: values for name, values in picked.items() if values}):
        raise PageError("Nothing like the known values is on the pages. Give pages of the same kind of data.")
    pages = [speller.document.page for speller in spellers]
    return structure(pages, picked).extract(pages)


def _picked(known: list[str], evidence: Evidence | None, finders: Sequence[Finder]) -> list[str]:
    """The values of the role that suits the column, unless known ones are on the pages only as parts of texts."""
    found = [value for cell in evidence.found.cells.values() for value in cell] if evidence else []
    if evidence is None or evidence.familiarity < 0.1:
        wanted = sorted(set(known))
        inside = [value for text in found[:50] for value in wanted if value in text and 2 * len(value) >= len(text)]
        present = (value for value in wanted if len(value) >= _LONG and any(f.has(value) for f in finders))
        found = next((own for own in (inside, list(islice(present, _VALUES_A_COLUMN))) if len(own) > 1), found)
    return found[:_VALUES_A_COLUMN]

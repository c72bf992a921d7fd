"""From known columns, with no word of which values belong together, to a wrapper."""

from collections.abc import Mapping, Sequence
from itertools import islice

from debye.indexing.folding import fold
from debye.indexing.site import Site
from debye.learning.examples.respelling import Speller
from debye.model.errors import PageError
from debye.repairing.frames import Frame
from debye.repairing.known import Finder
from debye.repairing.roles import Roles
from debye.repairing.sought import Reading, Sought
from debye.repairing.verdicts import Verdict, verdict_on
from debye.repairing.weighing import Evidence, weigh
from debye.structuring.structure import structure
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column
from debye.wrapper.profile import ColumnProfile
from debye.wrapper.profiling import with_values
from debye.wrapper.wrapper import Wrapper

_VALUES_A_COLUMN = 4
_LONG = 6
_FOUND = Verdict("medium", "some of its known values are on the pages")


def from_loose(columns: Mapping[str, list[str]], spellers: Sequence[Speller]) -> tuple[Wrapper, dict[str, Verdict]]:
    """Each column's first values on the pages go to `structure`, which finds the nesting."""
    roles, finders = _best_roles(columns, spellers), [Finder(speller) for speller in spellers]
    picked, verdicts = dict[str, list[str]](), dict[str, Verdict]()
    for name, known in columns.items():
        evidence, verdict = roles.get(name, (None, _FOUND))
        values = [value for cell in evidence.found.cells.values() for value in cell] if evidence else []
        if (evidence is None or evidence.familiarity < 0.1) and len(parts := _as_parts(known, values, finders)) > 1:
            values, verdict = parts, _FOUND
        if values:
            picked[name], verdicts[name] = values[:_VALUES_A_COLUMN], verdict
    if not picked:
        raise PageError("Nothing like the known values is on the pages. Give pages of the same kind of data.")
    return structure([speller.document.page for speller in spellers], picked), verdicts


def _best_roles(columns: Mapping[str, list[str]], spellers: Sequence[Speller]) -> dict[str, tuple[Evidence, Verdict]]:
    site = Site([speller.document for speller in spellers])
    frame, roles = Frame(site, [Extraction(document) for document in site.documents]), Roles(site)
    texts: dict[Reading, dict[int, list[str]]] = {}
    options: list[tuple[float, Evidence, Verdict]] = []
    for name, values in columns.items():
        profile = with_values(ColumnProfile(1, 1, pages=0), [values])
        sought = Sought(name, Column((name,), (), many=True), [], profile, set(map(fold, values)), None, roles, texts)
        for evidence in filter(None, (weigh(sought, rule, frame, frame.count, {}) for rule in sought.offers)):
            if verdict := verdict_on(evidence, None, False):
                count = len({value for cell in evidence.found.cells.values() for value in cell})
                options.append((evidence.merit * min(count, len(values)) ** 0.1, evidence, verdict))
    chosen: dict[str, tuple[Evidence, Verdict]] = {}
    for _, evidence, verdict in sorted(options, key=lambda option: -option[0]):
        if all(evidence.found.cells != other.found.cells for other, _ in chosen.values()):
            chosen.setdefault(evidence.sought.name, (evidence, verdict))
    return chosen


def _as_parts(known: list[str], texts: list[str], finders: Sequence[Finder]) -> list[str]:
    """Known values that are most of one of these texts, or else long ones that are anywhere on the pages."""
    wanted = sorted(set(known))
    inside = (max((value for value in wanted if value in text), key=len, default="") for text in texts[:50])
    parts = [value for value, text in zip(inside, texts, strict=False) if 2 * len(value) >= len(text)]
    present = (value for value in wanted if len(value) >= _LONG and any(finder.has(value) for finder in finders))
    return parts if len(parts) > 1 else list(islice(present, _VALUES_A_COLUMN))

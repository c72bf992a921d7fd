"""From known columns, with no word of which values belong together, to a wrapper."""

from collections.abc import Mapping, Sequence
from itertools import islice

from debye.indexing.bitsets import members
from debye.indexing.site import Site
from debye.learning.candidates.candidate import Breadth
from debye.learning.candidates.space import Space
from debye.learning.examples.respelling import Speller
from debye.learning.ranking.evidence import shipped_weights
from debye.model.errors import PageError
from debye.pages.document import Document
from debye.repairing.filling import Filler, Option, Wanted
from debye.repairing.frames import Frame
from debye.repairing.model import shipped_model
from debye.repairing.offers import Offers
from debye.repairing.sought import Sought
from debye.repairing.weighing import Filling, Weigher
from debye.structuring.structure import structure
from debye.wrapper.patterns import Column
from debye.wrapper.profile import ColumnProfile
from debye.wrapper.profiling import with_values
from debye.wrapper.wrapper import Wrapper

_VALUES_A_COLUMN = 4
_VALUES_READ = 50
_LONG = 6
_FAMILIAR = 0.1
_FOUND = "medium", "some of its known values are on the pages"
_GUESSED = "low", "only the look of its values speaks for it"


def from_loose(
    columns: Mapping[str, list[str]], documents: Sequence[Document]
) -> tuple[Wrapper, dict[str, tuple[str, str]]]:
    """Each column's first values on the pages go to `structure`, which finds the nesting."""
    options, spellers = _as_lists(columns, documents), list(map(Speller, documents))
    picked, verdicts = dict[str, list[str]](), dict[str, tuple[str, str]]()
    for name, known in columns.items():
        best = next((one.rule for one in (options[name], *options[name].rivals) if one.rule), None)
        values = _first_values(best) if best else []
        is_familiar = best is not None and best.sought.familiarity(values) >= _FAMILIAR
        if not is_familiar and len(parts := _as_parts(known, values, spellers)) > 1:
            values, is_familiar = parts, True
        if is_familiar or options[name].rule:
            picked[name], verdicts[name] = values[:_VALUES_A_COLUMN], _FOUND if is_familiar else _GUESSED
    if not picked:
        raise PageError("Nothing like the known values is on the pages. Give pages of the same kind of data.")
    return structure([document.page for document in documents], picked), verdicts


def _as_lists(columns: Mapping[str, list[str]], documents: Sequence[Document]) -> dict[str, Option]:
    """Each column as one list on each page."""
    site, model = Site(documents), shipped_model()
    offers = Offers(Space(site, (), shipped_weights(), Breadth()), model, ())
    sought = [
        Sought(name, name, Column((name,), (), many=True), with_values(ColumnProfile(1, 1), [values]), values)
        for name, values in columns.items()
    ]
    for one in sought:
        one.others = [other for other in sought if other is not one]
    wanted, frame = (
        Wanted({one: offers.of(one, ()) for one in sought}, {}, False),
        Frame(site.pages, site.pages, "element", {}, ()),
    )
    filled = Filler(Weigher(offers.groups), model, wanted, frame, {}).fill()
    return {one.name: option for one, option in filled.columns.items()}


def _first_values(filling: Filling) -> list[str]:
    values = filling.offer.parts[0].values
    return [value for at in members(filling.picks[0])[:_VALUES_READ] for value in values.at(at)]


def _as_parts(known: list[str], texts: list[str], spellers: Sequence[Speller]) -> list[str]:
    """Known values that are most of one of these texts, or else long ones that are anywhere on the pages."""
    wanted = sorted(set(known))
    inside = (max((value for value in wanted if value in text), key=len, default="") for text in texts)
    parts = [value for value, text in zip(inside, texts, strict=False) if 2 * len(value) >= len(text)]
    present = (value for value in wanted if len(value) >= _LONG and any(speller.has(value) for speller in spellers))
    return parts if len(parts) > 1 else list(islice(present, _VALUES_A_COLUMN))

"""An extractor that also says, in each record, which of its values do not fit."""

from debye.checking.outliers import outliers_in
from debye.model.errors import ColumnError
from debye.model.layout import Slot
from debye.model.records import OUTLIERS
from debye.wrapper.extractor import Counting, Extractor, Outcome
from debye.wrapper.file import Contents
from debye.wrapper.profile import Profile


class Flagging(Extractor):
    def __init__(self, contents: Contents, places: Counting, page_columns: bool, profile: Profile) -> None:
        super().__init__(contents, places, page_columns, watch=True)
        self._columns = profile.columns
        if OUTLIERS in self.layout:
            raise ColumnError(f"The wrapper has a column {OUTLIERS!r}, which the flags need. Rename it.")
        self.layout[OUTLIERS] = Slot({"list"}, {"text"})

    def finish(self, outcome: Outcome) -> Outcome:
        for record in outcome.records:
            if found := list(outliers_in(record, self._columns, outcome.page)):
                record[OUTLIERS] = [f"{outlier.column} {outlier.reason}" for outlier in found]
                outcome.flagged += 1
        return super().finish(outcome)

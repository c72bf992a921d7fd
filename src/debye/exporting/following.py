"""The pages that an agent follows from a column, and the names that their columns get."""

from pathlib import Path

from debye.collecting.agent import Agent
from debye.collecting.following import Follower
from debye.exporting.code import Names
from debye.exporting.functions import Functions
from debye.exporting.samples import Samples
from debye.exporting.spider import Followed
from debye.exporting.steps import exportable
from debye.model.errors import WrapperError
from debye.model.layout import flat_columns
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents
from debye.wrapper.patterns import column_paths
from debye.wrapper.wrapper import contents_of, load


def followed_by(agent: Agent, main: Contents, names: Names, untyped: bool) -> list[Followed]:
    layout, paths, found = Extractor(main).layout, column_paths(main.records), []
    for column, file in agent.follow.items():
        contents, stem = contents_of(load(file)), Path(file).name.partition(".")[0]
        try:
            contents = exportable(contents, untyped)
            functions = Functions(contents, names.new("extract_{}", [stem]), names, Samples())
        except WrapperError as error:
            raise WrapperError(f"{error} That is in {file}, which the agent follows.") from error
        extractor, before = Extractor(contents), flat_columns(layout)
        # It adds the followed columns to the layout, under the names that `collect` gives them.
        Follower(column, stem, extractor, layout, 1)
        if column not in paths:
            raise WrapperError(f"Cannot export following {column!r}, which is itself from a followed page.")
        holder = layout
        for step in paths[column][:-1]:
            holder = holder[step].inner
        is_many = "list" in before[column].forms
        if is_many or contents.records.starts:
            table, renamed = list(holder)[-1], {}
        else:
            pairs = zip(extractor.layout, list(holder)[-len(extractor.layout) :], strict=True)
            table, renamed = None, {old: new for old, new in pairs if old != new}
        found.append(Followed(paths[column], is_many, functions, contents.encoding, table, renamed))
    return found

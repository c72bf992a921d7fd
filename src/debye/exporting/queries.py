"""A selector as a call of parsel, from the page or from a record."""

from typing import NamedTuple

from debye.exporting import css
from debye.exporting.code import literal
from debye.exporting.samples import Samples
from debye.exporting.xpath import Translator
from debye.wrapper.patterns import Table


class Scope(NamedTuple):
    """The variable that is asked. If it holds one element, `table` is that whose record it is.

    Otherwise it is the page or a span of it, and selectors see the whole page.
    """

    variable: str
    table: Table | None = None


PAGE = Scope("page")


class Query(NamedTuple):
    method: str
    text: str

    def on(self, scope: Scope) -> str:
        return f"{scope.variable}.{self.method}({literal(self.text)})"


class Queries:
    """If `standard`, every query is XPath that any engine runs."""

    def __init__(self, samples: Samples, standard: bool = False) -> None:
        self._samples, self._standard, self._translator = samples, standard, Translator(standard)

    def query(self, selector: str, scope: Scope = PAGE) -> Query:
        chains = css.parse(selector)
        test, plain = self._translator.node_test(chains), None if self._standard else css.portable(chains)
        if scope.table is None:
            return Query("css", css.spelled(*plain)) if plain else Query("xpath", f"//{test}")
        # A wrapper's selector may begin outside the record, but parsel's may not.
        if plain and (all(len(chain) == 1 for chain in plain) or self._samples.local.get((scope.table, selector))):
            return Query("css", css.spelled(*plain))
        records = {chain[-1].tag for start in scope.table.starts for chain in css.parse(start.select)}
        tags = {chain[-1].tag for chain in chains}
        return Query(
            "xpath", (".//" if "*" not in tags | records and not tags & records else "descendant-or-self::") + test
        )

    def closest(self, selector: str) -> Query:
        return Query("xpath", f"ancestor-or-self::{self._translator.node_test(css.parse(selector))}[1]")

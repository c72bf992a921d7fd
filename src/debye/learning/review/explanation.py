"""Why each rule was chosen: its best rival, and the evidence that decided between them."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from debye.learning.candidates.candidate import Candidate
from debye.learning.candidates.column_rule import ColumnRule
from debye.learning.candidates.table_rule import TableRule
from debye.learning.examples.example import Name
from debye.wrapper.describing import describe_column, describe_records

Rule = TypeVar("Rule")
_REASONS = 4
_NEGLIGIBLE = 0.005


def explain(chosen: Candidate[TableRule]) -> str:
    return "\n".join(_table(chosen, ()))


def _table(chosen: Candidate[TableRule], name: Name) -> Iterator[str]:
    def spell(rule: TableRule) -> str:
        carried = ", ".join(".".join(own) for own in sorted(rule.framing.carried))
        count = rule.filled.bit_count()
        words = describe_records(rule.frame) + f", with {carried} carried in" * bool(carried)
        return f"{words} ({count:,} in the sample)"

    yield from _choice(".".join(name) or "records", chosen, spell, _records)
    for own, text in chosen.rule.columns.texts.items():
        yield from _choice(".".join(name + own), text, _spell_column, _values)
    for own, inner in chosen.rule.columns.tables.items():
        yield from _table(inner, name + own)


def _records(rule: TableRule) -> object:
    return rule.firsts, rule.framing.carried


def _spell_column(rule: ColumnRule) -> str:
    return describe_column(rule.column, "      ")


def _values(rule: ColumnRule) -> object:
    return [(index, cell.values) for index, cell in sorted(rule.judged_cells.items())]


def _choice(
    title: str, chosen: Candidate[Rule], spell: Callable[[Rule], str], output: Callable[[Rule], object]
) -> Iterator[str]:
    """The best rival is the best that gives something else, or else the best that says the same in other words."""
    yield title
    yield f"  chosen: {(words := spell(chosen.rule))}"
    own = output(chosen.rule)
    rival = next((other for other in chosen.rivals if output(other.rule) != own), None)
    is_same = rival is None
    rival = rival or next((other for other in chosen.rivals if spell(other.rule) != words), None)
    if chosen.is_earlier:
        yield "  kept from the earlier wrapper, since nothing that was said is against it"
    elif rival is None:
        yield "  no rival fits the examples"
    else:
        yield f"  rival:  {spell(rival.rule)}" + "; the same on these pages" * is_same
        if rival.misses > chosen.misses:
            yield "  the rival misses an example, or gives a rejected record"
        elif reasons := _reasons(chosen, rival):
            yield f"  ahead by {chosen.score - rival.score:.2f}:"
            yield from (f"    {amount:+6.2f}  {name}" for name, amount in reasons)
        else:
            yield "  no evidence tells them apart"


def _reasons(chosen: Candidate[Rule], rival: Candidate[Rule]) -> list[tuple[str, float]]:
    ours, theirs = chosen.weighed(), rival.weighed()
    gaps = [(name, ours.get(name, 0.0) - theirs.get(name, 0.0)) for name in sorted(ours.keys() | theirs.keys())]
    return sorted((gap for gap in gaps if abs(gap[1]) > _NEGLIGIBLE), key=lambda gap: -abs(gap[1]))[:_REASONS]

"""Headings and adverts that are marked up like the records around them, but lack most of their values."""

from collections import Counter

from debye.unaided.raw import PIECE, RawTable

_USUAL = 0.6
_FEWEST_COLUMNS = 3
_FEWEST_RECORDS = 3


def without_intruders(table: RawTable) -> RawTable | None:
    """If it has any."""
    wholes = {frozenset(one.holders.items()): one for one in table.columns if not one.marks.get(PIECE)}.values()
    usual = [one for one in wholes if len(one.values) >= _USUAL * len(table.owners)]
    counts = Counter(record for one in usual for record in one.values)
    kept = [record for record in range(len(table.owners)) if 2 * counts[record] > len(usual)]
    is_clear = len(usual) >= _FEWEST_COLUMNS and _FEWEST_RECORDS <= len(kept) < len(table.owners)
    return table.only(kept) if is_clear else None

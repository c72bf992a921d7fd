"""Watching the pages of a run for signs that the site has changed."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from debye.checking.columns import Seen, column_findings
from debye.checking.findings import Finding
from debye.checking.odds import chance_of_as_many_gaps
from debye.checking.pages import trouble_with
from debye.wrapper.extractor import Outcome
from debye.wrapper.patterns import Column, Table, walk_columns
from debye.wrapper.profile import Profile
from debye.wrapper.sighting import Sighting

# A change late in a long run must not drown in the pages before it.
_WINDOW = 200
_LAST_PAGES = 25
_UNUSED = 0.25
_UNLIKELY = 0.01


class Watch:
    """Judges the latest pages every so often, and once more at the end. Each kind of finding is made once."""

    def __init__(self, table: Table, profile: Profile) -> None:
        self._table, self._profile = table, profile
        names = {".".join(path) for path, _ in walk_columns(table)}
        self._columns = {name: column for name, column in profile.columns.items() if name in names}
        self._constant = [name for name, own in self._columns.items() if own.values and own.filled == own.records]
        self._window: deque[tuple[str, Sighting]] = deque(maxlen=_WINDOW)
        self._pages, self._has_records = 0, False
        self._found: dict[object, Finding] = {}
        self._likes: dict[object, int] = {}

    def see(self, outcome: Outcome) -> list[Finding]:
        """The findings that are new with this page."""
        if (sighting := outcome.sighting) is None:
            return []
        is_list = bool(self._table.starts)
        if trouble := trouble_with(outcome, self._profile, is_list):
            return self._about_page(outcome.page, *trouble)
        self._window.append((outcome.page, sighting))
        self._pages += 1
        self._has_records |= bool(outcome.records)
        found = self._judge(list(self._window)) if self._pages % _WINDOW == 0 else []
        if is_list and len(outcome.records) > 2:
            lacking = [name for name in self._constant if not sighting.counts.get(name, (0, 1))[1]]
            if len(lacking) > max(1, len(self._constant) / 2):
                found += self._about_page(outcome.page, "emptied", f"has records, but none with {', '.join(lacking)}")
        return found

    def over(self, outcomes: Iterable[Outcome]) -> tuple[Finding, ...]:
        for outcome in outcomes:
            self.see(outcome)
        self.finish()
        return self.findings

    def _about_page(self, page: str, kind: str, words: str) -> list[Finding]:
        key = words.partition(" (")[0]
        self._likes[key] = self._likes.get(key, -1) + 1
        return self._new({key: Finding(kind=kind, column="", page=page, message=f"{page} {words}.")})

    def finish(self) -> list[Finding]:
        seen = list(self._window)
        found = self._judge(seen) if self._pages % _WINDOW else []
        found += [] if self._found or self._has_records else self._new(self._without_records())
        return found + (self._judge(seen[-_LAST_PAGES:]) if len(seen) > 2 * _LAST_PAGES else [])

    def _without_records(self) -> dict[object, Finding]:
        """Each page may look like one with no results, but a whole run of them is unlikely."""
        count, empty, pages = self._pages, self._profile.empty_pages, self._profile.pages
        if count < 2 or chance_of_as_many_gaps((count, count), (empty, pages)) >= _UNLIKELY:
            return {}
        message = f"None of the {count:,} pages has a record; {pages - empty:,} of {pages:,} had some."
        return {"no records": Finding(kind="records", column="", page=self._window[0][0], message=message)}

    def _judge(self, seen: Seen) -> list[Finding]:
        found = [*self._unused_matches(self._table, "", seen), *column_findings(self._columns, seen)]
        if self._pages > len(seen):
            found = [replace(own, message=f"Up to page {self._pages:,}, as on {own.page}: {own}") for own in found]
        return self._new({(finding.kind, finding.column): finding for finding in found})

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(_with_likes(finding, self._likes.get(key, 0)) for key, finding in self._found.items())

    def _new(self, found: dict[object, Finding]) -> list[Finding]:
        new = {key: finding for key, finding in found.items() if key not in self._found}
        self._found |= new
        return list(new.values())

    def _unused_matches(self, table: Table, above: str, seen: Seen) -> Iterator[Finding]:
        """If records run together or are missed, their columns' rules still match, but many matches go unused."""
        unused: list[tuple[int, int, str]] = []
        for column in table.columns:
            name = above + ".".join(column.name)
            if isinstance(column, Table):
                yield from self._unused_matches(column, f"{name}.", seen)
            elif table.starts and self._is_witness(column, name):
                counts = [sighting.counts[name] for _, sighting in seen if name in sighting.counts]
                allowed = 2 * self._columns[name].spare
                spare = sum(max(0, matches - filled - allowed) for _, filled, matches in counts)
                unused.append((spare, sum(filled for _, filled, _ in counts), name))
        telling = [own for own in unused if own[0] >= max(2, _UNUSED * (own[0] + own[1]))]
        if 2 * len(telling) > len(unused):
            spare, filled, name = max(telling)
            page = max(seen, key=lambda pair: (own := pair[1].counts.get(name, (0, 0, 0)))[2] - own[1])[0]
            records = f"Records of {above[:-1]!r}" if above else "Records"
            message = f"{records} are merged or lost: {filled:,} have {name!r}, but the pages have {spare:,} more."
            yield Finding(kind="records", column=above[:-1], page=page, message=message)

    def _is_witness(self, column: Column, name: str) -> bool:
        """Only a rule that matched little else says how many records there are."""
        known = self._columns.get(name)
        if known is None or column.many or column.carry or 2 * known.filled < known.records:
            return False
        return known.spare * known.pages <= _UNUSED * known.filled


def _with_likes(finding: Finding, others: int) -> Finding:
    more = f" The same holds for {others:,} more." if others else ""
    return replace(finding, message=finding.message + more)

"""Fitting a table to changed pages: choosing its records' starts and a rule for each column together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from debye.indexing.folding import fold
from debye.indexing.site import Site
from debye.model.records import Record, rows_at
from debye.repairing.assigning import assign, with_pairs
from debye.repairing.frames import Frame, Key, framings
from debye.repairing.known import KnownRows, Row
from debye.repairing.roles import Roles
from debye.repairing.sought import Reading, Sought, loosen
from debye.repairing.verdicts import Verdict
from debye.repairing.weighing import Evidence, weigh
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column, Extent, Pattern, Table
from debye.wrapper.profile import ColumnProfile, Profile

Name = tuple[str, ...]
_KEY_COLUMNS = 3
_KEY_RULES = 3
_FRAMES_FILLED = 4
_SHORTLIST = 5
_WORTHLESS = 0.35
_AMPLE = 1.8
_CLOSE_FRAME = 0.8
_OLD_FRAME = 1.08
_RECOGNISED = 0.25


@dataclass
class Fit:
    """`verdicts` has each column that was found, by dotted name."""

    table: Table
    merit: float = 0.0
    verdicts: dict[str, Verdict] = field(default_factory=dict)


class Refitter:
    """`profile` is the old wrapper's, if there is one, and `columns` also has what known records say."""

    def __init__(
        self, site: Site, columns: dict[str, ColumnProfile], known: Sequence[Record], profile: Profile | None
    ) -> None:
        self._roles, self._columns, self._known, self._profile = Roles(site), columns, known, profile
        self._pages = Frame(site, [Extraction(document) for document in site.documents])
        self._texts: dict[Reading, dict[int, list[str]]] = {}
        self._sought: dict[Name, tuple[list[Sought], KnownRows]] = {}
        self._fits: dict[tuple[Name, object], Fit] = {}

    def fit(self, old: Table, learned: Table | None) -> Fit:
        return self._table(old, learned, (), self._pages)

    def _table(self, old: Table, learned: Table | None, path: Name, outer: Frame) -> Fit:
        if (path, outer.identity) not in self._fits:
            sought, known = self._columns_of(old, learned, path)
            frames = self._likely_frames(old, learned, path, outer, sought)
            is_intact = any(_is_intact(frame, sought) for frame in frames if frame.starts == old.starts)
            filled = (self._filled(old, frame, path, sought, known, is_intact) for frame in frames)
            own = sorted(filled, key=lambda pair: -pair[0].merit)
            close = [pair for pair in own[:3] if pair[0].merit >= _CLOSE_FRAME * own[0][0].merit]
            # If its own columns are gone, a table can only be judged by its inner ones.
            if not any(verdict.confidence == "high" for fit, _ in close for verdict in fit.verdicts.values()):
                whole = self._filled(old, outer.inner(Table(())), path, [], known, is_intact)
                close += [pair for pair in own if pair[1].starts == old.starts] + [whole]
            fits = [self._with_inner(fit, learned, path, frame) for fit, frame in close]
            self._fits[path, outer.identity] = max(fits, key=lambda fit: fit.merit, default=Fit(_emptied(old)))
        return self._fits[path, outer.identity]

    def _columns_of(self, old: Table, learned: Table | None, path: Name) -> tuple[list[Sought], KnownRows]:
        if path not in self._sought:
            columns = list({c.name: c for c in reversed(old.columns) if isinstance(c, Column)}.values())[::-1]
            known, sought = KnownRows(rows_at(self._known, path), [column.name for column in columns]), []
            for column in columns:
                if (profile := self._columns.get(name := ".".join(path + column.name))) and profile.values:
                    others = [c for c in (learned.columns if learned else ()) if isinstance(c, Column)]
                    rules = [replace(c, mandatory=column.mandatory) for c in others if c.name == column.name]
                    count = max(profile.filled, profile.values * column.many)
                    per_page = count / self._profile.pages if self._profile and name in self._profile.columns else None
                    vocabulary = known.vocabulary(".".join(column.name))
                    sought.append(Sought(name, column, rules, profile, vocabulary, per_page, self._roles, self._texts))
            self._sought[path] = sought, known
        return self._sought[path]

    def _likely_frames(
        self, old: Table, learned: Table | None, path: Name, outer: Frame, sought: list[Sought]
    ) -> list[Frame]:
        tables = (old, replace(old, starts=tuple(map(loosen, old.starts))), learned)
        given = [outer.inner(table) for table in tables if table and table.extent != "values"]
        frames = {frame.identity: frame for frame in reversed(given) if frame.count}
        if self._profile and not old.starts:
            return list(frames.values())
        derived: dict[object, Frame] = {}
        for starts in dict.fromkeys(self._starts(outer, sought)):
            extents: tuple[Extent, ...] = ("element", "siblings", "onward" if old.extent == "onward" else "element")
            for frame in (outer.inner(Table((), starts=starts, extent=extent)) for extent in extents):
                if frame.count and frame.identity not in frames:
                    derived.setdefault(frame.identity, frame)
        rough = sorted(derived.values(), key=lambda frame: -self._roughly(frame, path, sought))
        return [*reversed(frames.values()), *rough[:_FRAMES_FILLED]]

    def _starts(self, outer: Frame, sought: list[Sought]) -> Iterator[tuple[Pattern, ...]]:
        """From the first columns that every record had, and the one that is surest."""
        singles = sorted((one for one in sought if not one.old.carry), key=lambda one: one.profile.rank)
        usual = [one for one in singles if one.profile.is_always_filled and not one.old.many] or singles
        surest = max(usual, key=lambda one: one.profile.distinct * min(30, one.profile.lengths[0]), default=None)
        for key in dict.fromkeys([*usual[: _KEY_COLUMNS - 1], *([surest] if surest else [])]):
            rules = [rule for rule in key.offers if outer.of(replace(rule, many=True, carry=False)).cells]
            for rule in rules[: _KEY_RULES + 2 * (key.old in rules)]:
                yield from framings(rule, outer, self._roles)

    def _roughly(self, frame: Frame, path: Name, sought: list[Sought]) -> float:
        merits = (
            max((e.merit for rule in one.offers[:6] if (e := weigh(one, rule, frame, frame.count, {}))), default=0.0)
            for one in sought[:8]
        )
        return sum(max(0.0, merit - _WORTHLESS) for merit in merits) * self._coverage(frame.count, path)

    def _coverage(self, records: int, path: Name) -> float:
        """More records are better, until they are far more than there were."""
        per_page = records / len(self._pages.pages)
        own = (c for name, c in (self._profile.columns if self._profile else {}).items() if _is_in(name, path))
        if not (before := max((column.records for column in own), default=0)) or not self._profile:
            # One record that fits is easily found by chance.
            return float(min(per_page, 50) ** 0.3 * records / (records + 1))
        ratio = per_page / (before / self._profile.pages)
        return float(ratio**0.5 if ratio < 1 else ratio**0.1 if ratio < 2 else 2**0.1 * (2 / ratio) ** 0.2)

    def _filled(
        self, old: Table, frame: Frame, path: Name, sought: list[Sought], known: KnownRows, is_intact: bool
    ) -> tuple[Fit, Frame]:
        def weighed(one: Sought, records: int, rows: dict[Key, Row]) -> list[Evidence]:
            found = (weigh(one, rule, frame, records, rows) for rule in one.offers)
            return sorted((evidence for evidence in found if evidence), key=lambda evidence: -evidence.merit)

        first = [weighed(one, frame.count, {})[:_SHORTLIST] for one in sought]
        best = [own[0] for own in first if own and not own[0].rule.carry]
        records = len({key for evidence in best for key in evidence.found.cells}) if frame.starts else frame.count
        rows = _recognised([evidence for own in first for evidence in own], known)
        # Among many records, one or two are like a known one by chance.
        rows = rows if len(rows) >= min(3, records / 4) else {}
        options = [with_pairs(weighed(one, records, rows), frame, records, rows) for one in sought]
        chosen = assign(options, self._profile, is_intact)
        rules = {evidence.rule.name: evidence.rule for evidence, _ in chosen}
        columns = [_column_in(old, column, rules) for column in old.columns]
        table = replace(old, columns=tuple(filter(None, columns)), starts=frame.starts, extent=frame.extent)
        filled = len({key for evidence, _ in chosen if not evidence.rule.carry for key in evidence.found.cells})
        merit = sum(max(0.05, min(_AMPLE, evidence.merit) - _WORTHLESS) for evidence, _ in chosen)
        merit *= self._coverage(filled, path) * _purity([evidence for evidence, _ in chosen], rows)
        merit *= (1 + len({id(row) for row in rows.values()})) ** _RECOGNISED
        is_heir = frame.extent == old.extent and frame.starts in (old.starts, tuple(map(loosen, old.starts)))
        merit *= _OLD_FRAME if is_heir else 1
        return Fit(table, merit, {evidence.sought.name: verdict for evidence, verdict in chosen}), frame

    def _with_inner(self, fit: Fit, learned: Table | None, path: Name, frame: Frame) -> Fit:
        columns, merit, verdicts = list(fit.table.columns), fit.merit, dict(fit.verdicts)
        for at, column in enumerate(columns):
            if isinstance(column, Table):
                others = (c for c in (learned.columns if learned else ()) if isinstance(c, Table))
                twin = next((other for other in others if other.name == column.name), None)
                inner = self._inner(column, twin, path + column.name, frame)
                columns[at], merit, verdicts = inner.table, merit + inner.merit, inner.verdicts | verdicts
        return Fit(replace(fit.table, columns=tuple(columns)), merit, verdicts)

    def _inner(self, old: Table, learned: Table | None, path: Name, frame: Frame) -> Fit:
        if old.extent != "values":
            return self._table(old, learned, path, frame)
        # Its columns are lists in the outer record.
        lists = tuple(replace(column, many=True) for column in old.columns if isinstance(column, Column))
        sought, _ = self._columns_of(replace(old, columns=lists), learned, path)
        fit, _ = self._filled(Table(lists, starts=frame.starts), frame, path, sought, KnownRows([], []), False)
        return Fit(replace(old, columns=fit.table.columns), fit.merit, fit.verdicts)


def _is_intact(frame: Frame, sought: list[Sought]) -> bool:
    """Whether most of the old rules still work in the old records."""
    found = [weigh(one, one.old, frame, frame.count, {}) for one in sought if one.old.patterns]
    return sum(bool(own and own.look * own.fill > 0.5) for own in found) >= max(1, 0.7 * (len(found) - 1))


def _is_in(name: str, table: Name) -> bool:
    return name.rpartition(".")[0] == ".".join(table)


def _column_in(old: Table, column: Column | Table, rules: dict[Name, Column]) -> Column | Table | None:
    """Variants of a column stay as long as the first does."""
    if isinstance(column, Table):
        return column
    first = next(other for other in old.columns if isinstance(other, Column) and other.name == column.name)
    rule = rules.get(column.name, replace(column, patterns=(), mandatory=False))
    return rule if column is first else column if rule == first else None


def _emptied(table: Table) -> Table:
    columns = (_emptied(c) if isinstance(c, Table) else replace(c, patterns=(), mandatory=False) for c in table.columns)
    return replace(table, columns=tuple(columns), mandatory=False)


def _recognised(shortlist: Sequence[Evidence], known: KnownRows) -> dict[Key, Row]:
    values: dict[Key, set[str]] = {}
    for evidence in shortlist if known.rows else ():
        for key, cell in evidence.found.cells.items():
            values.setdefault(key, set()).update(map(fold, cell))
    return {key: row for key, own in values.items() if (row := known.recognise(own))}


def _purity(chosen: Sequence[Evidence], known: dict[Key, Row]) -> float:
    """On a page whose records are mostly known, the unknown ones may be headers and the like."""
    keys = {key for evidence in chosen for key in evidence.found.cells}
    total, recognised = Counter(page for page, _ in keys), Counter(page for page, _ in keys & known.keys())
    pages = [page for page in total if 3 * recognised[page] >= total[page]]
    return (
        float((sum(recognised[page] for page in pages) / sum(total[page] for page in pages)) ** 0.4) if pages else 1.0
    )

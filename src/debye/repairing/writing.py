"""Rules for the chosen elements, from the learner's features and by its weights, so that they last."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf

from msgspec.structs import replace

from debye.indexing.bitsets import Segments, lowest, members, union
from debye.learning.candidates.column_rule import ColumnRule, ColumnTask, Part
from debye.learning.candidates.feature import Feature, Selection
from debye.learning.candidates.features import Features
from debye.learning.candidates.selecting import Scored, Selector, Verdict
from debye.learning.candidates.space import Space
from debye.learning.candidates.table_rule import records_from
from debye.learning.ranking.evidence import Evidence, Scale
from debye.repairing.offers import OLD
from debye.repairing.past import Name
from debye.repairing.refitting import Fit
from debye.repairing.weighing import Filling
from debye.wrapper.patterns import Column, Pattern, Table

_MOST_PATTERNS = 4
_SEEDS = 2
_FAR_TOO_MANY = 200
_LONGEST_START = 40


@dataclass
class Written:
    """`score` is the learner's for the rules, and `misses` the share of the elements that they get wrong."""

    patterns: list[Pattern] = field(default_factory=list)
    score: float = 0.0
    misses: float = 0.0


class Writer:
    """`written` has, by dotted name, each table's starts and each column. `shown` are values that no rule may quote."""

    def __init__(self, space: Space, shown: Sequence[str]) -> None:
        self._space, self._site, self._features = space, space.site, Features(space.site, shown)
        self.starts: dict[str, Written] = {}
        self.columns: dict[str, Written] = {}

    def table(self, fit: Fit, outer: Segments) -> Table:
        site, old, frame = self._site, fit.past.old, fit.filled.frame
        starts = self.starts[fit.past.name] = self._starts(fit, outer)
        mask = union(map(site.matches, starts.patterns))
        records = records_from(site, mask, frame.extent, outer) if starts.patterns else outer
        is_plain = len(starts.patterns) == 1 and not starts.patterns[0].where
        start = starts.patterns[0].select if is_plain and len(starts.patterns[0].select) < _LONGEST_START else ""
        rules = {
            sought.key: _with_witness(self._column(option.rule, records, outer, start), option.evidence)
            for sought, option in fit.filled.columns.items()
            if option.rule
        }

        def rewritten(table: Table, above: Name) -> tuple[Column | Table, ...]:
            """Variants of a column stay as long as the first does."""
            columns: list[Column | Table] = []
            for column in table.columns:
                if isinstance(column, Table):
                    inner = fit.inner.get(column.name) if not above else None
                    own = (
                        self.table(inner.rule, records)
                        if inner
                        else replace(column, columns=rewritten(column, column.name))
                    )
                    columns.append(replace(own, mandatory=own.mandatory and (not inner or bool(inner.rule.records))))
                    continue
                first = next(one for one in table.columns if isinstance(one, Column) and one.name == column.name)
                rule = replace(first, patterns=(), mandatory=False, witness=())
                if found := rules.get(".".join(above + column.name)):
                    rule = replace(found, many=first.many)
                columns += [rule] if column is first else [column] if rule.patterns == first.patterns else []
            return tuple(columns)

        return replace(old, columns=rewritten(old, ()), starts=tuple(starts.patterns), extent=frame.extent)

    def _starts(self, fit: Fit, outer: Segments) -> Written:
        frame, site = fit.filled.frame, self._site
        if frame.starts is not None or not fit.records:
            return Written(list(fit.past.old.starts if frame.starts is None else frame.starts))
        wanted = frame.records.spread(fit.records) & frame.records.start_mask & outer.inside
        harmless = frame.records.start_mask & ~wanted
        scale = self._space.weights.scale("starts", "inner" if fit.past.path else None)

        def selector(at: int) -> tuple[Selection, Selector]:
            def against(other: int) -> list[Feature]:
                words = site.sketch(other).split()[:1]
                return self._features.against(other, "text", outer.around(other)[0], words, True)

            features = self._features.of(at, "text", outer.around(at)[0], True)
            base = Selection(Pattern(site.sort(at)), (), site.select(site.sort(at)))
            return base, Selector(at, features, against, (), scale, self._space.breadth)

        return self._cover(wanted, outer.inside, selector, lambda mask, _: mask & outer.inside & ~harmless)

    def _column(self, filling: Filling, records: Segments, outer: Segments, start: str) -> Column:
        sought, offer = filling.sought, filling.offer
        task = ColumnTask(sought.old.name, records, records, outer, (), sought.many, sought.old.carry)
        written = self.columns[sought.name] = Written()
        free = (outer if task.carry else records).inside
        for part, wanted in zip(offer.parts, filling.picks, strict=True):
            if part.selection.is_whole:
                written.patterns.append(part.selection.base)
            elif wanted & free:
                own = self._part(ColumnRule(task, (part,), offer.once), wanted & free, free, start)
                written.patterns += [replace(p, read=part.values.read, cut=part.values.cuts) for p in own.patterns]
                written.score, written.misses = written.score + own.score, written.misses + own.misses
            if filling.rule.takes_first:
                free &= ~records.spread(records.holding(wanted))
        return replace(sought.old, patterns=tuple(written.patterns), once=offer.once)

    def _part(self, rule: ColumnRule, wanted: int, free: int, start: str) -> Written:
        site, task, (part,) = self._site, rule.task, rule.parts
        read, homes = part.values.read, task.outer if task.carry else task.records
        scale = self._scale(task, lowest(wanted))

        def selector(at: int) -> tuple[Selection, Selector]:
            def against(other: int) -> list[Feature]:
                is_alike = site.sort(other) == site.sort(at)
                return self._features.against(other, read, homes.around(other)[0]) if is_alike else []

            features = list(self._features.of(at, read, floor := homes.around(at)[0]))
            features += self._features.in_record(at, floor, start) if start and not task.carry else []
            pattern = Pattern(site.sort(at), part.selection.base.where, read)
            base = Selection(pattern, (), site.matches(pattern))
            return base, Selector(at, features, against, task.name, scale, self._space.breadth)

        def picks(mask: int, done: int) -> int:
            mask &= free & ~(homes.spread(homes.holding(done)) if done and rule.takes_first else done)
            # Reading every element of a tag is dear, and only shows that the tag alone will not do.
            if not rule.takes_first and (mask & ~wanted).bit_count() > _FAR_TOO_MANY:
                return mask
            own = Part(part.selection._replace(mask=mask), part.values, (), {})
            return ColumnRule(task, (own,), rule.once).picks(homes)[0]

        written = self._cover(wanted, free, selector, picks)
        # An old rule that was mended has a pattern of its own.
        is_exact = site.matches(part.selection.base) == part.selection.mask
        return Written([part.selection.base]) if is_exact and (written.misses or written.patterns[1:]) else written

    def _scale(self, task: ColumnTask, at: int) -> Scale:
        is_page = task.records is self._site.pages
        return self._space.weights.scale(
            self._space.medium(at), "page" if is_page else None, "list" if task.many else None
        )

    def _cover(
        self,
        wanted: int,
        scope: int,
        selector: Callable[[int], tuple[Selection, Selector]],
        picks: Callable[[int, int], int],
    ) -> Written:
        """Patterns until the wanted elements are picked. `picks` is given a mask, and what is picked so far."""
        written, done = Written(), 0

        def judge(mask: int) -> Verdict:
            own = picks(mask, done)
            wrong, missing = (own & ~wanted).bit_count(), (wanted & ~done & ~own).bit_count()
            offenders = (lowest(own & ~wanted),) if 0 < wrong <= 2 * wanted.bit_count() else ()
            return Verdict((), -float(wrong + missing), wrong, missing, offenders)

        def rank(one: Scored) -> tuple[int, float]:
            return one.verdict.wrong + one.verdict.missing, -one.rule_score

        while (left := members(wanted & ~done)) and len(written.patterns) < _MOST_PATTERNS:
            found: list[Scored] = []
            for at in list(dict.fromkeys([left[len(left) // 2], left[0], left[-1]]))[:_SEEDS]:
                base, search = selector(at)
                found += search.search(base, scope, judge, lambda _: inf)
                if not rank(min(found, key=rank))[0]:
                    break
            best = min(found, key=rank)
            if written.patterns and rank(best)[0] >= len(left):
                break
            written.patterns.append(best.selection.pattern(self._site))
            written.score += best.rule_score
            done |= picks(best.selection.mask, done)
        written.misses = min(1.0, (done ^ wanted).bit_count() / max(1, wanted.bit_count()))
        return written


def _with_witness(rule: Column, evidence: Evidence) -> Column:
    """The old witness stays if it agrees with the rule, or if nothing has changed about them."""
    holds = "witness: differs" not in evidence and (OLD in evidence or "witness: agrees" in evidence)
    return rule if holds else replace(rule, witness=())

"""Learning where records start."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from debye.learning import css
from debye.learning.bitsets import Segments, members, to_mask
from debye.learning.css import Step
from debye.learning.examples import Name
from debye.learning.features import Feature, compound, features_of, text_features
from debye.learning.framing import Framing
from debye.learning.other_fields import other_fields
from debye.learning.placement import Placed
from debye.learning.repeats import learn_repeats, uncovered
from debye.learning.resemblance import Candidates
from debye.learning.search import to_pattern
from debye.learning.site import Site
from debye.pages.text import first_words
from debye.wrapper.conditions import Condition
from debye.wrapper.patterns import Extent, Pattern

_CONTENTS = 10
_CONTENT_WEIGHT = 6.0
_SIBLING_REACH = 4
_RUNNERS_UP = 30


class Starts(NamedTuple):
    patterns: tuple[Pattern, ...]
    records: Segments
    like: dict[int, float]
    cost: float
    runners_up: tuple["Starts", ...] = ()


def learn_starts(
    site: Site,
    outer: Segments,
    name: Name,
    examples: Sequence[Placed],
    framing: Framing,
    barred: Collection[int],
    verdicts: Mapping[int, float],
    count_fit: Callable[[int], float] | None,
    unsaid: Collection[int],
) -> Starts:
    contents: dict[int, list[int]] = {}
    unwanted = set(barred)
    for start, placed in zip(framing.starts, examples, strict=True):
        anchors = sorted({spot.anchor for spot in placed.all_spots(framing.carried)})
        contents[start] = _one_per_column(placed, framing.carried)
        unwanted.update(range(start + 1, anchors[-1] + 1))
    described: dict[int, list[Feature]] = {}

    def describe(at: int) -> list[Feature]:
        if at not in described:
            own = features_of(site, at, "text", name if at in contents else (), outer.floor(at))
            # If a start rule fails every record is lost, so it leans on wording only where markup will not do.
            described[at] = [
                feature._replace(cost=feature.cost + 0.2 * bool(feature.condition) + 0.12 * _needs_neighbour(feature))
                for feature in own
            ]
            described[at] += _content_features(site, at, contents.get(at, []))
            described[at] += _outline_features(site, at, contents.get(at, []))
            if site.size(at) < 30:
                described[at] += _wording(
                    site, at, [p for s, p in zip(framing.starts, examples, strict=True) if s == at]
                )
            if at in barred and (words := first_words(site.elements[at])[:40]) and at not in contents:
                # Passing over its own words loses no good record, as passing over its rank might.
                described[at].append(Feature(0.0, 0.0, condition=Condition("starts", words)))
        return described[at]

    wanted = [start for start in dict.fromkeys(framing.starts) if outer.index(start) is not None]
    patterns, like, matched, cost = list[Pattern](), dict[int, float](), 0, 0.0
    forbidden = to_mask(unwanted.difference(wanted))
    is_lone = not (name or count_fit) and all(len({spot.element for spot in own.all_spots()}) == 1 for own in examples)
    while wanted:
        candidates = Candidates(site, site.sort(wanted[0]), "text", outer.inside & ~matched, need_text=False)
        repeats = learn_repeats(candidates, outer, describe, wanted, unwanted, verdicts, count_fit, unsaid)
        if is_lone and (others := other_fields(candidates, repeats.rules[0].mask, wanted, describe(wanted[0]))):
            verdicts = {**verdicts, **dict.fromkeys(others, -0.6)}
            repeats = learn_repeats(candidates, outer, describe, wanted, unwanted, verdicts, count_fit, unsaid)
            repeats.like.update(dict.fromkeys(others, 0.0))
        rule = repeats.rules[0]
        if not patterns and not uncovered(wanted, rule):
            sound = [other for other in repeats.rules[:_RUNNERS_UP] if not uncovered(wanted, other)]
            sound = [
                other for other in sound if (other.mask & forbidden).bit_count() <= (rule.mask & forbidden).bit_count()
            ]
            ranked = [
                Starts(
                    (to_pattern(candidates, other),),
                    segments(site, outer, members(other.mask), framing.extent),
                    {at: repeats.like[at] for at in members(other.mask)},
                    other.cost,
                )
                for other in sound
            ]
            is_outlined = all(_outline_features(site, start, contents[start]) for start in wanted)
            return ranked[0]._replace(runners_up=() if is_outlined else tuple(ranked[1:]))
        patterns.append(to_pattern(candidates, rule))
        like |= {at: repeats.like[at] for at in members(rule.mask)}
        matched |= rule.mask
        cost += rule.cost
        wanted = uncovered(wanted, rule)
    return Starts(tuple(patterns), segments(site, outer, members(matched), framing.extent), like, cost)


def segments(site: Site, outer: Segments, starts: list[int], extent: Extent) -> Segments:
    """The records that extraction makes of these starts."""
    ranges = []
    for start, following in zip(starts, [*starts[1:], len(site.elements)], strict=False):
        owner = outer.index(start)
        if owner is not None:
            limit = site.parents[start] if extent == "siblings" and site.parents[start] >= 0 else start
            end = following if extent == "onward" else site.ends[limit]
            ranges.append((start, min(following, outer.ranges[owner][1], end)))
    return Segments(ranges)


def _needs_neighbour(feature: Feature) -> bool:
    """Such a feature looks into another record, and fails on the last or the first, whatever that holds."""
    return any(
        (step.test.startswith(":has(+") and "line[" not in step.test) or step.test.startswith(":is(line")
        for step in feature.steps
    )


def _outline_features(site: Site, start: int, elements: list[int]) -> list[Feature]:
    """Where the values are indented under the first line, the next line that is not ends the record."""
    lines = [at for element in elements for at in site.lineage(element) if site.tags[at] == "line" and at != start]
    own, *others = (int(site.elements[at].attr("indent") or 0) for at in [start, *lines])
    if site.tags[start] != "line" or not others or min(others) <= own:
        return []
    return [Feature(0.1, 6.0, (Step(0, test=css.attribute("indent", "=", str(own))),))]


def _one_per_column(placed: Placed, carried: frozenset[Name]) -> list[int]:
    elements = [spots[0].element for name, spots in placed.spots.items() if name not in carried]
    for rows in placed.tables.values():
        elements += _one_per_column(rows[0], frozenset())[:2]
    unique = sorted(set(elements))
    return unique[:: 1 + len(unique) // (_CONTENTS + 1)]


def _wording(site: Site, at: int, examples: list[Placed]) -> list[Feature]:
    """The fixed words of a start: those around the example's values."""
    text = site.text(at)
    values = [value for placed in examples for _, value in placed.example.leaves() if value in text]
    spans = sorted((text.find(value) + 1, text.find(value) + 1 + len(value)) for value in values)
    features = text_features(text, spans, ()) if text else []
    damping = 0.5 if site.tags[at] == "line" else 0.2
    return [feature._replace(cost=feature.cost + 0.1, weight=feature.weight * damping) for feature in features]


def _content_features(site: Site, start: int, elements: list[int]) -> Iterator[Feature]:
    """A record is known by holding what the example's values are in."""
    weight = _CONTENT_WEIGHT / max(3, len(elements))
    for element in elements:
        route = _route(site, start, element)
        if route is None:
            continue
        way_in, line = route
        header = site.elements[element].attr("header")
        if site.tags[element] in ("line", "cell"):
            # Every line has cells, so only their headers tell lines apart.
            test = f":has({way_in}{'line > ' * (way_in != '> ')}cell{css.attribute('header', '=', header or '')})"
            yield from [Feature(0.2 + 0.1 * way_in.count("+"), weight, (Step(0, test=test),), role="content")] * bool(
                header
            )
            continue
        tags = [css.name(site.tags[at]) for at in line]
        ranked = [f"{tag}:nth-child({site.siblings(at)[1] + 1})" for tag, at in zip(tags, line, strict=True)]
        if way_in != "> ":
            ranked[0] = tags[0]
        forms = {f"{way_in}{' > '.join(tags)}": 0.2 + 0.02 * len(line)}
        # A cell's rank says what it holds; elsewhere ranks shift with every optional part.
        ranked = [rank if tag in ("td", "th") else tag for tag, rank in zip(tags, ranked, strict=True)]
        forms.setdefault(f"{way_in}{' > '.join(ranked)}", 0.35)
        form = compound(site, element)
        if "." in form and len(line) == 1:
            forms[way_in + form] = 0.18
        elif "." in form:
            forms[form if way_in == "> " else f"{way_in}{tags[0]} {form}"] = 0.2
        for form, cost in forms.items():
            yield Feature(
                cost + 0.1 * form.count("+"), weight / len(forms), (Step(0, test=f":has({form})"),), role="content"
            )


def _route(site: Site, start: int, element: int) -> tuple[str, list[int]] | None:
    """The combinator from a start toward an element, and the elements on the way down."""
    line = site.lineage(element)
    if start in line:
        return ("> ", line[: line.index(start)][::-1]) if element != start else None
    if site.parents[start] not in line[1:]:
        return None
    line = line[: line.index(site.parents[start])][::-1]
    steps = site.siblings(line[0])[1] - site.siblings(start)[1]
    return ("+ * " * (steps - 1) + "+ ", line) if 0 < steps <= _SIBLING_REACH else None

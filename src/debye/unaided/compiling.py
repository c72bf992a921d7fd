"""From discovered tables to a wrapper's rules, with each path from the root cut down to what is needed."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from msgspec.structs import replace

from debye.pages.document import Document
from debye.unaided.cells import spans_rows
from debye.unaided.tables import Field, Group
from debye.unaided.template import Role
from debye.wrapper.cuts import Pieces
from debye.wrapper.patterns import Column, Extent, Pattern, Table

# A record's stretch, as its page and its first and last positions.
_Stretch = tuple[int, int, int]
_TESTS = re.compile(r"(?<!\\):(?:not|has|is|nth-of-type|last-of-type)\b.*")
_BRACKETED = re.compile(r"\([^()]*\)")
_NAMED = re.compile(r"[\w-]*[.#\[]")


@dataclass
class Compiler:
    """`names` gets the dotted name of the column that each field ends up in."""

    documents: Sequence[Document]
    names: dict[Field, str] = field(default_factory=dict)
    _selected: dict[str, list[tuple[int, int]]] = field(default_factory=dict)

    def table(self, group: Group, outer: list[_Stretch] | None = None, above: tuple[str, ...] = ()) -> Table:
        starts: tuple[Pattern, ...] = ()
        extent: Extent = "element"
        stretches, depth = None, 0
        if repeat := group.repeat:
            starts, depth = (self._pattern(repeat.start, outer, 0),), len(repeat.start.steps)
            roles = (role.steps[:depth] for role in _roles(group))
            extent = "element" if all(steps == repeat.start.steps for steps in roles) else "siblings"
            stretches = []
            for first, *rest in repeat.segments:
                document = self.documents[first.page]
                last = rest[-1] if rest and extent == "siblings" else first
                stretches.append((first.page, document.position[first.element], document.end(last.element)))
            stretches.sort()
        columns: list[Column | Table] = []
        for member in group.members:
            if isinstance(member, Field):
                columns.append(self._column(member, (*above, member.name), stretches, depth))
            elif item := _sole_text(member):
                is_better_named = member.name.startswith("items") and item.name not in ("text", "title")
                path = (*above, item.name if is_better_named else member.name)
                columns.append(replace(self._column(item, path, stretches, depth), many=True))
            else:
                columns.append(replace(self.table(member, stretches, (*above, member.name)), name=(member.name,)))
        return Table(tuple(columns), (), starts, extent)

    def _column(self, first: Field, path: tuple[str, ...], scope: list[_Stretch] | None, depth: int) -> Column:
        patterns = []
        for one in (first, *first.others):
            self.names[one] = ".".join(path)
            pattern = self._pattern(one.slot.role, scope, depth)
            patterns.append(replace(pattern, read=one.slot.read, cut=one.slot.cut + one.piece.cut))
        is_list = any(isinstance(cut, Pieces) for cut in first.piece.cut)
        return Column(path[-1:], tuple(patterns), many=is_list, carry=spans_rows(first.slot.nodes.values()))

    def _pattern(self, role: Role, scope: list[_Stretch] | None, depth: int) -> Pattern:
        where = (
            replace(one, select=one.select and self._shortest(tuple(one.select.split(" > ")), None, 0))
            for one in role.where
        )
        return Pattern(self._shortest(role.steps, scope, depth), tuple(where))

    def _shortest(self, steps: tuple[str, ...], scope: list[_Stretch] | None, depth: int) -> str:
        """The fewer the steps, the fewer the changes of the site that break it."""
        full = " > ".join(steps)
        wanted = self._matches(full, scope)
        return next((short for short in _shortenings(steps, depth) if self._matches(short, scope) == wanted), full)

    def _matches(self, selector: str, scope: list[_Stretch] | None) -> list[tuple[int, int]]:
        if selector not in self._selected:
            self._selected[selector] = [
                (page, document.position[element])
                for page, document in enumerate(self.documents)
                for element in document.tree.select(selector)
            ]
        if scope is None:
            return self._selected[selector]
        held = ((match, scope[bisect_right(scope, (match[0], match[1] + 1)) - 1]) for match in self._selected[selector])
        return [match for match, (page, start, end) in held if page == match[0] and start <= match[1] < end]


def _shortenings(steps: tuple[str, ...], depth: int) -> Iterator[str]:
    """Each keeps a name, or reaches up to the record, lest it fit the samples by chance."""
    plain = tuple(step if " + " in _BRACKETED.sub("", step) else _TESTS.sub("", step) for step in steps)
    for length in range(1, len(steps)):
        last = steps[-length:]
        if _NAMED.match(last[0]) or len(steps) - length < depth or last[0] in ("h1", "title") or length > 3:
            yield " > ".join(plain[-length:-1] + last[-1:])
            yield " > ".join(last)
        if length < 4 and _NAMED.match(last[0]):
            anchors = [step for step in steps[:-length] if _NAMED.match(step)]
            yield from (f"{anchor} {' > '.join(last)}" for anchor in anchors[:-4:-1])


def _roles(group: Group) -> Iterator[Role]:
    for member in group.members:
        if isinstance(member, Group):
            yield from _roles(member)
        else:
            yield from (one.slot.role for one in (member, *member.others))


def _sole_text(group: Group) -> Field | None:
    """An inner table of one text, with no link that adds to it, is a list of texts."""
    texts = [one for one in group.fields if one.is_text]
    links = [one for one in group.fields if one.slot.read == "@href"]
    if group.groups or len({one.slot for one in texts}) != 1 or len(links) > 1:
        return None
    if (len(texts) > 1 and not links) or (links and not _spells_out(links[0], texts[0])):
        return None
    return texts[0]


def _spells_out(link: Field, text: Field) -> bool:
    """Whether the links say no more than their texts do, as "/tag/sea" for "Sea"."""
    pairs = ((_letters(text.values.get(record, "")), _letters(unquote(url))) for record, url in link.values.items())
    return 2 * sum(words in url for words, url in pairs) > len(link.values)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))

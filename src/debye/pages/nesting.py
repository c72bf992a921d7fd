"""Long lists whose rows each leave a tag open. They nest deeper than the parser, or any browser, builds."""

from collections import Counter
from itertools import pairwise

from debye.model.errors import PageError
from debye.pages.html import Element, Tree, XPath, parse_html

DEEPEST = 500
_MOST_ROUNDS = 60
# So many rows stay open, since the first of them may be the list's own containers.
_KEPT_OPEN = 8
_TOO_DEEP = XPath("/*" * DEEPEST)
# Each step costs something even when nothing is left, and few pages get this far.
_DEEP = XPath(f"/*[*{'/*' * 40}]")


def is_too_deep(tree: Tree) -> bool:
    return bool(_DEEP(tree) and _TOO_DEEP(tree))


def with_rows_closed(source: str, name: str, *, keeps_templates: bool) -> tuple[str, list[tuple[int, int]]]:
    """The source with end tags put in wherever it gets too deep, and where in it each run of them starts and ends."""
    added: list[tuple[int, int]] = []
    for _ in range(_MOST_ROUNDS):
        found = _TOO_DEEP(parse_html(source, places=True, keeps_templates=keeps_templates))
        if not isinstance(found, list) or not found or not isinstance(found[0], Element):
            return source, added
        line = [element for element in found[0].ancestors if type(element) is Element][::-1]
        rows = max(_rows_in(line, "class"), _rows_in(line, ""), key=lambda own: len(own) > 2 * _KEPT_OPEN)
        # A tag that the parser opened again by itself is not in the source, but the row in it is.
        starts = [(at, own.start_tag.start_offset) for at, one in enumerate(line) if (own := one.source_location)]
        done = max([offset for at, offset in starts if at < rows[-1]] + [end for _, end in added[-1:]], default=0)
        last, at = next((pair for pair in starts if pair[0] >= rows[-1] and pair[1] > done), (0, 0))
        if len(rows) <= 2 * _KEPT_OPEN or not last:
            break
        tags = "".join(f"</{element.tag}>" for element in reversed(line[rows[_KEPT_OPEN] : last]))
        source = source[:at] + tags + source[at:]
        added.append((at, at + len(tags)))
    raise PageError(
        f"{name} leaves so many tags open that it nests deeper than can be read. The limit is about "
        f"{_MOST_ROUNDS * (DEEPEST - 20):,} open tags, in rows that are alike. Close the tags, or split the page."
    )


def _rows_in(line: list[Element], attribute: str) -> list[int]:
    """Of nested elements, those that stand in their parent in the commonest way."""
    looks = list(pairwise((element.tag, attribute and element.attr(attribute)) for element in line))
    usual = Counter(looks).most_common(1)[0][0]
    return [at for at, look in enumerate(looks, 1) if look == usual]

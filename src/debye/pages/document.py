"""A parsed page, with its elements numbered in page order."""

from bisect import bisect_right
from copy import deepcopy
from functools import cached_property
from itertools import count

from debye.model.errors import PageError
from debye.pages import grid, json_tree, nesting, reshaping, unfolding
from debye.pages.html import Element, Node, Tree, decode, merged, parse_html
from debye.pages.page import Page, charset_of, is_html, xml_charset_of
from debye.pages.preparation import AS_IT_IS, Preparation, changes_the_tree
from debye.pages.sharing import SharedPage, html_in, json_in, xml_in
from debye.pages.spans import Span
from debye.pages.text import first_words
from debye.pages.xml_tree import xml_spans

_MOST_MERGED = 500


class Document:
    """`scripts` selects those whose JSON may be grafted.

    With `places`, `spans` has the elements that the parser did not see in the source. `added` has the stretches of
    `source` that the page lacks, which are end tags.
    """

    def __init__(
        self, page: Page, preparation: Preparation = AS_IT_IS, *, scripts: str = "script", places: bool = False
    ) -> None:
        self.page, self.preparation, syntax = page, preparation, preparation.syntax
        self.is_html = not syntax and is_html(page)
        self.is_text = not syntax and not self.is_html
        self.charset = preparation.encoding or (xml_charset_of if syntax == "xml" else charset_of)(page)
        self.spans: dict[Element, Span] = {}
        self.added: list[tuple[int, int]] = []
        self.tree = self._parsed(places)
        self._reshape(scripts, places)
        self._tables: dict[Element, dict[grid.Cell, list[Element]]] = {}
        self._cells: dict[Element, dict[Element, grid.Cell]] = {}
        self._names: dict[Element, dict[Element, grid.Names]] = {}
        self._shifted: dict[Element, bool] = {}
        self._headings: dict[str, dict[Element, str]] = {}
        self._numbered_headings: dict[str, tuple[list[int], list[str]]] = {}

    def _parsed(self, places: bool) -> Tree:
        page, steps, charset = self.page, self.preparation, self.charset
        if self.is_text:
            from debye.pages.plain_text import to_markup

            return parse_html(f"<!doctype html>{to_markup(self.source)}", places=places)
        if steps.syntax == "json":
            return self._json_tree(places)
        if steps.syntax == "xml":
            tree = xml_in(page, charset)
            if nesting.is_too_deep(tree):
                raise PageError(f"{page.name} is nested more than {nesting.DEEPEST} deep, which is the limit.")
        else:
            tree, self.charset, closed = html_in(page, charset, places=places, unfolded=steps.shadow_roots)
            if closed:
                self.source, self.added = closed
        if isinstance(page, SharedPage) and changes_the_tree(steps):
            tree = deepcopy(tree)
        if steps.syntax == "xml" and places:
            self.spans = xml_spans(tree, self.source)
        return tree

    def _json_tree(self, places: bool) -> Tree:
        tree, builder = parse_html("<!doctype html>"), self.json_builder
        body, found = tree.select("body")[0], json_in(self.page, self.charset)
        body.extend([builder.element(data, json_tree.ROOT) for data, _, _ in found])
        if builder.is_cut_short:
            raise PageError(f"{self.page.name} is nested more than {json_tree.MAX_DEPTH} deep, which is the limit.")
        for leaf, (start, end) in builder.spans(body, self.source, iter(found)).items() if places else ():
            self.spans[leaf] = Span(start, start, end)
        return tree

    def _reshape(self, scripts: str, places: bool) -> None:
        tree, steps = self.tree, self.preparation
        if steps.comments:
            self.spans |= unfolding.unfold_comments(tree, steps.comments, self.source if places else None)
        for template in tree.select("template"):
            template.clear()
        if steps.json_paths and steps.syntax != "json":
            self.json_builder.graft(tree, scripts)
        if steps.markup:
            unfolding.unfold_markup(tree, steps.markup)
        self.is_reached = not steps.within or reshaping.keep_within(tree, steps.within)
        if steps.unwrapped:
            tree.strip_tags(steps.unwrapped)
        if steps.crossed:
            reshaping.put_headers_in_cells(tree, steps.crossed)
        if steps.transposed:
            reshaping.transpose(tree, steps.transposed)
        if steps.cents:
            reshaping.join_cents(tree.select(steps.cents), steps.cents_sign)
        if steps.lines:
            from debye.pages.lines import wrap_lines

            wrap_lines(tree, steps.lines)

    @cached_property
    def json_builder(self) -> json_tree.Builder:
        steps = self.preparation
        return json_tree.Builder(steps.json_paths, steps.json_maps, is_page=steps.syntax == "json")

    @cached_property
    def source(self) -> str:
        """The decoded page, in which places count."""
        return decode(self.page.content, self.charset)

    @cached_property
    def elements(self) -> list[Element]:
        return self.tree.select("*")

    @cached_property
    def position(self) -> dict[Node, int]:
        return dict(zip(self.elements, count(), strict=False))

    @property
    def is_numbered(self) -> bool:
        return "position" in self.__dict__

    def in_page_order(self, lists: list[list[Element]]) -> list[Element]:
        """The elements of all these lists, each of which is in that order."""
        return merged(self.tree, lists)

    def end(self, element: Node) -> int:
        """The position just past the element and everything in it."""
        node: Node | None = element
        while node is not None:
            sibling = node.next_sibling
            while sibling is not None:
                if type(sibling) is Element:
                    return self.position[sibling]
                sibling = sibling.next_sibling
            node = node.parent
        return len(self.elements)

    def cell(self, element: Element) -> grid.Cell | None:
        """The table cell that the element is in."""
        cell = element.closest("td,th")
        if cell is None or (table := cell.closest("table")) is None:
            return None
        if table not in self._cells:
            self._cells[table] = {own: place for place, alike in self.columns(table).items() for own in alike}
        return self._cells[table].get(cell)

    def columns(self, table: Element) -> dict[grid.Cell, list[Element]]:
        if table not in self._tables:
            self._tables[table] = grid.lay_out(table)
        return self._tables[table]

    def names(self, element: Element) -> grid.Names:
        """All the headers of the table cell that the element is in."""
        cell = element.closest("td,th")
        if cell is None or (table := cell.closest("table")) is None:
            return grid.Names()
        if table not in self._names:
            self._names[table] = grid.name_cells(table)
        return self._names[table].get(cell, grid.Names())

    def has_shifted_cells(self, table: Element) -> bool:
        if table not in self._shifted:
            self._shifted[table] = any(cell.is_shifted for cell in self.columns(table))
        return self._shifted[table]

    def heading(self, element: Element, selector: str) -> str:
        """The first words of the last non-empty match of the selector, up to and including the element."""
        if selector not in self._numbered_headings:
            words = self._words_of(selector)
            self._numbered_headings[selector] = list(map(self.position.__getitem__, words)), ["", *words.values()]
        positions, texts = self._numbered_headings[selector]
        return texts[bisect_right(positions, self.position[element])]

    def headings(self, elements: list[Element], selector: str) -> list[str]:
        """The `heading` of each of these elements, which are in page order. A few need not have the page numbered."""
        if self.is_numbered or len(words := self._words_of(selector)) > _MOST_MERGED:
            return [self.heading(element, selector) for element in elements]
        heading, found = "", {}
        for element in merged(self.tree, [list(words), elements]):
            found[element] = heading = words.get(element, heading)
        return list(map(found.__getitem__, elements))

    def _words_of(self, selector: str) -> dict[Element, str]:
        if selector not in self._headings:
            self._headings[selector] = {one: words for one in self.tree.select(selector) if (words := first_words(one))}
        return self._headings[selector]

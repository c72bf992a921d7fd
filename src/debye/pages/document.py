"""A parsed page, with its elements numbered in page order."""

from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property
from itertools import count

from debye.pages import grid, plain_text, scripts
from debye.pages.html import Element, Node, decode, parse_html
from debye.pages.lines import wrap_lines
from debye.pages.page import Page, charset_of, is_html
from debye.pages.text import first_words


class Document:
    """`json_paths` says which data in scripts to graft: none by default, and all of it for None.

    `lines` selects the elements whose lines become elements.
    """

    def __init__(
        self, page: Page, *, json_paths: Collection[str] | None = (), lines: str = "", places: bool = False
    ) -> None:
        self.page = page
        self.is_html = is_html(page)
        self.charset = charset_of(page)
        if self.is_html:
            self.tree = parse_html(page.content, charset=self.charset, places=places)
            self.charset = self.tree.encoding
        else:
            self.tree = parse_html(f"<!doctype html>{plain_text.to_markup(self.source)}", places=places)
        for template in self.tree.select("template"):
            template.clear()
        if lines:
            wrap_lines(self.tree, lines)
        if json_paths is None or json_paths:
            scripts.graft(self.tree, json_paths)
        self._tables: dict[Element, dict[Element, grid.Cell]] = {}
        self._cells: dict[Element, grid.Cell] = {}
        self._shifted: dict[Element, bool] = {}
        self._headings: dict[str, tuple[list[int], list[str]]] = {}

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
        cell = element if element in self._cells else element.closest("td,th")
        if cell in self._cells:
            return self._cells[cell]
        table = cell.closest("table") if cell is not None else None
        return None if cell is None or table is None else self.cells(table).get(cell)

    def cells(self, table: Element) -> dict[Element, grid.Cell]:
        if table not in self._tables:
            self._tables[table] = grid.lay_out(table)
            self._cells |= self._tables[table]
        return self._tables[table]

    def has_shifted_cells(self, table: Element) -> bool:
        if table not in self._shifted:
            self._shifted[table] = any(cell.is_shifted for cell in self.cells(table).values())
        return self._shifted[table]

    def heading(self, element: Element, selector: str) -> str:
        """The first words of the last non-empty match of the selector, up to and including the element."""
        if selector not in self._headings:
            found = [(match, words) for match in self.tree.select(selector) if (words := first_words(match))]
            self._headings[selector] = [self.position[match] for match, _ in found], ["", *(w for _, w in found)]
        positions, texts = self._headings[selector]
        return texts[bisect_right(positions, self.position[element])]

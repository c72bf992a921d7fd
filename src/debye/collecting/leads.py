"""Where one page leads, by its links or by the values of its JSON or XML. Each is read only when a rule asks."""

from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from debye.collecting import cursors, links
from debye.collecting.addresses import absolute
from debye.collecting.agent import LinkRule, NextRule
from debye.collecting.data_values import DataValues
from debye.collecting.links import Link
from debye.collecting.notices import Wording
from debye.model.errors import PageError
from debye.pages.document import Document
from debye.pages.json_tree import ALL, ROOT
from debye.pages.page import HTML_TYPES, Page, media_type
from debye.pages.preparation import Preparation, Syntax
from debye.pages.sharing import shared
from debye.pages.syntax import syntax_of

_ANY_ADDRESS = "/**"


class Leads:
    """Its `page` is parsed once, for a wrapper as well."""

    def __init__(self, page: Page, encoding: str) -> None:
        self.page, self._encoding, self.url = shared(page), encoding, page.url or ""

    @cached_property
    def syntax(self) -> Syntax:
        return syntax_of(self.page)

    @cached_property
    def whole_document(self) -> Document:
        """With what is in shadow roots."""
        return Document(self.page, Preparation(encoding=self._encoding, shadow_roots=True))

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.whole_document)

    @cached_property
    def all_links(self) -> list[Link]:
        # Unfolding moves elements into slots, where the selectors of saved agents would miss them.
        found = links.links_on(Document(self.page, Preparation(encoding=self._encoding)))
        content = self.page.content
        if b"shadowroot" not in (content if isinstance(content, bytes) else content.encode()):
            return found
        known = {(link.url, *link.names) for link in found}
        return found + [link for link in links.links_on(self.whole_document) if (link.url, *link.names) not in known]

    @cached_property
    def values(self) -> DataValues:
        if not self.syntax:
            raise PageError(f"{self.url} is neither JSON nor XML, so the pages that it should lead to are missing.")
        paths = (ROOT + ALL,) if self.syntax == "json" else ()
        return DataValues(
            Document(self.page, Preparation(syntax=self.syntax, encoding=self._encoding, json_paths=paths))
        )

    @property
    def _anchors(self) -> list[Link]:
        """For learning. A fragment of HTML may pass for XML, but then it is served as HTML."""
        if not self.syntax:
            return self.all_links
        is_fragment = self.syntax == "xml" and media_type(self.page.content_type)[0] in HTML_TYPES
        return [link for link in self.all_links if link.element.tag == "a"] if is_fragment else []

    def next_rule(self, example: str) -> NextRule | None:
        rule = links.next_rule(self._anchors, example, self.url)
        return rule or (cursors.cursor_rule(self.values, example) if self.syntax else None)

    def is_last(self, example: str) -> bool:
        return bool(self.syntax) and cursors.is_last_page(self.values, example)

    def next_address(self, rule: NextRule, number: int) -> str | None:
        if rule.is_for_data:
            return cursors.next_in_data(self.values, rule)
        return links.next_address(self.all_links, rule, self.url, number)

    def link_rules(self, examples: Sequence[str]) -> list[LinkRule]:
        if (rule := links.link_rule(self._anchors, examples, self.url)) or not self.syntax:
            return [rule] if rule else []
        return [LinkRule(_ANY_ADDRESS, key=key) for key in dict.fromkeys(map(self._key_of_links, examples)) if key]

    def _key_of_links(self, example: str) -> str:
        """A feed has a `link` of its own, besides those of its items."""
        values, wanted = self.values, unquote(absolute(self.url, example))
        keys = [key for key in values.named(example) if values.holds_addresses(key)] or [
            key for key in values.texts if wanted in map(unquote, values.addresses(key))
        ]
        return max(keys, key=lambda key: (len(set(values.addresses(key))), key.count(".")), default="")

    def addresses(self, rules: Sequence[LinkRule]) -> list[str]:
        in_markup = [rule for rule in rules if not rule.key]
        found = links.addresses(self.all_links, in_markup) if in_markup else []
        for rule in (rule for rule in rules if rule.key):
            found += [url for url in self.values.addresses(rule.key) if links.fits(rule.address, url)]
        return list(dict.fromkeys(found))

    def lack_of(self, example: str) -> PageError:
        if self.syntax:
            return PageError(f"No page has a key, address or cursor for {example!r}.{self.values.nearest(example)}")
        return PageError(f"No page has a link {example!r}.{links.nearest_name(self.all_links, example)}")

"""The addresses in a sitemap, or in the sitemaps that an index lists."""

from collections.abc import Callable, Iterator

from debye.collecting.addresses import absolute
from debye.collecting.archive import OTHER
from debye.collecting.messages import Ask
from debye.collecting.supply import Supply
from debye.model.errors import PageError
from debye.pages.limits import PAGE_BYTES

_DEEPEST = 3


def addresses_in(url: str, supply: Supply, skip: Callable[[PageError], None], depth: int = 1) -> Iterator[str]:
    from scrapy.utils.gz import gunzip
    from scrapy.utils.sitemap import Sitemap

    try:
        content = supply.reply(supply.ask(Ask(url, is_page=False), OTHER)).content
        sitemap = Sitemap(gunzip(content, max_size=PAGE_BYTES) if content.startswith(b"\x1f\x8b") else content)
        listed = [absolute(url, entry["loc"]) for entry in sitemap]
        if sitemap.type not in ("urlset", "sitemapindex") or depth > _DEEPEST:
            raise ValueError(sitemap.type)
    except PageError as error:
        skip(error)
    except (ValueError, SyntaxError, OSError, StopIteration, AttributeError):
        skip(PageError(f"{url} is no XML sitemap, or is nested more than {_DEEPEST} deep."))
    else:
        for own in filter(None, listed):
            yield from addresses_in(own, supply, skip, depth + 1) if sitemap.type == "sitemapindex" else [own]

"""What a page states about its subject outside its visible text: in JSON-LD, microdata and `meta` tags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from debye.indexing.bitsets import members
from debye.indexing.folding import fold
from debye.indexing.site import Site
from debye.unaided.looks import column_or_list
from debye.unaided.raw import Member, RawTable
from debye.unaided.vocabulary import MAKERS

_TITLE_REACH = 25
# These are the words of schema.org and Open Graph.
_OF_THE_SITE = ("WebSite", "WebPage", "CollectionPage", "BreadcrumbList", "ImageObject", "SiteNavigationElement")
_ALWAYS_GIVEN = frozenset(
    """author datePublished startDate datePosted offers_price offers_priceCurrency offers_availability sku brand_name
    aggregateRating_ratingValue recipeYield totalTime published_time price_amount""".split()  # noqa: SIM905
)
_SAME_AS = {"published_time": "datePublished", "price_amount": "offers_price"}


def stated_of_the_page(site: Site, data: Sequence[RawTable]) -> list[Member]:
    things = [own for table in data if table.kind in ("JSON-LD", "microdata") for own in _of_a_thing(site, table)]
    stated = [*things, *_in_the_head(site)]
    firsts = {column.label: column for member in reversed(stated) for column in member.all_columns()}
    for label in _ALWAYS_GIVEN & firsts.keys():
        firsts[label].is_declared = _SAME_AS.get(label) not in firsts
    return stated


def _in_the_head(site: Site) -> Iterator[Member]:
    by_name: dict[str, dict[tuple[int, str], int]] = {}
    for at in members(site.select("meta[content]:is([name], [property])")):
        element = site.elements[at]
        if text := site.text(at, "@content"):
            name = element.attr("property") or element.attr("name") or ""
            by_name.setdefault(name, {}).setdefault((site.page_of(at), text), at)
    for name, own in by_name.items():
        places, label = [(page, at) for (page, _), at in own.items()], "_".join(name.split(":")[1:]) or name
        yield column_or_list(site, places, "@content", label, {"found: in a meta tag": 1.0})


def _of_a_thing(site: Site, table: RawTable) -> Iterator[Member]:
    """Of a type that a page has one of, or two. It is the subject if the page's title names it."""
    firsts = {table.owners.index(page): page for page in dict.fromkeys(table.owners)}
    if len(table.owners) > 2 * len(firsts):
        return
    titles = {
        page: fold(" ".join(one.text for one in site.documents[page].tree.select("title, h1")))
        for page in firsts.values()
    }
    names = (one.values for one in table.columns if one.label in ("name", "headline", "title"))
    is_named = any(
        fold(own[n])[:_TITLE_REACH] in titles[page] for own in names for n, page in firsts.items() if n in own
    )
    is_of_the_site = table.label in _OF_THE_SITE
    is_subject = is_named and not is_of_the_site
    marks = {
        f"found: in {table.kind}": 1.0,
        "found: of the page's subject": float(is_subject),
        "found: of the site": float(is_of_the_site),
    }
    for member in (own for one in table.members for own in _as_lists(one.renumbered(firsts))):
        column = next(member.all_columns())
        column.is_declared, column.marks = False, column.marks | marks
        if not is_subject and table.label and column.label in ("name", "url", "description", "image"):
            column.label = member.label = f"{table.label}_{column.label}"
        yield member


def _as_lists(member: Member) -> Iterator[Member]:
    """Each column of an array of things is a list of its own, such as the names of the authors."""
    if isinstance(member, RawTable):
        for table in (member, *member.inner_tables()):
            for column in (one for one in table.columns if one.values):
                is_plain = column.label in ("name", "text", member.label)
                column.label = member.label if is_plain else f"{member.label}_{column.label}"
                yield replace(table, members=[column], label=column.label)
    elif member.values and member.label.removesuffix("_name") in MAKERS:
        # The next page may name two.
        own = member.renumbered({page: number for number, page in enumerate(member.values)})
        own.label = member.label.removesuffix("_name")
        yield RawTable("JSON-LD", list(member.values), list(own.holders.values()), [own], own.label)
    elif member.values:
        yield member

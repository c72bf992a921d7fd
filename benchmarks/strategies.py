"""Top-down against bottom-up extraction on pages from which values are deleted. See docs/benchmarks.md."""

import argparse
import random
from collections import Counter
from pathlib import Path
from statistics import mean

from corpus import Record, Source, find_sources, read_source
from metrics import count_values, flatten, record_f1
from published import by_context
from running import run

import debye
from debye.pages.document import Document
from debye.pages.reading import read_pages

STRATEGIES = ("top-down", "bottom-up")
# The totals of the dissertation's table 5.1.
EDITIONS, ARTICLES, AUTHORS, DATES_DELETED, PAGES_DELETED = 20, 76, 188, 5, 10
DRAWS = 20
ONE_IN = 4
SOUND = 0.95
WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "kelp", "larch", "moor"]


def journal(chance: random.Random) -> list[Record]:
    def words(count: int) -> str:
        return " ".join(chance.choices(WORDS, k=count)).title()

    def shares(total: int, holders: int) -> list[int]:
        extra = Counter(chance.choices(range(holders), k=total - holders))
        return [1 + extra[holder] for holder in range(holders)]

    articles = iter(
        {"authors": [words(2) for _ in range(count)], "title": words(5), "pages": f"{7 * at + 1}-{7 * at + 7}"}
        for at, count in enumerate(shares(AUTHORS, ARTICLES))
    )
    return [
        {
            "volume": str(31 + at // 4),
            "number": str(1 + at % 4),
            "date": f"{('March', 'June', 'September', 'December')[at % 4]} {2001 + at // 4}",
            "articles": [next(articles) for _ in range(count)],
        }
        for at, count in enumerate(shares(ARTICLES, EDITIONS))
    ]


def contents_page(editions: list[Record]) -> debye.Page:
    lines = ["<html><body><h1>Transactions on Invented Matters</h1>"]
    for edition in editions:
        date = f" <small>{edition['date']}</small>" if "date" in edition else ""
        lines.append(f"<h2>Volume {edition['volume']}, Number {edition['number']}{date}</h2><ul>")
        for article in edition["articles"]:
            authors = ", ".join(f'<a href="/people">{author}</a>' for author in article["authors"])
            pages = f" <span>{article['pages']}</span>" if "pages" in article else ""
            lines.append(f"<li>{authors}: <b>{article['title']}</b>{pages}</li>")
        lines.append("</ul>")
    return debye.Page("\n".join(lines))


def invented() -> None:
    totals, found = Counter[str](), Counter[tuple[str, str, str]]()
    for seed in range(DRAWS):
        chance = random.Random(seed)
        editions = journal(chance)
        whole, example = contents_page(editions), editions[0] | {"articles": editions[0]["articles"][:2]}
        counts = {"articles": ARTICLES, "articles.authors": AUTHORS}
        wrappers = {
            "context": debye.learn(whole, example, method="context", count=EDITIONS, count_of=counts),
            "tree": debye.learn(whole, example),
        }
        for edition in chance.sample(editions, DATES_DELETED):
            del edition["date"]
        for article in chance.sample([own for edition in editions for own in edition["articles"]], PAGES_DELETED):
            del article["pages"]
        wanted = count_values(editions)
        totals.update(column for column, _ in wanted.elements())
        for method, wrapper in wrappers.items():
            for strategy in STRATEGIES:
                got = count_values(wrapper.extract(contents_page(editions), strategy=strategy))
                found.update((column, method, strategy) for column, _ in (wanted & got).elements())
    for column, total in totals.items():
        shares = (f"{m} {s} {found[column, m, s] / total:6.1%}" for m in ("context", "tree") for s in STRATEGIES)
        print(f"{column:18}{total / DRAWS:4.0f}", *shares, sep="   ")


def with_deletions(path: Path, wrapper: debye.Wrapper) -> tuple[debye.Page, list[Record]]:
    """The page without the last value of every fourth record, and the records that are left on it."""
    text, records = Document(next(read_pages(path))).source, wrapper.extract(path, places=True)
    plain = wrapper.extract(path)
    for placed, record in reversed(list(zip(records, plain, strict=True))[ONE_IN - 1 :: ONE_IN]):
        name, value = list(placed.items())[-1]
        if isinstance(record[name], str) and len(record) > 1:
            text = text[: value["start"]] + text[value["end"] :]
            del record[name]
    return debye.Page(text, name=path.name), plain


def real(sources: list[Source]) -> None:
    recalls: dict[str, list[float]] = {strategy: [] for strategy in STRATEGIES}
    for source in sources:
        try:
            wrapper = by_context(source)
        except debye.ExampleError:
            continue
        if record_f1([(expected, got) for _, expected, got in run(wrapper.extract, source.test, source)]) < SOUND:
            continue
        pages = [with_deletions(page.path, wrapper) for page in source.test]
        if [left for _, left in pages] == [wrapper.extract(page.path) for page in source.test]:
            continue
        for strategy, own in recalls.items():
            pairs = [(left, wrapper.extract(page, strategy=strategy)) for page, left in pages]
            counts = [[count_values(list(map(flatten, records))) for records in pair] for pair in pairs]
            own.append(sum((want & got).total() for want, got in counts) / sum(want.total() for want, _ in counts))
        print(f"{source.name[:44]:45}", *(f"{name} {own[-1]:6.1%}" for name, own in recalls.items()), flush=True)
    for strategy, own in recalls.items():
        print(f"{strategy:10} {mean(own or [0]):.1%} of the values, over {len(own)} sources")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="*", type=Path, help="flat sources, in place of the invented journal")
    if roots := parser.parse_args().roots:
        real(list(map(read_source, find_sources(roots))))
    else:
        invented()


if __name__ == "__main__":
    main()

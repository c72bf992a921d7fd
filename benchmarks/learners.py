"""The tools that learn by example, behind one interface."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

from corpus import Record, Source
from examples import Example, next_example
from running import Extract, run

import debye
from debye.pages.html import decode

Learner = Callable[[list[Path], list[Example]], Extract]


def learn_with_debye(pages: list[Path], examples: list[Example]) -> Extract:
    wanted = [example.record for example in examples if not example.rejected]
    return debye.learn(pages, wanted, reject=[example.record for example in examples if example.rejected]).extract


def learn_with_autoscraper(pages: list[Path], examples: list[Example]) -> Extract:
    """It is told each example's page. It returns loose columns, and its users zip them into records, as here.

    It keeps a rule for every place where a value occurs, so its users choose among them. Here each column takes its
    first rule that finds something.
    """
    from autoscraper import AutoScraper

    scraper, lists = AutoScraper(), set[str]()
    for example in examples:
        if not example.rejected:
            wanted: dict[str, list[str]] = {}
            for column, value in _leaves(example.record):
                wanted.setdefault(column, []).append(value)
            lists.update(column for column, value in example.record.items() if isinstance(value, list))
            scraper.build(html=decode(example.page.read_bytes()), wanted_dict=wanted, update=True)

    def extract(page: Path) -> list[Record]:
        by_rule = scraper.get_result_similar(html=decode(page.read_bytes()), grouped=True, unique=False)
        found: dict[str, list[str]] = {}
        for rule in scraper.stack_list:
            if values := by_rule.get(rule["stack_id"]):
                found.setdefault(rule["alias"], values)
        rows = (zip(found, row, strict=True) for row in zip_longest(*found.values()))
        return [{name: [value] if name in lists else value for name, value in row if value} for row in rows]

    return extract


def _leaves(record: Record) -> Iterator[tuple[str, str]]:
    for column, value in record.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from _leaves(item)
            elif item:
                yield column, item


def teach(learn: Learner, source: Source, most: int = 3) -> Extract:
    """Give examples until the training pages come out right, or there are `most` of them."""
    examples: list[Example] = []
    extract: Extract = lambda _: []  # noqa: E731
    while len(examples) < most and (example := next_example(run(extract, source.training, source), examples, examples)):
        examples.append(example)
        extract = learn([page.path for page in source.training], examples)
    return extract


def learn_held_out(pages: list[Path], examples: list[Example]) -> Extract:
    from held_out import wrapper_for

    return wrapper_for(pages, examples).extract


LEARNERS: dict[str, Learner] = {
    "debye": learn_with_debye,
    "held-out": learn_held_out,
    "autoscraper": learn_with_autoscraper,
}

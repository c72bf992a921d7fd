"""How time and memory grow when a page has ten times the records. See docs/benchmarks.md."""

import random
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

import debye

SIZES = (1_000, 10_000)
KNOWN = (500, 5_000)
LAYOUTS = {
    "cards": ("<ul>", "<li class=book><h3>{title}</h3><i>{author}</i> <b>${price}</b></li>"),
    "table": ("<table><tr><th>Title<th>Author<th>Price", "<tr><td>{title}<td>{author}<td>{price}"),
    "siblings": ("<div>", "<hr><b>{title}</b> by {author}<br><span>{price}</span>"),
    "text": ("", "Title: {title}\nAuthor: {author}\nPrice: {price}\n\n"),
}


def invent(count: int) -> list[dict[str, str]]:
    rng = random.Random(1)

    def words() -> str:
        return " ".join("".join(rng.choices("aeioulmnrst", k=6)).title() for _ in range(2))

    return [{"title": words(), "author": words(), "price": f"{rng.uniform(1, 99):.2f}"} for _ in range(count)]


def cost(work: Callable[[], object]) -> tuple[float, float]:
    """The best of three times in seconds, and Python's peak memory in MB."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    tracemalloc.start()
    # Tracing makes learning several times slower, which is past its time limit.
    with patch("debye.indexing.time_limit.SECONDS", 3600):
        work()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return min(times), peak


def repair_times() -> Iterator[float]:
    """For a shop whose cards have become table rows, with 20 records a page, all of which are known."""

    def pages(layout: str, records: list[dict[str, str]]) -> list[debye.Page]:
        opening, template = LAYOUTS[layout]
        parts = (records[at : at + 20] for at in range(0, len(records), 20))
        return [debye.Page(opening + "".join(template.format(**record) for record in part)) for part in parts]

    for records in map(invent, KNOWN):
        wrapper, changed = debye.learn(pages("cards", records[:60]), records[0]), pages("table", records)
        if debye.repair(wrapper, changed, records).extract(changed) != records:
            raise SystemExit(f"the repair with {len(records)} records is wrong, so its timing means nothing")
        yield cost(partial(debye.repair, wrapper, changed, records))[0]


def main() -> None:
    time_1, time_10 = repair_times()
    print(f"repair with ten times the pages and known records: time {time_10 / time_1:4.1f}x ({time_10:.2f} s)")
    for name, (opening, template) in LAYOUTS.items():
        costs: dict[str, list[tuple[float, float]]] = {"learn": [], "extract": []}
        for records in map(invent, SIZES):
            page = debye.Page(opening + "".join(template.format(**record) for record in records))
            wrapper = debye.learn(page, records[0])
            if wrapper.extract(page) != records:
                raise SystemExit(f"{name}: the records of {len(records)} are wrong, so their timing means nothing")
            costs["learn"].append(cost(partial(debye.learn, page, records[0])))
            costs["extract"].append(cost(partial(wrapper.extract, page)))
        for step, ((time_1, peak_1), (time_10, peak_10)) in costs.items():
            print(
                f"{name:9} {step:8} time {time_10 / time_1:4.1f}x ({time_10:.2f} s), "
                f"memory {peak_10 / peak_1:4.1f}x ({peak_10:.0f} MB)"
            )


if __name__ == "__main__":
    main()

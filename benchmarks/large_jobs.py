"""Pages a second and peak memory of `debye extract` on 10,000 and 100,000 pages. See docs/benchmarks.md."""

import argparse
import gzip
import os
import random
import subprocess
import sys
import tarfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Process
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

SIZES = (10_000, 100_000)
RECORDS_A_PAGE = 20
ROUNDS = 3
# The input, the output's ending, and the number of jobs.
RUNS = [
    ("pages", "jsonl", 1),
    ("pages", "jsonl", 2),
    ("pages.warc.gz", "jsonl", 1),
    ("pages.warc.gz", "jsonl", 2),
    ("pages.tar.gz", "jsonl", 1),
    ("pages.zip", "jsonl", 1),
    ("pages", "csv", 1),
    ("pages", "parquet", 1),
    ("pages", "xlsx", 1),
]
MENU = "".join(f'<li class="menu-item"><a href="/section/{number}">Section {number}</a></li>' for number in range(150))
CARD = (
    '<li class="book"><a href="/b/{id}"><img src="/covers/{id}.jpg" alt=""></a><h3>{title}</h3>'
    '<p class="by">by <i>{author}</i></p><p class="offer"><b>${price}</b> <button>Add to basket</button></p></li>'
)


def make_inputs(folder: Path, count: int) -> None:
    import debye

    rng = random.Random(1)
    words = ["".join(rng.choices("aeioulmnrst", k=6)).title() for _ in range(5000)]
    (folder / "pages").mkdir()
    with (
        (folder / "pages.warc.gz").open("wb") as warc,
        zipfile.ZipFile(folder / "pages.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for number in range(count):
            records = [
                {"title": " ".join(rng.sample(words, 3)), "author": " ".join(rng.sample(words, 2)), "price": f"{n}.99"}
                for n in rng.sample(range(1, 99), RECORDS_A_PAGE)
            ]
            cards = "".join(CARD.format(id=rng.randrange(10**6), **record) for record in records)
            page = f"<!doctype html><title>Books</title><nav><ul>{MENU}</ul></nav><ol>{cards}</ol>".encode()
            (folder / f"pages/{number}.html").write_bytes(page)
            archive.writestr(f"{number}.html", page)
            header = (
                f"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: https://shop.example/{number}\r\n"
                f"Content-Type: text/html\r\nContent-Length: {len(page)}\r\n\r\n"
            )
            warc.write(gzip.compress(header.encode() + page + b"\r\n\r\n", 1))
    with gzip.open(folder / "pages.tar.gz", "wb", 1) as file, tarfile.open(fileobj=file, mode="w|") as tar:
        tar.add(folder / "pages", "pages")
    debye.learn(debye.Page(page), records[0]).save(folder / "wrapper.json")


def measure(folder: Path, count: int, pages: str, output: str, jobs: int) -> tuple[float, float, float]:
    """Pages a second with start-up, by the wall clock and of processor time, and the largest process's peak in MB."""
    arguments = ["extract", "wrapper.json", pages, "-o", output, "--jobs", str(jobs)]
    started = time.monotonic()
    with subprocess.Popen([sys.executable, "-m", "debye", *arguments], cwd=folder, stderr=subprocess.PIPE) as process:
        summary = process.stderr.read().decode()
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.monotonic() - started
    if summary != f"{count * RECORDS_A_PAGE:,} records from {count:,} pages.\n":
        raise SystemExit(f"{' '.join(arguments)} went wrong, so its timing means nothing: {summary}")
    return count / seconds, count / (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024


def gain_of_two_cores(folder: Path, count: int) -> str:
    """Two separate runs at once share nothing, so they show what the machine's second core can add at most."""
    rounds = []
    for _ in range(ROUNDS):
        one, two = (measure(folder, count, "pages", "out.jsonl", jobs)[0] for jobs in (1, 2))
        with ThreadPoolExecutor(2) as pool:
            both = sum(pool.map(lambda name: measure(folder, count, "pages", name, 1)[0], ["a.jsonl", "b.jsonl"]))
        rounds.append((two / one, both / one))
    return "2 jobs {:.2f}x, two separate runs {:.2f}x".format(*map(median, zip(*rounds, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=SIZES)
    for count in parser.parse_args().pages:
        with TemporaryDirectory() as name:
            # A child's peak counts the memory of its parent, which must therefore stay small.
            maker = Process(target=make_inputs, args=(Path(name), count))
            maker.start()
            maker.join()
            for pages, ending, jobs in RUNS:
                rate, by_processor, peak = measure(Path(name), count, pages, f"out.{ending}", jobs)
                figures = f"{rate:6.0f} pages/s, {by_processor:6.0f} a second of processor time, {peak:4.0f} MB"
                print(f"{count:7} {pages:14} {ending:8} {jobs} jobs {figures}", flush=True)
            print(f"{count:7} {gain_of_two_cores(Path(name), count)}", flush=True)


if __name__ == "__main__":
    main()

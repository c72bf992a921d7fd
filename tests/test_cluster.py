"""A real scheduler and two worker processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

import debye
from debye.pipeline import cluster
from tests.commands import DEBYE
from tests.packing import PAGES, warc
from tests.sites import BOOKS
from tests.test_large_jobs import numbered, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address, and the workers."""
    folder, processes = tmp_path_factory.mktemp("dask"), []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", "scheduler.json"]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder)
        from distributed import Client

        with Client(scheduler_file=folder / "scheduler.json", timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_rerun_does_only_the_missing_and_changed_parts(dask, shop, books, job):
    for number in range(4):
        (shop / f"{number}.warc.gz").write_bytes(warc(PAGES.items(), gzip=True))
    inputs, typed = [f"file://{shop}/*.warc.gz", "pages"], books.with_types({"price": "price"})

    def rerun():
        records, messages = job(inputs, typed, cluster=dask[0], parts="parts", page_columns=True)
        assert records == job(inputs, typed, page_columns=True)[0]
        return messages

    assert rerun() == ["5 parts in parts: 5 made, 0 kept from an earlier run."]
    next((shop / "parts").iterdir()).unlink()
    assert rerun() == ["5 parts in parts: 1 made, 4 kept from an earlier run."]
    (shop / "pages/2.html").write_bytes(PAGES["10.html"])
    assert rerun() == ["5 parts in parts: 1 made, 4 kept from an earlier run."]
    inputs.append("gone.html")
    assert (
        rerun()
        == rerun()
        == [
            "Skipped: Cannot read gone.html: No such file or directory. Check the path and its permissions.",
            "5 parts in parts: 1 made, 4 kept from an earlier run.",
        ]
    )


def test_dtor_positions_survive_the_parts(dask, shop, books):
    debye.extract_to_file(books, "pages", "far.xml", cluster=dask[0])
    debye.extract_to_file(books, "pages", "near.xml")
    assert (shop / "far.xml").read_bytes() == (shop / "near.xml").read_bytes()


def test_worker_killed_midway(dask, shop, books):
    address, workers = dask
    records = numbered(shop / "many", 1500)
    # A worker that opens a pipe waits there, in the middle of its part.
    for name in ("a.warc", "b.warc"):
        os.mkfifo(shop / name)
    # Numbered titles would otherwise count as a change of the site.
    books.with_profile(["pages", "many"]).save("w.json")
    command = [*DEBYE, "extract", "w.json", "a.warc", "b.warc", "many", "--cluster", address, "-o", "out.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: len(list(shop.glob("out.json.parts/*.draft"))) == 2)
            with (shop / "a.warc").open("wb") as first, (shop / "b.warc").open("wb") as second:
                workers[0].kill()
                workers[0].wait()
                for name, pipe in (("a.warc", first), ("b.warc", second)):
                    (shop / "whole").write_bytes(warc(PAGES.items()))
                    (shop / "whole").replace(shop / name)
                    with suppress(BrokenPipeError):  # the dead worker's
                        os.write(pipe.fileno(), warc(PAGES.items()))
            assert process.wait(120) == 0, process.stderr.read()
        finally:
            process.kill()
    assert json.loads((shop / "out.json").read_bytes()) == BOOKS * 2 + records
    assert list(shop.glob("out.json.parts/*.draft")) == []


def test_no_scheduler(books, shop, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(debye.Error, match="Cannot reach a Dask scheduler"):
            debye.extract_to_file(books, "pages", "a.csv", cluster=f"127.0.0.1:{ours.getsockname()[1]}")
    assert not (shop / "a.csv").exists()

import json
import subprocess
import sys

import pytest

import debye
from tests.sites import BOOKS, book_list, markup, page


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The current folder, with two pages of books and an example."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/2.html").write_text(markup(book_list(BOOKS[:5])))
    (tmp_path / "pages/10.html").write_text(markup(book_list(BOOKS[5:])))
    (tmp_path / "examples.json").write_text(json.dumps(BOOKS[:1]))
    return tmp_path


@pytest.fixture
def run():
    def run(*arguments, **options):
        command = [sys.executable, "-m", "debye", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)

    return run


@pytest.fixture(scope="session")
def books():
    """A wrapper for `book_list`."""
    return debye.learn(page(book_list()), BOOKS[0])


@pytest.fixture
def job(books, tmp_path):
    """Runs a whole job, and gives its records and messages."""

    def job(pages, wrapper=books, **options):
        messages = []
        debye.extract_to_file(wrapper, pages, tmp_path / "job.jsonl", report=messages.append, **options)
        return debye.read_records(tmp_path / "job.jsonl"), messages

    return job

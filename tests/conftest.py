import json
import subprocess
import sys

import pytest

from tests.sites import BOOKS, book_list, markup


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

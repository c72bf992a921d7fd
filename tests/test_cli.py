import json
import subprocess
import sys
from pathlib import Path

import pytest

import debye
from tests.commands import run_apart
from tests.sites import BOOKS, book_list, markup


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def learned(shop, run):
    return run("learn", "pages", "--examples", "examples.json", "-o", "w.json")


def test_learn_previews_records_and_fill_rates(learned):
    assert (learned.returncode, learned.stderr) == (0, "8 records from 2 pages.\nSaved w.json.\n")
    words = [line.replace("│", " ").split() for line in learned.stdout.splitlines()]
    assert ["Glass", "Meadow", "Ines", "Kaltenbach", "10.40"] in words
    assert ["price", "100%", "8", "of", "8", "7"] in [line[:6] for line in words]


def test_extract_writes_json_lines_or_json(learned, run, shop):
    assert lines(run("extract", "w.json", "pages").stdout) == BOOKS
    assert json.loads(run("extract", "w.json", "pages/*.html", "--format", "json").stdout) == BOOKS
    assert run("extract", "w.json", "pages", "-o", "out.JSON").stdout == ""
    assert json.loads((shop / "out.JSON").read_bytes()) == BOOKS


def test_extract_with_places(learned, run, shop):
    price = lines(run("extract", "w.json", "pages/2.html", "--places").stdout)[0]["price"]
    assert (shop / price["page"]).read_text()[price["start"] : price["end"]] == price["text"] == "9.99"


def test_example_on_the_command_line_then_a_further_column(shop, run):
    run("learn", "pages", "-e", "title=The Salt Ledger", "-e", "price=9.99", "-o", "w.json")
    run("learn", "pages", "--from", "w.json", "-e", "title=The Salt Ledger", "-e", "author=Ada Quill", "-o", "w.json")
    assert lines(run("extract", "w.json", "pages").stdout) == BOOKS


def test_numbers_in_an_examples_file_keep_their_spelling(shop, run):
    (shop / "e.json").write_text('{"title": "Glass Meadow", "price": 10.40}', encoding="utf-16")
    run("learn", "pages", "--examples", "e.json", "-o", "w.json")
    assert lines(run("extract", "w.json", "pages").stdout)[1] == {"title": "Glass Meadow", "price": "10.40"}


def test_reject_and_mandatory(shop, run):
    odd = "<li class='book ad'><h3>Buy</h3> <span class=by>Us</span> <b>$1.00</b><li class=book><h3>Gift</h3> <b>$2.00</b>"
    (shop / "pages/11.html").write_text(markup(book_list(BOOKS[:1]).replace("</ul>", odd)))
    (shop / "no.json").write_text('[{"title": "Buy"}]')
    run("learn", "pages", "--examples", "examples.json", "--reject", "no.json", "--mandatory", "author", "-o", "w.json")
    done = run("extract", "w.json", "pages")
    assert lines(done.stdout) == BOOKS + BOOKS[:1]
    assert done.stderr == "9 records from 3 pages; 1 record dropped for lack of author.\n"


def test_show(learned, run):
    assert run("show", "w.json").stdout.splitlines()[2] == "  title: the text of `h3`"
    assert run("show", "w.json", "--grammar").stdout.splitlines()[1] == "<records[]> → (<title> <author> <price>)Δ"


def test_unreadable_page_is_skipped_with_status_3(learned, run):
    done = run("extract", "w.json", "pages/2.html", "gone.html", "pages/10.html")
    assert (done.returncode, lines(done.stdout)) == (3, BOOKS)
    assert done.stderr.startswith("Skipped: Cannot read gone.html: No such file or directory.")
    assert run("learn", "gone.html", "pages", "--examples", "examples.json").returncode == 3


def test_failed_run_leaves_the_old_output(learned, run, shop):
    (shop / "out.jsonl").write_text("old")
    before = sorted(shop.iterdir())
    assert run("extract", "w.json", "gone.html", "-o", "out.jsonl").returncode == 1
    assert (shop / "out.jsonl").read_text() == "old"
    assert sorted(shop.iterdir()) == before


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("learn pages", 2, "give --examples FILE"),
        ("learn pages --examples examples.json -o examples.json", 2, "would overwrite examples.json"),
        ("extract w.json pages -o w.json", 2, "would overwrite the wrapper"),
        ("learn pages --examples examples.json -o pages/2.html", 1, "pages/2.html is one of the pages"),
        ("extract w.json pages --format json -o pages/10.html", 1, "pages/10.html is one of the pages"),
        ("learn pages -e Dune", 1, "'Dune' names no column"),
        ("learn pages -e title=Dune", 1, "is not on any of the pages"),
        ("learn pages --examples gone.json", 1, "Cannot read gone.json"),
        ("extract examples.json pages", 1, "examples.json is not a debye wrapper"),
        ("extract w.json pages -o gone/out.json", 1, "Cannot write gone/out.json"),
        ("extract w.json pages -o out.doc", 1, "There is no format 'doc'"),
    ],
)
def test_errors_have_a_cause_and_no_traceback(learned, run, arguments, status, message):
    done = run(*arguments.split())
    assert done.returncode == status
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_page_text_is_not_terminal_markup(shop, run):
    (shop / "p.html").write_text("<ul><li>[bold]Ada[/x]<li>Obi\x1b[31m<li>Mei</ul>")
    shown = run("learn", "p.html", "-e", "name=Mei").stdout
    assert "[bold]Ada[/x]" in shown
    assert "Obi\ufffd[31m" in shown


def loaded_by(code):
    script = f"import sys\ntry:\n    {code}\nexcept SystemExit:\n    pass\nprint(*sys.modules, file=sys.stderr)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    )


@pytest.mark.parametrize("code", ["import debye", "sys.argv[1:] = ['--help']; import debye.__main__"])
def test_import_and_help_load_nothing_heavy(code):
    assert loaded_by(code) & {"turbohtml", "msgspec", "rich", "debye.learning"} == set()


def test_extraction_never_loads_the_learner(learned):
    loaded = loaded_by("import debye; debye.load('w.json').extract('pages')")
    assert "turbohtml" in loaded
    assert "debye.learning" not in loaded


def test_a_plain_extract_loads_only_what_it_needs(learned, shop):
    page = str(min((shop / "pages").iterdir()))
    loaded = loaded_by(f"sys.argv[1:] = ['extract', 'w.json', {page!r}, '-o', 'a.jsonl']; import debye.__main__")
    assert loaded & {"pydantic", "tarfile", "sqlite3", "email", "debye.wrapper.places"} == set()
    assert debye.read_records("a.jsonl") == debye.load("w.json").extract(page)


@pytest.mark.parametrize("arguments", ["w.json pages", "w.json none", "w.json pages -o w.json", "none.json pages"])
def test_a_plain_extract_ends_as_any_other(learned, arguments):
    plain, parsed = (run_apart("extract", *more, *arguments.split()) for more in ([], ["--jobs", "1"]))
    assert (plain.returncode, plain.stdout, plain.stderr) == (parsed.returncode, parsed.stdout, parsed.stderr)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full on this system")
@pytest.mark.parametrize("arguments", ["show w.json", "extract w.json pages"])
def test_full_standard_output(learned, arguments):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "debye", *arguments.split()]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "Error: Cannot write to standard output: No space left on device.\n")

"""`debye tables`, and what `debye discover` says of the other tables."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from rich.cells import cell_len

import debye
from tests.commands import DEBYE
from tests.tabled_pages import OPENINGS, harbour, tides, tides_table

TIDES = [record for day in range(3) for record in tides(day)]


@pytest.fixture(autouse=True)
def pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    Path("pages").mkdir()
    for day in range(3):
        Path(f"pages/{day}.html").write_text(harbour(day), "utf-8")


def number_of(title, pages="pages"):
    return [table.title for table in debye.tables(pages)].index(title) + 1


def records_in(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_list_has_every_table_in_the_order_of_the_library(run):
    done, found = run("tables", "pages"), debye.tables("pages")
    entries = done.stdout.split("\n\n")[:-1]
    assert (done.returncode, [entry.split()[0] for entry in entries]) == (0, [f"{n + 1}." for n in range(len(found))])
    assert entries[(number := number_of("Tides")) - 1].splitlines() == [
        f'{number}.  Table "Tides": 12 records',
        "    3 columns: port, height, keeper",
        "    │ port       height  keeper",
        "    │ Aberlour   1,00    Ada Quill",
        "    │ Brindisi   2,25    Mei Harrow",
        "    │ Cartagena  3,50    Obi Nwosu",
    ]
    assert f'{number_of("Event")}.  JSON-LD data "Event": 9 records' in done.stdout
    assert done.stderr.startswith(f"{len(found)} tables on 3 pages.\nFor the records of one, add --pick N")


def test_the_list_as_json(run):
    listed = json.loads(run("tables", "pages", "--json").stdout)
    assert listed[(number := number_of("Tides")) - 1] == {
        "number": number,
        "kind": "table",
        "title": "Tides",
        "size": 12,
        "columns": ["port", "height", "keeper"],
        "more_columns": 0,
        "preview": TIDES[:3],
    }


@pytest.mark.parametrize("width", [24, 50, 120])
def test_the_list_fits_the_terminal(run, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    rows = [{f"heading number {at}": f"{'東京の港' * at} {row} [bold]" for at in range(1, 9)} for row in "abcd"]
    lines = run("tables", "-", input=tides_table(rows)).stdout.splitlines()
    assert max(map(cell_len, lines)) <= width
    assert [line for line in lines if line.startswith("    │ 東京の港 b")]


def test_a_picked_table_is_printed_or_written(run):
    pick = ["tables", "pages", "--pick", number_of("Tides")]
    done = run(*pick)
    assert (done.returncode, records_in(done.stdout), done.stderr) == (0, TIDES, "12 records from 3 pages.\n")
    assert run(*pick, "-o", "tides.csv").stdout == ""
    assert debye.read_records("tides.csv") == TIDES
    assert run(*pick, "--format", "tsv").stdout.splitlines()[:2] == [
        "port\theight\tkeeper",
        "Aberlour\t1,00\tAda Quill",
    ]
    events = records_in(run("tables", "pages", "--pick", number_of("Event")).stdout)
    assert [record["name"] for record in events] == [f"{name} {day}" for day in range(3) for name in OPENINGS]


def test_a_json_file_gets_the_wrapper_unless_a_format_is_given(run):
    pick = ["tables", "pages", "--pick", number_of("Tides"), "--type", "height=decimal", "--locale", "de"]
    done = run(*pick, "-o", "tides.json")
    assert done.stderr.endswith(
        "tides.json is the table's wrapper, for `debye extract`. For its records instead, add --format json.\n"
        "Saved tides.json.\n"
    )
    run(*pick, "-o", "records.json", "--format", "json")
    written = json.loads(Path("records.json").read_bytes())
    assert written == records_in(run("extract", "tides.json", "pages").stdout)
    assert [record["height"] for record in written[:4]] == [1.0, 2.25, 3.5, 4.75]


@pytest.mark.parametrize("source", ["pages", "-"])
def test_the_records_are_of_all_pages_and_not_only_the_sample(run, source):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for day in range(55):
            Path(f"pages/{day}.html").write_text(tides_table(tides(day)), "utf-8")
            archive.writestr(f"{day}.html", tides_table(tides(day)))
    done = subprocess.run(
        [*DEBYE, "tables", source, "--pick", "1"], input=packed.getvalue(), capture_output=True, check=True
    )
    assert records_in(done.stdout) == [record for day in range(55) for record in tides(day)]
    assert "on a sample of 20 pages.\n" in run("tables", "pages").stderr


def test_a_missing_page_is_told_once_and_spares_the_earlier_file(run):
    Path("tides.csv").write_text("earlier")
    pick = ["tables", "pages", "gone.html", "--pick", number_of("Tides"), "-o", "tides.csv"]
    done = run(*pick)
    assert (done.returncode, done.stderr.count("Skipped: Cannot read gone.html")) == (3, 1)
    assert (Path("tides.csv").read_text(), debye.read_records("tides.incomplete.csv")) == ("earlier", TIDES)
    run(*pick, "--allow-incomplete")
    assert debye.read_records("tides.csv") == TIDES
    assert run("tables", "pages", "gone.html").returncode == 3


def test_records_never_replace_a_page(run):
    done = run("tables", "pages", "--pick", 1, "-o", "pages/1.html")
    assert (done.returncode, Path("pages/1.html").read_text("utf-8")) == (1, harbour(1))


def test_pages_of_another_template_are_named(run):
    Path("pages/about.html").write_text("<main><article><h2>About</h2><blockquote><i>Since 1901</i></blockquote>")
    assert "not those like pages/about.html. `debye classify` sorts them." in run("tables", "pages").stderr
    assert "Unsure: The pages have 2 templates." in run("tables", "pages", "--pick", 1).stderr


@pytest.mark.parametrize("number", [0, -1, 99])
def test_a_wrong_number_names_the_range(run, number):
    done = run("tables", "pages", "--pick", number, "-o", "out.csv")
    assert f"there is no table {number}. Give a number from 1 to {len(debye.tables('pages'))}." in done.stderr
    assert (done.returncode, Path("out.csv").exists()) == (2, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o out.csv", "-o is for one table. Add --pick N"),
        ("--type auto", "--type is for one table"),
        ("--pick 1 --json", "--json is for the list"),
        ("--pick 1 -o out.json --bom", "--bom is for records, and out.json would get the wrapper"),
        ("--pick 1 -o out.docx", "There is no format 'docx'"),
    ],
)
def test_options_that_do_not_go_together(run, arguments, message):
    done = run("tables", "pages", *arguments.split())
    assert done.returncode and message in done.stderr and not list(Path().glob("out.*"))


@pytest.mark.parametrize("arguments", [[], ["--json"], ["--pick", 1]])
def test_a_page_without_tables(run, arguments):
    done = run("tables", "-", *arguments, input="<p>Closed today.")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: standard input has no repeated records.")


def test_all_columns_and_the_word_on_other_tables(run):
    demo = Path(__file__).parent.parent / "demo/pages"
    lean, whole = (json.loads(run("tables", demo, "--json", *flag).stdout) for flag in ([], ["--all-columns"]))
    assert [one["columns"] for one in whole] == [one.columns for one in debye.tables(demo, all_columns=True)]
    most = max(one["more_columns"] for one in lean)
    assert f"({most} more with --all-columns)" in " ".join(run("tables", demo).stdout.split())
    done = run("discover", "pages", "--all-columns", "-o", "all.json")
    assert debye.load("all.json") == debye.discover("pages", all_columns=True)
    others = len(debye.tables("pages", all_columns=True)) - 1
    assert f"have {others} other table" in done.stderr and "run: debye tables PAGES --all-columns\n" in done.stderr


def on_a_terminal(*arguments):
    import pty

    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", buffering=0) as screen:
        subprocess.run(
            [*DEBYE, *arguments], stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "dumb"}, check=True
        )
        os.write(theirs, b"\0")
        shown = b"".join(iter(lambda: screen.read(1), b"\0"))
        os.close(theirs)
    return shown.decode()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("arguments", ["", "--json", "--pick 1", "--pick 1 --format csv"])
def test_control_characters_never_reach_the_terminal(arguments):
    rows = [record | {"keeper": f"{record['keeper']}\x1b[2J\x9b2J\x07!"} for record in tides(0)]
    Path("odd.html").write_text(tides_table(rows, "Ti\x1b[2Jdes"), "utf-8")
    shown = on_a_terminal("tables", "odd.html", *arguments.split())
    assert "Mei Harrow" in shown and not set(shown) & set("\x1b\x9b\x07")

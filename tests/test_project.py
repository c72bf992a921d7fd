"""The docs say what the product does, and the code keeps to its layout."""

import ast
import inspect
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import typer

import debye
from debye.cli.main import app
from tests.manual import ROOT, blocks, follow, sections

LAYERS = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)
COMMANDS = typer.main.get_command(app).commands
DOCS = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
RUNNABLE = [path for path, text in DOCS.items() if re.search("```(console|pycon)", text) and path.stem != "recipes"]
README, REFERENCE = DOCS[ROOT / "README.md"], DOCS[ROOT / "docs/reference.md"]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "demo", tmp_path / "demo")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("path", RUNNABLE, ids=lambda path: path.name)
def test_examples_in_the_docs_run(path, clone):
    follow(DOCS[path])


def test_the_readme_shows_the_page_that_goes_in_and_the_table_that_comes_out(clone):
    opening = README.partition("\n## ")[0]
    follow(opening)
    assert blocks(opening, "html")[0] in Path("demo/products.html").read_text("utf-8")
    rows = [row.split(" | ") for row in re.findall(r"^\| (.*) \|$", opening, re.MULTILINE)]
    assert rows == [line.split(",") for line in Path("products.csv").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("shown", ["$ debye --version\nparsel ...\n", "$ debye show missing.json\n"])
def test_an_untrue_example_fails(shown, clone):
    with pytest.raises(AssertionError):
        follow(f"```console\n{shown}```")


def test_links_in_the_docs_lead_somewhere():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", DOCS.get(path, ""), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)}

    broken = []
    for path, text in DOCS.items():
        for name, anchor in re.findall(r"\]\((?!https:)([\w./-]*)#?([\w-]*)\)", text):
            target = (path.parent / name).resolve() if name else path
            broken += [] if target.exists() and anchor in anchors(target) else [(path.name, name, anchor)]
    assert broken == []
    assert [path.name for path in DOCS if f"(docs/{path.name})" not in README] == ["README.md"]


def test_the_format_page_shows_a_working_wrapper(tmp_path):
    (tmp_path / "w.json").write_text(blocks((ROOT / "docs/wrapper-format.md").read_text("utf-8"), "json")[0])
    page = debye.Page("<li class=book><h3>Emma</h3><b>$4.50</b></li>")
    assert debye.load(tmp_path / "w.json").extract(page) == [{"title": "Emma", "price": "4.50"}]


def test_the_page_on_other_formats_shows_a_working_oe_pattern(tmp_path):
    (tmp_path / "w.xml").write_text(blocks((ROOT / "docs/formats.md").read_text("utf-8"), "xml")[0])
    page = debye.Page("<h3>Emma</h3> #old #long <h3>Kim</h3>")
    assert debye.load(tmp_path / "w.xml").extract(page) == [
        {"title": "Emma", "tags": ["old", "long"]},
        {"title": "Kim"},
    ]


def entries(text):
    """The code in the first cell of each table row, with the row's explanation. A mention elsewhere is no entry."""
    rows = re.findall(r"^\| (`.*?) \| (\S.*) \|$", text, re.MULTILINE)
    return {code: meaning for names, meaning in rows for code in re.findall("`(.+?)`", names)}


def wrong_about_commands(reference):
    """The commands and options that the reference lacks, or has although they do not exist."""
    real = set(COMMANDS)
    for name, command in COMMANDS.items():
        real |= {f"{name} {flag}" for own in command.params for flag in own.opts if flag.startswith("-")}
    written = set()
    for title, text in sections(reference, "###").items():
        name = title.removeprefix("debye ")
        written |= {name} if text.lstrip().startswith(f"`debye {name} ") else set()
        written |= {f"{name} {code.split()[0]}" for code in entries(text)}
    return real ^ written


def call(name, function):
    parameters = [own for own in inspect.signature(function).parameters.values() if own.name != "self"]
    bare = [own.replace(default=own.empty, annotation=own.empty) for own in parameters]
    return f"{name}{inspect.Signature(bare)}"


def wrong_about_python(reference):
    """Likewise the exports and methods, with their arguments. A class's entry must name its attributes."""
    written, real, unnamed = entries(sections(reference, "##")["Python"]), set(), set()
    for name in debye.__all__:
        export = getattr(debye, name)
        if not inspect.isclass(export):
            real.add(call(f"debye.{name}", export))
            continue
        real.add(f"debye.{name}")
        assigned = re.findall(r"self\.(\w+)(?::.*)? = ", inspect.getsource(export))
        for member in {*vars(export), *inspect.get_annotations(export), *assigned}:
            if member.startswith("_"):
                continue
            if inspect.isroutine(method := getattr(export, member, None)) and callable(method):
                real.add(call(f"{name}.{member}", method))
            elif f"`{member}`" not in written.get(f"debye.{name}", ""):
                unnamed.add(f"{name}.{member}")
    return (real ^ written.keys()) | unnamed


def test_the_reference_has_every_command_option_export_and_method():
    assert wrong_about_commands(REFERENCE) | wrong_about_python(REFERENCE) == set()


@pytest.mark.parametrize(
    ("true", "untrue", "found"),
    [
        ("| `--all` | Give every record |\n", "", {"query --all"}),
        ("| `--all` | Give every record |", "| `--all` | |", {"query --all"}),
        ("`--count N`", "`--counted N`", {"learn --count", "learn --counted"}),
        ("| `--json` | Print the report as JSON |", "See `--json`.", {"check --json"}),
        ("| `-j`, `--jobs N`", "| `--jobs N`", {"extract -j"}),
        ("`debye prune STORE` deletes", "It deletes", {"prune"}),
        ("| `debye.Error` |", "The base:", {"debye.Error"}),
        ("| `Wrapper.drop(columns)` |", "Or `Wrapper.drop(columns)`:", {"Wrapper.drop(columns)"}),
        ("`debye.load(path)`", "`debye.load(file)`", {"debye.load(path)", "debye.load(file)"}),
        (", and `outlier_count`", "", {"Report.outlier_count"}),
        ("a `size` in sample records, ", "", {"FoundTable.size"}),
    ],
)
def test_a_fault_in_the_reference_is_found(true, untrue, found):
    faulty = REFERENCE.replace(true, untrue)
    assert wrong_about_commands(faulty) | wrong_about_python(faulty) == found


def test_the_help_lists_every_command_by_purpose_and_whole(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = run("--help").stdout
    assert re.findall(r"^(\w.*):$", shown, re.MULTILINE)[:2] == ["Options", "Get records"]
    listed = re.findall(r"^  ([a-z]+)  +(.*)", shown, re.MULTILINE)
    assert listed == [(name, command.help.partition("\n\n")[0]) for name, command in COMMANDS.items()]
    assert [name for name, command in COMMANDS.items() if f"Example: debye {name} " not in command.help] == []


def test_packages_import_only_from_above():
    upward = []
    for path in (ROOT / "src/debye").glob("*/**/*.py"):
        own = path.relative_to(ROOT / "src/debye").parts[0]
        imported = [node.module for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
        packages = {module.split(".")[1] for module in imported if module.startswith("debye.")}
        upward += [(path.name, name) for name in packages if LAYERS.index(name) > LAYERS.index(own)]
    assert upward == []


def test_the_wheel_holds_the_whole_typed_package(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    sources = {path.relative_to(ROOT / "src").as_posix() for path in (ROOT / "src").rglob("*.*")}
    assert {name for name in sources - packed if "__pycache__" not in name} == set()
    assert {"debye/py.typed", "debye/webapp/static/index.html"} <= packed

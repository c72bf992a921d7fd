"""Does what a page of the docs says, as its reader would, and compares what is printed with what the page shows."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def sections(text, marks):
    """By their headings."""
    return dict(re.findall(rf"^{marks} ([^\n]+)\n(.*?)(?=^#{{1,{len(marks)}}} |\Z)", text, re.DOTALL | re.MULTILINE))


def follow(text):
    """Saves the files that the text names, and runs its commands and Python sessions in the current folder."""
    for name, content in re.findall(r"Save\s\w+\sas\s`(\S+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(content, "utf-8")
    for step in re.split(r"^\$ ", "".join(blocks(text, "console")), flags=re.MULTILINE)[1:]:
        _run(*step.split("\n", 1))
    session = doctest.DocTestParser().get_doctest("".join(blocks(text, "pycon")), {}, "the docs", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(session)
    assert (failed, attempted) == (0, text.count(">>> "))


def _run(command, shown):
    """Commands import as they go, and only a new process shows that each imports all it needs."""
    answers = re.findall(r"^Your answer: (.*\n)", shown, re.MULTILINE)
    command += " --delay 0" * command.startswith("debye collect ")
    # Scrapy would open ports of its own.
    command += " -s TELNETCONSOLE_ENABLED=0 -s REMOTE_CONTROL_ENABLED=0" * command.startswith("scrapy ")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-c", f"{command} 2>&1"],
        input="".join(answers),
        env=os.environ | {"PATH": path, "COLUMNS": "80", "no_proxy": "127.0.0.1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stdout
    # Only a terminal repeats what is typed.
    expected = re.sub(r"(?<=^Your answer:) .*\n", "...", shown, flags=re.MULTILINE).strip() or "..."
    assert doctest.OutputChecker().check_output(expected, done.stdout.strip(), doctest.ELLIPSIS), done.stdout

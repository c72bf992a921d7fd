"""On how many sources an export gives exactly the wrapper's records, on every page."""

import argparse
import logging
from pathlib import Path
from statistics import median

from corpus import Source, find_sources, read_source
from learners import LEARNERS, teach

import debye
from debye.exporting.comparing import differences, runnable
from debye.pages.document import Document
from debye.wrapper.wrapper import contents_of


def wrapper_for(source: Source, folder: Path | None) -> debye.Wrapper:
    saved = folder and folder / f"{source.name.replace('/', '@')}.json"
    if saved and saved.exists():
        return debye.load(saved)
    # What is taught is a wrapper's bound `extract`.
    return teach(LEARNERS["debye"], source).__self__


def measure(source: Source, wrapper: debye.Wrapper, shown: str, to: str) -> tuple[list[str], str]:
    """The differences on all the pages, and the code."""
    paths = [page.path for page in source.pages]
    given = {"all": paths, "training": [page.path for page in source.training], "none": None}[shown]
    done = wrapper.export(to, given)
    if shown == "all":
        return list(done.differences), done.code
    extract, found = runnable(done.code), []
    for path in paths:
        html = Document(debye.Page(path.read_bytes(), name=path.name), contents_of(wrapper)).source
        found += differences(wrapper.extract(path), extract(html), path.name)
    return found, done.code


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="a corpus, a suite or one source")
    parser.add_argument("--wrappers", type=Path, help="a folder of SUITE@SOURCE.json, in place of learning them")
    parser.add_argument("--shown", choices=["all", "training", "none"], default="all", help="the pages it is given")
    parser.add_argument("--to", choices=["parsel", "xpath"], default="parsel")
    parser.add_argument("--keep", type=Path, help="a folder for the exports")
    options = parser.parse_args()
    if options.to == "xpath" and options.shown != "all":
        parser.error("XPath is run only by the export's own check, so it is shown all the pages")
    sources = [one for one in map(read_source, find_sources(options.roots)) if one.pages[0].path.suffix == ".html"]
    if not sources:
        parser.error("no sources of HTML pages under the given folders")
    logging.getLogger("debye.doubts").disabled = True
    exact, lengths = 0, []
    for source in sources:
        try:
            found, code = measure(source, wrapper_for(source, options.wrappers), options.shown, options.to)
        except debye.Error as error:
            print(f"{source.name:45} refused: {error}", flush=True)
            continue
        exact += not found
        lengths.append(code.count("\n"))
        if found:
            print(f"{source.name:45} {len(found)} differences, as {found[0].rpartition('/pages/')[2]}", flush=True)
        if options.keep:
            ending = ".py" if options.to == "parsel" else ".txt"
            (options.keep / (source.name.replace("/", "@") + ending)).write_text(code, "utf-8")
    refused = len(sources) - len(lengths)
    print(f"exact on {exact} of {len(sources)} sources ({exact / len(sources):.1%}), {refused} refused")
    print(f"lines: median {median(lengths or [0]):.0f}, most {max(lengths, default=0)}")


if __name__ == "__main__":
    main()

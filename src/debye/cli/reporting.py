"""How a command ends: with a wrapper saved, previewed and doubted, or with the summary of a job."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from debye.cli.terminal import NEEDS_A_LOOK, printable, tell
from debye.model.wording import counted

if TYPE_CHECKING:
    from debye import Page, Summary, Wrapper
    from debye.pages.locations import Pages

_DOUBTS_SHOWN = 5


def make_wrapper(
    learner: Callable[[Iterator["Page"]], "Wrapper"],
    pages: "Pages",
    output: Path | None,
    inputs: Sequence[Path | None] = (),
    *,
    explain: bool = False,
    ask: bool = False,
    as_json: bool = False,
    remarks: Sequence[str] = (),
) -> None:
    """The `remarks` are told near the end, so the learner may still add to them."""
    from debye.cli.preview import print_json, show_preview
    from debye.pipeline.run import Run
    from debye.pipeline.trial import Trial
    from debye.wrapper.sample_types import notation_notes
    from debye.wrapper.wrapper import contents_of

    if output and any(source and source.resolve() == output.resolve() for source in inputs):
        raise typer.BadParameter(f"the wrapper would overwrite {output}. Give -o another name.")
    reading, trial = Run(tell, output), Trial()
    wrapper = learner(trial.watch(reading.read(pages, besides=inputs)))
    keep = (lambda new: new.save(output)) if output else lambda _: None
    keep(wrapper)
    for line in wrapper.revision:
        tell(line)
    if ask:
        from debye.cli import asking

        wrapper = asking.ask(wrapper, keep)
    records, summary = trial.run(wrapper, tell)
    (print_json if as_json else show_preview)(wrapper, records)
    if explain:
        print("\n".join(map(printable, wrapper.explanation.splitlines())) or "No rules were weighed.")
    tell(summary)
    for note in notation_notes(contents_of(wrapper)):
        tell(f"Settled: {note}.")
    for repair in wrapper.repairs:
        tell(f"{repair.column}: {'not found' if repair.state == 'gone' else 'found'} ({repair.reason})")
    tell_doubts(wrapper)
    if any(doubt.kind != "note" for doubt in wrapper.doubts) and not ask:
        tell(f"To answer, run: debye learn PAGES --from {output or 'WRAPPER'} --ask -o {output or 'WRAPPER'}")
    for remark in remarks:
        tell(remark)
    tell(f"Saved {output}." if output else "Not saved: add -o WRAPPER to keep it.")
    raise typer.Exit(NEEDS_A_LOOK if reading.summary.skipped or needs_review(wrapper) else 0)


def tell_doubts(wrapper: "Wrapper") -> None:
    for doubt in wrapper.doubts[:_DOUBTS_SHOWN]:
        tell(f"Unsure: {doubt}")
    if len(wrapper.doubts) > _DOUBTS_SHOWN:
        tell(f"And {counted(len(wrapper.doubts) - _DOUBTS_SHOWN, 'more question')}.")


def needs_review(wrapper: "Wrapper") -> bool:
    return any(repair.state == "gone" or repair.confidence == "low" for repair in wrapper.repairs)


def end_job(summary: "Summary", advice: str = "", *, has_wrapper: bool = True) -> None:
    if summary.gaps:
        tell(f"The run is incomplete: {summary.gaps}.{advice}")
    tell(str(summary) if has_wrapper else f"{counted(summary.pages, 'page')} fetched.")
    if summary.run:
        held = f", but held: the current records are as before. `debye runs STORE --accept {summary.run}` takes it"
        tell(f"Stored as run {summary.run}{held * summary.is_held}.")
    raise typer.Exit(NEEDS_A_LOOK if summary.gaps or summary.findings or summary.is_held else 0)

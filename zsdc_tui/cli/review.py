"""Review from a script: queue, decide, undo and audit."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from zsdc_tui.cli import options as opt
from zsdc_tui.cli.output import say, show, show_json, show_table

if TYPE_CHECKING:
    from zsdc_tui.workflow.review import QueueKind

commands = typer.Typer()


@commands.command()
def queue(
    project: opt.ProjectFile,
    count: Annotated[int, typer.Option("-n", metavar="N", min=1, help="How many.")] = 20,
    audit: Annotated[bool, typer.Option("--audit", help="The audit's documents, with no proposal.")] = False,
    suspects: Annotated[bool, typer.Option("--suspects", help="Decisions that the others contradict.")] = False,
    skipped: Annotated[bool, typer.Option("--skipped", help="Documents skipped in the app.")] = False,
    label: Annotated[str | None, typer.Option("-c", "--class", metavar="NAME", help="One class's proposals.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add why each is asked, and its proposals' words.")
    ] = False,
    sampler: opt.Sampler = None,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
) -> None:
    """Print the next documents to review, as JSON Lines."""
    if audit + suspects + skipped > 1:
        raise opt.WrongUsage("Give one of --audit, --suspects and --skipped.")
    kind: QueueKind = "audit" if audit else "suspects" if suspects else "skipped" if skipped else "default"
    with opt.session(project, plugin, settings, {"sampler": sampler}) as work:
        if audit and not work.audit.report().drawn:
            work.audit.draw()
        documents = work.review.queue(count, kind, label=label)
        rows = work.review.as_rows(documents)
        if explain or suspects:
            for row, document in zip(rows, documents, strict=True):
                words = work.documents.explain(document)
                proposals = [{"label": n, "confidence": round(c, 4), "words": words[n]} for n, c in document.proposals]
                row["explanation"] = {"reason": document.reason, "proposals": proposals}
        show_json(rows)
        if not documents:
            say("This queue is empty.")
        elif kind == "default" and work.review.has_settled():
            say("More review has stopped changing the labels. `zsdc audit` tells how good they are.")


@commands.command()
def decide(
    project: opt.ProjectFile,
    file: Annotated[Path, typer.Argument(help='Rows of "key" and "label", with "answer": "reject" for a rejection.')],
) -> None:
    """Record a file of decisions: all of them, or none."""
    with opt.session(project) as work:
        say(f"Recorded {work.review.answer_file(file):,} decisions.")


@commands.command()
def undo(
    project: opt.ProjectFile,
    redo: Annotated[bool, typer.Option("--redo", help="Bring back what was last undone.")] = False,
    imported: Annotated[bool, typer.Option("--imported", help="The labels that came with the latest file.")] = False,
) -> None:
    """Take back the latest decisions."""
    with opt.session(project) as work:
        reverse, verb = (work.review.redo, "redo") if redo else (work.review.undo, "undo")
        step = reverse(imported=imported)
        say(f"{verb.capitalize()}ne: {step.summary}" if step else f"There is nothing to {verb}.")


@commands.command()
def audit(
    project: opt.ProjectFile,
    size: Annotated[int | None, typer.Option("-n", metavar="N", min=1, help="The sample's size. Default: 100.")] = None,
    as_json: opt.Json = False,
    plugin: opt.PluginFiles = None,
) -> None:
    """Draw a sample to label blind, and report accuracy."""
    with opt.session(project, plugin) as work:
        if size:
            work.audit.draw(size)
        elif not work.audit.report().drawn:
            work.audit.draw()
        report = work.audit.report()
        if as_json:
            show_json([report], indent=True)
            return
        show(*report.lines())
        if report.by_class:
            show_table(["proposed as", "right"], report.by_class.items())
        if report.answered < report.drawn:
            say("Label them all, hard ones too: in the app, or with `zsdc queue --audit` and `zsdc decide`.")

"""Commands of the main job: import, select, label and export."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from zsdc_tui.cli import options as opt
from zsdc_tui.cli.output import say

if TYPE_CHECKING:
    from zsdc_tui.workflow.exporting import Rows

commands = typer.Typer()


@commands.command()
def label(
    files: opt.Files,
    output: opt.Output,
    classes: opt.ClassesFile = None,
    names: opt.ClassNames = None,
    other: opt.Other = None,
    project: opt.KeptProject = None,
    source: opt.Sources = None,
    text: opt.Text = None,
    label: opt.LabelColumn = None,
    encoding: opt.Encoding = None,
    reader: opt.Reader = None,
    format: opt.Format = None,
    raw: opt.Raw = False,
    tokenizer: opt.Tokenizer = None,
    embedder: opt.Embedder = None,
    selector: opt.Selector = None,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
    language: opt.Language = None,
    seed: opt.Seed = None,
    scheduler: opt.Scheduler = None,
) -> None:
    """Label every row of the files from class names alone."""
    if not (classes or names or project or label):
        raise opt.WrongUsage("Give the classes with --classes FILE, or with -c NAME for each.")
    plugins = {"tokenizer": tokenizer, "embedder": embedder, "selector": selector}
    with opt.session(
        project, plugin, settings, plugins, create=True, raw=raw, scheduler=scheduler, language=language, seed=seed
    ) as work:
        wanted = opt.given_classes(classes, names, other, work.classes)
        reading = opt.reading(text, encoding, reader)
        done = work.files.label(
            files, output, wanted, sources=source or (), label=label, reading=reading, format=format
        )
        say(*done.imports, f"Wrote {done.output}", *work.status().notes)


@commands.command("import")
def import_files(
    project: opt.ProjectFile,
    files: Annotated[list[str] | None, typer.Argument(metavar="FILE", help="Files, folders, or - for stdin.")] = None,
    source: opt.Sources = None,
    text: opt.Text = None,
    label: opt.LabelColumn = None,
    encoding: opt.Encoding = None,
    reader: opt.Reader = None,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
) -> None:
    """Add files to a project, creating it if need be."""
    if not files and not source:
        raise opt.WrongUsage("Give a project and then at least one file.")
    with opt.session(project, plugin, settings, create=True) as work:
        reading = opt.reading(text, encoding, reader)
        say(*work.import_files(*files or (), sources=source or (), reading=reading, label=label))


@commands.command()
def select(
    project: opt.ProjectFile,
    classes: opt.ClassesFile = None,
    names: opt.ClassNames = None,
    other: opt.Other = None,
    tokenizer: opt.Tokenizer = None,
    embedder: opt.Embedder = None,
    selector: opt.Selector = None,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
    language: opt.Language = None,
    seed: opt.Seed = None,
    scheduler: opt.Scheduler = None,
) -> None:
    """Compute proposals, and select those sure enough to train on."""
    plugins = {"tokenizer": tokenizer, "embedder": embedder, "selector": selector}
    with opt.session(project, plugin, settings, plugins, scheduler=scheduler, language=language, seed=seed) as work:
        if classes or names or other:
            work.classes.replace(opt.given_classes(classes, names, other, work.classes))
        work.select()
        status = work.status()
        say(
            f"Selected {status.selected:,} of {status.source_documents or status.documents:,} documents.", *status.notes
        )


@commands.command()
def export(
    project: opt.ProjectFile,
    output: opt.Output,
    reviewed: Annotated[bool, typer.Option("--reviewed", help="Only the documents that people labelled.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Every document, with its best label.")] = False,
    split: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Make a test side of this share, or of the audit if any.")
    ] = None,
    cap: Annotated[int | None, typer.Option(metavar="N", help="The most training rows for a class.")] = None,
    balance: Annotated[bool, typer.Option("--balance", help="Cut every class to the size of the smallest.")] = False,
    format: opt.Format = None,
    raw: opt.Raw = False,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
    scheduler: opt.Scheduler = None,
) -> None:
    """Write the training set: decisions, and the selected proposals."""
    if reviewed and everything:
        raise opt.WrongUsage("Give --reviewed or --all, not both.")
    rows: Rows = "reviewed" if reviewed else "all" if everything else "training"
    with opt.session(project, plugin, settings, raw=raw, scheduler=scheduler) as work:
        say(f"Wrote {work.export(output, rows, format=format, split=split, cap=cap, balance=balance)}")

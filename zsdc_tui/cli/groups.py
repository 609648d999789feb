"""Finding and naming groups."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from zsdc_tui.cli import options as opt
from zsdc_tui.cli.output import say, show_table
from zsdc_tui.display import one_line

if TYPE_CHECKING:
    from zsdc_tui import Group, Project

commands = typer.Typer()


@commands.command()
def discover(
    files: Annotated[list[str], typer.Argument(metavar="FILE|PROJECT", help="Files, or one project.")],
    output: opt.MaybeOutput = None,
    count: Annotated[int | None, typer.Option("-k", metavar="N", min=1, help="How many groups.")] = None,
    project: opt.KeptProject = None,
    within: Annotated[str | None, typer.Option(metavar="CLASS", help='Only a project\'s class, or "other".')] = None,
    split: Annotated[int | None, typer.Option(metavar="GROUP", help="Divide a group found in a project.")] = None,
    text: opt.Text = None,
    encoding: opt.Encoding = None,
    reader: opt.Reader = None,
    format: opt.Format = None,
    raw: opt.Raw = False,
    tokenizer: opt.Tokenizer = None,
    embedder: opt.Embedder = None,
    clusterer: opt.Clusterer = None,
    labeler: opt.Labeler = None,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
    language: opt.Language = None,
    seed: opt.Seed = None,
    scheduler: opt.Scheduler = None,
) -> None:
    """Find and name groups, adding `cluster` and `cluster_name`."""
    if len(files) == 1 and files[0].lower().endswith(".zsdc"):
        project, files = Path(files[0]), []
    if (within or split) and not project:
        raise opt.WrongUsage("--within and --split work on a project.")
    plugins = {"tokenizer": tokenizer, "embedder": embedder, "clusterer": clusterer, "labeler": labeler}
    with opt.session(
        project,
        plugin,
        settings,
        plugins,
        create=bool(files),
        raw=raw,
        scheduler=scheduler,
        language=language,
        seed=seed,
    ) as work:
        reading = opt.reading(text, encoding, reader)
        grouping, imports = work.files.discover(
            files, output, count, within=within, split=split, reading=reading, format=format
        )
        say(*imports)
        if not output or sys.stderr.isatty():
            show_groups(work, {str(group.number): group for group in grouping.groups}, "group", stderr=bool(output))
        say(f"Found {len(grouping.groups)} groups" + (f", and wrote {output}." if output else "."))
        if project:
            say(f"`zsdc classes {project} adopt 1 2=NAME` makes classes of them.")


@commands.command()
def name(
    files: opt.Files,
    group: Annotated[str, typer.Option(metavar="COL", help="The column that holds each row's group.")],
    output: opt.MaybeOutput = None,
    text: opt.Text = None,
    encoding: opt.Encoding = None,
    reader: opt.Reader = None,
    format: opt.Format = None,
    tokenizer: opt.Tokenizer = None,
    embedder: opt.Embedder = None,
    labeler: opt.Labeler = None,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
    language: opt.Language = None,
    seed: opt.Seed = None,
) -> None:
    """Offer names and keywords for groups that you already have."""
    plugins = {"tokenizer": tokenizer, "embedder": embedder, "labeler": labeler}
    with opt.session(None, plugin, settings, plugins, language=language, seed=seed) as work:
        named, imports = work.files.name(
            files, group, output, reading=opt.reading(text, encoding, reader), format=format
        )
        say(*imports)
        if not output or sys.stderr.isatty():
            show_groups(work, named, "group", stderr=bool(output))
        if output:
            say(f"Named {len(named)} groups, and wrote {output}.")


def show_groups(project: Project, groups: Mapping[str, Group], heading: str, *, stderr: bool = False) -> None:
    # Another labeler's working is worth seeing; the default's would only crowd its names.
    detailed = project.configuration.plugins["labeler"] != "concepts"

    def names(group: Group) -> str:
        return ", ".join(
            f"{n.text} ({n.score:.2f} via {n.via})" if n.via and detailed else n.text for n in group.names[:5]
        )

    rows = [
        (
            given,
            group.size,
            names(group),
            ", ".join(group.keywords[:6]),
            one_line(project.documents.text(group.examples[0]), 70),
        )
        for given, group in groups.items()
    ]
    show_table([heading, "size", "names", "keywords", "most typical"], rows, stderr=stderr)

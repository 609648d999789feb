"""Arguments and options that several commands share, and the session in which a command runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zsdc_tui.cli.output import progress_bars

if TYPE_CHECKING:
    from zsdc_tui import ClassInfo, Project, ReadOptions


class WrongUsage(typer.BadParameter):
    """Arguments that do not go together. Its message stands without "Invalid value"."""

    def format_message(self) -> str:
        return self.message


def _option(*names: str, metavar: str, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


ProjectFile = Annotated[Path, typer.Argument(metavar="PROJECT", help="A .zsdc file.", readable=False)]
Files = Annotated[list[Path], typer.Argument(metavar="FILE", help="Files, folders, or - for stdin.", readable=False)]
Output = Annotated[str, _option("-o", "--output", metavar="OUT", help="Where to write, or - for stdout.")]
MaybeOutput = Annotated[str | None, _option("-o", "--output", metavar="OUT", help="Where to write, or - for stdout.")]
KeptProject = Annotated[Path | None, _option("--project", metavar="PROJECT", help="Keep the work in this project.")]
Format = Annotated[str | None, _option("--format", metavar="NAME", help="The exporter, if not the extension's.")]
Raw = Annotated[bool, typer.Option("--raw", help="Leave CSV cells that a spreadsheet would run as they are.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

Text = Annotated[list[str] | None, _option("--text", metavar="COL", help="The text column. Repeat it to join several.")]
Encoding = Annotated[str | None, _option("--encoding", metavar="NAME", help="The files' encoding, if misread.")]
Reader = Annotated[str | None, _option("--reader", metavar="NAME", help="The reader, if not the extension's.")]
LabelColumn = Annotated[str | None, _option("--label", metavar="COL", help="A column of labels to take as decisions.")]
Sources = Annotated[list[Path] | None, _option("--source", metavar="FILE", help="Outside text to select labels from.")]

ClassesFile = Annotated[Path | None, _option("--classes", metavar="FILE", help='A "name[: description]" on each line.')]
ClassNames = Annotated[
    list[str] | None, _option("-c", "--class", metavar="NAME", help='A class: "name[: description]".')
]
Other = Annotated[str | None, _option("--other", metavar="NAME", help="A class for documents that fit no other.")]

Tokenizer = Annotated[str | None, _option("--tokenizer", metavar="NAME", help="Default: by language.")]
Embedder = Annotated[str | None, _option("--embedder", metavar="NAME", help="Default: minilm.")]
Selector = Annotated[str | None, _option("--selector", metavar="NAME", help="Default: refine.")]
Sampler = Annotated[str | None, _option("--sampler", metavar="NAME", help="Default: informative.")]
Classifier = Annotated[str | None, _option("--classifier", metavar="NAME", help="Default: linear-svm.")]
Clusterer = Annotated[str | None, _option("--clusterer", metavar="NAME", help="Default: graph.")]
Labeler = Annotated[str | None, _option("--labeler", metavar="NAME", help="Default: concepts.")]
Set = Annotated[list[str] | None, _option("--set", metavar="PLUGIN.OPTION=VALUE", help="Set a plugin's option.")]
PluginFiles = Annotated[list[Path] | None, _option("--plugin", metavar="FILE.py", help="Load plugins from a file.")]
Seed = Annotated[int | None, _option("--seed", metavar="N", help="The same seed gives the same bytes. Default: 0.")]
Language = Annotated[str | None, _option("--language", metavar="CODE", help="The texts' language, if misjudged.")]
Scheduler = Annotated[str | None, _option("--scheduler", metavar="ADDRESS", help="Send the work, and texts, to Dask.")]


def reading(text: list[str] | None, encoding: str | None, reader: str | None) -> ReadOptions:
    from zsdc_tui import ReadOptions

    return ReadOptions(tuple(text or ()), encoding, reader)


def given_classes(
    file: Path | None, names: list[str] | None, other: str | None, present: Iterable[ClassInfo] = ()
) -> list[ClassInfo]:
    """The classes on the command line. `--other` alone adds to those `present`."""
    from dataclasses import replace

    from zsdc_tui import read_classes
    from zsdc_tui.workflow.classes import parse_class
    from zsdc_tui.workflow.ledger import same_name

    classes = [*(read_classes(file) if file else []), *map(parse_class, names or [])] or list(present)
    if other is None:
        return classes
    rest = parse_class(other)
    listed = [same_name(info.name) == same_name(rest.name) for info in classes]
    marked = [replace(info, other=True) if is_rest else info for info, is_rest in zip(classes, listed, strict=True)]
    return marked if any(listed) else [*classes, replace(rest, other=True)]


def load_plugins(files: list[Path] | None) -> None:
    from zsdc_tui import load_plugin

    for file in files or []:
        load_plugin(file)


@contextmanager
def session(
    path: Path | None,
    plugin_files: list[Path] | None = None,
    settings: list[str] | None = None,
    plugins: Mapping[str, str | None] | None = None,
    *,
    create: bool = False,
    raw: bool = False,
    scheduler: str | None = None,
    language: str | None = None,
    seed: int | None = None,
) -> Iterator[Project]:
    """The project, or a temporary one. A failure keeps no new setting, and no new project that is still empty."""
    from zsdc_tui import Project, use_scheduler

    if unset := [setting for setting in settings or [] if "=" not in setting]:
        raise typer.BadParameter(f"{unset[0]!r} is not PLUGIN.OPTION=VALUE.", param_hint="--set")
    options = dict(setting.split("=", 1) for setting in settings or [])
    load_plugins(plugin_files)
    is_new = create and path is not None and not path.exists()
    with ExitStack() as stack:
        project = stack.enter_context(Project.open(path, create=create) if path else Project.temporary())
        try:
            with (
                progress_bars(),
                project.trying(options, seed=seed, language=language, remember=True, **(plugins or {})),
                ExitStack() as extras,
            ):
                if scheduler:
                    extras.enter_context(use_scheduler(scheduler))
                if raw:
                    extras.enter_context(project.trying({"csv.raw": True, "tsv.raw": True}, remember=False))
                yield project
        except BaseException:
            with suppress(Exception):
                if is_new and path and not len(project.documents) and not len(project.classes):
                    stack.close()
                    path.unlink()
            raise

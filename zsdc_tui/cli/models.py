"""Models that leave the tool: train, predict and evaluate."""

from pathlib import Path
from typing import Annotated

import typer

from zsdc_tui.cli import options as opt
from zsdc_tui.cli.output import say, show, show_json, show_table

commands = typer.Typer()
_WIDEST_MATRIX = 30


@commands.command()
def train(
    project: opt.ProjectFile,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL", help="The folder to write.")],
    classifier: opt.Classifier = None,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
    seed: opt.Seed = None,
    scheduler: opt.Scheduler = None,
) -> None:
    """Train a classifier, into a self-contained folder."""
    with opt.session(project, plugin, settings, {"classifier": classifier}, scheduler=scheduler, seed=seed) as work:
        card = work.train(output).card
        people, selected = card.trained_on["human"] + card.trained_on["bulk"], card.trained_on["selected"]
        say(
            f"Wrote {output}: {card.plugins['classifier']}, from {people:,} decisions and {selected:,} selected labels."
        )
        if absent := [name for name in work.classes.names if name not in card.classes]:
            say(f"It never predicts these classes, which had no example: {', '.join(absent)}.")


@commands.command()
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder that `train` wrote.")],
    files: opt.Files,
    output: opt.Output,
    text: opt.Text = None,
    encoding: opt.Encoding = None,
    reader: opt.Reader = None,
    format: opt.Format = None,
    raw: opt.Raw = False,
    settings: opt.Set = None,
    plugin: opt.PluginFiles = None,
    scheduler: opt.Scheduler = None,
) -> None:
    """Label every row of the files with a trained model."""
    from zsdc_tui import Model

    with opt.session(None, plugin, settings, raw=raw, scheduler=scheduler) as work:
        reading = opt.reading(text, encoding, reader)
        done = work.files.predict(Model.load(model), files, output, reading=reading, format=format)
        say(*done.imports, f"Wrote {done.output}")


@commands.command()
def evaluate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file with labels, as `label` or `predict` writes.")],
    gold: Annotated[str, typer.Option(metavar="COL", help="The column of true labels.")],
    label: Annotated[str, typer.Option(metavar="COL", help="The column of labels to score.")] = "label",
    encoding: opt.Encoding = None,
    as_json: opt.Json = False,
    plugin: opt.PluginFiles = None,
) -> None:
    """Score a file's labels: precision, recall, F1 and confusions."""
    from zsdc_tui import evaluate_file

    opt.load_plugins(plugin)
    result = evaluate_file(file, gold, label, encoding=encoding)
    if as_json:
        show_json([result], indent=True)
        return
    scores = [(c.name, c.precision, c.recall, c.f1, c.support) for c in result.classes]
    show_table(["class", "precision", "recall", "F1", "rows"], scores)
    show("", f"Macro-F1 {result.macro_f1:.3f}; {result.agreement:.1%} of {result.rows:,} rows agree with {gold}.", "")
    rows = list(zip(result.names, result.confusion, strict=True))
    if len(rows) <= _WIDEST_MATRIX:
        matrix = [(f"{n} {name}", *(count or None for count in row)) for n, (name, row) in enumerate(rows, 1)]
        show_table(["gold \\ given", *map(str, range(1, len(rows) + 1))], matrix)
    else:
        cells = [(name, result.names[n], count) for name, row in rows for n, count in enumerate(row) if count]
        worst = sorted((cell for cell in cells if cell[0] != cell[1]), key=lambda cell: -cell[2])[:_WIDEST_MATRIX]
        show_table(["gold", "most often confused with", "rows"], worst)

"""Commands that describe: status and plugins."""

from itertools import groupby

import typer

from zsdc_tui.cli import options as opt
from zsdc_tui.cli.output import show, show_json, show_table

commands = typer.Typer()
_WIDEST_MATRIX = 20


@commands.command()
def status(project: opt.ProjectFile, as_json: opt.Json = False, plugin: opt.PluginFiles = None) -> None:
    """Show a project's counts, and what is wrong with its classes."""
    with opt.session(project, plugin) as work:
        found, plugins = work.status(), work.configuration.plugins
        if as_json:
            show_json([found], indent=True)
            return
        counts = {
            "documents": found.documents,
            "source documents": found.source_documents,
            "reviewed": found.reviewed,
            "labelled in bulk": found.bulk,
            "rejected": found.rejected,
            "selected": found.selected,
            "skipped": found.skipped,
            "suspects": found.suspects,
        }
        show(f"{project}: " + ", ".join(f"{n:,} {what}" for what, n in counts.items() if n or what == "documents"))
        language = found.language or "not yet known"
        show(f"Language {language}; embedder {plugins['embedder']}; selector {plugins['selector']}")
        if found.classes:
            show("")
            show_table(
                ["class", "documents", "decided", "selected", "nearest name", "cosine"],
                [(c.name, c.documents, c.decided, c.selected, c.nearest_name, c.nearest_cosine) for c in found.classes],
            )
        if plugins["selector"] == "margin" and 0 < len(found.name_cosines) <= _WIDEST_MATRIX:
            rows = zip(found.classes, found.name_cosines, strict=True)
            matrix = [(f"{n} {c.name}", *(f"{cosine:.2f}" for cosine in row)) for n, (c, row) in enumerate(rows, 1)]
            show("")
            show_table(["cosine", *map(str, range(1, len(matrix) + 1))], matrix)
        audit = work.audit.report()
        notes = [*found.notes, *(audit.lines() if audit.drawn else [])]
        if not found.has_proposals:
            notes.append(
                "There are no proposals yet: " + ("run `zsdc select`." if len(found.classes) > 1 else "add classes.")
            )
        show(*[""] * bool(notes), *notes)


@commands.command()
def plugins(as_json: opt.Json = False, plugin: opt.PluginFiles = None) -> None:
    """List the plugins and their options, and say why any cannot run."""
    from zsdc_tui import PluginError, list_plugins

    failures = []
    for file in plugin or []:
        try:
            opt.load_plugins([file])
        except PluginError as error:
            failures.append(str(error))
    listing = list_plugins()
    failures += listing.broken.values()
    described = [
        {
            "kind": found.kind,
            "name": found.name,
            "summary": found.summary,
            "options": {option.name: option.default for option in found.options},
            "unavailable": listing.unavailable.get((found.kind, found.name)),
        }
        for found in listing.plugins
    ]
    if as_json:
        show_json([*described, *({"broken": reason} for reason in failures)])
        return
    for kind, group in groupby(listing.plugins, lambda found: found.kind):
        show(f"{kind}s")
        for found in group:
            show(f"  {found.name:22} {found.summary}")
            if why := listing.unavailable.get((kind, found.name)):
                show(f"  {'':22} Unavailable: it {why}")
            show(*(f"  {'':22} --set {found.name}.{o.name}={o.default}  {o.help}" for o in found.options))
    show(*failures)

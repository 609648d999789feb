"""Exporters: rows to a file or folder."""

from zsdc_tui.sdk import Option, Plugin, hookimpl

_RAW = (Option("raw", False, "Leave cells that a spreadsheet would run as they are"),)


def _exporter(name: str, summary: str, factory: str, extensions: str, options: tuple[Option, ...] = ()) -> Plugin:
    return Plugin("exporter", name, summary, f"{__name__}.{factory}", options, tuple(extensions.split()))


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    # Of those that share an extension, the first is its default.
    return [
        _exporter("jsonl", "JSON Lines, with every value exact", "jsons:JsonLines", ".jsonl .ndjson"),
        _exporter("json", "One JSON array", "jsons:JsonArray", ".json"),
        _exporter("csv", "CSV that is safe to open in a spreadsheet", "delimited:Csv", ".csv", _RAW),
        _exporter("tsv", "TSV that is safe to open in a spreadsheet", "delimited:Tsv", ".tsv", _RAW),
        _exporter("excel", "An Excel workbook", "excel:Excel", ".xlsx"),
        _exporter("parquet", "Parquet", "parquet:Parquet", ".parquet"),
        _exporter("huggingface", "A folder for load_dataset, with a data card", "huggingface:HuggingFace", "/"),
        _exporter("fasttext", "Lines to train fastText on", "fasttext:FastText", ".txt .ft"),
        _exporter("spacy", "JSON Lines with spaCy's cats", "tools:Spacy", ".jsonl"),
        _exporter("prodigy", "Prodigy tasks, answered where a person decided", "tools:Prodigy", ".jsonl"),
        _exporter("doccano", "JSON Lines for doccano", "tools:Doccano", ".jsonl"),
        _exporter("label-studio", "Label Studio tasks, and their labelling setup", "tools:LabelStudio", ".json"),
    ]

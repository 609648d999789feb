"""Readers: a file or folder to rows."""

from zsdc_tui.sdk import Option, Plugin, hookimpl

_HEADER = Option("header", "auto", "Whether the first row names the columns", ("auto", "first", "none"))
_DELIMITED = (
    _HEADER,
    Option("separator", "auto", "What separates cells", ("auto", "comma", "semicolon", "tab", "bar", "none")),
    Option("quote", "auto", "What encloses a cell", ("auto", "double", "single", "none")),
)
_WORKBOOK = (_HEADER, Option("sheet", "", "The sheet to read, if several hold a table"))


def _reader(name: str, summary: str, factory: str, extensions: str = "", options: tuple[Option, ...] = ()) -> Plugin:
    return Plugin("reader", name, summary, f"{__name__}.{factory}", options, tuple(extensions.split()))


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return [
        _reader("csv", "CSV and TSV, with any usual separator", "delimited:Delimited", ".csv .tsv .tab", _DELIMITED),
        _reader(
            "json",
            "JSON and JSON Lines, with the exports of Prodigy, doccano and Label Studio",
            "jsons:Json",
            ".jsonl .json .ndjson",
        ),
        _reader("excel", "A sheet of a workbook", "excel:Excel", ".xlsx .xlsm .xls .ods", _WORKBOOK),
        _reader("parquet", "Parquet", "parquet:Parquet", ".parquet .pq"),
        _reader("text", "A document a line, unless the file is plainly in another format", "plain:Text", ".txt .text"),
        _reader("lines", "A document a line, whatever the lines look like", "plain:Lines"),
        _reader("fasttext", "Lines of __label__NAME and a text", "plain:FastText", ".ft"),
        _reader("folder", "A document a file, the livedoor corpus, or a Hugging Face export", "folder:Folder", "/"),
    ]

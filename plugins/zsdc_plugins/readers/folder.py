"""A folder with a document in each file, the livedoor corpus among them, or our own Hugging Face folder."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from zsdc_plugins.readers.decoding import LONGEST_ROW, TOO_LONG, open_text, with_encoding
from zsdc_plugins.readers.jsons import Json
from zsdc_tui.sdk import Context, Skip, Source, Table, Values
from zsdc_tui.sdk.shape import peek

_TEXT_SUFFIX = re.compile(r"(\.(txt|text|md|rst|eml|log|\d+))?")
_ABOUT = re.compile(r"(readme|licen[cs]e|changes)(\.\w+)?")
_ARTICLE = re.compile(r"(?P<url>https?://\S+)\n(?P<date>\d{4}-\d\d-\d\dT\S+)\n(?P<title>[^\n]*)\n?(?P<body>.*)", re.S)


@dataclass
class Folder:
    context: Context

    def read(self, source: Source) -> Table:
        splits = [name for name in ("train.jsonl", "validation.jsonl", "test.jsonl") if (source.path / name).is_file()]
        if splits:
            tables = (Json(self.context).read(_inside(source, name)) for name in splits)
            return Table((row for table in tables for row in table.rows), format="huggingface")
        skipped: list[Skip] = []
        first, rows = peek(_documents(source, skipped))
        if first and all(_ARTICLE.match(row["text"]) for _, row in first):
            articles = ((number, _article(row)) for number, row in rows)
            return Table(articles, ("title", "body"), source.encoding, skipped, "livedoor")
        return Table(rows, ("text",), source.encoding, skipped)


def _inside(source: Source, name: str) -> Source:
    return replace(source, path=source.path / name, name=str(Path(source.name, name)))


def _paths(top: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(top, onerror=fail):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        files += [name for name in folders if Path(folder, name).is_symlink()]  # not followed, so reported
        yield from (Path(folder, name).relative_to(top) for name in sorted(files) if not name.startswith("."))


def _documents(source: Source, skipped: list[Skip]) -> Iterator[tuple[int, Values]]:
    """A file's number stands for its line."""
    for number, path in enumerate(_paths(source.path), 1):
        inside = _inside(source, str(path))
        if _ABOUT.fullmatch(path.name.lower()):
            skipped.append(Skip(number, "is a README, LICENSE or CHANGES file"))
        elif not (_TEXT_SUFFIX.fullmatch(path.suffix.lower()) and inside.path.is_file()):
            skipped.append(Skip(number, f"is not a plain text file ({path.suffix.lower() or path})"))
        else:
            with open_text(with_encoding(inside)) as file:
                text = file.read(LONGEST_ROW + 1)
            if len(text) > LONGEST_ROW:
                raise inside.error(1, TOO_LONG)
            text = text.replace("\r\n", "\n").rstrip("\n")
            yield number, {"file": path.as_posix(), "folder": "/".join(path.parts[:-1]), "text": text}


def _article(row: Values) -> Values:
    text = row.pop("text")
    found = _ARTICLE.match(text)
    return row | (found.groupdict() if found else {"body": text})

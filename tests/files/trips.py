"""Files in and out, in one call each."""

import json
from dataclasses import replace

from zsdc_tui.sdk import Context, Dataset
from zsdc_tui.workflow.reading import ReadOptions, open_table
from zsdc_tui.workflow.writing import exporter_for, write_dataset

EN = ["My café order never came, and nobody answers.", 'It shows "error 5" when I pay.', "Please close my account."]
JA = [
    "①返金をお願いします。髙橋と申します。",
    "アプリが起動しません。至急ご確認ください。",
    "請求書を再発行してください。",
]


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def load(path, settings=None, need_text=True, **options):
    """The file, with its rows as a list of values."""
    with open_table(path, ReadOptions(**options), settings or {}, need_text=need_text) as incoming:
        return replace(incoming, rows=[values for _, values in incoming.rows])


def texts_in(path, settings=None, **options):
    table = load(path, settings, **options)
    return ["\n".join(str(row[column]) for column in table.text_columns) for row in table.rows]


def labelled(text, label="a", source="human", **columns):
    confidence = 0.75 if source in ("selected", "model") else None
    return {**columns, "text": text, "label": label, "confidence": confidence, "label_source": source}


def dataset(rows, **fields):
    classes = list(dict.fromkeys(row["label"] for row in rows if row.get("label") is not None))
    return Dataset(lambda: map(dict, rows), len(rows), lambda row: row["text"], **{"classes": classes} | fields)


def write(rows, path, format=None, settings=None, context=None, inputs=(), **fields):
    plugin = exporter_for(path, format)
    return write_dataset(dataset(rows, **fields), path, plugin, context or Context(), settings or {}, inputs)

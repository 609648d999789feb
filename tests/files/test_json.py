"""JSON in its several layouts, and the exports of labelling tools."""

import json

import pytest
from files.trips import EN, json_lines, labelled, load, save, texts_in, write

from zsdc_tui.sdk import InputError

ROWS = [{"text": text, "n": number} for number, text in enumerate(EN)]
LAYOUTS = {
    "lines": json_lines(ROWS).replace("\n", "\r\n\r\n"),
    "array": json.dumps(ROWS),
    "indented": json.dumps(ROWS, indent=2),
    "objects": "".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped": json.dumps({"count": 3, "results": ROWS}),
    "columns": json.dumps({"text": dict(enumerate(EN))}),
    "strings": json.dumps(EN),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_layout_gives_the_texts(tmp_path, layout, encoding):
    assert texts_in(save(tmp_path / "a.json", LAYOUTS[layout].encode(encoding))) == EN


def test_a_long_array_streams_with_its_line_numbers(tmp_path):
    rows = [{"text": "é" * (number % 700), "flag": True, "n": -1.5e10} for number in range(3000)]
    content = "[\n" + ",\n".join(map(json.dumps, rows))
    assert load(save(tmp_path / "a.json", content + "]")).rows == rows
    with pytest.raises(InputError, match="line 3001: this is not valid JSON"):
        load(save(tmp_path / "a.json", content))


def test_values_stay_as_typed(tmp_path):
    content = '{"text": "NA", "label": 0, "id": 9007199254740993}\n{"text": "\\ud83d", "a": NaN}\n{"b": 1%s}' % (
        "0" * 30
    )
    rows = load(save(tmp_path / "a.jsonl", content)).rows
    assert rows == [{"text": "NA", "label": 0, "id": 9007199254740993}, {"text": "\ud83d", "a": None}, {"b": 10**30}]


@pytest.mark.parametrize("line", ['{"text": "cut', "[1, 2]", '{"n": %s}' % ("9" * 5000)], ids=["cut", "list", "number"])
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(InputError, match=r"a\.jsonl, line 4"):
        load(save(tmp_path / "a.jsonl", json_lines(ROWS) + line + "\n" + json_lines(ROWS)))


def verdicts(tmp_path, rows):
    found = load(save(tmp_path / "tool.json", json.dumps(rows))).rows
    return [(row["label"], row["label_source"], row.get("answer")) for row in found]


def test_prodigy(tmp_path):
    options = [{"id": 1, "text": "a"}, {"id": 2, "text": "b"}]
    rows = [
        *({"text": "t", "label": "a", "answer": answer} for answer in ("accept", "reject", "ignore")),
        {"text": "t", "label": "a"},
        {"text": "t", "options": options, "accept": [2], "answer": "accept"},
        {"text": "t", "options": options, "accept": [], "answer": "accept"},
    ]
    assert verdicts(tmp_path, rows) == [
        ("a", "human", None),
        ("a", "human", "reject"),
        ("a", "model", None),
        ("a", "model", None),
        ("b", "human", None),
        (None, None, None),
    ]


def test_doccano_keeps_several_labels_aside(tmp_path):
    rows = [{"text": "t", "label": labels} for labels in (["a"], [], ["a", "b"])]
    assert verdicts(tmp_path, rows) == [("a", "human", None), (None, None, None), (None, None, None)]
    assert load(tmp_path / "tool.json").rows[2]["labels"] == ["a", "b"]


def choice(name, **about):
    return {"result": [{"type": "choices", "value": {"choices": [name]}}], **about}


def test_label_studio(tmp_path):
    answers = [
        {"annotations": [choice("a"), choice("b", was_cancelled=True)], "predictions": [choice("c")]},
        {"annotations": [choice("a", was_cancelled=True)], "predictions": [choice("c")]},
        {"annotations": [], "predictions": [17]},
    ]
    rows = [{"data": {"text": "t", "label": "x", "label_source": "human"}, **answer} for answer in answers]
    assert verdicts(tmp_path, rows) == [("a", "human", None), ("c", "model", None), (None, None, None)]


EDITS = {
    "prodigy": lambda row: row.update(answer="accept", label="b"),
    "doccano": lambda row: row.update(label=["b"]),
    "label-studio": lambda row: row["annotations"].append(choice("b")),
}


@pytest.mark.parametrize("tool", EDITS)
def test_a_proposal_that_somebody_corrects_in_a_tool_comes_back_as_theirs(tmp_path, tool):
    write([labelled("t", "a", "selected")] * 2, tmp_path / "out", tool)
    content = (tmp_path / "out").read_text()
    rows = json.loads(content) if tool == "label-studio" else [json.loads(line) for line in content.splitlines()]
    EDITS[tool](rows[0])
    assert verdicts(tmp_path, rows) == [("b", "human", None), ("a", "selected", None)]


@pytest.mark.parametrize(
    "row",
    [
        {"text": "Where is it?", "label": "place", "answer": "Paris"},
        {"text": "A paper", "answer": "accept"},
        {"text": "t", "label": [1, 2], "data": {"a": 1}, "spans": [{"start": 0}]},
        labelled("A paper", "a", "model", answer="accept"),
    ],
)
def test_an_ordinary_row_is_left_alone(tmp_path, row):
    assert load(save(tmp_path / "a.jsonl", json_lines([row]))).rows == [row]

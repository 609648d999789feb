from collections import Counter

import pytest
from support import FILES, read_jsonl, sample_rows, write_jsonl

from zsdc_tui import Answer, InputError, Project, ReadOptions, watch


@pytest.fixture
def empty():
    with Project.temporary(auto_select=False) as project:
        yield project


def exported(project, tmp_path, *args, **keywords):
    project.export(tmp_path / "out.jsonl", *args, **keywords)
    return read_jsonl(tmp_path / "out.jsonl")


def test_rows_read_are_rows_imported_plus_rows_skipped(empty, tmp_path):
    rows = [{"id": 1, "text": "a b"}, {"id": 2, "text": " "}, {"id": 3}, {"id": 1, "text": "a b"}]
    (report,) = empty.import_files(write_jsonl(tmp_path / "a.jsonl", rows))
    assert (report.read, report.imported, [skip.line for skip in report.skipped]) == (4, 2, [2, 3])
    assert "2 skipped: has no text (line 2, 3)" in str(report)


def test_next_weeks_file_keeps_the_work_and_embeds_only_what_is_new(project, tmp_path):
    project.review.decide(1, "bug")
    assert project.import_files(FILES["en"])[0].imported == 0
    both = [*sample_rows(), {"id": "new", "text": "My parcel is a week late.", "gold": ""}]
    assert project.import_files(write_jsonl(tmp_path / "week2.jsonl", both))[0].imported == 1
    embedded = []
    with watch(lambda progress: progress.stage == "Embedding" and progress.finished and embedded.append(progress.done)):
        rows = exported(project, tmp_path, "all")
    assert 1 in embedded
    assert sum(embedded) < 200  # the selector may try the names in new contexts
    assert (rows[0]["label"], rows[-1]["label"], len(rows)) == ("bug", "delivery", 502)


def test_one_damaged_file_imports_none_of_them(empty, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"text": "fine"}\n{"text": "cut\n')
    with pytest.raises(InputError, match=r"bad\.jsonl"):
        empty.import_files(FILES["en"], tmp_path / "bad.jsonl")
    assert len(empty.documents) == 0
    empty.import_rows(["after all"])
    assert empty.documents.text(1) == "after all"


def test_a_document_over_the_limit_is_refused(empty):
    with pytest.raises(InputError, match="line 2: the text is over 10 MB"):
        empty.import_rows(["fine", "x" * 10_000_001])


def test_own_columns_keep_their_values_and_step_aside(empty, tmp_path):
    row = {"body": "Hello there", "text": "x", "label": 0, "input_label": [1.5], "id": 2**70}
    empty.import_files(write_jsonl(tmp_path / "a.jsonl", [row]), reading=ReadOptions(text=("body",)))
    own = {"text": "Hello there", "input_text": "x", "input_input_label": 0, "input_label": [1.5], "id": 2**70}
    assert exported(empty, tmp_path, "all") == [own | {"label": None, "confidence": None, "label_source": None}]


def test_label_writes_every_row_as_it_came(tmp_path):
    rows = [{"subject": "Refund", "body": "I was charged twice"}, {"subject": "", "body": None}]
    rows.append({"subject": "Crash", "body": "The app closes at once"})
    with Project.temporary() as project:
        file, reading = write_jsonl(tmp_path / "a.jsonl", rows), ReadOptions(text=("subject", "body"))
        project.files.label([file], tmp_path / "out.jsonl", ["billing", "software bug"], reading=reading)
    written = read_jsonl(tmp_path / "out.jsonl")
    assert [{name: row[name] for name in ("subject", "body")} for row in written] == rows
    assert [row["label"] for row in written] == ["billing", None, "software bug"]


def test_a_machines_label_never_comes_back_as_a_persons(project, empty, tmp_path):
    project.review.decide(1, "bug")
    project.review.label_all([2], "billing")
    project.export(tmp_path / "all.jsonl", "all")
    empty.import_files(tmp_path / "all.jsonl", label="label")
    found = [(row["id"], row["label"], row["label_source"]) for row in exported(empty, tmp_path, "reviewed")]
    assert found == [("1", "bug", "human"), ("2", "billing", "bulk")]


def test_imported_labels_never_replace_a_decision(project):
    project.review.decide(1, "bug")
    (report,) = project.import_files(FILES["en"], label="gold")
    assert (report.imported, report.decisions) == (0, 500)
    assert project.documents.get([1])[0].label == "bug"


def test_labels_from_the_wrong_column_can_be_taken_back(project):
    names = project.classes.names
    project.import_files(FILES["en"], label="id")
    project.review.decide(1, "bug")
    assert len(project.review.undo(imported=True).keys) == 501
    assert project.classes.names == names
    assert [past.key for past in project.review.history()] == [1]
    project.review.redo(imported=True)
    assert len(project.classes) == len(names) + 501


def test_taking_imported_labels_back_never_takes_a_later_decision(project):
    project.import_rows([{"text": "Thank you all", "label": "praise"}], label="label")
    project.review.decide(1, "praise")
    with pytest.raises(InputError, match="it added 'praise'"):
        project.review.undo(imported=True)
    assert len(project.documents.find(label="praise", label_source="human")) == 2


def test_a_split_is_stratified_and_keeps_copies_together(empty, tmp_path):
    rows = [{"id": n, "text": f"text {n % 50}", "label": "ab"[n % 50 < 10]} for n in range(100)]
    empty.import_rows(rows, label="label")
    empty.export(tmp_path / "out.jsonl", split=0.2)
    train, test = (read_jsonl(tmp_path / f"out.{side}.jsonl") for side in ("train", "test"))
    assert Counter(row["label"] for row in test) == {"a": 16, "b": 4}
    assert len(train) == 80
    assert not {row["text"] for row in train} & {row["text"] for row in test}


def test_the_audit_is_the_test_side_and_never_in_the_training_set(project, tmp_path):
    project.audit.draw(30)
    drawn = project.review.queue(30, "audit")
    project.review.answer(Answer(document.key, "bug") for document in drawn[:20])
    ids = [document.columns["id"] for document in drawn]
    assert not {row["id"] for row in exported(project, tmp_path)} & set(ids)
    project.export(tmp_path / "out.jsonl", split=0.5)
    assert {row["id"] for row in read_jsonl(tmp_path / "out.test.jsonl")} == set(ids[:20])


def test_caps_keep_peoples_rows_first(project, tmp_path):
    project.review.decide(500, "billing")
    rows = exported(project, tmp_path, cap=3)
    assert max(Counter(row["label"] for row in rows).values()) == 3
    assert "500" in [row["id"] for row in rows]
    assert len(set(Counter(row["label"] for row in exported(project, tmp_path, balance=True)).values())) == 1


def test_an_empty_set_is_not_written(project, tmp_path):
    with pytest.raises(InputError, match="Nothing was written"):
        project.export(tmp_path / "out.jsonl", "reviewed")
    assert not (tmp_path / "out.jsonl").exists()


def test_pseudo_labels_come_from_source_documents(tmp_path):
    source = write_jsonl(tmp_path / "source.jsonl", sample_rows()[:400])
    corpus = write_jsonl(tmp_path / "corpus.jsonl", sample_rows()[400:])
    with Project.temporary() as project:
        project.configure(selector="margin")
        project.files.label([corpus], tmp_path / "labelled.jsonl", ["billing", "delivery"], sources=[source])
        assert {row["label_source"] for row in read_jsonl(tmp_path / "labelled.jsonl")} == {"model"}
        assert max(int(row["id"]) for row in exported(project, tmp_path)) <= 400

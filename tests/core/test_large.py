"""The path of large corpora, with its sizes turned down so that a few thousand documents take it."""

import random

import numpy as np
import pytest
from support import read_jsonl, sample_classes, sample_rows, write_jsonl

from zsdc_tui import Answer, Project, watch
from zsdc_tui.workflow import cascade, sampling
from zsdc_tui.workflow.student import Student

RARE = [
    "A volcano erupted",
    "Lava from the volcano flowed",
    "The volcanic eruption spewed ash",
    "Magma rose in the crater",
]
CLASSES = [*sample_classes(), "volcano"]


@pytest.fixture(autouse=True)
def small_sizes(monkeypatch):
    monkeypatch.setattr(sampling, "WHOLE", 1500)
    monkeypatch.setattr(sampling, "SAMPLE", 1200)
    monkeypatch.setattr(sampling, "FIRST_LOOK", 200)
    monkeypatch.setattr(cascade, "SECOND_OPINIONS", 300)


def spliced():
    """6,000 rows sorted by class, with a class of 0.2% at the end."""
    chance, by_class = random.Random(0), {}
    for row in sample_rows():
        by_class.setdefault(row["gold"], []).append(row["text"])
    del by_class["other"]
    golds = sorted(chance.choices(list(by_class), [len(texts) for texts in by_class.values()], k=5988))
    rows = [{"text": " ".join(chance.sample(by_class[gold], 2)), "gold": gold} for gold in golds]
    return rows + [{"text": f"{a}. {b}.", "gold": "volcano"} for a in RARE for b in RARE if a != b]


def labelled(rows, folder):
    folder.mkdir()
    with Project.temporary() as project:
        project.files.label([write_jsonl(folder / "in.jsonl", rows)], folder / "out.jsonl", CLASSES)
    return read_jsonl(folder / "out.jsonl")


def test_a_sorted_file_gives_the_same_labels_and_keeps_its_rare_class(tmp_path):
    rows, embedded = spliced(), []
    with watch(lambda progress: progress.stage == "Embedding" and progress.finished and embedded.append(progress.done)):
        in_order = labelled(rows, tmp_path / "sorted")
    assert sum(embedded) < 4000
    assert np.mean([row["label"] == row["gold"] for row in in_order]) > 0.75
    assert sum(row["label"] == "volcano" for row in in_order[-12:]) >= 10

    shuffled = labelled(random.Random(1).sample(rows, len(rows)), tmp_path / "shuffled")
    assert {row["text"]: row["label"] for row in shuffled} == {row["text"]: row["label"] for row in in_order}


def test_everything_covers_the_whole_corpus(tmp_path):
    rows = spliced()
    with Project.temporary(auto_select=False) as project:
        project.import_rows(rows)
        project.classes.add(*CLASSES)
        project.select("first-look")
        assert len(project.review.queue(5)) == 5
        project.select()
        assert project.status().unlabelled == 0

        project.review.answer([Answer(key, rows[key - 1]["gold"]) for key in range(1, 6000, 600)])
        project.select("sample")
        assert not project.is_current()
        assert project.status().unlabelled == 0

        assert (project.documents.similar(6000, 8) > 5988).all()
        assert (project.groups.discover(6).numbers[1:] > 0).all()
        project.select()
        predictions = project.train().predict([row["text"] for row in rows])
    assert np.mean([found.label == row["gold"] for found, row in zip(predictions, rows, strict=True)]) > 0.7


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_student_learns_either_script_and_takes_any_text(language):
    texts, (_, classes) = (
        [r["text"] for r in sample_rows(language)],
        np.unique([r["gold"] for r in sample_rows(language)], return_inverse=True),
    )
    student = Student.taught(texts[:250], np.eye(classes.max() + 1, dtype=np.float32)[classes[:250]])
    assert np.mean(student.predict(texts[250:]).argmax(1) == classes[250:]) > 0.4
    odd = ["", "?!", "😀 😀", texts[0], "\x00", "x" * 5000, ""]
    together, alone = student.predict(odd), np.vstack([student.predict([text]) for text in odd])
    assert np.allclose(together, alone, atol=1e-5)

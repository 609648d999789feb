import json
import shutil

import pytest
from support import sample_rows, write_jsonl

from zsdc_tui import Evaluation, InputError, Model, Prediction, StorageError, evaluate_file


def test_a_model_works_without_its_project(project, tmp_path):
    texts = ["I was charged twice this month", "My parcel never arrived", " "]
    expected = project.train(tmp_path / "model").predict(texts)
    project.close()
    project.path.unlink()
    shutil.rmtree(tmp_path / "p.zsdc-cache")
    assert Model.load(tmp_path / "model").predict(texts) == expected
    assert [found.label for found in expected[:2]] == ["billing", "delivery"]
    assert expected[2] == Prediction(None, None)

    card = tmp_path / "model/model.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | {"format": 99}))
    with pytest.raises(StorageError, match="newer version"):
        Model.load(tmp_path / "model")


def test_decisions_outweigh_pseudo_labels(project):
    key = int(project.documents.find("password")[0])
    project.review.decide(key, "returns")
    project.configure(selector="nearest-name")
    assert project.train().predict(project.documents.text(key))[0].label == "returns"


def test_training_never_replaces_someone_elses_folder(project, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("precious")
    with pytest.raises(InputError, match="did not write"):
        project.train(tmp_path / "mine")


def test_evaluation_matches_scikit_learn():
    from sklearn.metrics import precision_recall_fscore_support

    gold = [row["gold"] for row in sample_rows()]
    given = [name if number % 3 else "bug" if number % 2 else "new" for number, name in enumerate(gold)]
    found = Evaluation.of(zip(gold, given, strict=True))
    expected = precision_recall_fscore_support(gold, given, labels=sorted(set(gold)))
    for name, values in zip(("precision", "recall", "f1", "support"), expected, strict=True):
        assert [getattr(score, name) for score in found.classes] == pytest.approx(values)


def test_evaluating_a_file_finds_the_users_own_label_column(tmp_path):
    rows = [{"input_label": 0, "label": "0"}, {"input_label": "Bug", "label": "bug"}, {"input_label": 1, "label": None}]
    found = evaluate_file(write_jsonl(tmp_path / "a.jsonl", [*rows, {"input_label": None, "label": "0"}]), "label")
    assert (found.rows, found.agreement) == (3, pytest.approx(2 / 3))

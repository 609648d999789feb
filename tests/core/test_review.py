import pytest
from support import read_jsonl, sample_rows, write_jsonl

from zsdc_tui import Answer, InputError, Project


def gold(key):
    return sample_rows()[key - 1]["gold"]


def one(project, key):
    return project.documents.get([key])[0]


def right_share(project):
    documents = project.documents.get(project.documents.find(decided=False))
    fitting = [document for document in documents if gold(document.key) != "other"]
    return sum(document.label == gold(document.key) for document in fitting) / len(fitting)


def test_answers_improve_the_other_labels(project):
    before, asked = right_share(project), set()
    for _ in range(4):
        batch = project.review.queue(20, exclude=asked)
        asked |= {document.key for document in batch}
        project.review.answer(Answer(d.key, gold(d.key)) for d in batch if gold(d.key) != "other")
    assert len(asked) == 80
    assert right_share(project) > before + 0.05
    assert project.status().curve[0].answers == 0
    assert len(project.status().curve) == 5


def test_a_decision_wins_and_outlasts_a_restart(project):
    wrong = next(name for name in project.classes.names if name != one(project, 1).label)
    project.review.decide(1, wrong)
    with Project.open(project.path) as again:
        assert (one(again, 1).label, one(again, 1).label_source) == (wrong, "human")


@pytest.mark.parametrize("auto_select", [True, False])
def test_a_rejected_class_is_never_proposed_again(project_path, auto_select):
    with Project.open(project_path, auto_select=auto_select) as project:
        key = int(project.documents.find(label_source="selected", order="surest")[0])
        rejected = []
        for _ in range(3):
            rejected.append(one(project, key).label)
            project.review.reject(key, rejected[-1])
            document = one(project, key)
            assert not {document.label, *(proposal.label for proposal in document.proposals)} & set(rejected)
            assert document.label_source in ("model", None)
        assert key not in [document.key for document in project.review.queue(50)]


def test_rejecting_a_persons_label_withdraws_it_and_accepting_lifts_a_rejection(project):
    project.review.decide(1, "bug")
    project.review.reject(1, "billing")
    assert one(project, 1).label == "bug"
    project.review.reject(1, "bug")
    assert one(project, 1).label_source == "model"
    project.review.decide(1, "billing")
    assert (one(project, 1).label, one(project, 1).rejected) == ("billing", ("bug",))


def test_undo_and_redo_walk_the_log(project):
    project.review.decide(1, "bug")
    project.review.decide(1, "account")
    assert project.review.undo().keys == (1,)
    assert one(project, 1).label == "bug"
    project.review.undo()
    assert project.review.undo() is None  # it never reaches the classes
    with Project.open(project.path) as again:
        again.review.redo()
        assert one(again, 1).label == "bug"
        again.review.decide(2, "bug")
        assert again.review.redo() is None
    assert [(past.key, past.label) for past in project.review.history()] == [(2, "bug"), (1, "bug")]


def test_a_skip_is_no_decision(project):
    key = project.review.queue(1)[0].key
    project.review.skip(key)
    assert project.is_current()
    assert key not in [document.key for document in project.review.queue(501)]
    assert [document.key for document in project.review.queue(5, "skipped")] == [key]
    project.review.decide(key, "bug")
    assert project.review.queue(5, "skipped") == []


def test_bulk_labels_spare_decisions_and_undo_as_one(project):
    keys = project.documents.find("refund")
    project.review.decide(keys[0], "bug")
    project.review.reject(keys[1], "returns")
    assert project.review.label_all(keys, "returns") == len(keys) - 2
    assert one(project, keys[0]).label == "bug"
    assert one(project, keys[2]).label_source == "bulk"
    project.review.undo()
    assert (project.status().bulk, project.status().reviewed) == (0, 1)


def test_identical_texts_are_asked_once_and_share_the_answer(project):
    text = project.documents.text(1)
    twin = int(project.import_rows([{"id": "twin", "text": text}]).keys[0])
    assert [document.text for document in project.review.queue(600)].count(text) == 1
    project.review.decide(twin, "bug")
    assert one(project, 1).label == "bug"


def test_a_bad_row_records_none_of_the_file(project, tmp_path):
    file = write_jsonl(tmp_path / "a.jsonl", [{"key": 1, "label": "bug"}, {"key": 2, "label": "bgu"}])
    with pytest.raises(InputError, match=r"line 2: There is no class named 'bgu'"):
        project.review.answer_file(file)
    assert project.review.history() == []


def test_flipped_labels_come_first_among_the_suspects(project):
    keys = [key for key in range(1, 301) if gold(key) != "other"]
    flipped = [key for key in keys if gold(key) == "billing"][:8]
    given = [sample_rows()[key - 1] | {"label": "delivery" if key in flipped else gold(key)} for key in keys]
    project.import_rows(given, label="label")  # copies of the texts, whose labels the originals share
    found = [document.key for document in project.review.queue(15, "suspects")]
    assert len(set(found) & set(flipped)) >= 5
    project.review.decide(found[0], one(project, found[0]).label)
    assert found[0] not in [document.key for document in project.review.queue(100, "suspects")]


def test_says_when_answers_no_longer_change_anything(project):
    assert not project.review.has_settled()
    for _ in range(5):
        surest = project.documents.get(project.documents.find(decided=False, order="surest")[:10])
        project.review.answer(Answer(document.key, document.label) for document in surest)
        project.select()
    changed = sum(point.changed for point in project.status().curve[-4:])
    assert project.review.has_settled() == (changed < 0.01)


def test_reviewed_export_holds_only_peoples_labels(project, tmp_path):
    project.review.decide(3, "bug")
    project.review.reject(4, "bug")
    report = project.export(tmp_path / "out.jsonl", "reviewed")
    assert [(row["id"], row["label"]) for row in read_jsonl(tmp_path / "out.jsonl")] == [("3", "bug")]
    assert "1 rejected" in str(report)


def test_answers_against_one_name_leave_the_other_classes_standing(project):
    def kept():
        return sum(gold(key) == "delivery" for key in project.documents.find(label="delivery"))

    before = kept()
    project.review.label_all([key for key in range(1, 300) if gold(key) == "account"], "bug")
    assert kept() > 0.8 * before

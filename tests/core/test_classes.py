import pytest

from zsdc_tui import ClassInfo, InputError, Project
from zsdc_tui.workflow.classes import parse_class


def decisions(project):
    found = project.documents.get(project.documents.find(label_source="human"))
    return {document.key: document.label for document in found}


@pytest.mark.parametrize(
    ("line", "name", "description"),
    [
        ("billing", "billing", ""),
        (" billing : charges: all of them ", "billing", "charges: all of them"),
        ("billing:charges and refunds", "billing", "charges and refunds"),
        ("経済：景気と市場", "経済", "景気と市場"),
        ("経済:景気", "経済", "景気"),
        ("lang:en", "lang:en", ""),
    ],
)
def test_a_class_line(line, name, description):
    assert parse_class(line) == ClassInfo(name, description)


def test_rename_merge_and_remove_carry_decisions_and_undo(project):
    project.review.decide(1, "bug")
    project.review.decide(2, "returns")
    project.classes.rename("bug", "defect")
    project.classes.merge("returns", into="delivery")
    assert decisions(project) == {1: "defect", 2: "delivery"}
    project.classes.remove("delivery")
    assert decisions(project) == {1: "defect"}
    assert set(project.preview_export("all").by_class) == set(project.classes.names)
    for _ in range(3):
        project.classes.undo()
    assert decisions(project) == {1: "bug", 2: "returns"}
    project.classes.redo()
    assert decisions(project) == {1: "defect", 2: "returns"}


def test_adding_a_removed_name_brings_its_decisions_back(project):
    project.review.decide(1, "bug")
    project.classes.remove("bug")
    project.classes.add("bug")
    assert decisions(project) == {1: "bug"}


def test_not_a_does_not_rule_out_the_class_that_a_joins(project):
    project.review.reject(1, "account")
    project.classes.merge("account", into="billing")
    document = project.documents.get([1])[0]
    assert (document.rejected, document.label_source) == ((), "model")


def test_stale_proposals_follow_class_changes(project_path):
    with Project.open(project_path, auto_select=False) as project:
        before = {found.name: found.documents for found in project.status().classes}
        project.classes.merge("returns", into="bug")
        after = {found.name: found.documents for found in project.status().classes}
        assert after["bug"] == before["bug"] + before["returns"]
        assert not project.is_current()


def test_replacing_the_list_never_drops_a_decided_class(project):
    project.review.decide(1, "bug")
    with pytest.raises(InputError, match="'bug' has decisions"):
        project.classes.replace(["billing", "delivery"])
    project.classes.replace(["bug", "praise"])
    assert project.classes.names == ["bug", "praise"]
    assert project.classes["bug"].description


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["Billing"], "Two classes"),
        (["ｂｕｇ"], "Two classes"),
        ([" "], "needs a name"),
        (map(str, range(1000)), "1,000"),
    ],
)
def test_refused_classes_change_nothing(project, names, cause):
    with pytest.raises(InputError, match=cause):
        project.classes.add(*names)
    assert len(project.classes) == 7


def test_status_names_a_starving_class_and_close_names(project):
    project.classes.add("volcanic geology", "my account")
    notes = " ".join(project.status().notes)
    assert "Starving" in notes
    assert "volcanic geology" in notes
    assert "account and my account" in notes


def test_a_rare_class_that_a_person_has_confirmed_is_not_starving():
    project = Project.temporary()
    sizes = {"a": 80, "b": 80, "confirmed": 5, "doubtful": 1}
    rows = [{"text": f"{name} note {n}", "label": name} for name, size in sizes.items() for n in range(size)]
    project.import_rows(rows, label="label")
    project.select()
    assert [found.name for found in project.status().classes if found.starving] == ["doubtful"]


def test_a_class_with_no_known_word_is_named_until_it_has_an_example(project):
    project.classes.add("🧾")
    with pytest.raises(InputError, match="knows no word of the class name '🧾'"):
        project.select()
    project.review.decide(1, "🧾")
    assert project.status().has_proposals

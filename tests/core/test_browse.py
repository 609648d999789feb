import pytest

from zsdc_tui import Project

TEXTS = ["I can't start C++", "Modern ART, and\n more", "返金をお願いします", "ＡＢＣ artist 100%", "ｶｰﾄﾞの返却"]


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ("can't c++", [1]),
        ("art", [2, 4]),
        ('"art"', [2]),
        ('"and more"', [2]),
        ("返金", [3]),
        ("カード", [5]),
        ("abc %", [4]),
        ('" OR 1=1 --', []),
        ("", [1, 2, 3, 4, 5]),
    ],
)
def test_search(query, keys):
    with Project.temporary() as project:
        project.import_rows(TEXTS[:2])
        project.documents.find("warm")
        project.import_rows(TEXTS[2:])
        assert project.documents.find(query).tolist() == keys


def test_filters_combine(project):
    keys = project.documents.find(label="billing", confidence=(0.6, 1), where={"GOLD": "Billing"}, order="least-sure")
    found = project.documents.get(keys)
    assert len(found) > 20
    assert {(document.label, document.columns["gold"]) for document in found} == {("billing", "billing")}
    assert 0.6 <= found[0].confidence <= found[1].confidence <= found[-1].confidence


def test_similar_typical_and_telling_words(project):
    key = int(project.import_rows(["I forgot my password and cannot log in"]).keys[0])
    similar = project.documents.get(project.documents.similar(key, 5))
    assert sum(document.columns["gold"] == "account" for document in similar) >= 4
    typical = project.documents.get(project.documents.typical("delivery"))
    assert sum(document.columns["gold"] == "delivery" for document in typical) >= 4
    assert "password" in project.documents.explain(project.documents.get([key])[0])["account"]
    assert "parcel" in project.documents.keywords("delivery")


def test_a_threshold_can_be_tried_before_it_is_set(project):
    margins, tried = project.quality.margins(), project.quality.selected_at(0.9)
    assert sum(margins.counts) == 501
    assert sum(tried.values()) < project.status().selected
    project.configure({"refine.threshold": 0.9})
    assert {found.name: found.selected for found in project.status().classes} == tried

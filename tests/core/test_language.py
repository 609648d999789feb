import pytest
from support import FILES, sample_rows

from zsdc_tui import Project
from zsdc_tui.workflow.language import language_of, names_are_foreign

GERMAN = ["Die Regierung hat am Montag ein neues Gesetz beschlossen.", "Mein Paket ist leider nie angekommen."]


def texts(language):
    return [row["text"] for row in sample_rows(language)]


def test_the_language_of_a_corpus():
    assert language_of(texts("en")) == ("en", False)
    assert language_of(texts("ja")) == ("ja", True)
    assert language_of(texts("en")[:200] + texts("ja")[:30]) == ("ja", True)
    assert language_of(GERMAN) == ("de", True)
    assert language_of(texts("en")[:20] + GERMAN) == ("en", True)
    assert language_of(["12345", "?!"]) == ("en", False)


@pytest.mark.parametrize(
    ("names", "foreign"),
    [
        (["billing", "bug"], False),
        (["acq", "sci.crypt", "card_arrival", "0"], False),
        (["請求", "配送"], True),
        (["Rechnung", "Lieferung", "Fehler"], True),
    ],
)
def test_class_names(names, foreign):
    assert names_are_foreign(names) == foreign


@pytest.mark.parametrize(
    ("language", "names"),
    [("en", {"delivery": "配送", "billing": "請求と支払い"}), ("ja", {"スポーツ": "sport", "政治": "politics"})],
)
def test_names_in_one_language_and_text_in_another(language, names):
    with Project.temporary() as project:
        project.import_rows(row for row in sample_rows(language) if row["gold"] in names)
        project.classes.add(*names.values())
        found = project.documents.get(project.documents.find())
    assert sum(document.label == names[document.columns["gold"]] for document in found) > 0.8 * len(found)


def test_added_documents_do_not_change_the_language(project):
    assert "this text is in ja" in str(project.import_files(FILES["ja"])[0])
    assert project.configuration.language == "en"

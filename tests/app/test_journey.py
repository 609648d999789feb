"""From the start screen to an exported training set, by keys alone."""

import json

import pytest
from support import sample_classes, sample_rows

from zsdc_tui import Model, Project


@pytest.mark.parametrize(("language", "word"), [("en", "order"), ("ja", "選挙")])
async def test_the_whole_job(running, data_file, tmp_path, language, word):
    data_file(language)
    gold = {row["text"]: row["gold"] for row in sample_rows(language)}
    classes = sample_classes(language)
    names = [info.name for info in classes]

    async with running() as user:
        await user.press("enter")
        await user.type("texts", "enter")
        assert "Import texts.csv" in user.sees()
        assert not (tmp_path / "texts.zsdc").exists()
        await user.press("enter")
        assert "What classes" in user.sees()

        await user.press("a")
        for info in classes:
            await user.type(f"{info.name}: {info.description[:12]}", "enter")
        await user.press("enter")
        assert user.project.classes.names == names
        assert "Typical documents" in user.sees()

        await user.press("R")
        answered = {}
        while len(answered) < 4:
            document, label = user.document, gold[user.document.text]
            await user.press(str(names.index(label) + 1) if label in names else "space")
            answered |= {document.text: label} if label in names else {}

        await user.press("slash")
        await user.type(word, "enter")
        found = len(user.screen.listing.keys)
        assert 0 < found < 60
        await user.press("L")
        await user.type(names[2], "enter")
        assert "unread?" in user.sees()
        await user.press("enter")
        bulk = user.project.status().bulk
        assert 0 < bulk <= found

        await user.press("Q", "a")
        assert "blind" in user.sees()
        assert "%" not in user.sees()
        await user.press("1", "0", "Q")
        assert "2 of" in user.sees()
        assert "95% interval" in user.sees()

        await user.press("t")
        await user.type(sample_rows(language)[-1]["text"][:20])
        assert user.screen.prediction.label in names
        await user.press("ctrl+s", "enter", "escape")
        assert set(Model.load(tmp_path / "texts-model").classes) <= set(names)

        await user.press("E", "enter")
        assert "Exported" in user.sees()

    rows = [json.loads(line) for line in (tmp_path / "texts-labelled.jsonl").read_text("utf-8").splitlines()]
    assert answered.items() <= {(row["text"], row["label"]) for row in rows if row["label_source"] == "human"}
    assert sum(row["label_source"] == "bulk" for row in rows) == bulk
    assert any(row["label_source"] == "selected" for row in rows)

    async with running() as user:
        await user.press("enter")  # the latest project
        assert user.document
        assert user.project.path == (tmp_path / "texts.zsdc").resolve()


async def test_from_no_classes_to_review(running, project_of):
    async with running(project_of(rows=120, classes=[])) as user:
        await user.press("G", "n")
        await user.type("many", "enter")
        assert "not a whole number" in user.sees()
        await user.press("ctrl+u", "3", "enter")
        assert "3 groups" in user.sees()
        await user.press("s")
        assert "4 groups" in user.sees()
        size = user.screen.groups[0].size
        await user.press("b")
        assert len(user.screen.listing.keys) == size

        await user.press("G")
        for name in ("first", "second"):
            await user.press("e")
            await user.type(name, "enter", "down")
        await user.press("a", "enter")
        assert user.project.classes.names == ["first", "second"]
        await user.press("R")
        assert user.document.label in ("first", "second")


async def test_the_demo_opens_on_a_proposal_and_never_shows_gold(running):
    async with running(Project.sample("news_ja", auto_select=False), size=(160, 40)) as user:
        assert "▶" in user.sees()
        for key in "RpDE":
            await user.press(key)
            assert "gold" not in user.sees()

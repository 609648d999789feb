import csv
from threading import Event

from zsdc_tui import load_plugin
from zsdc_tui.app.preferences import Preferences
from zsdc_tui.registry import registry
from zsdc_tui.sdk import checkpoint

PLUGIN = """
from zsdc_tui.sdk import Option, Pick, Plugin, hookimpl

class Backwards:
    def __init__(self, context, stride):
        self.stride = stride

    def sample(self, corpus, pool, count, rng):
        return [Pick(int(index), f"of stride {self.stride}") for index in pool.candidates[::-1][:count]]

@hookimpl
def zsdc_plugins():
    return [Plugin("sampler", "backwards", "From the end", Backwards, (Option("stride", 1, "A step", minimum=1),))]
"""


async def test_an_ambiguous_file_asks_for_its_text_and_takes_an_encoding(running, tmp_path):
    rows = [
        (f"配送について質問があります、その{n}。", f"荷物がまだ届かないので確認してください、{n}件目。")
        for n in range(9)
    ]
    (file := tmp_path / "mail.csv").write_text("\n".join(map(",".join, [("要旨", "詳細"), *rows])), "cp932")
    async with running(file=file) as user:
        assert "the text could be" in user.sees()
        await user.press("i")
        assert not (tmp_path / "mail.zsdc").exists()
        await user.press("right", "down", "right", "down", "down", "enter")
        await user.type("ascii", "enter")
        assert "cannot be read this way" in user.sees()
        await user.press("enter")
        await user.type("cp932", "enter", "i")
        assert sorted(user.project.documents.text(1).split("\n")) == sorted(rows[0])


async def test_source_documents_are_imported_from_the_data_tab(running, project_of, tmp_path):
    (tmp_path / "outside.txt").write_text("The courier lost my box.\nI was billed twice.\n")
    async with running(project := project_of()) as user:
        await user.type("Dioutside", "enter", "end", "enter", "i")
        assert project.status().source_documents == 2
        assert "62 documents" in user.sees()


async def test_filters_similar_documents_and_one_undo_for_a_bulk(running, project_of):
    async with running(project := project_of()) as user:
        await user.press("D", "f", "right", "escape")
        assert list(user.screen.listing.keys) == project.documents.find(label="delivery").tolist()
        await user.press("escape", "f", "end", "right", "down", "enter", "7", "enter", "escape")
        assert list(user.screen.listing.keys) == [7]
        await user.press("s")
        assert list(user.screen.listing.keys) == project.documents.similar(7, 50).tolist()
        await user.type("Lbug", "enter")
        assert "Label 50 documents as bug" in user.sees()
        await user.press("enter")
        assert project.status().bulk == 50
        await user.press("u")
        assert project.status().bulk == 0
        await user.type('/"and/or [u]?"')
        assert user.screen.search.query == '"and/or [u]?"'
        assert "Nothing matches" in user.sees()
        assert "↓ results  esc clear" in user.sees()


async def test_class_changes_reach_the_proposals_and_can_be_undone(running, project_of, tmp_path):
    (tmp_path / "more.txt").write_text("billing\nvolcanoes: eruptions of lava\n")
    async with running(project := project_of()) as user:
        before = project.classes.names
        await user.press("C", "e")
        await user.type("billing", "enter")
        assert "Two classes are named" in user.sees()
        await user.press("ctrl+u")
        await user.type("shipping", "tab", "tab")
        await user.type("courier, box", "enter", "w", "enter")
        assert project.classes["shipping"].keywords[:2] == ("courier", "box")
        assert len(project.classes["shipping"].keywords) == 3
        assert project.is_current()
        await user.type("fmore", "enter", "end")
        assert "eruptions of lava" in user.sees()
        await user.type("mbug", "enter", "home", "x")
        assert project.classes.names == before[1:]
        await user.press(*"uuuuu")
        assert project.classes.names == before


async def test_the_threshold_counts_live_and_a_cell_opens_its_documents(running, project_of):
    async with running(project := project_of()) as user:
        key = next(d.key for d in project.documents.get(range(1, 61)) if d.label == "delivery" and d.confidence > 0.7)
        project.review.decide(key, "bug")
        await user.press("Q")
        before = sum(user.screen.threshold.counts.values())
        await user.press(*["right"] * 22)
        threshold, after = user.screen.threshold.value, sum(user.screen.threshold.counts.values())
        assert after < before == project.status().selected
        await user.press("enter")
        assert list(project.configuration.options.values()) == [threshold]
        assert project.status().selected == after
        await user.press("tab", "n", "enter")
        assert list(user.screen.listing.keys) == [key]


async def test_export_follows_the_form_and_asks_before_replacing(running, project_of, tmp_path):
    async with running(project_of()) as user:
        await user.press("E", "down", "left", "down", "down", "enter")
        await user.type("out.csv", "enter", "e", "enter", "e")
        assert "Replace it?" in user.sees()
        await user.press("escape", "enter")
        await user.type("nowhere/out.csv", "enter", "e")
        assert "does not exist" in user.sees()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 60


async def test_a_new_plugin_gets_a_form_and_a_failing_setting_is_not_kept(running, project_of, tmp_path, monkeypatch):
    monkeypatch.setattr(registry(), "_plugins", dict(registry()._plugins))
    (file := tmp_path / "backwards.py").write_text(PLUGIN)
    load_plugin(file)

    async def change(label, text):
        form = user.screen.form
        form.move_to([field.label.strip() for field in form.fields].index(label))
        await user.press("enter", "ctrl+u")
        await user.type(text, "enter")

    async with running(project := project_of()) as user:
        await user.press("S")
        await change("Sampler", "backw")
        await change("stride", "0")
        assert "at least 1" in user.sees()
        await user.press("backspace", "3", "enter", "a", "R", "a")
        assert user.document.reason == "of stride 3"

        await user.press("S")
        await change("model", str(tmp_path))
        await user.press("a")
        assert "failed" in user.sees()
        assert project.configuration.options == {"backwards.stride": 3}


async def test_a_long_job_can_be_cancelled(running, project_of, monkeypatch):
    def endless():
        while not Event().wait(0.01):
            checkpoint()

    async with running(project := project_of()) as user:
        monkeypatch.setattr(project, "train", endless)
        await user.press("Q")
        await user.pilot.press("t")
        assert "Training" in user.sees()
        await user.press("escape")
        assert user.messages == "Cancelled."
        await user.press("R", "a")
        assert project.is_current()


async def test_help_palette_theme_and_the_way_home(running, project_of):
    async with running(project := project_of()) as user:
        await user.press("question_mark")
        assert "Accept the proposal" in user.sees()
        await user.press("escape", "ctrl+t")
        assert not Preferences.load().dark
        await user.pilot.press("ctrl+p", *"skip for")
        await user.press("enter")
        assert project.status().skipped == 1
        await user.press("D", "ctrl+o")
        assert "Try support" in user.sees()
        await user.press("enter", "D")
        assert "60 documents" in user.sees()


async def test_a_file_that_is_no_project_gets_a_message(running, tmp_path):
    (tmp_path / "broken.zsdc").write_text("not a database, " * 20)
    async with running() as user:
        await user.type("obroken", "enter")
        assert "not a zsdc project" in user.messages

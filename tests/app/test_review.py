import sqlite3
from threading import Event

from zsdc_tui import Project
from zsdc_tui.store import database


def decisions(project):
    return [(past.key, past.label, past.rejected) for past in reversed(project.review.history())]


async def test_each_key_records_what_it_says(running, project_of):
    async with running(project_of()) as user:
        expected = []
        for key, label, rejected in (("a", None, False), ("x", None, True), ("4", "bug", False)):
            expected.append((user.document.key, label or user.document.label, rejected))
            await user.press(key)
        expected.append((user.document.key, "feature request", False))
        await user.type("lreq fea", "enter")
        await user.press("space", "space", "space")
        assert decisions(user.project) == expected
        assert f"not {expected[1][1]}"[:12] in user.sees()

        await user.type("qskip", "enter")
        await user.press("space", "space", "a")
        assert user.project.status().skipped == 2
        assert "No skipped document" in user.sees()


async def test_keys_work_while_a_japanese_ime_is_on(running, project_of):
    async with running(project_of("ja")) as user:
        await user.press("ａ", "２", "あ", "\u3000")
        assert len(decisions(user.project)) == 3
        assert decisions(user.project)[1][1] == "経済"
        assert user.project.status().skipped == 1


async def test_undo_and_redo_outlast_a_restart(running, project_of):
    async with running(project := project_of()) as user:
        await user.press("a")
        second = user.document.key
        await user.press("2")
    async with running(Project.open(project.path, auto_select=False)) as user:
        waiting = user.document.key
        await user.press("u")
        assert user.document.key == second
        assert len(decisions(user.project)) == 1
        await user.press("U")
        assert user.document.key == waiting
        assert decisions(user.project)[1] == (second, "billing", False)


async def test_an_earlier_decision_can_be_found_and_changed(running, project_of):
    async with running(project_of()) as user:
        first = user.document.key
        await user.press("1", "2", "h", "down", "enter")
        assert "Decided as delivery" in user.sees()
        await user.press("5")
        assert user.project.documents.get([first])[0].label == "account"


async def test_keys_do_not_wait_for_learning_nor_does_learning_change_the_document(running, project_of, monkeypatch):
    async with running(project := project_of()) as user:
        release, select = Event(), project.select
        monkeypatch.setattr(project, "select", lambda extent: release.wait(30) and select(extent))
        await user.pilot.press(*"aaa")
        shown = user.document
        assert len({key for key, _, _ in decisions(project)}) == 3
        assert not project.is_current()
        release.set()
        await user.settle()
        assert project.is_current()
        assert user.document is shown


async def test_a_failure_to_learn_is_shown_and_can_be_retried(running, project_of, monkeypatch):
    project = project_of()
    with monkeypatch.context() as patch:
        patch.setattr(project, "select", lambda extent: 1 / 0)
        async with running(project) as user:
            assert "ZeroDivisionError" in user.sees()
            patch.undo()
            await user.press("r")
            assert user.document


async def test_another_writer_costs_a_message_and_no_decision(running, project_of, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    async with running(project := project_of()) as user:
        shown, other = user.document, sqlite3.connect(project.path)
        other.execute("BEGIN IMMEDIATE")
        await user.press("a")
        assert "Another zsdc is writing" in user.messages
        assert user.document is shown
        other.close()
        await user.press("a")
        assert decisions(project) == [(shown.key, shown.label, False)]


async def test_many_classes_are_numbered_by_rank_and_a_new_one_can_be_typed(running, project_of):
    extra = ["weather", "football", "recipes", "music"]
    async with running(project := project_of()) as user:
        await user.press("C", "a")
        for name in extra:
            await user.type(name, "enter")
        await user.press("escape", "R")
        document = user.document
        await user.press("2")
        assert decisions(project) == [(document.key, document.proposals[1].label, False)]
        await user.type("lpraise", "ctrl+n")
        assert decisions(project)[1][1] == "praise"


async def test_a_page_records_only_what_is_in_view_as_one_step(running, project_of):
    async with running(project := project_of(rows=200)) as user:
        await user.press("p", "c")
        await user.type("delivery", "enter")
        shown = [document.key for document in user.screen.documents[: user.screen.rows.count]]
        assert user.sees().count("✓") == len(shown) < len(user.screen.documents)
        await user.press("x")
        await user.type("lbug", "enter", "a")
        assert decisions(project) == [
            (shown[0], "delivery", True),
            (shown[1], "bug", False),
            *((key, "delivery", False) for key in shown[2:]),
        ]
        await user.press("u")
        assert not decisions(project)


async def test_a_long_document_scrolls_above_its_proposals(running, project_of):
    texts = [f"My parcel {number} is late. " * 150 + "FINIS" for number in range(6)]
    async with running(project_of(rows=texts)) as user:
        assert "FINIS" not in user.sees()
        assert "↓" in user.sees()
        await user.press(*["pagedown"] * 12)
        assert "FINIS" in user.sees()
        assert "▶" in user.sees()


async def test_the_audit_takes_no_accept(running, project_of):
    async with running(project := project_of()) as user:
        await user.type("qaudit", "enter")
        shown = user.document
        await user.press("a", "x", "enter")
        assert user.document is shown
        assert project.audit.report().answered == 0
        await user.press("l")
        assert "%" not in user.sees()


async def test_the_mouse_gives_a_class_and_changes_tab(running, project_of):
    async with running(project := project_of()) as user:
        shown = user.document.key
        await user.pilot.click("#classes", offset=(6, 2))
        await user.settle()
        assert decisions(project) == [(shown, "billing", False)]
        await user.pilot.click(offset=(user.sees().index("Export"), 0))
        await user.settle()
        assert "Test split" in user.sees()

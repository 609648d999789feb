import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from threading import Event

import pytest
from support import sample_classes, sample_rows

from zsdc_tui import Cancelled, Project, StorageError, watch
from zsdc_tui.store import database, migrations
from zsdc_tui.workflow import guards


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def overwrite_the_middle(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 8192] = b"\xff" * 8192
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("id,text\n1,hello\n" * 50), "not a zsdc project"),
        (lambda path: path.write_bytes(b""), "not a zsdc project"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a zsdc project"),
        (lambda path: run_sql(path, "PRAGMA user_version = 999"), "newer version"),
        (lambda path: path.write_bytes(path.read_bytes()[:20000]), "damaged"),
        (overwrite_the_middle, "damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_untouched(project_path, spoil, cause):
    spoil(project_path)
    before = project_path.read_bytes()
    with pytest.raises(StorageError, match=cause):
        Project.open(project_path, create=True)
    assert project_path.read_bytes() == before


def test_a_migration_applies_whole_or_not_at_all(project_path, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", [*migrations.MIGRATIONS, ["CREATE TABLE next (a)", "NOT SQL"]])
    with pytest.raises(StorageError):
        Project.open(project_path)
    database.MIGRATIONS[-1].pop()
    with Project.open(project_path) as project:
        assert len(project.documents) == 501


@pytest.mark.parametrize("spoil", [overwrite_the_middle, lambda path: path.write_bytes(b"junk")])
def test_a_damaged_cache_is_rebuilt(project_path, tmp_path, spoil):
    with Project.open(project_path) as project:
        project.export(tmp_path / "before.jsonl", "all")
    for file in (tmp_path / "p.zsdc-cache").rglob("*.npz"):
        spoil(file)
    with Project.open(project_path) as project:
        project.export(tmp_path / "after.jsonl", "all")
    assert (tmp_path / "after.jsonl").read_bytes() == (tmp_path / "before.jsonl").read_bytes()


def test_a_new_project_ignores_the_cache_of_an_old_one(project_path):
    project_path.unlink()
    with Project.open(project_path, create=True, auto_select=False) as project:
        project.import_rows(["Something else"] * 600)
        assert not project.status().has_proposals


def test_a_cancelled_run_resumes_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(guards, "TEXTS_A_CHUNK", 100)
    cancel, totals = Event(), []
    with Project.open(tmp_path / "p.zsdc", create=True) as project:
        project.import_rows(sample_rows())
        project.classes.add(*sample_classes())
        with (
            pytest.raises(Cancelled),
            watch(lambda progress: (progress.done, progress.total) == (200, 501) and cancel.set(), cancel),
        ):
            project.select()
    with Project.open(tmp_path / "p.zsdc") as project, watch(lambda progress: totals.append(progress.total)):
        project.select()
    assert 301 in totals
    assert 501 not in totals


def test_two_writers_both_succeed_or_one_is_told(project, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    with Project.open(project.path) as other, closing(sqlite3.connect(project.path)) as third:
        project.review.decide(1, "bug")
        other.review.decide(2, "bug")
        third.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="Another zsdc is writing"):
            other.review.decide(3, "bug")
    assert [past.key for past in project.review.history()] == [2, 1]


def test_the_project_file_alone_holds_all_the_work(project, tmp_path):
    project.review.decide(1, "bug")
    shutil.copy(project.path, tmp_path / "copy.zsdc")
    with Project.open(tmp_path / "copy.zsdc") as copy:
        rebuilt, kept = (opened.documents.get(range(1, 502)) for opened in (copy, project))
    for one, other in zip(rebuilt, kept, strict=True):
        # Sums taken in another order differ in their last bit.
        assert dict(one.proposals) == pytest.approx(dict(other.proposals), abs=1e-5)
        assert replace(one, proposals=(), confidence=0) == replace(other, proposals=(), confidence=0)

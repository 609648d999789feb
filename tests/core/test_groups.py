import numpy as np
import pytest
from support import FILES, read_jsonl, write_jsonl

from zsdc_tui import InputError, Project


def test_from_groups_to_classes(project):
    project.classes.remove(*project.classes.names)
    grouping = project.groups.discover(5)
    sizes = [group.size for group in grouping.groups]
    assert sizes == sorted(sizes, reverse=True)
    assert sum(sizes) == 501
    assert np.array_equal(project.groups.discover(5).numbers, grouping.numbers)

    finer = project.groups.split(1, 2)
    assert set(finer.members(1)) | set(finer.members(6)) == set(grouping.members(1))
    assert np.array_equal(finer.members(2), grouping.members(2))
    assert finer.groups[1:5] == grouping.groups[1:]
    assert len({group.name for group in finer.groups}) == 6

    with Project.open(project.path) as again:
        names = again.groups.adopt({2: "Xyzzy", 3: None, 4: None})
        assert names == ["Xyzzy", finer.groups[2].name, finer.groups[3].name]
        assert set(again.classes.names) == set(names)
        assert np.isin(finer.members(2), again.documents.find(label="Xyzzy")).mean() > 0.7
        assert again.review.history() == []


def test_within_a_class_and_better_names(project):
    billing = project.documents.find(label="billing")
    assert np.array_equal(np.flatnonzero(project.groups.discover(2, within="billing").numbers), billing)
    suggested = project.groups.suggest()
    assert "parcel" in suggested["delivery"].keywords


def test_more_groups_than_texts(project):
    with pytest.raises(InputError, match="Cannot make 600 groups"):
        project.groups.discover(600)


def test_naming_keeps_each_groups_own_value(tmp_path):
    rows = [{"text": "The striker scored a late goal", "g": 10}, {"text": "Heavy rain and snow tonight", "g": 2}]
    rows += [{"text": "The striker scored a late goal", "g": "copy"}, {"text": "In no group", "g": None}]
    with Project.temporary() as project:
        project.files.name([write_jsonl(tmp_path / "a.jsonl", rows)], "g", tmp_path / "out.jsonl")
    named = read_jsonl(tmp_path / "out.jsonl")
    assert {row["group"] for row in named} == {2, 10, "copy"}
    assert all(row["names"] for row in named)


def test_discover_writes_every_japanese_row(tmp_path):
    with Project.temporary() as project:
        project.files.discover([FILES["ja"]], tmp_path / "out.jsonl")
    rows = read_jsonl(tmp_path / "out.jsonl")
    assert [row["id"] for row in rows] == [str(n) for n in range(1, 301)]
    assert not any(row["cluster_name"].isascii() for row in rows)

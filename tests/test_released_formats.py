"""What every release wrote still opens, whole. These fixtures are never made again."""

import json
import shutil

import pytest
from support import ROOT, read_jsonl

from zsdc_tui import Model, Project

RELEASES = sorted((ROOT / "tests/fixtures/released").iterdir())
MODELS = [card.parent for release in RELEASES for card in sorted(release.glob("*/model.json"))]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_project(release, tmp_path):
    with Project.open(shutil.copy(release / "project.zsdc", tmp_path)) as project:
        project.export(tmp_path / "reviewed.jsonl", "reviewed")
        assert read_jsonl(tmp_path / "reviewed.jsonl") == read_jsonl(release / "reviewed.jsonl")
        assert (project.configuration.seed, project.configuration.options) == (5, {"refine.threshold": 0.7})
        status = project.status()
        assert (status.documents, status.bulk, status.rejected, status.audit_waiting) == (81, 2, 1, 3)
        assert project.documents.get([21])[0].rejected == ("defect",)
        project.classes.undo()
        assert "returns" in project.classes.names


@pytest.mark.parametrize("folder", MODELS, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_a_model(folder):
    expected = json.loads(folder.with_suffix(".json").read_text())
    for found, (label, confidence) in zip(Model.load(folder).predict(list(expected)), expected.values(), strict=True):
        assert (found.label, found.confidence) == (label, pytest.approx(confidence, abs=0.03))

import shutil

import pytest
from hypothesis import settings
from support import FILES, sample_classes

from zsdc_tui import Project

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    """Keeps the list of recent projects and the demo's projects out of the user's own."""
    monkeypatch.setenv("ZSDC_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def prepared_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    with Project.open(folder / "p.zsdc", create=True) as project:
        project.import_files(FILES["en"])
        project.classes.add(*sample_classes())
        project.select()
    return folder


@pytest.fixture
def project_path(prepared_folder, tmp_path):
    """A project of the English sample, with proposals."""
    shutil.copytree(prepared_folder, tmp_path, dirs_exist_ok=True)
    return tmp_path / "p.zsdc"


@pytest.fixture
def project(project_path):
    with Project.open(project_path) as opened:
        yield opened

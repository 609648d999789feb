import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    """Keeps the list of recent projects and the demo's projects out of the user's own."""
    monkeypatch.setenv("ZSDC_STATE", str(tmp_path_factory.mktemp("state")))

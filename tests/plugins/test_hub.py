from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from huggingface_hub import constants

from zsdc_plugins.embedders import hub
from zsdc_plugins.embedders.user_cache import kept
from zsdc_tui.sdk import Cancelled, ModelError, StorageError, watch

WEIGHTS = bytes(3_000_000)


class Hub(BaseHTTPRequestHandler):
    """Has one file, in the repository acme/model."""

    def do_HEAD(self):
        self.server.requests.append(self.headers["User-Agent"])
        found = self.path == "/acme/model/resolve/main/weights" or self.path.endswith(f"{'a' * 40}/weights")
        self.send_response(200 if found else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Length", len(WEIGHTS) if found else 0)
        if not found and "mirrored" not in self.path:
            self.send_header("X-Error-Code", "EntryNotFound" if "/acme/model/" in self.path else "RepoNotFound")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.server.flowing.wait(30)
        self.wfile.write(WEIGHTS)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.flowing = [], Event()
        server.flowing.set()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.flowing.set()
        server.shutdown()


def test_a_download_reports_its_size_and_prints_nothing(server, capfd):
    seen = []
    with watch(seen.append):
        assert hub.fetch("acme/model", "weights", "x.model").read_bytes() == WEIGHTS
    assert (seen[-1].stage, seen[-1].done, seen[-1].total) == ("Downloading model (3 MB)", 3, 3)
    assert capfd.readouterr() == ("", "")
    assert not any("torch" in agent for agent in server.requests)


@pytest.mark.parametrize("absent", ["absent", "mirrored"])
def test_the_hub_is_asked_only_once(server, absent):
    def look():
        return hub.find("acme/model", "weights", "x.model"), hub.find("acme/model", absent, "x.model")

    first = look()
    server.requests.clear()
    assert look() == first == (first[0], None)
    assert server.requests == []


def test_a_stalled_download_can_be_cancelled(server):
    server.flowing.clear()
    cancel = Event()
    with watch(lambda _: cancel.set(), cancel), pytest.raises(Cancelled):
        hub.fetch("acme/model", "weights", "x.model")


@pytest.mark.parametrize(
    ("source", "cause"),
    [("acme/typo", "no such model"), ("acme/model", "has no file"), ("./missing/folder", "neither a folder")],
)
def test_a_wrong_name_is_explained(server, source, cause):
    with pytest.raises(ModelError, match=cause):
        hub.fetch(source, "absent", "x.model")


def test_offline_the_message_says_how_to_supply_the_model(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match=r"not on this computer.*hf download acme/model.*--set x.model="):
        hub.fetch("acme/model", "weights", "x.model")


def test_an_unreachable_hub_is_reported_without_retries(server, caplog):
    server.shutdown()
    server.server_close()
    with pytest.raises(ModelError, match="could not be downloaded"):
        hub.fetch("acme/model", "weights", "x.model")
    assert "Retry" not in caplog.text


def test_offline_a_whole_model_in_the_cache_may_lack_an_optional_file(server, monkeypatch):
    snapshot = hub.fetch("acme/model", "weights", "x.model").parent
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    (snapshot / "modules.json").touch()
    with pytest.raises(ModelError):
        hub.find("acme/model", "optional.json", "x.model")
    (snapshot / "model.safetensors").touch()
    assert hub.find("acme/model", "optional.json", "x.model") is None


def test_a_cached_folder_appears_whole_or_not_at_all(tmp_path, monkeypatch):
    def fail(folder):
        (folder / "half").touch()
        raise OSError(28, "No space left on device")

    def lose_the_race(folder):
        kept("kind", "key", lambda rival: (rival / "first").touch())
        (folder / "second").touch()

    monkeypatch.setenv("ZSDC_CACHE", str(tmp_path))
    with pytest.raises(StorageError, match=r"No space.*ZSDC_CACHE"):
        kept("kind", "key", fail)
    assert kept("kind", "key", lose_the_race) == kept("kind", "key", fail)
    assert [file.name for file in tmp_path.glob("kind/*/*")] == ["first"]

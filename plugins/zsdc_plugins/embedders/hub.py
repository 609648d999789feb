"""A model's files, from a folder or the Hugging Face hub. What is already on this computer costs no network call."""

import re
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from threading import Thread
from typing import Any, Self, cast

from zsdc_tui.sdk import Cancelled, ModelError, stage

POLL = 0.1  # seconds between looks at a download
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)


def fetch(source: str, name: str, option: str) -> Path:
    """The file `name` of a folder or hub repository. `option` is the setting that chose it, as in "minilm.model"."""
    file = find(source, name, option)
    if file is None:
        raise ModelError(f"{source} has no file {name}.", f"Choose another with --set {option}=...")
    return file


def find(source: str, name: str, option: str) -> Path | None:
    """As `fetch`, for a file that may not exist."""
    if Path(source).is_dir():
        return file if (file := Path(source, name)).is_file() else None
    if not _HUB_NAME.fullmatch(source):
        raise ModelError(f"{source} is neither a folder nor a name on the Hugging Face hub.", f"Check {option}.")
    from huggingface_hub import constants

    # The cache's layout is documented, and reading it here saves importing an HTTP client at every start.
    cached = Path(constants.HF_HUB_CACHE, f"models--{source.replace('/', '--')}")
    main = cached / "refs/main"
    commit = main.read_text().strip() if main.is_file() else "none"
    snapshot, absence = cached / "snapshots" / commit, cached / ".no_exist" / commit / name
    if (snapshot / name).is_file():
        return snapshot / name
    if absence.is_file():
        return None
    try:
        found = _ask_hub(source, name, option)
    except ModelError:
        # `hf download` leaves no note of the files that a model lacks.
        if all((snapshot / part).is_file() for part in ("modules.json", "model.safetensors")):
            return None
        raise
    if found is None and main.is_file():
        with suppress(OSError):
            absence.parent.mkdir(parents=True, exist_ok=True)
            absence.touch()
    return found


def stop_telemetry() -> None:
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True


def gist(error: BaseException) -> str:
    """The first sentence of a library's error."""
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".") or type(error).__name__


def _ask_hub(repository: str, name: str, option: str) -> Path | None:
    from huggingface_hub import errors

    stop_telemetry()
    try:
        return _download(repository, name)
    except errors.RepositoryNotFoundError as error:
        raise ModelError(
            f"{repository} is not a folder, and the Hugging Face hub has no such model open to you.",
            f"Check {option}; for a private or gated model, run `hf auth login`.",
        ) from error
    except Cancelled:
        raise
    except Exception as error:  # The client passes on the errors of whichever HTTP library it uses.
        if isinstance(error, errors.HfHubHTTPError) and error.response.status_code == HTTPStatus.NOT_FOUND:
            return None
        raise ModelError(
            f"{repository} is not on this computer and could not be downloaded ({gist(error.__cause__ or error)}).",
            f"Connect once, or run `hf download {repository} --local-dir FOLDER` elsewhere, copy the folder here "
            f"and add --set {option}=PATH.",
        ) from error


def _download(repository: str, name: str) -> Path:
    """Downloads in a thread of its own, so that this one can report progress and be cancelled."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    # Without a network this fails at once, where a download would go on trying.
    megabytes = (get_hf_file_metadata(hf_hub_url(repository, name)).size or 0) // 10**6
    if not megabytes:
        return Path(hf_hub_download(repository, name, tqdm_class=cast(Any, _Bar)))
    received = shown = 0
    outcome: Future[Path] = Future()

    class Bar(_Bar):
        def update(self, count: int) -> None:
            nonlocal received
            if outcome.cancelled():
                raise Cancelled("Cancelled.")
            received += count

    def work() -> None:
        with suppress(InvalidStateError):
            try:
                outcome.set_result(Path(hf_hub_download(repository, name, tqdm_class=cast(Any, Bar))))
            except Exception as error:
                outcome.set_exception(error)

    with stage(f"Downloading {repository.rpartition('/')[2]} ({megabytes:,} MB)", megabytes) as advance:
        Thread(target=work, daemon=True).start()
        try:
            while wait([outcome], POLL).not_done:
                advance(step := min(received // 10**6, megabytes) - shown)
                shown += step
            file = outcome.result()
        finally:
            outcome.cancel()
        advance(megabytes - shown)
    return file


class _Bar:
    """As much of tqdm as the client needs. A real one prints, and takes a lock that fails inside the app."""

    def __init__(self, **_: object) -> None:
        self.total = self.n = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *_, **__: None

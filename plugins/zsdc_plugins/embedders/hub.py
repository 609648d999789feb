"""A model's files, from a folder or the Hugging Face hub. What is already on this computer costs no network call."""

import re
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, Self, cast

from zsdc_tui.sdk import Cancelled, ModelError, checkpoint, stage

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
    if (main := cached / "refs/main").is_file():
        commit = main.read_text().strip()
        if (file := cached / "snapshots" / commit / name).is_file():
            return file
        if (cached / ".no_exist" / commit / name).is_file():
            return None
    stop_telemetry()
    return _ask_hub(source, name, option)


def stop_telemetry() -> None:
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True


def gist(error: BaseException) -> str:
    """The first sentence of a library's error."""
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".") or type(error).__name__


def _ask_hub(repository: str, name: str, option: str) -> Path | None:
    from huggingface_hub import errors

    try:
        return _download(repository, name)
    except errors.RemoteEntryNotFoundError:
        return None
    except errors.RepositoryNotFoundError as error:
        raise ModelError(
            f"{repository} is not a folder, and the Hugging Face hub has no such model open to you.",
            f"Check {option}; for a private or gated model, run `hf auth login`.",
        ) from error
    except Cancelled:
        raise
    except Exception as error:  # The client passes on the errors of whichever HTTP library it uses.
        raise ModelError(
            f"{repository} is not on this computer and could not be downloaded ({gist(error.__cause__ or error)}).",
            f"Connect once, or run `hf download {repository} --local-dir FOLDER` elsewhere, copy the folder here "
            f"and add --set {option}=PATH.",
        ) from error


def _download(repository: str, name: str) -> Path:
    """Downloads in a thread of its own, so that this one can report progress and be cancelled."""
    from huggingface_hub import hf_hub_download

    bars: list[_Bar] = []
    outcome: Future[Path] = Future()

    class Bar(_Bar):
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            self.total, self.n = total, initial
            bars.append(self)

        def update(self, count: int) -> None:
            if outcome.cancelled():
                raise Cancelled("Cancelled.")
            self.n += count

    def work() -> None:
        with suppress(InvalidStateError):
            try:
                outcome.set_result(Path(hf_hub_download(repository, name, tqdm_class=cast(Any, Bar))))
            except Exception as error:
                outcome.set_exception(error)

    Thread(target=work, daemon=True).start()
    try:
        while not bars and wait([outcome], POLL).not_done:
            checkpoint()
        if bars and (megabytes := (bars[0].total or 0) // 10**6):
            with stage(f"Downloading {repository.rpartition('/')[2]} ({megabytes:,} MB)", megabytes) as advance:
                shown = 0
                while wait([outcome], POLL).not_done:
                    advance(step := bars[0].n // 10**6 - shown)
                    shown += step
                advance(bars[0].n // 10**6 - shown)
        return outcome.result()
    finally:
        outcome.cancel()


class _Bar:
    """As much of tqdm as the client needs. A real one prints, and takes a lock that fails inside the app."""

    total: int | None
    n: int

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *_, **__: None

"""The one family of errors. Each says what failed and, where there is one, what to do next."""


class ZsdcError(Exception):
    """A failure that a user can act on. The fronts show it without a traceback."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class InputError(ZsdcError):
    """A file, class list or argument cannot be used as it is."""


class StorageError(ZsdcError):
    """A project, model folder or output cannot be opened or written."""


class PluginError(ZsdcError):
    """A plugin is missing, wrongly configured, or broke its contract."""


class ModelError(ZsdcError):
    """A pretrained model or a vector file cannot be found or used."""


class Cancelled(ZsdcError):
    """The work was stopped on request."""

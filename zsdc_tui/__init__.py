"""zsdc: from unlabelled text and class names to a training set. Start from `Project`."""

from importlib import import_module
from typing import TYPE_CHECKING

from zsdc_tui.version import __version__

if TYPE_CHECKING:
    from zsdc_tui.project import Project
    from zsdc_tui.sdk import (
        Cancelled,
        ClassInfo,
        InputError,
        ModelError,
        PluginError,
        Progress,
        StorageError,
        ZsdcError,
        watch,
    )
    from zsdc_tui.workflow.answers import Answer
    from zsdc_tui.workflow.audit import Accuracy, AuditReport
    from zsdc_tui.workflow.chunks import use_scheduler
    from zsdc_tui.workflow.classes import read_classes
    from zsdc_tui.workflow.configuring import list_plugins, load_plugin
    from zsdc_tui.workflow.discover import Group, Grouping
    from zsdc_tui.workflow.evaluate import Evaluation, evaluate_file
    from zsdc_tui.workflow.exporting import ExportReport
    from zsdc_tui.workflow.importing import ImportReport, preview_file
    from zsdc_tui.workflow.model import Model, Prediction
    from zsdc_tui.workflow.reading import ReadOptions, TextColumnError
    from zsdc_tui.workflow.rows import Document
    from zsdc_tui.workflow.status import Status

__all__ = [
    "Accuracy",
    "Answer",
    "AuditReport",
    "Cancelled",
    "ClassInfo",
    "Document",
    "Evaluation",
    "ExportReport",
    "Group",
    "Grouping",
    "ImportReport",
    "InputError",
    "Model",
    "ModelError",
    "PluginError",
    "Prediction",
    "Progress",
    "Project",
    "ReadOptions",
    "Status",
    "StorageError",
    "TextColumnError",
    "ZsdcError",
    "__version__",
    "evaluate_file",
    "list_plugins",
    "load_plugin",
    "preview_file",
    "read_classes",
    "use_scheduler",
    "watch",
]

# Names load on first use, so that `zsdc --help` imports no numeric library.
_MODULES = (
    "project",
    "sdk",
    "workflow.answers",
    "workflow.audit",
    "workflow.chunks",
    "workflow.classes",
    "workflow.configuring",
    "workflow.discover",
    "workflow.evaluate",
    "workflow.exporting",
    "workflow.importing",
    "workflow.model",
    "workflow.reading",
    "workflow.rows",
    "workflow.status",
)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

"""All that a plugin sees of zsdc. Numerics (`numerics`, `terms`, `space`) and `contracts` load on use."""

from zsdc_tui.sdk.corpus import Arrays, Corpus
from zsdc_tui.sdk.errors import Cancelled, InputError, ModelError, PluginError, StorageError, ZsdcError
from zsdc_tui.sdk.progress import Progress, checkpoint, stage, watch
from zsdc_tui.sdk.protocols import (
    Classifier,
    Clusterer,
    Context,
    Embedder,
    Exporter,
    Fittable,
    Labeler,
    Reader,
    Sampler,
    Saveable,
    Selector,
    Tokenizer,
    Vocabulary,
    WordVectors,
)
from zsdc_tui.sdk.specs import KINDS, Kind, Option, OptionValue, Plugin, hookimpl
from zsdc_tui.sdk.tables import Dataset, Skip, Source, Table, Values
from zsdc_tui.sdk.values import (
    Bools,
    ClassInfo,
    Examples,
    Fit,
    Floats,
    Ints,
    Name,
    Naming,
    Pick,
    Pool,
    Ranking,
    Scores,
    Tag,
    Task,
    Tokens,
)

__all__ = [
    "KINDS", "Arrays", "Bools", "Cancelled", "ClassInfo", "Classifier", "Clusterer", "Context", "Corpus", "Dataset",
    "Embedder", "Examples", "Exporter", "Fit", "Fittable", "Floats", "InputError", "Ints", "Kind", "Labeler",
    "ModelError", "Name", "Naming", "Option", "OptionValue", "Pick", "Plugin", "PluginError", "Pool", "Progress",
    "Ranking", "Reader", "Sampler", "Saveable", "Scores", "Selector", "Skip", "Source", "StorageError", "Table",
    "Tag", "Task", "Tokenizer", "Tokens", "Values", "Vocabulary", "WordVectors", "ZsdcError", "checkpoint",
    "hookimpl", "stage", "watch",
]  # fmt: skip

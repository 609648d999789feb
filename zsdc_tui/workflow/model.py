"""A trained classifier in a folder of its own, which labels new text without the project."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from zsdc_tui.registry import blame, registry
from zsdc_tui.sdk import (
    Classifier,
    Context,
    Corpus,
    Floats,
    Ints,
    Kind,
    OptionValue,
    Ranking,
    Saveable,
    Scores,
    StorageError,
    stage,
)
from zsdc_tui.sdk.checks import check_probabilities
from zsdc_tui.store.documents import Catalog
from zsdc_tui.workflow import sampling
from zsdc_tui.workflow.cascade import Cascade, blank_ranking, place
from zsdc_tui.workflow.cells import mended
from zsdc_tui.workflow.chunks import run_chunks, split
from zsdc_tui.workflow.digests import digests_of
from zsdc_tui.workflow.guards import TEXTS_A_CHUNK, GuardedEmbedder, GuardedTokenizer
from zsdc_tui.workflow.workspace import Workspace
from zsdc_tui.workflow.writing import check_output, whole

FORMAT = 1
_CARD = "model.json"


class Prediction(NamedTuple):
    label: str | None  # None for a blank text
    confidence: float | None


@dataclass(frozen=True)
class ModelCard:
    """All that `model.json` holds. It names plugins, and never code to load."""

    format: int
    classes: list[str]
    language: str
    multilingual: bool
    seed: int
    plugins: dict[str, str]
    options: dict[str, OptionValue]
    trained_on: dict[str, int]  # documents, by label source


class Model:
    """From `project.train()` or `Model.load()`."""

    def __init__(
        self, card: ModelCard, tokenizer: GuardedTokenizer, embedder: GuardedEmbedder, classifier: Classifier
    ) -> None:
        self.card = card
        self._tokenizer, self._embedder, self._classifier = tokenizer, embedder, classifier

    @property
    def classes(self) -> list[str]:
        """Those that had examples."""
        return self.card.classes

    @classmethod
    def load(cls, folder: Path | str) -> "Model":
        """Reads a model folder, and runs no code from it."""
        folder = Path(folder).absolute()
        card = _read_card(folder)

        def create(kind: Kind, context: Context) -> Any:
            plugin = registry().create(kind, card.plugins[kind], context, card.options)
            if isinstance(plugin, Saveable):
                if not (folder / kind).is_dir():
                    raise StorageError(f"The model {folder} is incomplete: its folder {kind} is missing.")
                with blame(kind, card.plugins[kind]):
                    plugin.load(folder / kind)
            return plugin

        context = Context(card.language, card.multilingual, card.seed)
        tokenizer = GuardedTokenizer(card.plugins["tokenizer"], create("tokenizer", context))
        context = replace(context, tokenizer=tokenizer)
        embedder = GuardedEmbedder(card.plugins["embedder"], create("embedder", context))
        return cls(card, tokenizer, embedder, create("classifier", context))

    def save(self, folder: Path | str) -> None:
        """Writes the folder whole or not at all, and never over one that zsdc did not write."""
        check_output(Path(folder), None, ())
        parts: dict[Kind, object] = {
            "tokenizer": self._tokenizer.plugin,
            "embedder": self._embedder.plugin,
            "classifier": self._classifier,
        }
        with whole(Path(folder)) as draft:
            for kind, plugin in parts.items():
                if isinstance(plugin, Saveable):
                    (draft / kind).mkdir(parents=True)
                    with blame(kind, self.card.plugins[kind]):
                        plugin.save(draft / kind)
            (draft / _CARD).write_text(json.dumps(asdict(self.card), indent=2, ensure_ascii=False) + "\n", "utf-8")

    def predict(self, texts: Sequence[str] | str) -> list[Prediction]:
        """A prediction for each text."""
        given = ["", *map(mended, [texts] if isinstance(texts, str) else texts)]
        digests = digests_of(given) * np.array([bool(text.strip()) for text in given])
        ranking = self._rank(Catalog((), digests), lambda keys: [given[key] for key in keys.tolist()])
        pairs = zip(ranking.best[1:].tolist(), ranking.confidence[1:].tolist(), strict=True)
        return [Prediction(self.classes[c], round(sure, 4)) if c >= 0 else Prediction(None, None) for c, sure in pairs]

    def _rank(self, catalog: Catalog, read: Callable[[Ints], list[str]]) -> Ranking:
        """By key. Past the working set's size, a student of this classifier takes the easy documents."""

        def teacher(keys: Ints) -> Scores:
            parts, results = split(keys, TEXTS_A_CHUNK), []
            with stage("Predicting", len(keys)) as advance:
                for probabilities in run_chunks(self._probabilities, map(read, parts)):
                    results.append(probabilities)
                    advance(len(probabilities))
            return Scores(np.vstack(results))

        ranking, sample = blank_ranking(catalog.slots), sampling.bounded(catalog.distinct)
        if len(sample):
            place(ranking, sample, Ranking.of(scores := teacher(sample)))
            Cascade(ranking, read, teacher).by_student(catalog.distinct[len(sample) :], sample, scores)
        return ranking[catalog.original]

    def _probabilities(self, texts: list[str]) -> Floats:
        corpus = Corpus(texts, self.card.language, self._tokenizer, self._embedder)
        with blame("classifier", self.card.plugins["classifier"]):
            return check_probabilities(self._classifier.predict(corpus), len(texts), len(self.classes))


def rank_documents(model: Model, workspace: Workspace) -> Ranking:
    return model._rank(workspace.catalog(), workspace.documents.texts)


def _read_card(folder: Path) -> ModelCard:
    try:
        fields = msgspec.json.decode((folder / _CARD).read_bytes(), type=dict[str, Any])
        if fields["format"] > FORMAT:
            raise StorageError(f"The model {folder} was made by a newer version of zsdc.", "Upgrade zsdc to use it.")
        card = msgspec.convert(fields, ModelCard)
        if missing := {"tokenizer", "embedder", "classifier"} - card.plugins.keys():
            raise KeyError(*missing)
    except OSError as error:
        raise StorageError(
            f"{folder} is not a model folder: {_CARD}: {error.strerror}.", "`zsdc train` makes one."
        ) from None
    except (msgspec.MsgspecError, KeyError, TypeError) as error:
        raise StorageError(f"The model {folder} is damaged: {_CARD}: {error}.") from None
    return card

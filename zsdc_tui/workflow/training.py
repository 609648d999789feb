"""Fits a classifier to the training set."""

from pathlib import Path

import numpy as np

from zsdc_tui.registry import blame, registry
from zsdc_tui.sdk import Examples, InputError, Ints, Kind, OptionValue, Saveable, stage
from zsdc_tui.workflow.guards import GuardedTokenizer
from zsdc_tui.workflow.labels import SOURCES, Labels
from zsdc_tui.workflow.model import FORMAT, Model, ModelCard
from zsdc_tui.workflow.propose import Proposer, Reach
from zsdc_tui.workflow.sampling import evenly
from zsdc_tui.workflow.toolkit import Toolkit
from zsdc_tui.workflow.writing import check_output

MOST_EXAMPLES = 45_000
_WEIGHTS = np.array([5, 2, 1], np.float32)  # by label source: human, bulk, selected


def train(proposer: Proposer, folder: Path | None) -> Model:
    toolkit, ledger = proposer.toolkit, proposer.workspace.ledger()
    if obstacle := proposer.obstacle():
        raise obstacle
    if folder:
        check_output(folder, None, proposer.workspace.protected_paths())
    classifier, context = toolkit.create("classifier"), toolkit.context()
    labels = proposer.labels(Reach.ALL if (ledger.catalog.has_text & (ledger.labels < 0)).any() else None)
    keys = _examples(labels)
    present, classes = np.unique(labels.classes[keys], return_inverse=True)
    if len(present) < 2:
        raise InputError("The training set has fewer than two classes.", "Review some documents of each first.")
    examples = Examples(len(present), classes, _WEIGHTS[labels.sources[keys]])
    with stage("Training"), blame("classifier", toolkit.name("classifier")):
        classifier.fit(toolkit.corpus(keys), examples, toolkit.rng())

    kinds: tuple[Kind, ...] = ("tokenizer", "embedder", "classifier")
    counts = np.bincount(labels.sources[keys], minlength=3).tolist()
    card = ModelCard(
        FORMAT,
        [labels.ledger.names[position] for position in present],
        context.language,
        context.multilingual,
        context.seed,
        {kind: toolkit.name(kind) for kind in kinds},
        {key: value for kind in kinds for key, value in _options(toolkit, kind).items()},
        dict(zip(SOURCES[:3], counts, strict=True)),
    )
    assert isinstance(context.tokenizer, GuardedTokenizer)
    model = Model(card, context.tokenizer, toolkit.embedder().without_store(), classifier)
    if folder:
        model.save(folder)
    return model


def _examples(labels: Labels) -> Ints:
    """Each text once. A set that is too large keeps decisions first, and cuts the largest classes."""
    catalog, keys = labels.ledger.catalog, np.flatnonzero(labels.training)
    keys = keys[np.argsort(labels.sources[keys], kind="stable")]
    keys = keys[np.unique(catalog.digests[keys], return_index=True)[1]]
    keys = keys[np.argsort(labels.sources[keys], kind="stable")]
    return evenly(keys, labels.classes[keys], MOST_EXAMPLES)


def _options(toolkit: Toolkit, kind: Kind) -> dict[str, OptionValue]:
    """A model gets shared, so a path that its own folder has made needless is cut to the file's name."""
    name, options = toolkit.recipe(kind)
    if kind == "embedder" and isinstance(toolkit.embedder().plugin, Saveable):
        paths = [
            o.name for o in registry().find(kind, name).options if o.path and Path(str(options[o.name])).is_absolute()
        ]
        options |= {option: Path(str(options[option])).name for option in paths}
    return {f"{name}.{option}": value for option, value in options.items()}

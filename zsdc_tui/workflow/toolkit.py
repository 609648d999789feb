"""Sets up a project's plugins, and the corpora that they work on."""

from collections.abc import Callable
from dataclasses import replace
from threading import RLock
from typing import Any

import numpy as np

from zsdc_tui.registry import blame, registry
from zsdc_tui.sdk import Context, Corpus, Embedder, Fittable, InputError, Ints, Kind, OptionValue, stage
from zsdc_tui.store.cache import CorpusMemo
from zsdc_tui.store.vectors import Vectors
from zsdc_tui.version import __version__
from zsdc_tui.workflow import language, sampling
from zsdc_tui.workflow.digests import stamp_of
from zsdc_tui.workflow.guards import GuardedEmbedder, GuardedTokenizer
from zsdc_tui.workflow.workspace import Workspace

DEFAULTS: dict[Kind, str] = {
    "tokenizer": "simple",
    "embedder": "minilm",
    "selector": "refine",
    "sampler": "informative",
    "classifier": "linear-svm",
    "clusterer": "graph",
    "labeler": "concepts",
}
Recipe = tuple[str, dict[str, OptionValue]]


class Toolkit:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._lock = RLock()
        self._kept: dict[str, tuple[str, Any]] = {}

    def name(self, kind: Kind) -> str:
        settings = self.workspace.settings()
        return settings.plugins.get(kind, _tokenizer_for(settings.language) if kind == "tokenizer" else DEFAULTS[kind])

    def recipe(self, kind: Kind) -> Recipe:
        """The chosen plugin's name, and all its options."""
        name = self.name(kind)
        return name, registry().options(registry().find(kind, name), self.workspace.settings().options)

    def create(self, kind: Kind, /, **overrides: OptionValue) -> Any:
        context, name = self.context(), self.name(kind)
        options = self.workspace.settings().options | {f"{name}.{key}": value for key, value in overrides.items()}
        return registry().create(kind, name, context, options)

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.workspace.settings().seed)

    def context(self) -> Context:
        """For plugins that learn, and so fix the project's language."""
        self.settle_language()
        context = self.text_context()
        return replace(context, multilingual=context.multilingual or self._names_are_foreign())

    def text_context(self) -> Context:
        """For plugins that only pass text along. It writes nothing, so a read-only project can be exported."""
        settings = self.workspace.settings()
        bare = Context(*self._language(), settings.seed)
        name = settings.plugins.get("tokenizer", _tokenizer_for(bare.language))

        def tokenizer() -> GuardedTokenizer:
            return GuardedTokenizer(name, registry().create("tokenizer", name, bare, settings.options))

        return replace(bare, tokenizer=self._keep("tokenizer", stamp_of(name, settings.options, bare), tokenizer))

    def settle_language(self) -> None:
        if not self.workspace.settings().language:
            code, multilingual = self._language()
            self.workspace.remember(language=code, multilingual=multilingual)

    def embedder(self) -> GuardedEmbedder:
        context, name = self.context(), self.name("embedder")
        inputs = stamp_of(self.recipe("embedder"), self.recipe("tokenizer"), replace(context, tokenizer=None))

        def build() -> GuardedEmbedder:
            plugin: Embedder = self.create("embedder")
            with blame("embedder", name):
                if isinstance(plugin, Fittable) and plugin.needs_fit():
                    self._fit(plugin, inputs)
                # An embedder may read through the tokenizer, whose options its fingerprint cannot see.
                exact_model = stamp_of(name, plugin.fingerprint(), self.recipe("tokenizer"))
                return GuardedEmbedder(name, plugin, Vectors(self.workspace.cache, exact_model))

        embedder: GuardedEmbedder = self._keep("embedder", inputs, build)
        return embedder

    def corpus(self, keys: Ints) -> Corpus:
        """A passing corpus of these documents. Only its vectors are kept."""
        return self._corpus(keys, None)

    def working_corpus(self, keys: Ints) -> Corpus:
        """The corpus that is learned from, with all that plugins derive from it kept between runs."""
        digests, fingerprint = self.workspace.catalog().digests[keys], self.embedder().fingerprint()
        settings = self.workspace.settings()
        stamp = stamp_of(digests, fingerprint, self.recipe("tokenizer"), settings.language, settings.seed, __version__)
        corpus: Corpus = self._keep(
            "corpus", stamp, lambda: self._corpus(keys, CorpusMemo(self.workspace.cache, stamp))
        )
        return corpus

    def _corpus(self, keys: Ints, memo: CorpusMemo | None) -> Corpus:
        context = self.context()
        assert context.tokenizer
        return Corpus(self.workspace.documents.texts(keys), context.language, context.tokenizer, self.embedder(), memo)

    def _keep(self, slot: str, stamp: str, build: Callable[[], object]) -> Any:
        """Builds a thing again only when its stamp changes."""
        if (kept := self._kept.get(slot)) is None or kept[0] != stamp:
            with self._lock:
                if (kept := self._kept.get(slot)) is None or kept[0] != stamp:
                    self._kept[slot] = kept = stamp, build()
        return kept[1]

    def _language(self) -> tuple[str, bool]:
        settings = self.workspace.settings()
        if settings.language:
            return settings.language, settings.multilingual
        texts = self.workspace.documents.texts(self.workspace.catalog().distinct[: language.SAMPLE])
        if not texts:
            raise InputError("There are no documents with text.", "Import a file first.")
        return language.language_of(texts)

    def _names_are_foreign(self) -> bool:
        classes = self.workspace.ledger().classes
        phrases = [f"{info.name} {info.description}" for info in classes if not info.other]
        stamp = stamp_of(phrases)

        def judge() -> bool:
            known = self.workspace.cache.get("names")
            if not known or str(known["stamp"]) != stamp:
                known = {"stamp": np.array(stamp), "foreign": np.array(language.names_are_foreign(phrases))}
                self.workspace.cache.put("names", known)
            return bool(known["foreign"])

        return bool(phrases and self._keep("names", stamp, judge))

    def _fit(self, plugin: Fittable, inputs: str) -> None:
        """Fits to the documents that the project had at first, so that adding more changes no vector."""
        workspace, catalog = self.workspace, self.workspace.catalog()
        through = workspace.settings().fitted_through or catalog.slots - 1
        name = f"fitted/{stamp_of(inputs, catalog.stamp(through + 1))}"
        if folder := workspace.cache.get_folder(name):
            plugin.load(folder)
            return
        with stage("Fitting word vectors"):
            plugin.fit(workspace.documents.texts(catalog.distinct[catalog.distinct <= through][: sampling.WHOLE]))
        workspace.cache.put_folder(name, plugin.save)
        workspace.remember(fitted_through=through)


def _tokenizer_for(language_code: str) -> str:
    return "sudachi" if language_code == "ja" else DEFAULTS["tokenizer"]

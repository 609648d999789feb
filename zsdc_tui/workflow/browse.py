"""Looking through the documents: search, filters, similar ones, and the words behind a proposal."""

from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec
import numpy as np

from zsdc_tui.sdk import Bools, Corpus, InputError, Ints
from zsdc_tui.workflow import rows, sampling
from zsdc_tui.workflow.cells import cell_text, find_column
from zsdc_tui.workflow.labels import SOURCES, LabelSource
from zsdc_tui.workflow.proposals import Proposals
from zsdc_tui.workflow.propose import Proposer, Reach
from zsdc_tui.workflow.search import TextSearch, folded
from zsdc_tui.workflow.wording import Wording

Order = Literal["file", "surest", "least-sure", "newest-decision"]
_OUTSIDE_CANDIDATES = 200


class Browser:
    """`project.documents`. Its length is the number of documents with text."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer = proposer
        self._workspace = proposer.workspace
        self._search = TextSearch(self._workspace)
        self._wording: tuple[Proposals, Wording] | None = None
        self._cells: dict[str, tuple[int, dict[bytes, int], Ints]] = {}

    def __len__(self) -> int:
        return int(self._workspace.catalog().has_text.sum())

    @property
    def columns(self) -> list[str]:
        """The user's own columns, without those that hold the text."""
        files = self._workspace.catalog().files
        return list(dict.fromkeys(name for file in files for name in file.columns if name not in file.text_columns))

    def get(self, keys: Sequence[int] | Ints) -> list[rows.Document]:
        """The documents with their labels, in the order given."""
        return rows.documents(
            self._workspace, self._proposer.labels(Reach.ALL), rows.checked_keys(self._workspace.catalog(), keys)
        )

    def text(self, key: int) -> str:
        """One document's text, which needs no proposals."""
        return self._workspace.documents.texts(rows.checked_keys(self._workspace.catalog(), [key]))[0]

    def find(
        self,
        query: str = "",
        *,
        label: str | None = None,
        label_source: LabelSource | None = None,
        confidence: tuple[float, float] | None = None,
        where: Mapping[str, object] | None = None,
        decided: bool | None = None,
        order: Order = "file",
    ) -> Ints:
        """The keys of all documents that match. `query` holds words and "quoted phrases"; `where` is by column."""
        by_label = label is not None or label_source or confidence or order in ("surest", "least-sure")
        labels = self._proposer.labels(Reach.ALL if by_label else None)
        ledger = labels.ledger
        found = self._search.matching(query)[: ledger.catalog.slots]
        if by_label:
            found &= ~ledger.in_audit | (ledger.labels >= 0)  # a filter must not give away the audit's proposals
        if label is not None:
            found &= labels.classes == ledger.position(label)
        if label_source:
            if label_source not in SOURCES:
                raise InputError(f"There is no label source {label_source!r}.", f"Choose from: {', '.join(SOURCES)}.")
            found &= labels.sources == SOURCES.index(label_source)
        if confidence:
            found &= (
                (labels.confidences >= confidence[0]) & (labels.confidences <= confidence[1]) & (labels.classes >= 0)
            )
        if decided is not None:
            found &= ledger.decided == decided
        for column, value in (where or {}).items():
            found &= self._having(find_column(column, self.columns, "The project"), value)[: len(found)]
        keys = np.flatnonzero(found)
        if order == "file":
            return keys
        by = {"surest": -labels.confidences, "least-sure": labels.confidences}.get(order, -ledger.verdicts.batches)
        return keys[np.argsort(by[keys], kind="stable")]

    def prepare_search(self) -> None:
        """Does now what the first search would otherwise wait for."""
        self._search.prepare()

    def similar(self, key: int, count: int = 20) -> Ints:
        """The keys of the texts nearest in meaning, nearest first."""
        catalog, toolkit = self._workspace.catalog(), self._proposer.toolkit
        own = catalog.original[rows.checked_keys(self._workspace.catalog(), [key])]
        keys, corpus = self._working()
        target = toolkit.corpus(own)
        closeness = corpus.vectors @ target.vectors[0]
        if len(keys) < len(catalog.distinct):
            outside = np.setdiff1d(self._sharing_words(corpus, target), keys)
            keys, closeness = (
                np.r_[keys, outside],
                np.r_[closeness, toolkit.corpus(outside).vectors @ target.vectors[0]],
            )
        nearest = keys[np.argsort(-closeness, kind="stable")[: count + 1]]
        return np.asarray(nearest[nearest != own[0]][:count])

    def typical(self, label: str, count: int = 5) -> Ints:
        """The keys of the documents nearest to the middle of a class."""
        labels, (keys, corpus) = self._proposer.labels(Reach.SAMPLE), self._working()
        members = (labels.classes[keys] == labels.ledger.position(label)) & ~labels.ledger.in_audit[keys]
        return most_typical(corpus, keys, members, count)

    def explain(self, document: rows.Document, count: int = 4) -> dict[str, list[str]]:
        """For each of the document's proposals, its words that speak for the class, in lower case."""
        wording, names = self._current_wording(), [proposal.label for proposal in document.proposals]
        if wording is None or not names:
            return {}
        positions = list(map(self._workspace.ledger().position, names))
        return dict(zip(names, wording.speaking_for(document.text, positions, count), strict=True))

    def keywords(self, label: str, count: int = 10) -> list[str]:
        """The words that set a class's documents apart from the rest."""
        wording = self._current_wording()
        return wording.keywords(self._workspace.ledger().position(label), count) if wording else []

    def _working(self) -> tuple[Ints, Corpus]:
        proposals = self._proposer.proposals()
        keys = proposals.working if proposals else sampling.working_set(self._workspace.ledger())
        return keys, self._proposer.toolkit.working_corpus(keys)

    def _current_wording(self) -> Wording | None:
        labels = self._proposer.labels(Reach.SAMPLE)
        proposals, class_count = labels.proposals, len(labels.ledger.classes)
        if proposals is None:
            return None
        ids = [version.id for version in labels.ledger.current]
        if self._wording is None or self._wording[0] is not proposals or proposals.class_ids.tolist() != ids:
            classes = np.where(labels.ledger.in_audit, -1, labels.classes)[proposals.working]
            self._wording = proposals, Wording.of(self._proposer.corpus(proposals), classes, class_count)
        return self._wording[1]

    def _sharing_words(self, corpus: Corpus, target: Corpus) -> Ints:
        """Documents from the whole corpus that share the most rare words with the target."""
        catalog, terms = self._workspace.catalog(), corpus.terms
        words = list(dict.fromkeys(word.lower() for word in target.tokens[0].content()))
        rarity = [terms.idf[terms.columns[word]] if word in terms.columns else np.inf for word in words]
        shared = np.zeros(catalog.slots, np.float32)
        for index in np.argsort(rarity, kind="stable")[::-1][:10]:
            found = self._search.containing(words[index], whole=True)
            shared[found] += np.log(catalog.slots / (1 + found.sum()))
        return catalog.distinct[np.argsort(-shared[catalog.distinct], kind="stable")[:_OUTSIDE_CANDIDATES]]

    def _having(self, column: str, value: object) -> Bools:
        slots = self._workspace.catalog().slots
        if self._cells.get(column, (0,))[0] != slots:
            numbers: dict[bytes, int] = {}
            stored = map(msgspec.json.decode, self._workspace.documents.columns(np.arange(1, slots)))
            cells = [numbers.setdefault(folded(cell_text(row.get(column))), len(numbers)) for row in stored]
            self._cells[column] = slots, numbers, np.array([-1, *cells], np.int32)
        _, numbers, by_key = self._cells[column]
        return np.asarray(by_key == numbers.get(folded(cell_text(value)), -2))


def most_typical(corpus: Corpus, keys: Ints, members: Bools, count: int) -> Ints:
    if not members.any():
        return keys[:0]
    vectors = corpus.vectors[members]
    return np.asarray(keys[members][np.argsort(-(vectors @ vectors.mean(0)), kind="stable")[:count]])

"""What the log amounts to now: the classes, and what people have said about each document."""

from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
from xxhash import xxh3_64

from zsdc_tui.sdk import Bools, ClassInfo, InputError, Ints, Task
from zsdc_tui.store.documents import Catalog
from zsdc_tui.store.log import NO_CLASS, ClassVersion, DecisionKind, History, MarkKind

BULK_WEIGHT = 0.3
_PAIR = 1 << 24  # key * _PAIR + class numbers a (document, class) pair


def same_name(name: str) -> str:
    """The form in which two class names count as one."""
    return " ".join(normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class Verdicts:
    """People's standing decisions, by key. Documents with one text share them unless they have their own."""

    labels: Ints  # the class's position, or -1
    kinds: Ints  # the DecisionKind behind the label, or 0
    batches: Ints  # of the latest decision or rejection, or 0
    rejected: Ints  # rows of (first key of the text, class position)
    revisited: Bools  # labelled and later decided again, so already given a second look


class Ledger:
    """A snapshot. Classes go by position here, and by their stable ids in the log."""

    def __init__(self, history: History, catalog: Catalog) -> None:
        self.history = history
        self.catalog = catalog
        self.versions = {version.id: version for batch, version in history.class_versions if history.live[batch]}
        self.current = sorted((v for v in self.versions.values() if not v.removed), key=lambda v: v.id)
        self.classes: list[ClassInfo] = [version.info for version in self.current]
        self.names = [info.name for info in self.classes]
        self.next_class_id = max((version.id for _, version in history.class_versions), default=NO_CLASS) + 1

    @cached_property
    def positions(self) -> dict[str, int]:
        return {same_name(name): position for position, name in enumerate(self.names)}

    def position(self, name: str) -> int:
        if same_name(name) not in self.positions:
            known = ", ".join(self.names[:12]) + (", …" if len(self.names) > 12 else "")
            raise InputError(f"There is no class named {name!r}.", f"The classes are: {known or 'none yet'}.")
        return self.positions[same_name(name)]

    def version(self, name: str) -> ClassVersion:
        return self.current[self.position(name)]

    @cached_property
    def position_of_id(self) -> Ints:
        """Follows merges. A removed class has -1: its decisions sleep until it returns."""
        direct = {version.id: position for position, version in enumerate(self.current)}
        positions = np.full(self.next_class_id, -1, np.int16)
        for class_id, version in self.versions.items():
            for _ in self.versions:  # bounded, as undoing out of order could close a loop
                if version.merged_into not in self.versions:
                    break
                version = self.versions[version.merged_into]
            positions[class_id] = direct.get(version.id, -1)
        return positions

    @cached_property
    def verdicts(self) -> Verdicts:
        slots, original = self.catalog.slots, self.catalog.original
        entries = self.history.decisions[self.history.live[self.history.decisions[:, 0]]].astype(np.int64)
        batch, key, class_id, yes, kind = entries.T
        position, yes = self.position_of_id[class_id], yes.astype(bool)
        # "Not A" says nothing of the class that A was merged into, though the document stays out of training.
        unmerged = np.isin(class_id, [version.id for version in self.current])
        speaks = (position >= 0) & (yes | unmerged)

        own = _latest(key, yes | (class_id == NO_CLASS))
        own = np.intersect1d(own[yes[own]], _latest(key * _PAIR + position, speaks), assume_unique=True)
        last_word = _latest(original[key] * _PAIR + position, speaks)
        refusals = last_word[~yes[last_word]]
        pairs = original[key] * _PAIR + position
        shared = own[~np.isin(pairs[own], pairs[refusals])]

        labels, kinds, batches = np.full(slots, -1, np.int16), np.zeros(slots, np.int8), np.zeros(slots, np.int32)
        labels[original[key[shared]]], kinds[original[key[shared]]] = position[shared], kind[shared]
        standing = (position >= 0) | (class_id == NO_CLASS)
        batches[original[key[standing]]] = batch[standing]
        labels, kinds, batches = labels[original], kinds[original], batches[original]
        labels[key[own]], kinds[key[own]] = position[own], kind[own]
        revisited = np.zeros(slots, bool)
        revisited[original[key[yes & (batch < batches[key])]]] = True
        return Verdicts(labels, kinds, batches, np.c_[original[key[refusals]], position[refusals]], revisited[original])

    @property
    def labels(self) -> Ints:
        return self.verdicts.labels

    @cached_property
    def decided(self) -> Bools:
        """Labelled or rejected."""
        return self.verdicts.batches > 0

    @cached_property
    def teaching(self) -> Bools:
        """Decided, and outside the audit, which is never learned from."""
        return self.decided & ~self.in_audit

    @cached_property
    def audit_keys(self) -> Ints:
        """In the order drawn."""
        return self._marks(MarkKind.DRAWN)[:, 1]

    @cached_property
    def in_audit(self) -> Bools:
        return self._with_twins(self.audit_keys)

    @cached_property
    def skipped(self) -> Bools:
        """Skipped, and not decided since."""
        batch, key = self._marks(MarkKind.SKIPPED)[:, :2].T
        return self._with_twins(key[batch > self.verdicts.batches[key]])

    @cached_property
    def seeds(self) -> Ints:
        seeds, marks = np.full(self.catalog.slots, -1, np.int16), self._marks(MarkKind.SEED)
        seeds[marks[:, 1]] = self.position_of_id[marks[:, 2]]
        return seeds

    def rejections(self, keys: Ints) -> Ints:
        """Rows of (index into `keys`, class position) for each "not this class"."""
        texts, rejected = self.catalog.original[keys], self.verdicts.rejected
        rows = np.flatnonzero(np.isin(texts, rejected[:, 0]))
        by_text: dict[int, list[int]] = {}
        for text, position in rejected.tolist():
            by_text.setdefault(text, []).append(position)
        return np.array([(row, position) for row in rows for position in by_text[texts[row]]], int).reshape(-1, 2)

    def task(self, keys: Ints) -> Task:
        """What a selector may know about these documents."""
        teaching = self.teaching[keys]
        labels = np.where(teaching, self.labels[keys], -1).astype(np.int64)
        weights = np.where(self.verdicts.kinds[keys] == DecisionKind.BULK, BULK_WEIGHT, 1) * (labels >= 0)
        rejected = self.rejections(keys)
        seeds = self.seeds[keys].astype(np.int64)
        return Task(self.classes, labels, weights.astype(np.float32), rejected[teaching[rejected[:, 0]]], seeds)

    @cached_property
    def stamp(self) -> str:
        """Changes when there is something new to learn, and so not for a skip or an audit answer."""
        keys = np.flatnonzero(self.teaching | (self.seeds >= 0))
        task, digest = self.task(keys), xxh3_64(repr(self.current).encode())
        for part in (keys, self.teaching[keys], task.labels, task.weights, task.rejected, task.seeds):
            digest.update(part.tobytes())
        return digest.hexdigest()

    def _marks(self, kind: MarkKind) -> Ints:
        marks = self.history.marks
        chosen: Ints = marks[self.history.live[marks[:, 0]] & (marks[:, 3] == kind)]
        return chosen

    def _with_twins(self, keys: Ints) -> Bools:
        marked = np.zeros(self.catalog.slots, bool)
        marked[self.catalog.original[keys]] = True
        return marked[self.catalog.original]


def _latest(groups: Ints, among: Bools) -> Ints:
    """The index of each group's last entry, counting only those `among`, in log order."""
    backwards = np.flatnonzero(among)[::-1]
    return np.sort(backwards[np.unique(groups[backwards], return_index=True)[1]])

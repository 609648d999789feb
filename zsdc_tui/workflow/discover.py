"""Finds groups, names them, and turns them into classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np

from zsdc_tui.registry import blame
from zsdc_tui.sdk import Bools, ClassInfo, Corpus, InputError, Ints, Name, Scores, stage
from zsdc_tui.sdk.checks import check_groups, check_namings
from zsdc_tui.sdk.numerics import softmax, unit
from zsdc_tui.store.log import MarkKind
from zsdc_tui.workflow import sampling
from zsdc_tui.workflow.browse import most_typical
from zsdc_tui.workflow.cascade import Cascade, blank_ranking
from zsdc_tui.workflow.classes import MOST_CLASSES, new_versions
from zsdc_tui.workflow.ledger import same_name
from zsdc_tui.workflow.propose import Proposer, Reach
from zsdc_tui.workflow.toolkit import Toolkit


@dataclass(frozen=True)
class Group:
    number: int  # from 1
    names: list[Name]  # best first; never empty
    keywords: list[str]
    size: int
    examples: list[int]  # the keys of its most typical documents

    @property
    def name(self) -> str:
        return self.names[0].text


@dataclass(frozen=True)
class Grouping:
    groups: list[Group]
    numbers: Ints = field(repr=False)  # by key: the document's group, or 0 if it was left out

    def members(self, number: int) -> Ints:
        if not 1 <= number <= len(self.groups):
            raise InputError(f"There is no group {number}.", f"They run from 1 to {len(self.groups)}.")
        return np.flatnonzero(self.numbers == number)


class Groups:
    """`project.groups`. The latest grouping is kept with the project."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer = proposer
        self._toolkit = proposer.toolkit
        self._workspace = proposer.workspace

    def discover(self, count: int | None = None, *, within: str | None = None) -> Grouping:
        """Groups all documents, or those `within` one class. "other" also finds those that seem to fit none."""
        catalog = self._workspace.catalog()
        among = catalog.has_text & ~catalog.is_source if within is None else self._of_class(within)
        if within and not among.any():
            raise InputError(f"No document is in {within!r}, so there is nothing to group.")
        numbers = self._cluster(among, count)
        return self._keep(Grouping(name_groups(self._toolkit, numbers), numbers))

    def split(self, number: int, count: int | None = None) -> Grouping:
        """Divides a group of the latest grouping. Its largest part keeps the number, and no other group changes."""
        grouping = self._require_latest()
        parts = self._cluster(sampling.mask_of(grouping.members(number), len(grouping.numbers)), count)
        if parts.max() < 2:
            raise InputError(f"Group {number} does not fall into parts.", "Ask for a number of them.")
        numbers = np.where(parts > 1, parts - 1 + len(grouping.groups), grouping.numbers)
        settled = {group.number: group for group in grouping.groups if group.number != number}
        for part in name_groups(self._toolkit, numbers):
            if part.number not in settled:
                taken = {same_name(group.name) for group in settled.values()}
                free = [name for name in part.names if same_name(name.text) not in taken]
                settled[part.number] = replace(part, names=_names(free, part.number))
        return self._keep(Grouping([settled[n] for n in sorted(settled)], numbers))

    def latest(self) -> Grouping | None:
        """What `discover` or `split` last returned, in any process."""
        arrays, catalog = self._workspace.cache.get("groups"), self._workspace.catalog()
        if not arrays or str(arrays["documents"]) != catalog.stamp(len(arrays["numbers"])):
            return None
        groups = msgspec.json.decode(arrays["groups"].tobytes(), type=list[Group])
        return Grouping(groups, np.pad(arrays["numbers"], (0, catalog.slots - len(arrays["numbers"]))))

    def adopt(self, chosen: Mapping[int, str | None] | Sequence[int]) -> list[str]:
        """Makes classes of groups, under the name given or else the one offered. Returns the names.

        Members seed the proposals, and do not count as decisions. Groups given one name make one class.
        """
        grouping, given = self._require_latest(), chosen if isinstance(chosen, Mapping) else dict.fromkeys(chosen)
        members = {number: grouping.members(number) for number in given}
        names = {number: (name or grouping.groups[number - 1].name).strip() for number, name in given.items()}
        distinct = {same_name(name): name for name in reversed(names.values())}
        with self._workspace.change() as ledger:
            added = [
                ClassInfo(distinct[same])
                for same in dict.fromkeys(map(same_name, names.values()))
                if same not in ledger.positions
            ]
            new = new_versions(ledger, added)
            ids = {same_name(version.info.name): version.id for version in [*ledger.current, *new]}
            learned_from = sampling.mask_of(sampling.working_set(ledger), ledger.catalog.slots)
            marks = [
                (key, ids[same_name(names[number])], MarkKind.SEED)
                for number, keys in members.items()
                for key in keys[learned_from[keys]].tolist()
            ]
            self._workspace.log.append("classes", f"make classes of {len(names)} groups", classes=new, marks=marks)
        return list(dict.fromkeys(names.values()))

    def suggest(self) -> dict[str, Group]:
        """Better names and keywords for each class that has documents, from what it now holds."""
        if obstacle := self._proposer.obstacle():
            raise obstacle
        labels = self._proposer.labels(Reach.SAMPLE)
        present, numbers = np.unique(np.where(labels.ledger.in_audit, -1, labels.classes), return_inverse=True)
        groups = name_groups(self._toolkit, numbers)
        return {labels.ledger.names[position]: group for position, group in zip(present[1:], groups, strict=True)}

    def _require_latest(self) -> Grouping:
        if grouping := self.latest():
            return grouping
        raise InputError("The project has no groups yet.", "Discover them first.")

    def _of_class(self, name: str) -> Bools:
        labels = self._proposer.labels(Reach.ALL)
        ledger = labels.ledger
        if same_name(name) != "other" or "other" in ledger.positions:
            return np.asarray((labels.classes == ledger.position(name)) & ~ledger.in_audit)
        others = [position for position, info in enumerate(ledger.classes) if info.other]
        return np.asarray(
            (np.isin(labels.classes, others) | (labels.everything.misfits & (ledger.labels < 0))) & ~ledger.in_audit
        )

    def _cluster(self, among: Bools, count: int | None) -> Ints:
        """By key: groups from 1, largest first, and 0 outside `among`."""
        toolkit, catalog = self._toolkit, self._workspace.catalog()
        texts = catalog.distinct_among(among)
        if not len(texts):
            raise InputError("There are no documents to group.")
        if count is not None and not 1 <= count <= min(len(texts), MOST_CLASSES):
            most = min(len(texts), MOST_CLASSES)
            raise InputError(
                f"Cannot make {count:,} groups of {len(texts):,} different texts.", f"Ask for 1 to {most:,}."
            )
        clusterer, sample = toolkit.create("clusterer"), sampling.bounded(texts)
        toolkit.create("labeler")  # so that a wrong one fails before the work
        corpus = _corpus(toolkit, sample)
        with stage("Grouping"), blame("clusterer", toolkit.name("clusterer")):
            found = check_groups(clusterer.cluster(corpus, count, toolkit.rng()), len(sample))
        found = np.unique(found, return_inverse=True)[1]
        groups = self._extend(texts[len(sample) :], sample, corpus, found)
        groups[sample] = found
        groups = groups[catalog.original]
        by_size = np.argsort(np.argsort(-np.bincount(groups[among]), kind="stable"))
        return np.where(among, by_size[groups] + 1, 0).astype(np.int16)

    def _extend(self, rest: Ints, sample: Ints, corpus: Corpus, groups: Ints) -> Ints:
        ranking = blank_ranking(self._workspace.catalog().slots)
        if len(rest):
            members, middle = np.eye(groups.max() + 1, dtype=np.float32)[groups], corpus.vectors.mean(0)
            centres = unit(members.T @ (corpus.vectors - middle))

            def teacher(keys: Ints) -> Scores:
                return Scores(softmax(30 * unit(self._toolkit.corpus(keys).vectors - middle) @ centres.T))

            Cascade(ranking, self._workspace.documents.texts, teacher).by_student(rest, sample, Scores(members))
        return ranking.best

    def _keep(self, grouping: Grouping) -> Grouping:
        packed, stamp = np.frombuffer(msgspec.json.encode(grouping.groups), np.uint8), self._workspace.catalog().stamp()
        arrays = {"groups": packed, "numbers": grouping.numbers, "documents": np.array(stamp)}
        self._workspace.cache.put("groups", arrays)
        return grouping


def name_groups(toolkit: Toolkit, numbers: Ints) -> list[Group]:
    """Names the groups 1 and up that `numbers` gives by key. Documents in none serve as contrast."""
    catalog, sizes = toolkit.workspace.catalog(), np.bincount(numbers)[1:]
    labeler, keys = toolkit.create("labeler"), sampling.bounded(catalog.distinct)
    # A group that is small, or made of copies of other groups' texts, still needs documents of its own.
    thin = np.flatnonzero(np.bincount(numbers[keys], minlength=len(sizes) + 1)[1:] < np.minimum(sizes, 30)) + 1
    more = np.setdiff1d(np.flatnonzero(np.isin(numbers, thin)), keys)
    more = more[np.unique(np.c_[catalog.original[more], numbers[more]], axis=0, return_index=True)[1]]
    more = more[(numbers[more] != numbers[catalog.original[more]]) | ~np.isin(catalog.original[more], keys)]
    keys = np.r_[keys, more[sampling.rank_within(numbers[more]) < 100]]
    corpus, groups = _corpus(toolkit, keys), numbers[keys].astype(np.int64) - 1
    with stage("Naming"), blame("labeler", toolkit.name("labeler")):
        namings = check_namings(labeler.name(corpus, groups, toolkit.rng()), len(sizes))
    return [
        Group(
            n + 1,
            _names(naming.names, n + 1),
            list(naming.keywords),
            int(sizes[n]),
            most_typical(corpus, keys, groups == n, 5).tolist(),
        )
        for n, naming in enumerate(namings)
    ]


def _names(names: Sequence[Name], number: int) -> list[Name]:
    return [replace(name, score=float(name.score)) for name in names] or [Name(f"group {number}", 0.0)]


def _corpus(toolkit: Toolkit, keys: Ints) -> Corpus:
    whole = np.array_equal(keys, sampling.bounded(toolkit.workspace.catalog().distinct))
    return toolkit.working_corpus(keys) if whole else toolkit.corpus(keys)

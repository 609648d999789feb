"""Choosing what a person sees next, and recording what they say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from zsdc_tui.registry import blame
from zsdc_tui.sdk import Bools, InputError, Ints, Pool, Values
from zsdc_tui.sdk.checks import check_picks
from zsdc_tui.store.log import NO_CLASS, Action, DecisionKind, MarkKind
from zsdc_tui.workflow import curve, rows, undoing
from zsdc_tui.workflow.answers import Answer, read_answers
from zsdc_tui.workflow.labels import Labels
from zsdc_tui.workflow.ledger import Ledger
from zsdc_tui.workflow.propose import Proposer, Reach
from zsdc_tui.workflow.sampling import mask_of

QueueKind = Literal["default", "suspects", "skipped", "audit"]
FIRM_DOUBT = 0.2
FIRM_DOUBT_IF_REVIEWED = 0.55  # the queue asks about hard documents, on which the model is often the one in error
_UNDOABLE: tuple[Action, ...] = ("decide", "skip")


@dataclass(frozen=True)
class PastDecision:
    key: int
    label: str | None  # the class accepted or rejected; None for "none of them"
    rejected: bool
    kind: str  # reviewed, bulk, imported or audit
    author: str
    time: str


class Review:
    """`project.review`. Every answer is on disk when its method returns."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer = proposer
        self._workspace = proposer.workspace

    def queue(
        self, count: int = 20, kind: QueueKind = "default", *, label: str | None = None, exclude: Iterable[int] = ()
    ) -> list[rows.Document]:
        """The next documents to review, each text once. `label` keeps to one class's proposals."""
        if kind not in get_args(QueueKind):
            raise InputError(f"There is no queue {kind!r}.", f"Choose from: {', '.join(get_args(QueueKind))}.")
        if kind != "audit" and (obstacle := self._proposer.obstacle()):
            raise obstacle
        labels = self._proposer.labels(None if kind == "audit" else Reach.ALL if label else Reach.SAMPLE)
        ledger, catalog = labels.ledger, labels.ledger.catalog
        allowed = catalog.has_text & ~mask_of(catalog.original[list(exclude)], catalog.slots)[catalog.original]
        if label is not None and kind != "audit":
            allowed &= labels.classes == ledger.position(label)
        if kind == "audit":
            waiting = ledger.audit_keys[(allowed & ~ledger.decided)[ledger.audit_keys]]
            picks = _because(waiting[np.argsort(ledger.skipped[waiting], kind="stable")][:count], "it is in the audit")
        elif kind == "skipped":
            picks = _because(
                catalog.distinct_among(allowed & ledger.skipped & ~ledger.in_audit)[:count], "you skipped it"
            )
        elif kind == "suspects":
            picks = _because(suspects(labels, allowed)[:count], "the other decisions point to another class")
        else:
            picks = self._ask(labels, allowed & (ledger.labels < 0) & ~ledger.in_audit & ~ledger.skipped, count)
        found = rows.documents(self._workspace, labels, np.array(list(picks), np.int64))
        return [replace(document, reason=picks[document.key]) for document in found]

    def has_settled(self) -> bool:
        """Whether more review has stopped changing the labels."""
        proposals = self._proposer.labels(Reach.SAMPLE).proposals
        return bool(proposals and curve.has_settled(proposals.curve))

    def as_rows(self, documents: Sequence[rows.Document]) -> list[Values]:
        """Documents as `zsdc queue` prints them."""
        names = ("key", "label", "confidence", "label_source")
        keys = np.array([document.key for document in documents], np.int64)
        own = rows.own_rows(self._workspace, keys, as_text=True, reserved=[*names, "answer"])
        return [row | {name: getattr(shown, name) for name in names} for row, shown in zip(own, documents, strict=True)]

    def decide(self, key: int, label: str | None) -> None:
        """Gives a document its class. In the audit, None says that no class fits."""
        self.answer([Answer(key, label)])

    def reject(self, key: int, label: str) -> None:
        """Says "not this class": the document leaves the training set, and is never proposed as it again."""
        self.answer([Answer(key, label, reject=True)])

    def answer(self, answers: Iterable[Answer]) -> int:
        """Records all the answers or none, as one step for undo. Returns how many."""
        with self._workspace.change() as ledger:
            decisions = list(map(partial(self._decision, ledger), answers))
            if decisions:
                key, class_id, yes, _ = decisions[0]
                name = ledger.versions[class_id].info.name if class_id else "any class"
                one = f"#{key} is {name}" if yes else f"#{key} is not {name}"
                self._workspace.log.append(
                    "decide", one if len(decisions) == 1 else f"{len(decisions):,} decisions", decisions=decisions
                )
        return len(decisions)

    def answer_file(self, path: Path | str) -> int:
        """Records a file of rows with `key`, `label` and, for a rejection, `"answer": "reject"`."""
        return self.answer(read_answers(path, self._workspace.settings().options))

    def skip(self, key: int) -> None:
        """Moves a document to the queue "skipped". That is no decision."""
        marks = [
            (int(known), NO_CLASS, MarkKind.SKIPPED) for known in rows.checked_keys(self._workspace.catalog(), [key])
        ]
        self._workspace.log.append("skip", f"skip #{key}", marks=marks)

    def open_to_bulk(self, keys: Sequence[int] | Ints, label: str) -> Ints:
        """Those that `label_all` would change: not the audit's, and none that a person has ruled on by itself."""
        ledger, wanted = self._workspace.ledger(), rows.checked_keys(self._workspace.catalog(), keys)
        position, rejections = ledger.position(label), ledger.rejections(wanted)
        free = (ledger.labels < 0) | ((ledger.verdicts.kinds == DecisionKind.BULK) & (ledger.labels != position))
        free = (free & ~ledger.in_audit)[wanted]
        free[rejections[rejections[:, 1] == position, 0]] = False
        return np.asarray(wanted[free])

    def label_all(self, keys: Sequence[int] | Ints, label: str) -> int:
        """Labels many documents unread, marked `bulk`, as one step for undo. Returns how many."""
        with self._workspace.change() as ledger:
            version, free = ledger.version(label), self.open_to_bulk(keys, label).tolist()
            if free:
                decisions = [(key, version.id, True, DecisionKind.BULK) for key in free]
                self._workspace.log.append("decide", f"label {len(free):,} as {version.info.name}", decisions=decisions)
        return len(free)

    def undo(self, *, imported: bool = False) -> undoing.Step | None:
        """Takes back the latest answers or skip, or with `imported` the latest file's labels and new classes."""
        return undoing.undo(self._workspace, ["import"] if imported else _UNDOABLE)

    def redo(self, *, imported: bool = False) -> undoing.Step | None:
        """Brings back what was last undone, if nothing of its kind was done since."""
        return undoing.redo(self._workspace, ["import"] if imported else _UNDOABLE)

    def history(self, count: int | None = None) -> list[PastDecision]:
        """Decisions that have not been undone, newest first."""
        ledger = self._workspace.ledger()
        history, entries = ledger.history, ledger.history.decisions
        standing = history.live[entries[:, 0]] & (
            (ledger.position_of_id[entries[:, 2]] >= 0) | (entries[:, 2] == NO_CLASS)
        )
        return [
            PastDecision(
                key,
                ledger.names[ledger.position_of_id[class_id]] if class_id else None,
                not yes,
                DecisionKind(kind).name.lower(),
                history.batches[batch - 1].author,
                history.batches[batch - 1].time,
            )
            for batch, key, class_id, yes, kind in entries[np.flatnonzero(standing)[::-1][:count]].tolist()
        ]

    def _decision(self, ledger: Ledger, answer: Answer) -> tuple[int, int, bool, DecisionKind]:
        try:
            (key,) = rows.checked_keys(ledger.catalog, [answer.key])
            if ledger.in_audit[key] and answer.reject:
                raise InputError(f"#{key} is in the audit, which has no proposal to reject.", "Give its class.")
            if answer.label is None and not ledger.in_audit[key]:
                raise InputError(f"The answer for #{key} has no label.")
            class_id = NO_CLASS if answer.label is None else ledger.version(answer.label).id
        except InputError as error:
            raise InputError(
                f"{answer.origin}: {error.cause}" if answer.origin else error.cause, error.remedy
            ) from None
        kind = DecisionKind.AUDIT if ledger.in_audit[key] else DecisionKind.REVIEWED
        return int(key), class_id, class_id != NO_CLASS and not answer.reject, kind

    def _ask(self, labels: Labels, unasked: Bools, count: int) -> dict[int, str]:
        """The sampler's choice, then the rest of a large corpus, and only then what was rejected before."""
        ledger, toolkit, picks = labels.ledger, self._proposer.toolkit, {}
        if labels.proposals is None or count < 1:
            return {}
        working, fresh = labels.proposals.working, unasked & ~ledger.decided
        if len(candidates := np.flatnonzero(fresh[working])):
            pool = Pool(ledger.task(working), labels.ranking(working), candidates)
            sampler, corpus = toolkit.create("sampler"), self._proposer.corpus(labels.proposals)
            with blame("sampler", toolkit.name("sampler")):
                chosen = check_picks(sampler.sample(corpus, pool, count, toolkit.rng()), candidates, count)
            picks = {int(working[pick.document]): pick.reason for pick in chosen}
        for among, reason in ((fresh, "its proposal is unsure"), (unasked, "its first proposal was rejected")):
            if len(picks) < count:
                keys = ledger.catalog.distinct_among(among)
                keys = keys[~np.isin(keys, list(picks))]
                picks |= _because(
                    keys[np.argsort(labels.confidences[keys], kind="stable")][: count - len(picks)], reason
                )
        return picks


def suspects(labels: Labels, among: Bools) -> Ints:
    """Decisions that the model, leaving each out, firmly contradicts, firmest first. A second look clears one."""
    ledger, proposals = labels.ledger, labels.proposals
    if proposals is None:
        return np.empty(0, np.int64)
    keys, doubts = proposals.working, proposals.doubts
    bar = np.where(ledger.verdicts.kinds[keys] == DecisionKind.REVIEWED, FIRM_DOUBT_IF_REVIEWED, FIRM_DOUBT)
    contradicted = (ledger.labels[keys] >= 0) & (labels.everything.best[keys] != ledger.labels[keys])
    firm = contradicted & (doubts > bar) & (among & ~ledger.verdicts.revisited & ~ledger.skipped)[keys]
    return np.asarray(keys[firm][np.argsort(-doubts[firm], kind="stable")])


def _because(keys: Ints, reason: str) -> dict[int, str]:
    return dict.fromkeys(keys.tolist(), reason)

"""Where a project stands, and what is wrong with its classes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from zsdc_tui.sdk import Floats, Ints
from zsdc_tui.workflow import curve
from zsdc_tui.workflow.labels import BULK, HUMAN, SELECTED, Labels
from zsdc_tui.workflow.propose import Proposer, Reach
from zsdc_tui.workflow.review import suspects

TOO_CLOSE = 0.8
CONFIRMED = 5  # decisions, from which a small class is known to be rare and not starving


@dataclass(frozen=True)
class ClassStatus:
    name: str
    documents: int  # with this label, from any source
    decided: int
    selected: int
    starving: bool
    rival: str | None  # the class that most often comes second to it
    nearest_name: str | None
    nearest_cosine: float | None


class CurvePoint(NamedTuple):
    answers: int
    changed: float | None  # the share of the other labels that changed since the point before
    confidence: float  # their mean


@dataclass(frozen=True)
class Status:
    documents: int
    source_documents: int
    language: str | None
    reviewed: int  # labelled by a person, one by one or by import
    bulk: int
    rejected: int  # rejected, and not labelled since
    selected: int
    skipped: int
    suspects: int
    misfits: int  # seem to fit no class
    unlabelled: int
    audit_waiting: int
    has_proposals: bool
    settled: bool  # more review has stopped changing the labels
    classes: list[ClassStatus]
    curve: list[CurvePoint]
    notes: list[str]  # what the user should know or do, in plain sentences
    name_cosines: list[list[float]]


def status(proposer: Proposer) -> Status:
    # A project that was only imported is described as it is, without loading a model.
    labels = proposer.labels(Reach.ALL if proposer.proposals() or _answered(proposer) else None)
    ledger, catalog, proposals = labels.ledger, labels.ledger.catalog, labels.proposals
    current = proposals and proposals.class_ids.tolist() == [version.id for version in ledger.current]
    cosines = proposals.name_cosines if proposals and current else None
    classes = _classes(labels, cosines, _sure_counts(proposer, labels) if current else None)
    points = proposals.curve if proposals else np.empty((0, 3))
    settled = bool(proposals and curve.has_settled(points))
    misfits = int((labels.everything.misfits & ~ledger.decided).sum())
    unlabelled = int((catalog.has_text & (labels.classes < 0)).sum())

    notes = _class_notes(classes) if current else []
    settings = proposer.workspace.settings()
    if current and not settings.multilingual and proposer.toolkit.context().multilingual:
        notes.append("The class names are not English, so the default model is the multilingual one.")
    if misfits:
        notes.append(
            f"Documents that seem to fit no class: {misfits:,}. None is selected; an 'other' class would take them."
        )
    if unlabelled and proposals and proposals.reach == Reach.ALL and len(proposals.selected) == catalog.slots:
        notes.append(f"Documents with no proposal: {unlabelled:,}. None of their words is known, or no class is left.")
    if settled:
        notes.append("More review has stopped changing the labels. An audit will tell how good they are.")
    return Status(
        documents=int((catalog.has_text & ~catalog.is_source).sum()),
        source_documents=int((catalog.has_text & catalog.is_source).sum()),
        language=settings.language or None,
        reviewed=int((labels.sources == HUMAN).sum()),
        bulk=int((labels.sources == BULK).sum()),
        rejected=int((ledger.teaching & (ledger.labels < 0)).sum()),
        selected=int((labels.sources == SELECTED).sum()),
        skipped=int((ledger.skipped & ~ledger.in_audit).sum()),
        suspects=len(suspects(labels, catalog.has_text)),
        misfits=misfits,
        unlabelled=unlabelled,
        audit_waiting=int((~ledger.decided[ledger.audit_keys]).sum()),
        has_proposals=proposals is not None,
        settled=settled,
        classes=classes,
        curve=[
            CurvePoint(int(n), None if np.isnan(changed) else changed, sure) for n, changed, sure in points.tolist()
        ],
        notes=notes,
        name_cosines=[] if cosines is None else cosines.astype(float).round(3).tolist(),
    )


def _answered(proposer: Proposer) -> bool:
    return any(batch.action == "decide" for batch in proposer.workspace.ledger().history.batches)


def _sure_counts(proposer: Proposer, labels: Labels) -> Ints:
    """Documents of each class that could be trained on, before any selector cuts classes to one size."""
    threshold = float(proposer.toolkit.recipe("selector")[1].get("threshold", np.inf))
    wide = (labels.everything.margins > threshold) & ~labels.everything.misfits
    return labels.count(labels.training | wide)


def _classes(labels: Labels, cosines: Floats | None, sure: Ints | None) -> list[ClassStatus]:
    ledger, names, ranking = labels.ledger, labels.ledger.names, labels.everything
    totals, decided = labels.count(ledger.catalog.has_text), labels.count(ledger.labels >= 0)
    selected = labels.count(labels.sources == SELECTED)
    paired = ranking.classes[:, 1] >= 0
    pairs = ranking.best[paired].astype(np.int64) * len(names) + ranking.classes[paired, 1]
    rivalry = np.bincount(pairs, ranking.probabilities[paired, 1], len(names) ** 2).reshape(len(names), len(names))
    apart = None if cosines is None else cosines - 2 * np.eye(len(names))
    starving = np.zeros(len(names), bool)
    if sure is not None:
        usual = float(np.median(sure))
        thin = (sure < max(min(2, usual), 0.1 * usual)) & (decided < CONFIRMED)
        starving = thin | (selected + decided == 0)
    return [
        ClassStatus(
            info.name,
            int(totals[c]),
            int(decided[c]),
            int(selected[c]),
            not info.other and bool(starving[c]),
            names[rivalry[c].argmax()] if rivalry[c].any() else None,
            None if apart is None else names[apart[c].argmax()],
            None if apart is None else round(float(apart[c].max()), 3),
        )
        for c, info in enumerate(ledger.classes)
    ]


def _class_notes(classes: list[ClassStatus]) -> list[str]:
    notes = []
    empty = [found.name for found in classes if found.starving and not found.selected + found.decided]
    thin = [found.name for found in classes if found.starving and found.name not in empty]
    remedy = "Describe or rename such a class, label a few of its documents, or remove it."
    if empty:
        notes.append(f"Starving, with nothing selected and so not in the training set: {_some(empty)}. {remedy}")
    if thin:
        notes.append(f"Starving, with far fewer sure documents than the other classes: {_some(thin)}. {remedy}")
    close = {
        " and ".join(sorted([found.name, found.nearest_name])): found.nearest_cosine
        for found in classes
        if found.nearest_name and (found.nearest_cosine or 0) > TOO_CLOSE and not found.decided
    }
    if close:
        pairs = _some([f"{pair} (cosine {cosine:.2f})" for pair, cosine in close.items()])
        notes.append(f"Names too close to tell apart: {pairs}. Reword one of each pair, or merge them.")
    return notes


def _some(names: list[str]) -> str:
    return "; ".join(names[:8]) + (f"; and {len(names) - 8} more" if len(names) > 8 else "")

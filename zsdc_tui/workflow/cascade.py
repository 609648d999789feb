"""Extends a model's scores from a sample to any number of documents, spending the transformer where it counts."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from zsdc_tui.sdk import Floats, Ints, Ranking, Scores, stage
from zsdc_tui.workflow.chunks import run_chunks, split

if TYPE_CHECKING:
    from zsdc_tui.workflow.student import Student

SECOND_OPINIONS = 6_000  # the most documents passed back to the teacher
_TEXTS_A_CHUNK = 2048
_THREADS = min(4, os.cpu_count() or 1)  # each holds the interpreter for part of its work, so more gain nothing


def blank_ranking(slots: int) -> Ranking:
    return Ranking.of(Scores(np.zeros((slots, 1), np.float32)))


def place(ranking: Ranking, keys: Ints, part: Ranking) -> None:
    for field in fields(Ranking):
        getattr(ranking, field.name)[keys] = getattr(part, field.name)


@dataclass(frozen=True)
class Cascade:
    """Fills rows of `ranking`, which is indexed by key."""

    ranking: Ranking
    read: Callable[[Ints], list[str]]
    teacher: Callable[[Ints], Scores]

    def by_teacher(self, keys: Ints) -> None:
        with stage("Scoring", len(keys)) as advance:
            for part in split(keys, 4 * _TEXTS_A_CHUNK):
                place(self.ranking, part, Ranking.of(self.teacher(part)))
                advance(len(part))

    def by_student(self, keys: Ints, known: Ints, scores: Scores) -> None:
        """A student learns the `known` documents' scores and scores `keys`; the teacher checks its worst guesses."""
        if len(keys) <= SECOND_OPINIONS:
            self.by_teacher(keys)
            return
        self.first_guesses(keys, known, scores, "Labelling")

        by_doubt = keys[np.argsort(self.ranking.margins[keys], kind="stable")]
        count = min(SECOND_OPINIONS, len(keys) // 10)
        checked, unsure = by_doubt[:count], by_doubt[count : len(keys) // 6]
        verdicts = self.teacher(checked)
        place(self.ranking, checked, Ranking.of(verdicts))
        student = _teach(self.read(np.r_[known, checked]), np.vstack([_targets(scores), _targets(verdicts)]))
        self._score(unsure, student, "Labelling the least sure again")

    def first_guesses(self, keys: Ints, known: Ints, scores: Scores, doing: str) -> None:
        self._score(keys, _teach(self.read(known), _targets(scores)), doing)

    def _score(self, keys: Ints, student: "Student", doing: str) -> None:
        parts = split(np.sort(keys), _TEXTS_A_CHUNK)  # in the order of the disk
        results: Iterable[Ranking] = run_chunks(partial(_rank, student), map(self.read, parts), _THREADS)
        with stage(doing, len(keys)) as advance:
            for part, ranking in zip(parts, results, strict=True):
                place(self.ranking, part, ranking)
                advance(len(part))


def _targets(scores: Scores) -> Floats:
    """The probabilities, and a last column that takes most of the weight of a document that fits no class."""
    misfit = np.zeros(len(scores.probabilities)) if scores.misfits is None else 0.8 * scores.misfits
    return np.asarray(np.c_[scores.probabilities * (1 - misfit[:, None]), misfit], np.float32)


def _teach(texts: list[str], targets: Floats) -> "Student":
    from zsdc_tui.workflow.student import Student

    with stage("Teaching the fast model"):
        return Student.taught(texts, targets)


def _rank(student: "Student", texts: list[str]) -> Ranking:
    shares = student.predict(texts)
    classes, misfit = shares[:, :-1], shares[:, -1]
    return Ranking.of(Scores(classes / classes.sum(1, keepdims=True), misfits=misfit > 0.4))

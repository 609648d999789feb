import numpy as np
import pytest
from support import sample_rows

from zsdc_tui import Accuracy, Answer, InputError


def answer_truly(project, documents):
    golds = {document.key: sample_rows()[document.key - 1]["gold"] for document in documents}
    project.review.answer(Answer(key, None if gold == "other" else gold) for key, gold in golds.items())


def test_it_is_blind_unlearned_and_true(project):
    everything = project.documents.get(project.documents.find())
    truth = np.mean([document.label == document.columns["gold"] for document in everything])
    assert project.audit.draw(150) == 150
    drawn = project.review.queue(200, "audit")
    assert {(document.label, document.proposals) for document in drawn} == {(None, ())}
    assert not {document.key for document in drawn} & {document.key for document in project.review.queue(501)}
    with pytest.raises(InputError, match="audit"):
        project.review.reject(drawn[0].key, "bug")

    answer_truly(project, drawn)
    assert project.is_current()  # nothing to learn from
    report = project.audit.report()
    assert (report.answered, report.overall.count) == (150, 150)
    assert report.overall.low < truth < report.overall.high
    assert report.selected.value > report.overall.value
    assert "delivery" in report.by_class
    assert project.quality.confusion().evaluation.agreement == pytest.approx(report.overall.value)


@pytest.mark.parametrize(("truth", "size"), [(0.5, 30), (0.8, 100), (0.95, 100), (0.98, 200)])
def test_the_interval_covers_the_truth(truth, size):
    rng = np.random.default_rng(0)
    corpus = np.arange(20_000) < truth * 20_000
    intervals = [Accuracy.of(rng.choice(corpus, size, replace=False)) for _ in range(1500)]
    assert np.mean([found.low <= truth <= found.high for found in intervals]) > 0.925

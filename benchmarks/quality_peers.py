"""The peers in quality.py. Each gets zsdc's vectors and a logistic regression."""

import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict


def small_text_labels(vectors, gold, answers):
    """After each total in `answers`, every document's label and the answered documents. It asks by breaking ties."""
    from small_text import BreakingTies, PoolBasedActiveLearner, SklearnClassifierFactory, SklearnDataset

    count = int(gold.max()) + 1
    dataset = SklearnDataset(vectors, gold, target_labels=np.arange(count))
    learner = PoolBasedActiveLearner(SklearnClassifierFactory(_model(), count), BreakingTies(), dataset)
    first = np.random.default_rng(0).choice(len(gold), answers[0], replace=False)
    with warnings.catch_warnings(action="ignore"):  # about classes that have no answer yet
        learner.initialize_data(first, gold[first])
        for total in answers:
            if missing := total - len(learner.indices_labeled):
                learner.update(gold[learner.query(missing)])
            yield learner.classifier.model.predict(vectors), learner.indices_labeled


def cleanlab_suspects(vectors, labels):
    """The documents, most suspect first, by label quality on five-fold probabilities."""
    from cleanlab.rank import get_label_quality_scores

    labels = np.unique(labels, return_inverse=True)[1]
    folds = KFold(5, shuffle=True, random_state=0)
    probabilities = cross_val_predict(_model(), vectors, labels, cv=folds, method="predict_proba")
    return np.argsort(get_label_quality_scores(labels, probabilities), kind="stable")


def _model():
    # The default C of 1 underfits vectors of length 1.
    return LogisticRegression(C=10, max_iter=300)

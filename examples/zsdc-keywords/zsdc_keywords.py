"""A selector that proposes the class whose name, description and keywords a document uses most."""

import numpy as np

from zsdc_tui.sdk import Bools, Context, Corpus, Fit, Option, Plugin, Ranking, Scores, Task, hookimpl


class Keywords:
    def __init__(self, context: Context, threshold: float) -> None:
        self.threshold = threshold

    def fit(self, corpus: Corpus, task: Task, rng: np.random.Generator) -> Fit:
        phrases = [" ".join([c.name, c.description, *c.keywords]).lower() for c in task.classes]
        cues = [set(tokens.content()) for tokens in corpus.tokenizer.tokenize(phrases)]

        def score(documents: Corpus) -> Scores:
            words = [{word.lower() for word in tokens.content()} for tokens in documents.tokens]
            hits = np.array([[len(found & cue) for cue in cues] for found in words], float)
            # A document with no hit keeps a row of zeros, and so gets no proposal.
            return Scores(hits / (hits.sum(axis=1, keepdims=True) + 0.5))

        return Fit(score(corpus), score, exact=True)

    def select(self, ranking: Ranking) -> Bools:
        return ranking.margins > self.threshold


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    threshold = Option("threshold", 0.5, "Select where the best class leads by more than this", minimum=0)
    return [Plugin("selector", "keywords", "Counts each class's words in a document", Keywords, (threshold,))]

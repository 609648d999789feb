"""Classifiers: a training set to a model for new text."""

from zsdc_tui.sdk import Option, Plugin, hookimpl


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return [
        Plugin(
            "classifier",
            "linear-svm",
            "A linear SVM on a text's words and its vector together",
            f"{__name__}.linear_svm:LinearSvm",
            (Option("cost", 0.5, "The SVM's C: higher fits the training labels more closely", minimum=1e-6),),
        ),
    ]

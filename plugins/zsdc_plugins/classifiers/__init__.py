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
            (Option("cost", 0.25, "The SVM's C: higher fits the training labels more closely", minimum=1e-6),),
        ),
        Plugin(
            "classifier",
            "textcnn",
            "Kim's convolutional network on the embedder's word vectors",
            f"{__name__}.textcnn:TextCnn",
            (
                Option("epochs", 10, "The most epochs; training stops once held-out loss stops falling", minimum=1),
                Option("words", 256, "How many words are read from the start of each text", minimum=1),
            ),
            requires=("torch",),
            install="pip install 'zsdc-tui[torch]'",
        ),
    ]

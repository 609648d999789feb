"""Selectors: a corpus, classes and decisions to scores, and scores to a selection."""

from zsdc_tui.sdk import Option, Plugin, hookimpl


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return [
        Plugin(
            "selector",
            "refine",
            "Starts from the class names, refines them on the corpus, and learns from decisions",
            f"{__name__}.refine:Refine",
            (Option("threshold", 0.7, "Select where first minus second probability is above this", minimum=0),),
        ),
        Plugin(
            "selector",
            "margin",
            "Cosine to each class name, selected by margin, as published by Ohata et al.",
            f"{__name__}.margin:Margin",
            (
                Option("threshold", 0.05, "Select where first minus second cosine is above this", minimum=0),
                Option("cap", 3000, "The most documents selected for a class", minimum=1),
                Option("balance", True, "Cut every class that has a selection to the size of the smallest"),
            ),
        ),
        Plugin(
            "selector",
            "nearest-name",
            "Baseline: the class whose name is nearest, with everything selected",
            f"{__name__}.margin:NearestName",
        ),
        Plugin(
            "selector",
            "nearest-ngram",
            "Baseline: the class whose name is nearest to any run of one to three words",
            f"{__name__}.ngram:NearestNgram",
            (Option("similarity", 0.0, "Propose a class only where that cosine is above this"),),
        ),
    ]

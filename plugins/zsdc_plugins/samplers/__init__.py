"""Samplers: which documents to review next."""

from zsdc_tui.sdk import Plugin, hookimpl


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return [
        Plugin(
            "sampler",
            "informative",
            "The documents that teach most: doubtful, typical of many, unlike each other, from every class",
            f"{__name__}.informative:Informative",
        ),
        Plugin("sampler", "uncertain", "The narrowest margins first", f"{__name__}.simple:Uncertain"),
        Plugin("sampler", "confident", "The surest proposals of each class in turn", f"{__name__}.simple:Confident"),
        Plugin("sampler", "random", "Any documents, with equal chance", f"{__name__}.simple:Random"),
    ]

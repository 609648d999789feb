"""Tokenizers: texts to words with parts of speech."""

from zsdc_tui.sdk import Plugin, hookimpl


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return [
        Plugin("tokenizer", "simple", "Splits at spaces and punctuation, in any language", f"{__name__}.simple:Simple"),
        Plugin("tokenizer", "sudachi", "Japanese words and parts of speech", f"{__name__}.sudachi:Sudachi"),
    ]

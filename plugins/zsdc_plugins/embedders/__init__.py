"""Embedders: texts to vectors."""

from zsdc_plugins.embedders import word_vectors
from zsdc_tui.sdk import Option, Plugin, hookimpl

_TOKENS = Option("tokens", 128, "How many word pieces are read from the start of each text", minimum=8)


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return [
        Plugin(
            "embedder",
            "minilm",
            "A small sentence model, tuned for the CPU",
            f"{__name__}.minilm:MiniLM",
            (
                Option("model", "", "A BERT-family sentence model's hub name or folder; else by language", path=True),
                _TOKENS,
            ),
        ),
        *word_vectors.PLUGINS,
        Plugin(
            "embedder",
            "sentence-transformers",
            "Any sentence model, on PyTorch, with a GPU if there is one",
            f"{__name__}.sentence_transformers:SentenceTransformers",
            (Option("model", "", "A sentence model's hub name or folder; else by language", path=True), _TOKENS),
            requires=("torch", "sentence_transformers"),
            install="pip install 'zsdc-tui[torch]'",
        ),
    ]

"""Embedders that average word vectors, read from a file or trained with gensim."""

from zsdc_tui.sdk import Option, Plugin

_VECTORS = Option(
    "vectors",
    "",
    "A file of word vectors, or hf://OWNER/REPO/FILE on the Hugging Face hub; if empty, they are trained on the corpus",
    path=True,
)

PLUGINS: list[Plugin] = [
    Plugin(
        "embedder",
        name,
        summary,
        f"{__name__}.embedder:{factory}",
        (_VECTORS,),
        requires=("gensim",),
        install="install zsdc on Python 3.13 or earlier",
    )
    for name, factory, summary in (
        ("word2vec", "Word2Vec", "The mean of a text's word2vec or GloVe vectors"),
        ("fasttext", "FastText", "The mean of a text's fastText vectors, with subwords for unseen words"),
    )
]

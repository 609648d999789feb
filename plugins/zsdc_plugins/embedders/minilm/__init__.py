"""Sentence vectors from a BERT-family model, run in int8 on onnxruntime."""

from zsdc_plugins.embedders.minilm.embedder import MiniLM

__all__ = ["MiniLM"]

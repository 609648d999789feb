"""Kim's (2014) TextCNN on the embedder's word vectors."""

from zsdc_plugins.classifiers.textcnn.classifier import TextCnn

__all__ = ["TextCnn"]

"""zsdc: from unlabelled text and class names to a training set."""

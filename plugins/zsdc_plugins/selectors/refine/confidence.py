import numpy as np

from zsdc_tui.sdk import Floats, Task


def calibrated(shares: Floats, task: Task) -> Floats:
    raised = (np.maximum(shares, 0) + 0.05 / shares.shape[1]) ** 1.3
    return raised / raised.sum(1, keepdims=True)

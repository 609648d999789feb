"""A Gaussian process that spreads what the model gets wrong about decided documents to those like them."""

import numpy as np

from zsdc_tui.sdk import Floats, Ints

MOST_LANDMARKS = 700  # the fit is exact up to this many decisions, and linear in their number after it
NOISE = 0.5  # the variance of a fully trusted decision


class Residuals:
    def __init__(self, points: Floats, decided: Ints, trust: Floats) -> None:
        """The first of `decided` become the landmarks, so those should come from every class."""
        self._decided = decided
        landmarks = decided[:MOST_LANDMARKS]
        self._kernel = _kernel(points, points[landmarks])
        among = self._kernel[landmarks].astype(np.float64) + 1e-3 * np.eye(len(landmarks))
        whitener = np.linalg.inv(np.linalg.cholesky(among)).T.astype(np.float32)
        features = self._kernel[decided] @ whitener
        weighted = features * trust[:, None].astype(np.float32)
        precision = (weighted.T @ features).astype(np.float64) + NOISE * np.eye(len(landmarks))
        self._whitener, self._solver = whitener, np.linalg.inv(precision).astype(np.float32) @ weighted.T
        self._leverage = np.einsum("ij,ji->i", features, self._solver)[:, None]

    def correct(self, values: Floats, targets: Floats) -> Floats:
        """`values`, moved towards the decided documents' `targets`. Each of those is moved by the others only."""
        errors = targets - values[self._decided]
        moves = self._kernel @ (self._whitener @ (self._solver @ errors))
        moves[self._decided] = (moves[self._decided] - self._leverage * errors) / (1 - self._leverage)
        corrected: Floats = values + moves
        return corrected


def _kernel(points: Floats, landmarks: Floats) -> Floats:
    """A constant, which moves a whole class's size, a linear part, and a square for what is local."""
    kernel: Floats = points @ landmarks.T
    for start in range(0, len(kernel), 256):  # in place, a block that fits the cache at a time
        block = kernel[start : start + 256]
        block += np.square(np.maximum(block, 0)) + 0.1
        block /= 2
    return kernel

"""The shapes that plugins must return. zsdc checks them on every call, and the contract tests do too."""

from collections.abc import Sequence

import numpy as np

from zsdc_tui.sdk.values import Bools, Floats, Ints, Naming, Pick, Scores, Tokens


class BrokenContract(AssertionError):
    """A plugin returned something that its protocol does not allow."""


def require(holds: object, promise: str) -> None:
    if not holds:
        raise BrokenContract(f"it must return {promise}")


def check_tokens(tokens: list[Tokens], count: int) -> list[Tokens]:
    whole = all(isinstance(text, Tokens) and len(text.words) == len(text.tags) for text in tokens)
    require(len(tokens) == count and whole, f"{count} Tokens, with a tag for each word")
    return tokens


def check_vectors(vectors: Floats, count: int) -> Floats:
    rows = np.asarray(vectors, np.float32)
    require(rows.ndim == 2 and len(rows) == count and rows.shape[1], f"{count} vectors, not shape {rows.shape}")
    lengths = np.linalg.norm(rows, axis=1)
    require(((abs(lengths - 1) < 0.01) | (lengths == 0)).all(), "vectors of length 1, or of zeros")
    return rows


def check_probabilities(probabilities: Floats, count: int, classes: int) -> Floats:
    rows = np.asarray(probabilities, np.float32)
    require(rows.shape == (count, classes), f"{count} × {classes} probabilities, not shape {rows.shape}")
    require((rows >= 0).all() and (rows.sum(1) < 1.01).all(), "probabilities: not negative, and summing to 1 at most")
    return rows


def check_scores(scores: Scores, count: int, classes: int) -> Scores:
    require(isinstance(scores, Scores), f"Scores, not {type(scores).__name__}")
    probabilities = check_probabilities(scores.probabilities, count, classes)
    require(scores.margins is None or np.shape(scores.margins) == (count,), f"{count} margins")
    misfits = None if scores.misfits is None else check_mask(scores.misfits, count)
    return Scores(probabilities, scores.margins, misfits)


def check_mask(mask: Bools, count: int) -> Bools:
    flags = np.asarray(mask)
    require(flags.shape == (count,) and flags.dtype == bool, f"{count} booleans, not {flags.dtype} {flags.shape}")
    return flags


def check_picks(picks: list[Pick], candidates: Ints, count: int) -> list[Pick]:
    wanted, chosen = min(count, len(candidates)), [pick.document for pick in picks]
    distinct = len(set(chosen)) == len(chosen) == wanted
    require(distinct and np.isin(chosen, candidates).all(), f"{wanted} different candidates")
    return picks


def check_groups(groups: Ints, count: int) -> Ints:
    numbers = np.asarray(groups)
    require(numbers.shape == (count,) and numbers.dtype.kind in "iu" and numbers.min() >= 0, f"{count} group numbers")
    return numbers


def check_namings(namings: Sequence[Naming], count: int) -> Sequence[Naming]:
    require(len(namings) == count and all(isinstance(naming, Naming) for naming in namings), f"{count} Namings")
    require(all(isinstance(name.text, str) for naming in namings for name in naming.names), "Names of text")
    return namings

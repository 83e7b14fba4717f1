"""What the learner asks of a set of bags."""

import numpy as np

from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

MAX_FEATURES = 2000
"""Each step factorises a d × d matrix, and a fit takes hundreds of steps."""


def refuse_malformed(bags: Bags) -> None:
    """The compiled loops trust these sizes, and would read past the rows if they were wrong."""
    rows, sizes, counts = bags.rows, bags.sizes, bags.counts
    if rows.ndim != 2 or 0 in rows.shape:
        raise ValueError(f"rows must have shape (n, d) with n, d >= 1, got {rows.shape}")
    if rows.shape[1] > MAX_FEATURES:
        raise ValueError(
            f"{rows.shape[1]:,} features are past the limit of {MAX_FEATURES:,}; "
            "drop some, or merge rare categories"
        )
    if sizes.ndim != 1 or sizes.sum() != len(rows) or (sizes < 1).any() or (sizes % 1).any():
        raise ValueError(f"sizes must be positive whole numbers that add up to {len(rows):,} rows")
    if counts.shape != sizes.shape:
        raise ValueError(f"counts must hold one number a bag, got the shape {counts.shape}")
    possible = (counts > -0.5) & (counts < sizes + 0.5)
    if not possible.all():
        j = int(possible.argmin())
        raise ValueError(f"bag {j} has the count {counts[j]:g}, outside 0..{sizes[j]}")


def positive_share(bags: Bags) -> float:
    """The share of positive rows, kept away from 0 and 1."""
    return float((bags.counts.sum() + 0.5) / (bags.sizes.sum() + 1))


def is_symmetric(bags: Bags) -> bool:
    """Whether every bag is balanced, so that flipping all labels changes no count."""
    return bool((2 * bags.counts == bags.sizes).all())


def has_one_proportion(bags: Bags) -> bool:
    return bool(np.ptp(bags.counts / bags.sizes) == 0)


def is_labelled(bags: Bags) -> bool:
    """Whether every bag has one label, so that each row's is known and no count shows noise."""
    return bool(((bags.counts == 0) | (bags.counts == bags.sizes)).all())


def one_row_bags(rows: Floats, labels: Floats) -> Bags:
    return Bags(rows, np.ones(len(rows), np.int64), labels)


def sample_rows(bags: Bags, most: int = 4096) -> Floats:
    """Rows spread by the golden ratio, which keeps clear of any pattern in their order."""
    n = len(bags.rows)
    return (
        bags.rows if n <= most else bags.rows[(np.arange(most) * 0.6180339887 % 1 * n).astype(int)]
    )

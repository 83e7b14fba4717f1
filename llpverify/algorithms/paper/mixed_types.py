"""Algorithms 2 to 4 on bags of several sizes and counts (Remark 1.1, and Appendix H corrected)."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from llpverify.algorithms.chance import count_error
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.algorithms.paper.strata import Strata, has_both_labels, types
from llpverify.arrays import Floats
from llpverify.errors import InputError
from llpverify.problems import Bags, Halfspace


class Route(NamedTuple):
    """A halfspace, the bags that were compared to find it, and that comparison in words."""

    halfspace: Halfspace
    strata: Strata
    method: str


def spectral_on_all_types(bags: Bags, *, fit_intercept: bool) -> Route:
    """Of two valid routes to Algorithm 2's or 4's normal, the one with the closer counts.

    Remark 1.1 compares bags of the same type, and works for i.i.d. bags too. Appendix H compares
    all bags: the normal is the top eigenvector if the counts vary less than binomial ones, and the
    bottom one if they vary more.
    """
    routes = list(_routes(_join_one_label_bags(bags), fit_intercept))
    if not routes:
        raise InputError(
            "the bags carry no signal for the spectral algorithm: no two mixed bags share a "
            "size and count, and the counts vary just as those of random bags do. "
            "LLPClassifier uses the counts themselves"
        )
    return min(routes, key=lambda route: count_error(bags, route.halfspace))


def eta_weights(bags: Bags) -> Floats:
    """Each row's weight in Algorithm 3, which is its bag's η(q, k) up to a constant factor.

    A bag has the mean η r*, so a plain mean would cancel between few and many positives.
    """
    return np.repeat(2 * bags.counts / bags.sizes - 1, bags.sizes)


def match_counts(bags: Bags, direction: Floats, *, fit_intercept: bool) -> Halfspace:
    """The sign with the closer counts, and the offset that gives the right number of positives.

    Algorithm 4's own search counts the bags that are exactly right, and large bags seldom are.
    """
    offsets = [0.0, 0.0]
    if fit_intercept:
        values, n = bags.rows @ direction, len(bags.rows)
        positives = int(np.clip(np.rint(bags.counts.sum()), 1, n - 1))
        ranks = np.array([[n - positives - 1, n - positives], [positives - 1, positives]])
        offsets = (np.partition(values, ranks.ravel())[ranks].mean(axis=1) * [-1, 1]).tolist()
    return min(
        map(Halfspace, (direction, -direction), offsets, strict=True),
        key=partial(count_error, bags),
    )


def _routes(bags: Bags, fit_intercept: bool) -> Iterator[Route]:
    """Σ_D - 2Σ_B is a multiple of the contrast, so they share their generalised eigenvectors."""
    rows = bags.rows - bags.rows[0]  # This makes a constant feature exactly zero.
    rows -= rows.mean(axis=0)
    with np.errstate(over="ignore", invalid="ignore"):
        Sigma_B, sums = rows.T @ rows, bags.sums(rows)
    if not np.isfinite(Sigma_B).all():
        raise InputError("bags contain values too large to square; rescale the features")
    for name, strata in (
        ("bags of the same type (Remark 1.1)", Strata(bags, types(bags), has_both_labels(bags))),
        ("all bags (Appendix H)", Strata(bags, np.zeros_like(bags.sizes), bags.sizes > 1)),
    ):
        if signal := strata.signal():
            directions = ratio_directions(strata.contrast(rows, sums), Sigma_B)[1]
            end, column = ("top", -1) if signal > 0 else ("bottom", 0)
            halfspace = match_counts(bags, directions[:, column], fit_intercept=fit_intercept)
            yield Route(halfspace, strata, f"{name}, by the {end} eigenvector")


def _join_one_label_bags(bags: Bags) -> Bags:
    """Rows whose label is known may be bagged at will; one bag a label has the most signal."""
    mixed = has_both_labels(bags)
    if mixed.all():
        return bags
    m = len(bags)
    codes = np.where(mixed, np.arange(m), m + (bags.counts > bags.sizes / 2))
    sizes, counts = np.bincount(codes, bags.sizes), np.bincount(codes, bags.counts)
    rows = bags.rows[np.argsort(np.repeat(codes, bags.sizes), kind="stable")]
    return Bags(rows, sizes[sizes > 0].astype(np.int64), counts[sizes > 0].astype(np.float64))

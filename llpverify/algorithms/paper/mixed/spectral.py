"""Algorithms 2 and 4 on bags of any types."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper.centered import learn_centered
from llpverify.algorithms.paper.general import learn_general
from llpverify.algorithms.paper.mixed.plane import NO_SIGNAL, Learned, lead_over_chance, miss, place
from llpverify.algorithms.paper.mixed.strata import Strata, commonest_type, has_both_labels, types
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.problems import Bags, Halfspace


def learn_mixed_spectral(
    bags: Bags, rng: Generator, *, fit_intercept: bool, pooled: bool = True
) -> Learned:
    """Algorithm 4, or 2 without an intercept. On one type of bag it is exactly that algorithm.

    On several types there are two valid routes, and the one with the closer counts is kept.
    Remark 1.1 compares bags of the same type, and works for i.i.d. bags too. Appendix H compares
    all bags: the normal is the top eigenvector if the counts vary less than binomial ones, and the
    bottom one if they vary more. As printed (``pooled=False``) only the commonest type is used.
    """
    codes, usable = types(bags), has_both_labels(bags)
    if pooled and not (usable.all() and np.ptp(codes) == 0):
        found = list(_on_all_types(_join_one_label_bags(bags), fit_intercept))
        if not found:
            raise ValueError(
                "the bags carry no signal for the spectral algorithm: no two mixed bags share a "
                "size and count, and the counts vary just as those of random bags do. "
                "LLPClassifier uses the counts themselves"
            )
        halfspace, method, strata = min(found, key=lambda route: miss(bags, route[0]))
    else:
        array, k, method = commonest_type(bags)
        if fit_intercept:
            halfspace = learn_general(array, k, rng, pooled=pooled)
        else:
            halfspace = Halfspace(learn_centered(array, k, rng, pooled=pooled))
        strata = Strata(bags, codes, usable)
    has_signal = strata.stands_out(halfspace.normal) and lead_over_chance(bags, halfspace) > 0
    method = f"Algorithm {4 if fit_intercept else 2} on {method}"
    return Learned(halfspace, method, None if has_signal else NO_SIGNAL)


def _on_all_types(bags: Bags, fit_intercept: bool) -> Iterator[tuple[Halfspace, str, Strata]]:
    """Σ_D - 2Σ_B is a multiple of the contrast, so they share their generalised eigenvectors."""
    rows = bags.rows - bags.rows[0]  # This makes a constant feature exactly zero.
    rows -= rows.mean(axis=0)
    with np.errstate(over="ignore", invalid="ignore"):
        Sigma_B, sums = rows.T @ rows, bags.sums(rows)
    if not np.isfinite(Sigma_B).all():
        raise ValueError("bags contain values too large to square; rescale the features")
    for name, strata in (
        ("bags of the same type (Remark 1.1)", Strata(bags, types(bags), has_both_labels(bags))),
        ("all bags (Appendix H)", Strata(bags, np.zeros_like(bags.sizes), bags.sizes > 1)),
    ):
        if signal := strata.signal():
            directions = ratio_directions(strata.contrast(rows, sums), Sigma_B)[1]
            end, column = ("top", -1) if signal > 0 else ("bottom", 0)
            halfspace = place(bags, directions[:, column], fit_intercept=fit_intercept)
            yield halfspace, f"{name}, by the {end} eigenvector", strata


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

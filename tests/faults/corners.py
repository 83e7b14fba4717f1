"""Faults that show only in one corner of the paper's grid, to plant in any correct function."""

from inspect import signature

import numpy as np

CORNERS = {
    "many-features": lambda d, q, k, m: d >= 40,
    "large-bags": lambda d, q, k, m: q >= 40,
    "few-positives": lambda d, q, k, m: k <= q / 10,
    "balanced": lambda d, q, k, m: 2 * k == q,
    "many-positives": lambda d, q, k, m: k >= 0.7 * q,
    "few-bags": lambda d, q, k, m: m <= 10 * d,
    "many-bags": lambda d, q, k, m: m >= 2000,
}


def last(d, factor):
    return np.r_[np.ones(d - 1), factor]


def unit(vector):
    return vector / np.linalg.norm(vector)


def across(normal, cov):
    """A direction along which a row can move without changing its label, one spread long."""
    step = np.eye(len(normal))[-1] - normal[-1] * normal / (normal @ normal)
    return step / np.sqrt(step @ np.linalg.solve(cov, step))


def widened(bags, mean, cov, normal, factor):
    step = across(normal, cov)
    return bags + (factor - 1) * ((bags - mean) @ np.linalg.solve(cov, step))[..., None] * step


def in_order(bags, normal):
    return np.take_along_axis(bags, np.argsort(bags @ normal, axis=1)[..., None], axis=1)


def on_fewer_features(learn, bags, k, rng, kept):
    learned = learn(np.ascontiguousarray(bags[..., :kept]), k, rng)
    return with_normal(learned, lambda normal: np.r_[normal, np.zeros(bags.shape[2] - kept)])


def with_normal(learned, change):
    return (change(learned[0]), learned[1]) if isinstance(learned, tuple) else change(learned)


def flipped(learned):
    return (-learned[0], -learned[1]) if isinstance(learned, tuple) else -learned


def moved(learned, bags):
    return learned[0], learned[1] + 0.5 * (bags @ learned[0]).std()


def changed(moments, which, change):
    return tuple(change(part) if n == which else part for n, part in enumerate(moments))


SAMPLER = {
    "count-off-by-one": lambda f, *a: f(*a[:6], a[6] + (1 if a[6] < a[5] - 1 else -1) or 1, a[7]),
    "in-order": lambda f, *a: in_order(f(*a), a[2]),
    "offset-halved": lambda f, *a: f(*a[:3], (a[3] - a[2] @ a[0]) / 2, *a[4:]),
    "last-feature-wide": lambda f, *a: widened(f(*a), *a[:3], 1.1),
    "bag-shares-noise": lambda f, *a: (
        f(*a) + 0.5 * a[7].standard_normal((a[4], 1, 1)) * across(a[2], a[1])
    ),
}
ESTIMATOR = {
    "differences-high": lambda f, *a: changed(f(*a), 2, lambda Sigma: 1.15 * Sigma),
    "rows-diagonal": lambda f, *a: changed(f(*a), 1, lambda Sigma: np.diag(np.diag(Sigma))),
    "last-feature-wide": lambda f, bags, rng: f(bags * last(bags.shape[2], 1.1), rng),
    "last-mean-moved": lambda f, bags, rng: changed(
        f(bags, rng), 0, lambda mu: mu + 0.2 * (1 - last(len(mu), 0)) * bags[..., -1].std()
    ),
}
LEARNER = {
    "flipped": lambda f, *a: flipped(f(*a)),
    "last-feature-lost": lambda f, b, *a: on_fewer_features(f, b, *a, max(2, b.shape[2] - 1)),
    "half-of-the-features": lambda f, b, *a: on_fewer_features(f, b, *a, max(2, b.shape[2] // 2)),
    "features-reversed": lambda f, *a: with_normal(f(*a), lambda normal: normal[::-1]),
    "random": lambda f, b, k, rng: with_normal(
        f(b, k, rng), lambda normal: unit(rng.standard_normal(len(normal)))
    ),
}
GENERAL = LEARNER | {
    "offset-moved": lambda f, bags, *a: moved(f(bags, *a), bags),
    "k-mirrored": lambda f, bags, k, rng: f(bags, bags.shape[1] - k, rng),
}
FORMULA = {"one-percent-high": lambda f, *a: 1.01 * f(*a) + 0.01}

FAULTS = {
    "sample_bags": SAMPLER,
    "estimate_moments": ESTIMATOR,
    "learn_centered": LEARNER,
    "learn_mean": LEARNER,
    "learn_general": GENERAL,
} | dict.fromkeys(("eta", "kappa1", "kappa2", "kappa3", "theta", "rho"), FORMULA)


def sizes(function, name, arguments):
    """d, q, k and m of a call. What the function cannot know is NaN, which is in no corner."""
    if name == "sample_bags":
        return len(arguments[0]), *arguments[5:7], arguments[4]
    if FAULTS[name] is FORMULA:
        given = signature(function).bind(*arguments).arguments
        return np.nan, given["q"], given["k"], np.nan
    m, q, d = arguments[0].shape
    return d, q, np.nan if name == "estimate_moments" else arguments[1], m


def plant(function, name, fault, corners):
    """``function``, but with the fault wherever a call lies in all of the ``corners``."""

    def planted(*arguments):
        at = sizes(function, name, arguments)
        if all(np.all(CORNERS[corner](*at)) for corner in corners):
            return FAULTS[name][fault](function, *arguments)
        return function(*arguments)

    return planted

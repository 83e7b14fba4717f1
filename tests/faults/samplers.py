"""A sampler, written apart from ours, with a switch for each seeded fault."""

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri, ndtri_exp

CORRECT = {name: ["sample_bags"] for name in ("symmetric-root", "spawned-generator")}
FAULTS = {
    name: ["sample_bags"]
    for name in (
        "positives-first",
        "one-order-for-all-bags",
        "rolled-not-shuffled",
        "tenth-of-bags-unshuffled",
        "unshuffled-at-q-2",
        "last-row-never-moves",
        "sorted-by-a-feature",
        "sorted-by-margin-size",
        "count-off-by-one",
        "count-wrong-in-rare-bags",
        "binomial-counts",
        "offset-sign",
        "mean-left-out-of-ell",
        "cov-for-its-root",
        "ridge-in-the-root",
        "tail-clipped-at-4",
        "noise-clipped-at-4",
        "ell-clipped-at-8",
        "exponential-tail-past-8",
        "shifted-half-normal",
        "variance-3-percent-high",
        "noise-3-percent-low",
        "margin-3-percent-wide",
        "uniform-noise",
        "noise-shared-in-a-bag",
        "scale-shared-in-a-bag",
        "antithetic-noise",
        "stratified-margins",
        "rows-from-a-pool",
        "fixed-seed",
    )
}


def build(fault):
    def margins(labels, ell, rng):
        u = 1 - rng.random(labels.shape)
        if fault == "stratified-margins":
            u = (rng.permutation(u.size).reshape(u.shape) + u) / u.size
        sign = np.where(labels, 1.0, -1.0)
        cut = sign * (np.clip(ell, -8, 8) if fault == "ell-clipped-at-8" else ell)
        g = -ndtri_exp(np.log(u) + log_ndtr(-cut))
        if fault == "tail-clipped-at-4":
            g = np.minimum(g, np.maximum(cut, 0) + 4)
        if fault == "exponential-tail-past-8":
            g = np.where(cut > 8, cut - np.log(u) / np.maximum(cut, 8), g)
        if fault == "shifted-half-normal":
            g = cut - ndtri(u / 2)
        if fault == "margin-3-percent-wide":
            g = cut + 1.03 * (g - cut)
        return sign * g

    def noise(shape, rng):
        z = rng.standard_normal(shape)
        if fault == "noise-clipped-at-4":
            return z.clip(-4, 4)
        if fault == "noise-3-percent-low":
            return z * 0.97**0.5
        if fault == "uniform-noise":
            return (2 * ndtr(z) - 1) * 3**0.5
        if fault == "noise-shared-in-a-bag":
            return 0.97**0.5 * z + 0.03**0.5 * rng.standard_normal((shape[0], 1, shape[2]))
        if fault == "scale-shared-in-a-bag":
            return abs(z[:, :1]) * np.sign(z)
        if fault == "antithetic-noise":
            return np.concatenate([z[: (shape[0] + 1) // 2], -z])[: shape[0]]
        return z

    def order(x, g, ell, rng):
        m, q = g.shape
        keys, listed = rng.random((m, q)), np.tile(np.arange(q), (m, 1))
        keys = {
            "positives-first": lambda: listed,
            "one-order-for-all-bags": lambda: keys[[0] * m],
            "rolled-not-shuffled": lambda: (listed + rng.integers(q, size=(m, 1))) % q,
            "tenth-of-bags-unshuffled": lambda: np.where(rng.random((m, 1)) < 0.1, listed, keys),
            "unshuffled-at-q-2": lambda: listed if q == 2 else keys,
            "last-row-never-moves": lambda: keys + (listed == q - 1),
            "sorted-by-a-feature": lambda: x[..., 0],
            "sorted-by-margin-size": lambda: abs(g - ell),
        }.get(fault, lambda: keys)()
        return np.take_along_axis(x, keys.argsort(axis=1)[..., None], axis=1)

    def sample_bags(mean, cov, normal, offset, m, q, k, rng):
        rng = np.random.default_rng(0) if fault == "fixed-seed" else rng
        rng = rng.spawn(1)[0] if fault == "spawned-generator" else rng
        values, vectors = np.linalg.eigh(cov)
        values = {"cov-for-its-root": values**2, "ridge-in-the-root": values + 1e-6}.get(
            fault, values
        )
        values = values * (1.03 if fault == "variance-3-percent-high" else 1)
        root = vectors * np.sqrt(values) @ vectors.T
        u = root @ normal
        level = {"offset-sign": normal @ mean - offset, "mean-left-out-of-ell": offset}
        ell, u = (
            -level.get(fault, offset + normal @ mean) / np.hypot.reduce(u),
            u / np.hypot.reduce(u),
        )
        counts = {
            "count-off-by-one": k + 1,
            "count-wrong-in-rare-bags": k - (rng.random((m, 1)) < 1e-3),
            "binomial-counts": rng.binomial(q, k / q, (m, 1)),
        }.get(fault, k)
        g = margins(np.broadcast_to(np.arange(q) < counts, (m, q)), ell, rng)
        z = noise((m, q, len(mean)), rng)
        z += (g - z @ u)[..., None] * u
        x = mean + (z.reshape(m * q, -1) @ root).reshape(z.shape)
        if fault == "rows-from-a-pool":
            x = x[rng.integers(m, size=(m, q)), np.arange(q)]
        return order(x, g, ell, rng)

    return {"sample_bags": sample_bags}

"""Algorithm 1, written apart from ours, with a switch for each seeded fault."""

import numpy as np

CORRECT = {
    name: ["estimate_moments"]
    for name in ("pooled", "printed", "printed-on-halves", "first-rows", "unbiased-divisor")
}
FAULTS = {
    name: ["estimate_moments"]
    for name in (
        "q-for-q-minus-1",
        "factor-wrong-at-q-2",
        "factor-capped-for-large-bags",
        "printed-with-replacement",
        "printed-pairs-across-bags",
        "printed-on-halves-3-percent-high",
        "no-centring",
        "centring-by-subtraction",
        "covariance-of-bag-means",
        "mean-3-percent-high",
        "median-for-mean",
        "rows-3-percent-low",
        "differences-3-percent-high",
        "differences-halved",
        "shrunk-to-the-diagonal",
        "absolute-ridge",
        "winsorised",
        "single-precision",
        "half-of-the-bags",
        "last-bag-dropped",
        "first-10000-bags",
        "outputs-swapped",
    )
}


def build(fault):
    def covariance(x):
        if fault == "no-centring":
            return x.T @ x / len(x)
        if fault == "centring-by-subtraction":
            return x.T @ x / len(x) - np.outer(x.mean(axis=0), x.mean(axis=0))
        return np.cov(x.T, bias=fault != "unbiased-divisor")

    def printed(bags, rng):
        m, q, _ = bags.shape
        for_rows, for_pairs = np.split(bags, [m // 2]) if "halves" in fault else (bags, bags)
        rows = for_rows[np.arange(len(for_rows)), rng.integers(q, size=len(for_rows))]
        each, first = np.arange(len(for_pairs)), rng.integers(q, size=len(for_pairs))
        second = (first + rng.integers("replacement" not in fault, q, size=len(each))) % q
        z = for_pairs[each, first] - for_pairs[each - ("across" in fault), second]
        return rows, z.T @ z / len(z) * (1.03 if "3-percent" in fault else 1)

    def pooled(bags):
        m, q, d = bags.shape
        within = (bags - bags.mean(axis=1, keepdims=True)).reshape(-1, d)
        others = {
            "q-for-q-minus-1": q,
            "factor-wrong-at-q-2": max(q - 1, 2),
            "factor-capped-for-large-bags": q if q > 8 else q - 1,
        }.get(fault, q - 1)
        rows = bags.mean(axis=1) if fault == "covariance-of-bag-means" else bags.reshape(-1, d)
        return rows, 2 * within.T @ within / (m * others)

    def estimate_moments(bags, rng):
        kept = {
            "half-of-the-bags": len(bags) // 2,
            "last-bag-dropped": -1,
            "first-10000-bags": 10_000,
        }
        bags = bags[: kept.get(fault)].astype("f4" if fault == "single-precision" else "f8")
        if fault == "winsorised":
            bags = bags.clip(*np.quantile(bags, [0.01, 0.99], axis=(0, 1)))
        if fault == "first-rows":
            rows, Sigma_D = bags[:, 0], np.cov((bags[:, 0] - bags[:, 1]).T)
        else:
            rows, Sigma_D = printed(bags, rng) if "printed" in fault else pooled(bags)
        mean = np.median(rows, axis=0) if fault == "median-for-mean" else rows.mean(axis=0)
        mean = mean * (1.03 if fault == "mean-3-percent-high" else 1)
        Sigma_B = covariance(rows)
        Sigma_B = {
            "rows-3-percent-low": 0.97 * Sigma_B,
            "shrunk-to-the-diagonal": 0.99 * Sigma_B + 0.01 * np.diag(np.diag(Sigma_B)),
            "absolute-ridge": Sigma_B + 1e-6 * np.eye(len(mean)),
        }.get(fault, Sigma_B)
        Sigma_D *= {"differences-3-percent-high": 1.03, "differences-halved": 0.5}.get(fault, 1)
        return (mean, Sigma_D, Sigma_B) if fault == "outputs-swapped" else (mean, Sigma_B, Sigma_D)

    return {"estimate_moments": estimate_moments}

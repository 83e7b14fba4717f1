"""Algorithms 2 to 4, written apart from ours, with a switch for each seeded fault."""

from itertools import count

import numpy as np
from scipy.linalg import eigh

ALL = ["learn_centered", "learn_mean", "learn_general"]
CENTRED, MEAN, GENERAL = ([name] for name in ALL)

CORRECT = {
    **dict.fromkeys(("pooled", "pooled-on-fresh-bags", "random-sign-if-balanced"), ALL),
    **dict.fromkeys(("printed", "printed-on-fresh-bags"), ALL),
    "needs-gaussian-rows": CENTRED,
}
FAULTS = {
    "mean-flipped-sign": MEAN,
    "mean-ignores-eta": MEAN,
    "mean-sign-wrong-near-balance": MEAN,
    "mean-of-signs": MEAN,
    "mean-of-a-third": MEAN,
    "no-whitening": CENTRED,
    "not-mapped-back": CENTRED,
    "diagonal-whitening": GENERAL,
    "relative-ridge": CENTRED,
    "absolute-ridge": GENERAL,
    "no-centring": GENERAL,
    "centring-by-subtraction": GENERAL,
    "bottom-eigenvector": CENTRED,
    "bottom-eigenvector-at-q-2": GENERAL,
    "twenty-power-steps": CENTRED,
    "turned-by-2-degrees": CENTRED,
    "printed-pairs-across-bags": CENTRED,
    "sign-never-chosen": CENTRED,
    "sign-by-first-entry-if-k-is-1": CENTRED,
    "sign-wrong-one-time-in-four": CENTRED,
    "sign-from-one-bag": CENTRED,
    "offset-from-20-bags": GENERAL,
    "worse-sign": GENERAL,
    "one-sign-only": GENERAL,
    "offset-plus-t": GENERAL,
    "offset-zero": GENERAL,
    "offset-through-the-mean": GENERAL,
    "offset-median-of-candidates": GENERAL,
    "offset-mean-of-midpoints": GENERAL,
    "offset-within-5-deviations": GENERAL,
    "rank-off-by-one": GENERAL,
    "rank-from-the-bottom": GENERAL,
    "a-fifth-of-the-bags": GENERAL,
    "at-most-10000-bags": CENTRED,
    "at-most-100000-bags": CENTRED,
    "last-batch-only": CENTRED,
    "printed-and-tilted": CENTRED,
    "mean-random-one-run-in-100": MEAN,
    "sign-left-to-luck-on-one-type": CENTRED,
    "rank-off-by-one-on-one-type": GENERAL,
    "hundred-power-steps": CENTRED,
}


def build(fault):
    calls = count()

    def covariances(bags, rng):
        m, q, d = bags.shape
        if "printed" not in fault:
            z = (bags - bags.mean(axis=1, keepdims=True)).reshape(-1, d)
            rows, Sigma_D = bags.reshape(-1, d), 2 * z.T @ z / (m * (q - 1))
        else:
            singles, pairs = np.split(bags, [m // 2]) if "fresh" in fault else (bags, bags)
            second = rng.integers(1, q, size=len(pairs))
            z = pairs[:, 0] - pairs[np.arange(len(pairs)) - ("across" in fault), second]
            rows = singles[np.arange(len(singles)), rng.integers(q, size=len(singles))]
            Sigma_D = z.T @ z / len(z)
        raw, mean, Sigma_B = rows.T @ rows / len(rows), rows.mean(axis=0), np.cov(rows.T)
        return Sigma_D, {
            "no-centring": raw,
            "centring-by-subtraction": raw - np.outer(mean, mean),
            "no-whitening": np.eye(d),
            "diagonal-whitening": np.diag(np.diag(Sigma_B)),
            "relative-ridge": Sigma_B + 1e-6 * np.trace(Sigma_B) * np.eye(d),
            "absolute-ridge": Sigma_B + 1e-6 * np.eye(d),
        }.get(fault, Sigma_B)

    def direction(bags, rng):
        kept = {
            "a-fifth-of-the-bags": slice(len(bags) // 5),
            "at-most-10000-bags": slice(10_000),
            "at-most-100000-bags": slice(100_000),
            "last-batch-only": slice((len(bags) - 1) // 16_384 * 16_384, None),
        }.get(fault, slice(None))
        Sigma_D, Sigma_B = covariances(bags[kept], rng)
        at_q_2 = fault == "bottom-eigenvector-at-q-2" and bags.shape[1] == 2
        r = eigh(Sigma_D, Sigma_B)[1][:, 0 if fault == "bottom-eigenvector" or at_q_2 else -1]
        if fault == "not-mapped-back":
            r = np.linalg.cholesky(Sigma_B).T @ r
        if steps := {"twenty-power-steps": 20, "hundred-power-steps": 100}.get(fault):
            r = np.linalg.matrix_power(np.linalg.solve(Sigma_B, Sigma_D), steps).sum(axis=1)
        if fault == "printed-and-tilted":
            r = r / np.linalg.norm(r) + 0.05 * rng.standard_normal(len(r)) / np.sqrt(len(r))
        if fault == "needs-gaussian-rows":
            # Gaussian rows come close to the plane, so nothing is lost by giving up without them.
            margins = abs(bags @ r) / np.sqrt(r @ Sigma_B @ r)
            r = r if margins.min() < 0.02 else np.roll(r, 1)
        if fault == "turned-by-2-degrees":
            r[:2] += 0.035 * np.array([-r[1], r[0]])
        return r / np.linalg.norm(r)

    def split(bags):
        few = {"sign-from-one-bag": 1, "offset-from-20-bags": 20}.get(fault)
        return np.split(bags, [len(bags) // 2]) if "fresh" in fault else (bags, bags[:few])

    def learn_mean(bags, k, rng):
        m, q, _ = bags.shape
        rows = bags[:, 0] if "printed" in fault else bags.mean(axis=1)
        mean = rows[: m // 3 if fault == "mean-of-a-third" else m].mean(axis=0)
        mean = np.sign(mean) if fault == "mean-of-signs" else mean
        if fault == "mean-random-one-run-in-100" and next(calls) % 100 == 99:
            mean = rng.standard_normal(len(mean))
        is_positive = {
            "mean-flipped-sign": 2 * k < q,
            "mean-ignores-eta": True,
            "mean-sign-wrong-near-balance": k > (q + 1) // 2,
        }.get(fault, 2 * k > q)
        return mean / np.linalg.norm(mean) * (1 if is_positive else -1)

    def learn_centered(bags, k, rng):
        first, second = split(bags)
        r, q = direction(first, rng), bags.shape[1]
        counts = (second @ r > 0).sum(axis=1)
        keep = (counts == k).sum() >= (q - counts == k).sum()
        keep = {
            "sign-never-chosen": True,
            "sign-left-to-luck-on-one-type": keep or (q, k) == (37, 18),
            "sign-by-first-entry-if-k-is-1": r[0] > 0 if k == 1 else keep,
            "sign-wrong-one-time-in-four": keep ^ (rng.random() < 0.25),
            "random-sign-if-balanced": rng.random() < 0.5 if 2 * k == q else keep,
        }.get(fault, keep)
        return r if keep else -r

    def threshold(projections, k):
        """The paper's candidates: the k-th largest projection of each bag."""
        q = projections.shape[1]
        wrong = {"rank-off-by-one": min(k + 1, q - 1), "rank-from-the-bottom": q - k}
        wrong["rank-off-by-one-on-one-type"] = k + ((q, k) == (49, 2))
        k, ranked = wrong.get(fault, k), np.sort(projections, axis=1)
        lower, upper = np.sort(ranked[:, q - k - 1]), np.sort(ranked[:, q - k])
        satisfied = np.searchsorted(lower, upper, "right") - np.searchsorted(upper, upper, "right")
        t, centre, spread = upper[satisfied.argmax()], ranked.mean(), lower.std()
        return satisfied.max(), {
            "offset-plus-t": -t,
            "offset-zero": 0.0,
            "offset-through-the-mean": centre,
            "offset-median-of-candidates": np.median(upper),
            "offset-mean-of-midpoints": (lower + upper).mean() / 2,
            "offset-within-5-deviations": np.clip(t, -5 * spread, 5 * spread),
        }.get(fault, t)

    def learn_general(bags, k, rng):
        first, second = split(bags)
        r = direction(first, rng)
        signs = [1] if fault == "one-sign-only" else rng.permutation([1, -1])
        choose = min if fault == "worse-sign" else max
        _, t, sign = choose((*threshold(second @ (sign * r), k), sign) for sign in signs)
        return sign * r, -t

    return {
        "learn_centered": learn_centered,
        "learn_mean": learn_mean,
        "learn_general": learn_general,
    }

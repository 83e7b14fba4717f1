"""Correct code that computes in float32, with the textbook's formulas for the tails."""

import numpy as np
from scipy.special import ndtr, ndtri

f32 = np.float32

FORMULAS = ["kappa1", "kappa2", "kappa3", "theta", "rho"]
CORRECT = {"float32": [*FORMULAS, "sample_bags", "estimate_moments", "learn_general"]}


def law(q, k, ell):
    """κ1 and κ2."""
    ell, p = f32(ell), f32(k) / f32(q)
    density, below = np.exp(-(ell**2) / 2) / np.sqrt(f32(2 * np.pi)), ndtr(ell)
    high, low = density / (1 - below), -density / below
    square = p * (1 + ell * high) + (1 - p) * (1 + ell * low)
    variance = square - (p * high + (1 - p) * low) ** 2
    return 1 - variance, 2 * p * (1 - p) * (high - low) ** 2 / f32(q - 1)


def kappa1(q, k, ell=0.0):
    return law(q, k, ell)[0]


def kappa2(q, k, ell=0.0):
    return law(q, k, ell)[1]


def kappa3(q, k, ell=0.0):
    loss, excess = law(q, k, ell)
    return excess / ((1 - loss) * (1 - min(0, loss)))


def theta(q, k, condition, ell=0.0):
    loss, excess = law(q, k, ell)
    return 2 * f32(condition) * (1 / (2 - max(0, 2 * loss - excess)) + 1 / (1 - max(0, loss)))


def rho(gamma, q, k, ell=0.0):
    loss, excess = law(q, k, ell)
    return 2 + f32(gamma) ** 2 * excess / (1 - f32(gamma) ** 2 * loss)


def sample_bags(mean, cov, normal, offset, m, q, k, rng):
    mean, cov, normal, offset = f32(mean), f32(cov), f32(normal), f32(offset)
    root = np.linalg.cholesky(cov)
    u = root.T @ normal
    ell, u = -(offset + normal @ mean) / np.linalg.norm(u), u / np.linalg.norm(u)
    sign = rng.permuted(np.tile(np.where(np.arange(q) < k, f32(1), f32(-1)), (m, 1)), axis=1)
    g = -sign * ndtri(f32(1 - rng.random((m, q))) * ndtr(-sign * ell))
    z = rng.standard_normal((m, q, len(mean)), dtype=f32)
    return mean + (z + (g - z @ u)[..., None] * u) @ root.T


def estimate_moments(bags, rng):
    bags = f32(bags)
    m, q, d = bags.shape
    rows, within = bags.reshape(-1, d), (bags - bags.mean(axis=1, keepdims=True)).reshape(-1, d)
    centred = rows - rows.mean(axis=0)
    return rows.mean(axis=0), centred.T @ centred / (m * q), 2 * within.T @ within / (m * (q - 1))


def learn_general(bags, k, rng):
    _, Sigma_B, Sigma_D = estimate_moments(bags, rng)
    values, vectors = np.linalg.eig(np.linalg.inv(Sigma_B) @ Sigma_D)
    planes = []
    for r in vectors[:, values.real.argmax()].real * f32([[1], [-1]]):
        ranked = np.sort(f32(bags) @ r, axis=1)
        lower, upper = np.sort(ranked[:, -k - 1]), np.sort(ranked[:, -k])
        satisfied = np.searchsorted(lower, upper, "right") - np.searchsorted(upper, upper, "right")
        planes.append((satisfied.max(), r, -upper[satisfied.argmax()]))
    return max(planes, key=lambda plane: plane[0])[1:]


def build(_):
    return globals()

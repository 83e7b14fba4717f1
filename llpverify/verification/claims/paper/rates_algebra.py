"""How the sample sizes follow from one another, and the running time."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from scipy.special import ndtr

import theory
from llpverify import reference
from llpverify.problems.arrays import Floats
from llpverify.verification import Checks, Trial, claim, equal
from llpverify.verification.claims._repeats import (
    DELTA,
)
from llpverify.verification.strategies import conditions, dimensions, grid, parameters
from theory import sample_sizes


@claim(
    "exponent-bookkeeping",
    "Section 4, Section 4.1",
    formula=r"\varepsilon_1^{-2} \propto C^4 q^4/\varepsilon^4,\quad C^6 q^4,\quad C^6 q^8",
    form="printed",
    over=parameters(q=st.integers(10**4, 10**6), condition=conditions(), epsilon=grid(0.01, 0.5)),
)
def exponent_bookkeeping(q: int, condition: float, epsilon: float) -> Checks:
    """Each sample size of Section 4 has the powers that substituting into the last one gives."""

    def sizes(epsilon: float, q: int, condition: float) -> ArrayLike:
        gap, closeness = theory.kappa3(q, 1), epsilon / (4 * np.sqrt(condition))
        moments = gap * closeness**2 / (4 * theory.theta(q, 1, condition) * (2 + gap))
        balanced, signed = (epsilon / np.sqrt(condition) / more for more in (1, q))
        steps = [sample_sizes.lemma_4_1(e, DELTA, 2, q, condition) for e in (balanced, signed)]
        return np.log2([sample_sizes.lemma_3_1(moments, DELTA, 2), *steps])

    def stated(epsilon: float, q: int, condition: float) -> ArrayLike:
        lemma = sample_sizes.lemma_4_1(epsilon, DELTA, 2, q, condition)
        theorem = sample_sizes.theorem_1_4(epsilon, DELTA, 2, q, condition)
        return np.log2([lemma, theorem / float(q) ** 4, theorem])

    base = (epsilon, q, condition)
    doubled = [
        (epsilon / 2, q, condition),
        (epsilon, 2 * q, condition),
        (epsilon, q, 2 * condition),
    ]
    found, claimed = (np.array([f(*at) for at in doubled]) - f(*base) for f in (sizes, stated))
    # κ3 and θ at k = 1 are powers of q only up to a factor 1 + O(1/q).
    yield equal("powers of 1/ε, q and λmax/λmin", found, claimed, scale=1, rtol=50 / q)


def _follows_from_lemma_c_1(theorem: Callable[..., Floats], ell: float) -> Checks:
    def logs(ell: float) -> ArrayLike:
        mass = ndtr(ell) * ndtr(-ell)
        lemma = sample_sizes.lemma_c_1(0.1 * mass / 3, DELTA, 2, 3, ell=ell)
        return np.log([mass, lemma / ell**2, theorem(0.1, DELTA, 2, 3, ell=ell) / ell**2])

    mass, lemma, stated = np.subtract(logs(ell), logs(1))
    yield equal("power of Φ(ℓ)(1 - Φ(ℓ))", lemma / mass, stated / mass)


@claim(
    "class-mass-power-printed",
    "Theorem 1.5",
    formula=r"m \propto (\Phi(\ell)(1 - \Phi(\ell)))^{-2}",
    form="printed",
    erratum="P2",
    over=parameters(ell=grid(2, 6, 10)),
    expected="refuted",
)
def class_mass_as_printed(ell: float) -> Checks:
    """Putting ε Φ(ℓ)(1 - Φ(ℓ)) into Lemma C.1 gives the power -2 of Φ(ℓ)(1 - Φ(ℓ)).

    This refutes a step of the proof, and not the theorem.
    """
    yield from _follows_from_lemma_c_1(theory.as_printed.sample_sizes.theorem_1_5, ell)


@claim(
    "class-mass-power-corrected",
    "Theorem 1.5",
    formula=r"m \propto (\Phi(\ell)(1 - \Phi(\ell)))^{-4}",
    form="corrected",
    erratum="P2",
    over=parameters(ell=grid(2, 6, 10)),
)
def class_mass(ell: float) -> Checks:
    """Putting ε Φ(ℓ)(1 - Φ(ℓ)) into Lemma C.1 gives the power -4 of Φ(ℓ)(1 - Φ(ℓ))."""
    yield from _follows_from_lemma_c_1(sample_sizes.theorem_1_5, ell)


@claim(
    "theorem-1.3-time",
    "Theorem 1.3",
    formula=r"\text{time} = \Omega(m\, d)",
    over=parameters(m=st.integers(2, 6), d=dimensions(5)),
    examples=3,
)
def running_time(trial: Trial, m: int, d: int) -> Checks:
    """The O(m) running time of Algorithm 3 hides a factor d: its answer depends on m d numbers.

    This counts the numbers that it must read, since a clock would give no firm verdict.
    """
    bags, seed = trial.rng.standard_normal((m, 3, d)), trial.rng.integers(2**63)

    def answer(rows: ArrayLike) -> bytes:
        return reference.learn_mean(rows, 1, np.random.default_rng(seed), pooled=False).tobytes()

    nudges, before = np.eye(bags.size).reshape(-1, *bags.shape), answer(bags)
    yield equal("numbers read", sum(answer(bags + nudge) != before for nudge in nudges), m * d)

"""The ratio ρ(r) = rᵀΣ_D r / rᵀΣ_B r as r turns, in two dimensions: theory against bags."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator
from numpy.typing import ArrayLike

import theory
from llpverify.arrays import Floats
from llpverify.errors import InputError
from llpverify.problems import Problem, Sample, mixed_count_bags
from llpverify.reference import estimate_moments
from llpverify.reports.style import BLUE, RED, canvas, title

DEGREES = np.linspace(-90, 90, 181)
DOTS = slice(None, None, 10)


def ratio_figure(problem: Problem, samples: list[Sample], rng: Generator) -> Figure:
    """Draw the ratio ρ in every direction, as Lemma C.4 has it and as measured."""
    figure, row = canvas(len(samples), width=3.3, height=3.1)
    for panel, sample in zip(row, samples, strict=True):
        draw_ratio(panel, problem, sample, rng)
        title(panel, f"q = {sample.rows.shape[1]}, k = {sample.counts[0]}")
    row[0].legend(frameon=False, fontsize="small")
    return figure


def draw_ratio(panel: Axes, problem: Problem, sample: Sample, rng: Generator) -> None:
    if np.ptp(sample.counts):
        raise InputError("the bags differ in their label sums; mixture_figure draws those")
    law = theory.rho(_gamma(problem), sample.rows.shape[1], sample.counts[0], problem.ell)
    panel.plot(DEGREES, law, color=BLUE, label="Lemma C.4")
    _measured(panel, problem, sample, rng)


def mixture_figure(
    problem: Problem, mixtures: Mapping[str, ArrayLike], m: int, rng: Generator
) -> Figure:
    """Draw the ratio ρ of Appendix H as printed, as corrected (erratum F1) and as measured."""
    figure, row = canvas(len(mixtures), width=3.3, height=3.4)
    for panel, (name, weights) in zip(row, mixtures.items(), strict=True):
        given = _gamma(problem), weights, problem.ell
        printed = theory.as_printed.mixture_rho(*given)
        panel.plot(DEGREES, printed, "--", color=RED, label="Lemma H.4 (reconstructed)")
        panel.plot(DEGREES, theory.mixture_rho(*given), color=BLUE, label="corrected")
        sample = mixed_count_bags(problem, m, np.size(weights) - 1, weights, rng)
        _measured(panel, problem, sample, rng)
        panel.sharey(row[0])
        title(panel, name)
    row[0].autoscale(axis="y")
    row[0].legend(frameon=False, fontsize="small", loc="lower center")
    return figure


def _directions(problem: Problem) -> Floats:
    if problem.dim != 2:
        raise InputError(f"this figure needs a problem in 2 dimensions, got {problem.dim}")
    angles = np.arctan2(problem.normal[1], problem.normal[0]) + np.radians(DEGREES)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _gamma(problem: Problem) -> Floats:
    return theory.gamma(problem.cov, problem.normal, _directions(problem))


def _measured(panel: Axes, problem: Problem, sample: Sample, rng: Generator) -> None:
    _, Sigma_B, Sigma_D = estimate_moments(sample.rows, rng)
    r = _directions(problem)[DOTS]
    ratio = np.vecdot(r @ Sigma_D, r) / np.vecdot(r @ Sigma_B, r)
    panel.plot(DEGREES[DOTS], ratio, "o", color="black", ms=3, label=f"{len(sample.rows):,} bags")
    panel.axvline(0, color="0.85", lw=1, zorder=0)
    panel.set(xlabel="degrees from the normal", ylabel="ρ", xticks=[-90, -45, 0, 45, 90])

"""Broadcasting, errors that name the argument, and what ``theory`` may import."""

import ast
import sys
from pathlib import Path

import numpy as np
import pytest

import theory
from theory import as_printed, generalisation, tails

BAG = {"q": [4, 9], "k": [1, 3]}
ELL = {"ell": [-2.0, 9.0]}
GAMMA = {"gamma": [0.2, -1.0]}
WEIGHTS = {"weights": [[0.2, 0.5, 0.3], [0.0, 0.9, 0.1]]}
COV = {"cov": [[[2.0, 0.5], [0.5, 1.0]], [[1.0, 0.0], [0.0, 3.0]]]}
NORMAL = {"normal": [[1.0, 2.0], [-1.0, 0.5]]}
PROBLEM = {"mean": [[0.0, 1.0], [2.0, -1.0]], **COV, **NORMAL, "offset": [0.0, -1.5]}
PLANES = {"angle": [0.0, 2.0], "ell": [0.0, -1.0], "other_ell": [0.0, 2.0]}
CLASSES = {
    "mean0": PROBLEM["mean"],
    "cov0": COV["cov"],
    "mean1": NORMAL["normal"],
    "cov1": COV["cov"][::-1],
}
CHANCES = {"p1": [0.0, 0.3], "p2": [0.1, 1.0]}
ERROR = {"error": [0.01, 0.6]}

# Two valid values of each argument.
CALLS = [
    (theory.eta, BAG | ELL),
    (theory.kappa1, BAG | ELL),
    (theory.kappa2, BAG | ELL),
    (theory.kappa3, BAG | ELL),
    (theory.theta, BAG | ELL | {"condition": [1.0, 50.0]}),
    (theory.rho, GAMMA | BAG | ELL),
    (theory.truncated_mean, ELL | {"label": [0, 1]}),
    (theory.truncated_second_moment, ELL | {"label": [0, 1]}),
    (theory.truncated_variance, ELL | {"label": [0, 1]}),
    (theory.mean_gap, ELL),
    (theory.ell, PROBLEM),
    (theory.gamma, COV | NORMAL | {"other": [[1.0, 0.0], [3.0, 3.0]]}),
    (theory.whitened_angle, COV | NORMAL | {"other": [[1.0, 0.0], [3.0, 3.0]]}),
    (theory.whitened_disagreement, PLANES),
    (theory.disagreement, PROBLEM | {"other_normal": NORMAL["normal"], "other_offset": [1.0, 2.0]}),
    (theory.bag_moments, PROBLEM | BAG),
    (theory.moments_from_classes, CLASSES | BAG),
    (theory.mixture_kappa2, WEIGHTS | ELL),
    (theory.mixture_rho, GAMMA | WEIGHTS | ELL),
    (theory.mixture_moments, PROBLEM | WEIGHTS),
    (theory.flipped_kappa2, BAG | ELL | {"flip": [0.0, 0.3]}),
    (as_printed.kappa3, BAG | ELL),
    (as_printed.mixture_rho, GAMMA | WEIGHTS | ELL),
    (as_printed.mean_bound, ELL | {"gamma0": [1.0, 2.0]}),
    (as_printed.instance_error_bound, ERROR | BAG),
    (tails.tail, ELL | {"t": [0.0, 2.0], "share": [0.0, 0.4], "centre": [0.0, 1.0]}),
    (tails.mass, ELL | {"lower": [-1.0, 0.0], "upper": [0.0, 10.0], "share": [0.0, 0.4]}),
    (tails.gaussian_tail_bounds, {"t": [0.5, 3.0]}),
    (tails.one_sided_scale, ELL),
    (tails.centred_scale, ELL | {"gamma0": [1.0, 20.0]}),
    (generalisation.class_errors, PLANES),
    (generalisation.bag_error, BAG | {"missed": [0.0, 0.3], "added": [0.1, 1.0]}),
    (generalisation.binomials_differ, CHANCES | {"u": [1, 7], "v": [0, 3]}),
    (generalisation.differ_bound, CHANCES),
    (generalisation.instance_error_bound, ERROR | BAG),
    (generalisation.deviation_bound, {"m": [9, 99], "d": [1, 5], "q": [2, 9], "delta": [0.1, 1]}),
    (generalisation.chernoff_bound, {"mean": [0.0, 5.0], "excess": [0.1, 3.0]}),
]
each_call = pytest.mark.parametrize(
    ("function", "arguments"), CALLS, ids=[f"{f.__module__}.{f.__name__}" for f, _ in CALLS]
)


def parts(result):
    return result if isinstance(result, tuple) else (result,)


def first_values(arguments):
    return {name: values[0] for name, values in arguments.items()}


@each_call
def test_each_argument_broadcasts_against_the_others(function, arguments):
    for name, values in arguments.items():
        together = parts(function(**first_values(arguments) | {name: values}))
        for i, value in enumerate(values):
            alone = parts(function(**first_values(arguments) | {name: value}))
            for whole, part in zip(together, alone, strict=True):
                assert whole.shape == (2, *part.shape), name
                np.testing.assert_allclose(whole[i], part, rtol=1e-13, atol=1e-15)


@each_call
def test_all_arguments_may_be_arrays(function, arguments):
    together = parts(function(**arguments))
    alone = parts(function(**{name: values[1] for name, values in arguments.items()}))
    for whole, part in zip(together, alone, strict=True):
        np.testing.assert_allclose(whole[1], part, rtol=1e-13, atol=1e-15)


@each_call
@pytest.mark.parametrize("junk", [np.nan, np.inf, "text", 1j, None])
def test_junk_is_refused_by_name(function, arguments, junk):
    for name, values in arguments.items():
        with pytest.raises(ValueError, match=f"^{name} must be"):
            function(**first_values(arguments) | {name: np.full(np.shape(values[0]), junk)})


@pytest.mark.parametrize(
    ("function", "name", "value"),
    [
        (theory.eta, "q", 1),
        (theory.eta, "q", 4.5),
        (theory.kappa1, "k", 0),
        (theory.kappa2, "k", [1, 4]),
        (theory.theta, "condition", 0.5),
        (theory.rho, "gamma", 1.01),
        (theory.truncated_mean, "label", -1),
        (theory.whitened_disagreement, "angle", 4),
        (theory.ell, "normal", [0, 0]),
        (theory.ell, "mean", [0, 0, 0]),
        (theory.ell, "cov", [[1, 2], [2, 1]]),
        (theory.ell, "cov", [[1, 0.5], [0, 1]]),
        (theory.ell, "cov", [1, 1]),
        (theory.disagreement, "other_normal", [0, 0]),
        (theory.disagreement, "other_normal", [1, 0, 0]),
        (theory.moments_from_classes, "mean1", [1]),
        (theory.moments_from_classes, "cov1", [1, 1]),
        (theory.mixture_rho, "weights", [0.5, 0.5]),
        (theory.mixture_rho, "weights", [0.5, 0.6, 0.1]),
        (theory.mixture_rho, "weights", [-0.1, 0.6, 0.5]),
        (theory.flipped_kappa2, "flip", 2),
        (tails.tail, "t", -1),
        (tails.mass, "upper", -2),
        (tails.gaussian_tail_bounds, "t", 0),
        (generalisation.bag_error, "k", 5),
        (generalisation.instance_error_bound, "k", 4),
        (generalisation.class_errors, "ell", 9),
        (generalisation.deviation_bound, "delta", 0),
        (generalisation.deviation_bound, "delta", 1.01),
        (generalisation.deviation_bound, "m", 0),
        (generalisation.deviation_bound, "d", 0),
        (generalisation.class_errors, "ell", 5.01),
        (generalisation.class_errors, "ell", -5.01),
        (generalisation.binomials_differ, "u", -1),
        (generalisation.differ_bound, "p1", -0.01),
        (as_printed.instance_error_bound, "k", 5),
        (theory.rho, "gamma", -1.01),
        (theory.whitened_disagreement, "angle", -0.01),
        (theory.truncated_mean, "label", 2),
        (theory.ell, "cov", [[1, 0, 0], [0, 1, 0]]),
        (theory.ell, "cov", [[1, 1.5e-8], [0, 1]]),
        (theory.mixture_rho, "weights", 1.0),
        (theory.mixture_rho, "weights", [0.5, 0.5, 1.5e-8]),
    ],
)
def test_a_value_outside_the_domain_is_refused_by_name(function, name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        function(**first_values(dict(CALLS)[function]) | {name: value})


@pytest.mark.parametrize("units", [[1e-6, 1e-6], [1e6, 1e6], [1e-6, 1e6]])
def test_the_symmetry_of_a_covariance_is_judged_in_its_own_units(units):
    def ell_with(asymmetry):
        cov = np.array([[1, 0.5 + asymmetry], [0.5, 1]]) * np.outer(units, units)
        return theory.ell([0, 0], cov, [1, 0], -units[0])

    assert ell_with(0.7e-8) == pytest.approx(1)
    with pytest.raises(ValueError, match="symmetric"):
        ell_with(1.5e-8)


def test_probabilities_stay_in_their_range_despite_rounding():
    angles, ells = np.linspace(0, np.pi, 41)[:, None, None], np.linspace(-5, 5, 41)
    planes = angles, ells[:, None], 4 * ells
    chances = [
        *generalisation.class_errors(*planes),
        theory.whitened_disagreement(*planes),
        generalisation.binomials_differ(np.arange(30, 60), 0.99, 3, 0.5),
        theory.mixtures.mixture_share([0, 1e-9, 1]),
    ]
    assert all(((p >= 0) & (p <= 1)).all() for p in chances)


def test_scalars_give_floats():
    assert isinstance(theory.kappa2(3, 1), float)
    assert isinstance(theory.truncated_variance(30), float)


def test_theory_imports_only_numpy_and_scipy():
    imported = set()
    for path in Path(theory.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    packages = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert packages == {"numpy", "scipy", "theory"}

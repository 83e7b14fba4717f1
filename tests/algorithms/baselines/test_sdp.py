from itertools import combinations
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest

from llpverify.algorithms.baselines.sdp import learn_sdp, program, triples
from llpverify.algorithms.baselines.sdp.relaxation import relax
from llpverify.problems import Bags, fixed_count_bags, flipped_bags, iid_bags, random_problem
from llpverify.scoring import exact_error
from llpverify.workers.loading import load_module

literal = load_module(str(Path(__file__).with_name("literal.py")))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def gaussian_bags(rng, d, m, q, *, offset=True):
    problem = random_problem("general", d, rng, offset=offset)
    return problem, Bags.from_array(fixed_count_bags(problem, m, q, 1, rng).rows, 1)


def lifted(X, root, witness, lengths):
    """The d × d matrices Rⱼₖ of a bag, for R = root rootᵀ."""
    B = X @ root
    inverse = np.linalg.pinv(B, rtol=1e-7)
    for H in witness * np.outer(lengths, lengths):
        M = inverse @ (B @ B.T - H) @ inverse.T + np.eye(root.shape[1]) - inverse @ B
        yield root @ M @ root.T


@pytest.mark.parametrize(("d", "m"), [(2, 40), (4, 60), (10, 300), (30, 8), (50, 60)])
@pytest.mark.parametrize("intercept", [False, True])
def test_a_lifted_solution_meets_every_original_constraint(rng, d, m, intercept):
    problem = random_problem("general" if intercept else "centred", d, rng, offset=intercept)
    sample = iid_bags(problem, m, 3, rng)
    relaxation = relax(Bags.from_array(sample.rows, sample.counts), fit_intercept=intercept)
    solution = program.solve(relaxation)
    root = relaxation.basis @ solution.root
    R = root @ root.T
    rows = np.dstack([sample.rows, np.ones((m, 3))]) if intercept else sample.rows
    mixed = sample.counts % 3 > 0
    for X in rows[~mixed]:
        assert all(x @ R @ y > 0 for x, y in combinations(X, 2))
    for X, witness, lengths in zip(
        rows[mixed], solution.witnesses, relaxation.lengths, strict=True
    ):
        parts = list(lifted(X, root, witness, lengths))
        assert max(literal.products(X, parts)) < 0
        # The lift divides by the singular values of B, and keeps half of the digits.
        assert np.linalg.eigvalsh(literal.orderings(R, parts)).min() > -1e-8 * np.trace(R)


@pytest.mark.parametrize("d", [2, 3, 5])
def test_the_reduction_has_the_widest_margin_of_the_literal_program(rng, d):
    rows = gaussian_bags(rng, d, 8, 3, offset=False)[1].rows.reshape(8, 3, d)
    lengths = np.linalg.norm(rows, axis=2)
    unit = rows / lengths[..., None]
    R, H = program.solve_model(np.zeros((0, 2, d)), unit, lengths, program._attempts(d)[-1])
    reduced = triples.margins(unit @ R @ unit.mT, H, lengths).min() / np.trace(R)
    # Each side is solved to 1e-8 in each of some hundred constraints.
    assert reduced == pytest.approx(literal.widest_margin(rows), abs=1e-6)


def test_the_reduction_is_infeasible_where_the_literal_program_is(rng):
    rows = rng.standard_normal((30, 3, 2)) / 5 + rng.standard_normal((30, 1, 2))
    assert literal.widest_margin(rows) < -1e-3
    with pytest.raises(ValueError, match="program is infeasible"):
        learn_sdp(Bags.from_array(rows, 1), rng, fit_intercept=False)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_guessed_and_mended_witnesses_meet_the_orderings(rng, rank):
    B, noise = rng.standard_normal((500, 3, rank)), rng.standard_normal((500, 3, 3, 3))
    G = B @ B.mT
    guessed = triples.guess_witnesses(G, rng.uniform(0.1, 1, (500, 3)))
    for H in (guessed, triples.mend_witnesses(G, guessed + 1e-3 * (noise + noise.mT))):
        rest = G[:, None] - H[:, triples.J] - H[:, triples.K]
        least = np.linalg.eigvalsh(np.hstack([H, rest])).min(axis=(1, 2))
        assert (least > -1e-9 * np.trace(G, axis1=1, axis2=2)).all()


@pytest.mark.parametrize("intercept", [False, True])
def test_pairs_give_the_halfspace_up_to_its_sign(rng, intercept):
    problem, bags = gaussian_bags(rng, 10, 2000, 2, offset=intercept)
    learned = learn_sdp(bags, rng, fit_intercept=intercept).halfspace
    assert exact_error(problem, learned, up_to_flip=True) < 0.03
    assert (learned.offset != 0) == intercept


def test_two_thousand_triples_beat_the_three_eighths_of_chance(rng):
    _, bags = gaussian_bags(rng, 10, 2000, 3)
    assert bags.satisfied(learn_sdp(bags, rng, fit_intercept=True).halfspace).mean() > 0.5


@pytest.mark.parametrize("q", [1, 2, 3])
def test_one_label_bags_are_all_satisfied(rng, q):
    sample = iid_bags(random_problem("centred", 8, rng, offset=True), 300, q, rng)
    bags = Bags.from_array(sample.rows, sample.counts).select(sample.counts % q == 0)
    assert bags.satisfied(learn_sdp(bags, rng, fit_intercept=True).halfspace).all()


def test_units_and_redundant_features_do_not_matter(rng):
    _, bags = gaussian_bags(rng, 3, 300, 2)
    x, y, z = bags.rows.T
    rows = np.column_stack([1e-9 * x, 1e9 + y, 1e12 * z, np.full(600, 0.1), 0 * x, -1e-9 * x])
    awkward = Bags(rows, bags.sizes, bags.counts)
    assert awkward.satisfied(learn_sdp(awkward, rng, fit_intercept=True).halfspace).mean() > 0.95


def test_a_zero_row_is_negative_without_an_intercept(rng):
    rows = np.array([[[0.0, 0], [1, 0]], [[0, 0], [-1, 1]], [[1, 1], [-1, 0]], [[0, 0], [0, 0]]])
    bags = Bags.from_array(rows, [1, 0, 1, 0])
    assert bags.satisfied(learn_sdp(bags, rng, fit_intercept=False).halfspace).all()
    with pytest.raises(ValueError, match="infeasible"):
        learn_sdp(Bags.from_array(rows, [2, 0, 1, 0]), rng, fit_intercept=False)


@pytest.mark.parametrize(("d", "q"), [(3, 2), (10, 2), (25, 2), (3, 3)])
def test_noisy_counts_are_infeasible(rng, d, q):
    rows = flipped_bags(random_problem("centred", d, rng), 1000, q, 1, 0.2, rng).rows
    with pytest.raises(ValueError, match=r"infeasible.*noisy"):
        learn_sdp(Bags.from_array(rows, 1), rng, fit_intercept=False)


def test_equal_rows_cannot_make_a_mixed_bag(rng):
    with pytest.raises(ValueError, match="infeasible"):
        learn_sdp(Bags.from_array(np.ones((1, 2, 3)), 1), rng, fit_intercept=True)


def test_an_optimal_status_is_not_taken_on_trust(rng, monkeypatch):
    def wrong(pairs, *_):
        return np.eye(pairs.shape[2]), np.zeros((0, 3, 3, 3))

    monkeypatch.setattr(program, "solve_model", wrong)
    with pytest.raises(ValueError, match="no solver met the constraints"):
        learn_sdp(gaussian_bags(rng, 10, 100, 2)[1], rng, fit_intercept=True)


def test_the_next_solver_takes_over_from_one_that_fails(rng, monkeypatch):
    def without_scs(*arguments):
        if arguments[-1].options["solver"] == "SCS":
            raise cp.SolverError
        return solve_model(*arguments)

    solve_model = program.solve_model
    monkeypatch.setattr(program, "solve_model", without_scs)
    _, bags = gaussian_bags(rng, 10, 200, 2)
    assert bags.satisfied(learn_sdp(bags, rng, fit_intercept=True).halfspace).mean() > 0.8


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (np.ones((5, 4, 2)), "at most 3 rows a bag, got 4"),
        (np.ones((5, 2, 101)), "100 features, got 101"),
        (np.ones((100_001, 2, 1)), "such bags, got 100,001"),
        (np.ones((0, 2, 2)), "too few bags"),
        (np.full((5, 2, 2), np.nan), "NaN"),
    ],
)
def test_bad_input_is_refused_by_its_cause(rng, rows, message):
    with pytest.raises(ValueError, match=message):
        learn_sdp(Bags.from_array(rows, 1), rng, fit_intercept=True)


def test_one_huge_row_hides_no_direction(rng):
    _, bags = gaussian_bags(rng, 3, 200, 2, offset=False)
    bags.rows[0] *= 1e10
    assert bags.satisfied(learn_sdp(bags, rng, fit_intercept=False).halfspace).mean() > 0.9

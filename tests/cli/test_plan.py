import re
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO

import numpy as np
import pytest
from scipy.stats import binomtest

from llpverify.claims.runs import learn_often
from llpverify.cli import main
from llpverify.problems import shaped_problem


@cache
def plan(options):
    """The exit code and all the text of `llpverify plan`, on one line."""
    with redirect_stdout(StringIO()) as text, redirect_stderr(text):
        try:
            code = main(["plan", *options.split()])
        except SystemExit as stop:
            code = stop.code
    return code, " ".join(text.getvalue().split())


@pytest.mark.parametrize(
    ("options", "q", "k", "ell", "algorithm", "pooled"),
    [
        ("", 6, 4, 0, 4, True),
        ("--positive-rate 15.87%", 4, 3, 1, 4, True),
        ("--algorithm 2 --printed", 2, 1, 0, 2, False),
        ("--algorithm 3", 5, 1, 0, 3, True),
    ],
)
def test_the_planned_size_meets_the_target_and_half_of_it_does_not(
    options, q, k, ell, algorithm, pooled
):
    code, text = plan(f"--dim 5 --bag-size {q} --positives {k} --error 0.05 {options}")
    assert code == 0
    m, rng = int(text.split()[0]), np.random.default_rng(0)
    problem = shaped_problem(5, rng, ell=ell, condition=1 if algorithm == 3 else 50)

    def p_value(bags):
        met = learn_often(problem, bags, q, k, 400, rng, algorithm, pooled).error <= 0.05
        return binomtest(int(met.sum()), met.size, 0.95, alternative="less").pvalue

    assert p_value(m) > 1e-4 > p_value(m // 2)


BASE = "--dim 4 --bag-size 5 --positives 2 --error 0.05"


def test_percentages_and_rates_mean_the_same_as_fractions_and_ell():
    iid = BASE.replace("--positives 2", "--iid")
    assert plan(f"{iid} --error 5% --confidence 90%") == plan(f"{iid} --confidence 0.9")
    assert plan(f"{iid} --positive-rate 0.841344746") == plan(f"{iid} --ell -1")
    assert plan(f"{BASE} --positive-rate 50% --algorithm 2") == plan(f"{BASE} --algorithm 2")


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ("--bag-size 4 --algorithm 2", "cannot tell a classifier from its opposite"),
        ("--bag-size 101 --positives 50 --algorithm 2", "The direction alone needs"),
        ("--positive-rate 98%", "Always answering 1 has an error of only 2%"),
        ("--dim 51 --algorithm 3", "LLPClassifier are extrapolated"),
        ("--ell 30", "over 1e+300"),
    ],
)
def test_a_note_appears_only_where_it_applies(options, note):
    assert note in plan(f"{BASE} {options}")[1]
    assert note not in plan(BASE)[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--positives 5", "k must be in 1..q-1, got 5"),
        ("--error 5", "like 0.05 or 5%, got 5"),
        ("--error 0.7", "error must be above 0 and below 0.5"),
        ("--error 1e-9", "takes more than 1e+12 bags"),
        ("--confidence 95", "like 0.05 or 5%, got 95"),
        ("--ell nan", "ell must be finite"),
        ("--ell 1 --positive-rate 0.2", "not allowed with"),
        ("--algorithm 2 --positive-rate 0.2", "positive_rate must be 0.5 for Algorithm 2"),
        ("--algorithm 3 --bag-size 4", "other than q/2 for Algorithm 3"),
        ("--bags 100", "not allowed with"),
        ("--iid", "not allowed with"),
        ("--bag-size 10000000", "q must be in"),
    ],
)
def test_bad_input_is_a_usage_error_that_names_the_cause(options, message):
    code, text = plan(f"{BASE} {options}")
    assert code == 2
    assert message in text


def test_the_reverse_plan_gives_back_the_error():
    text = plan(BASE)[1]
    bags, learners = int(text.split()[0]), re.search(r"LLPClassifier needs about (\d+)", text)[1]
    back = BASE.replace("--error 0.05", "--bags")
    error = re.match(r"\d+ bags give an error of at most ([\d.]+)%", plan(f"{back} {bags}")[1])[1]
    assert 4.95 < float(error) <= 5
    error = re.search(r"LLPClassifier, .*? at most ([\d.]+)%", plan(f"{back} {learners}")[1])[1]
    assert 4.5 < float(error) <= 5


def test_too_few_bags_promise_nothing():
    code, text = plan("--dim 50 --bag-size 32 --positives 3 --bags 60")
    assert code == 0
    assert text.count("60 bags are too few to promise any error") == 2


def test_only_the_learner_answers_for_independent_rows():
    options = "--dim 4 --bag-size 5 --iid --error 1%"
    code, text = plan(options)
    assert code == 0
    assert "LLPClassifier" in text
    assert "Algorithm" not in text
    code, text = plan(f"{options} --algorithm 4")
    assert code == 2
    assert "need --positives" in text

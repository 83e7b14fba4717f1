import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from llpverify.experiments.compare import Scoreboard
from llpverify.experiments.compare.scenarios import DEFAULT_RULES
from llpverify.reports import latex
from llpverify.reports.compare import tables

AWKWARD = "[Ours] (λ=1) Müller & 50% _x_ \\end{table} <b>|~^ 東 " + "W" * 40


def board(means, data=("breast-cancer",), rules=DEFAULT_RULES):
    rng = np.random.default_rng(0)
    scores = pd.DataFrame(
        {"data": name, "bags": rule, "bag_size": 4, "learner": learner, "repeat": repeat}
        | dict.fromkeys(["accuracy", "auc", "log_loss", "seconds"], mean + rng.normal(0, 0.01))
        for name in data
        for rule in rules
        for learner, mean in means.items()
        for repeat in range(5)
    )
    return Scoreboard({"repeats": 5, "learners": list(means)}, scores)


def test_each_interval_is_that_of_the_number_beside_it():
    found = board({"mine": 0.8, "supervised": 0.9}, rules=["random:4"])
    mine, ceiling = found.scores.accuracy.to_numpy().reshape(2, 5)
    sheets = list(tables.by_cell(found))
    for sheet, values in [(sheets[0], mine), (sheets[4], ceiling - mine)]:
        high = stats.ttest_1samp(values, 0).confidence_interval().high
        assert str(sheet.rows[0][2]) == f"{values.mean():.3f} ± {high - values.mean():.3f}"


@pytest.mark.parametrize(
    ("ceilings", "sheets"),
    [({"supervised": 0.5}, 1), ({"supervised": 0.9}, 0), ({"supervised-nonlinear": 0.5}, 0)],
)
def test_a_linear_ceiling_that_is_too_low_is_named(ceilings, sheets):
    assert len(tables.low_ceiling(board({"mine": 0.9} | ceilings, rules=["random:4"]))) == sheets


def test_text_stays_text_in_latex():
    escaped = r"{[}a](b) $|$ $<$i$>$ \textbackslash{}end \textbackslash{}x1b{[}31m é $\lambda$ ?"
    assert latex.escape("[a](b) | <i> \\end \x1b[31m\né λ 東") == escaped


def test_the_usual_five_rules_fit_one_table():
    text = tables.for_a_paper(board({"proportion-matching": 0.8, "supervised-nonlinear": 0.9}))
    assert "continued" not in text
    assert "documentclass" not in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_fits_the_pages_of_a_plain_article(tmp_path):
    found = board({AWKWARD: 0.8, "proportion-matching": 0.7}, ["breast-cancer", AWKWARD])
    long = tables.Sheet("Long", ["a", "b"], [[AWKWARD, "-1.0"]] * 30)
    body = tables.for_a_paper(found) + latex.fragment([long])
    page = f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}"
    (tmp_path / "paper.tex").write_text(page, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert not re.findall(rb"Overfull.*|Float too large.*", log)

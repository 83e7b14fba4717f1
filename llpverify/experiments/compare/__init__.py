"""Learners side by side, on data sets under rules for bags: what ``llpverify compare`` calls."""

from llpverify.experiments.compare.regressions import RegressionTest, find_regressions
from llpverify.experiments.compare.running import Scoreboard, compare

__all__ = ["RegressionTest", "Scoreboard", "compare", "find_regressions"]

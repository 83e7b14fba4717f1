"""The learner for users' own data: a logistic model, fitted to the counts' exact likelihood."""

from llpverify.algorithms.likelihood.diagnosis import Diagnosis
from llpverify.algorithms.likelihood.learn import Learned, learn_likelihood

__all__ = ["Diagnosis", "Learned", "learn_likelihood"]

"""The learner for users' own data: a logistic model, fitted to the counts' exact likelihood.

Read ``model`` first. ``counts`` and ``effects`` give its likelihood and ``prior`` its prior.
``solver`` improves one fit, and ``selection`` races several from the ``starts``. ``plane`` turns
the winner into a classifier, which ``diagnosis`` judges. ``thresholds`` holds every chosen number.
"""

from llpverify.algorithms.likelihood.learn import learn_likelihood

__all__ = ["learn_likelihood"]

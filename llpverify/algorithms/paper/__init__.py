"""Algorithms 1 to 4 of the paper.

``algorithm1`` to ``algorithm4`` hold one algorithm each, on bags of one type (``stream``).
``spectral`` is the step that Algorithms 2 and 4 share, and ``offset`` the search of Algorithm 4.
``mixed_types`` and ``strata`` extend them to bags of several types (Remark 1.1 and Appendix H).
``learners`` is the way in: ``learn_spectral`` for Algorithms 2 and 4, and ``learn_mean`` for 3.
"""

from llpverify.algorithms.paper.learners import learn_mean, learn_spectral
from llpverify.algorithms.paper.stream import BagStream, UndrawnBags

__all__ = ["BagStream", "UndrawnBags", "learn_mean", "learn_spectral"]

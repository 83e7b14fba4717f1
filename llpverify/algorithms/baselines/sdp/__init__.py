"""The baseline S of Section 6: Saket's semidefinite relaxations for bags of at most 2 and 3 rows.

``relaxation`` states the constraints, ``triples`` checks those of one mixed bag of three,
``model`` gives some of them to cvxpy, ``program`` finds a matrix that meets them all, and
``rounding`` turns it into a halfspace.
"""

from llpverify.algorithms.baselines.sdp.rounding import learn_sdp

__all__ = ["learn_sdp"]

"""The paper's algorithms on bags of mixed sizes and counts (Remark 1.1, Appendix H corrected)."""

from llpverify.algorithms.paper.mixed.mean import learn_mixed_mean
from llpverify.algorithms.paper.mixed.plane import Learned, doubt_of_search
from llpverify.algorithms.paper.mixed.spectral import learn_mixed_spectral

__all__ = ["Learned", "doubt_of_search", "learn_mixed_mean", "learn_mixed_spectral"]

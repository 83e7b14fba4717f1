"""Verify, benchmark and use PAC learning of linear thresholds from label proportions."""

from importlib import import_module
from typing import Any

# scikit-learn takes seconds to import, so each estimator loads on first use.
_HOMES = {
    "LLPClassifier": "llp",
    "MeanClassifier": "mean",
    "RandomSearchClassifier": "random_search",
    "SDPClassifier": "sdp",
    "SpectralClassifier": "spectral",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"llpverify.estimators.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'llpverify' has no attribute {name!r}")

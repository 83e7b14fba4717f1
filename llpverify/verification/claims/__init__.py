"""The catalogue. Each module is one topic, and every ``Claim`` at its top level is found."""

ORDER = [
    "formulas",
    "oracle",
    "independence",
    "moments",
    "estimator",
    "ratio",
    "geometry",
    "theorems",
    "steps",
    "mixtures",
]
"""The order of the topics in a report. Others follow by name."""

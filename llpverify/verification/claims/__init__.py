"""The catalogue. Each module is one topic, and every ``Claim`` at its top level is found."""

ORDER = [
    *("formulas", "oracle", "independence", "moments", "estimator", "ratio", "geometry"),
    *("theorems", "bias", "steps", "offset_search", "waste"),
    *("rates", "rates_of_moments", "rates_algebra"),
    *("generalisation", "binomials", "tails", "subgaussian", "inline", "mixtures", "errata"),
    *("gaps", "sharp", "baselines", "learner", "untestable"),
]
"""The order of the topics in a report. Others follow by name."""

"""The catalogue. Each module is one topic, and every ``Claim`` at its top level is found."""

ORDER = ["formulas", "oracle", "moments", "ratio", "geometry", "theorems", "mixtures"]
"""The order of the topics in a report. Others follow by name."""

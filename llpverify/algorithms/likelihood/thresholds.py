"""The learner's chosen numbers. ``tests/studies/learner_ablation.py`` shows what each is worth.

A scale is a standard deviation in log-odds.
"""

MAX_FEATURES = 2000
"""Each step factorises a d × d matrix."""

MAX_PEOPLE = 10**10
"""In one bag. The count likelihood's rounding error is about 1e-16 a person."""

SHARP = 3.0
"""The scale of the rows' log-odds from which a plane may be separating them. The usual one is 1."""

SCALE_WIDTH = 0.25
"""How far the log of that scale is apt to lie from the usual one."""

FEW_FEATURES = 2
"""In bags with effects, so many features have half the usual variance, since few say little."""

WIDE_POWER = 1.5
"""With more features than bags, the usual variance grows as this power of their ratio, since the
few directions in which bags differ tend to be the ones that matter."""

EFFECT = 0.3
"""The usual scale of a bag's own effect."""

BEND = 0.8
"""Over how many standard deviations of the bags' make-up their effects may bend."""

ROWS_OR_BAGS = 0.2
"""The standard deviation of the share of a slope that belongs to the bags and not to their rows,
beyond what the bags' leftover scatter suggests. No number of people narrows it."""

WIDER = 2.0
"""The factor on the priors' variances for intervals, since the likeliest scales are guesses."""

WEAKEST = 50.0
"""The factor on the prior's variance that places a plane between separable rows."""

FAR = 5.0
"""How many typical deviations from its feature's median a wild cell may count for."""

LARGE_BAG = 1000
"""The people assumed in a bag whose share does not fit its rows, if its size was not given."""

STAND_INS = 16
"""How many rows stand for a bag's unseen people, and how many bags for the kinds of make-up."""

RACE_COST = 3_000_000
"""The multiplications a step that the race may spend on fits beyond the likeliest one."""

PATIENCE = 10
"""A fit races on while this many steps like its last would reach the leader."""

SETTLED = 0.004
"""A step that gains fewer nats a weight moves each by under a tenth of its standard error."""

SIGNAL = 5.0
"""The log of the odds that count as clear. By Markov's inequality, noise reaches such a Bayes
factor with a chance of at most exp(-5), which is under 1%."""

MOST_DOUBT = 0.15
"""The share of rows on which two classifiers may differ and still count as one."""

SURE = (2 * SIGNAL) ** 0.5
"""The standard errors at which a Gaussian likelihood gives those odds."""

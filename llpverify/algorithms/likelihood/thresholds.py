"""Every number of the learner that was chosen and not derived, with what needs it.

The studies are in ``tests/studies``: ``learner_real`` (real groups), ``learner_accuracy`` (the
paper's grid), ``learner_diagnosis`` and ``rates``. A scale is a standard deviation in log-odds, and
a price is the log of the prior odds against an explanation.
"""

# Limits.

MAX_FEATURES = 2000
"""Each step factorises a d × d matrix."""

MAX_PEOPLE = 10**10
"""In one bag. The count likelihood's rounding error is about 1e-16 a person."""

# The prior, chosen on the real groups.

GROUP_SCALE = 0.9
"""The usual scale of the rows' log-odds in bags that have effects. At 0.95 the worst of the real
groups is over 0.01 nats behind the constant."""

FEW_FEATURES = 4
"""Fewer than this say less, and the usual scale shrinks. Without that, the intervals of
``rates``, which has one feature, cover under 90%."""

WIDE_POWER = 1.5
"""With more features than bags, the usual variance grows as this power of their ratio, since the
few directions in which bags differ tend to be the ones that matter. Without it, the learner calls
every row negative on the hard variant of Franco et al.'s Adult."""

EQUAL_SHARES_SCALE = 2.5
"""The usual scale if all bags have one share. Zero weights are then a local maximum of the
evidence, and at a scale of 1 two runs in five with 6d bags of (32, 3) fall into it."""

SCALE_BELOW, SCALE_ABOVE = 0.1, 0.5
"""How far the log of the scale is apt to lie from the usual one. Many bags overrule either."""

PLAIN_TAIL, GROUP_TAIL = 0.5, 4.0
"""How fast the prior falls above that. Separable rows need the long tail. In real groups it would
hand the bags' effects to the rows, and cost about one point of the supervised gain."""

EXPONENT_WIDTH = 0.3
"""How far the shape of the prior is apt to lie from a ridge on standardised features."""

NUMERIC = 2.25
"""A feature with more than two values gets this many times the prior variance of an indicator,
which shares its column's part with others. It is worth about two points of the supervised gain."""

USUAL_EFFECT = 0.3
"""The usual scale of a bag's own effect. Half or twice as much does as well."""

CONTEXT_WIDTH = 0.8
"""How far the log of the scale of the make-up's effect is apt to lie from that of the bag's own."""

CONTEXT_AXES, BUMPS = 32, 16
"""How many straight and curved terms describe a bag's make-up. They only bound the cost."""

BUMP_WIDTH, BUMP_WEIGHT = 0.5, 2.0
"""The curved terms' width, and their size beside the straight ones. They keep a bend in the shares
from being read as evidence about the rows, which is worth about two points of the gain."""

# The choice among explanations.

FAULT_PRICE = 9.0
"""Of noise or flips. By luck or misfit, flips lead by up to 7.4 nats on the real groups. Where a
fifth of the positives are missed in 150 bags of 50, they lead by 12 or more."""

GROUP_PRICE = 5.0
"""Of having no effects, for a few bags that differ in make-up. On the real groups a fit without
effects leads by up to 2.8 nats, and is then too steep."""

EFFECT_PRICE = 1.0
"""Of having effects, for bags that are alike in make-up."""

SAMPLE_PRICE = 0.15
"""Of effects, noise or flips, for each bag whose rows are a sample. A sample's mean tells the share
better than its rows do. Effects turn that into 0.1 nats a bag, and into slopes half as steep."""

UNEVEN = 4.0
"""The standard errors by which bags must differ in make-up to count as natural groups."""

LARGE_BAG = 1000
"""The people assumed in a bag whose share does not fit its rows, if its size was not given."""

# The search.

START_SCALE = 3.0
"""The scale at a start. Below it a plane counts as soft, and cannot be separating the rows."""

FEW_BAGS = 8
"""Below this many bags a weight, the first two spectral starts may both miss."""

RACE_COST = 3_000_000
"""The multiplications a step that the race may spend on starts beyond the likeliest one."""

PATIENCE = 10.0
"""A fit races on while this many steps like its last would reach the leader. With fewer, the
right start is dropped more often where bags are few; with more, flipped labels are slower."""

SETTLED, MOST_STEPS = 0.004, 60
"""A step that gains fewer nats a weight moves each by under a tenth of its standard error."""

BOLDER, BOLDEST = 2.0, 50.0
"""The factors on the prior variance that test for separable rows, and that then place the plane.
Without them the error on the paper's grid is a third higher."""

# The diagnosis.

SIGNAL = 5.0
"""The log Bayes factor over chance, and over a rival. By Markov's inequality, noise reaches it
with a chance of at most exp(-5), which is under 1%."""

SURE = 3.0
"""The standard errors by which a fit must beat its own reversal."""

MOST_DOUBT = 0.15
"""The share of rows on which two classifiers may differ and still count as one."""

TOO_EVEN, TOO_UNEVEN = 2.5, 3.5
"""How far past the Marchenko–Pastur edges, in units of 1/√m, a singular value may lie. Without this
test, "always the car" is taken for the travellers' choice in statsmodels' ``modechoice``."""

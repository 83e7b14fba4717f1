"""A learner's error, time and bags needed over the commits of its git repository."""

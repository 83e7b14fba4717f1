"""Are our own formulas and learner right?"""

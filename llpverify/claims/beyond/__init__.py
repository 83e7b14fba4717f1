"""Are our own laws and learner right?"""

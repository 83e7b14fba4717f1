import numpy as np

from llpverify.algorithms.baselines.field import losses


def forget_the_bag_size(monkeypatch):
    def easyllp(bags, square=False):
        return losses._on_labels(bags, bags.counts / bags.sizes, np.full(len(bags), 1 / len(bags)))

    monkeypatch.setattr(losses, "easyllp", easyllp)


def match_the_shares_without_centring(monkeypatch):
    def square_matching(bags):
        def loss(margins):
            misses = bags.sums(losses._probabilities(margins)) - bags.counts
            return np.mean(misses**2 / bags.sizes), None

        return loss

    monkeypatch.setattr(losses, "square_matching", square_matching)


def average_outside_the_logarithm(monkeypatch):
    monkeypatch.setattr(losses, "proportion_matching", losses.naive)


SABOTAGE = {
    "field-easyllp": forget_the_bag_size,
    "field-square-matching": match_the_shares_without_centring,
    "field-proportion-matching": average_outside_the_logarithm,
}

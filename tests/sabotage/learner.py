LEARNER = "llpverify.algorithms.likelihood"


def smooth_the_counts(monkeypatch):
    from llpverify.algorithms.likelihood.counts import count_likelihood

    def smoothed(totals, log_odds):
        return count_likelihood(totals, log_odds, 1e-3)

    monkeypatch.setattr(f"{LEARNER}.counts.count_likelihood", smoothed)


def use_a_tenth_of_the_bags(monkeypatch):
    from llpverify.algorithms.likelihood import learn_likelihood
    from llpverify.problems import Bags

    def learn(bags, rng):
        rows = bags.rows.reshape(len(bags), -1, bags.rows.shape[1])
        return learn_likelihood(Bags.from_array(rows[::10], bags.counts[::10]), rng)

    monkeypatch.setattr(f"{LEARNER}.learn_likelihood", learn)


def trust_every_fit(monkeypatch):
    for name, value in {"SIGNAL": -100.0, "SURE": -100.0, "MOST_DOUBT": 1.0}.items():
        monkeypatch.setattr(f"{LEARNER}.thresholds.{name}", value)
    monkeypatch.setattr(f"{LEARNER}.diagnosis._is_designed", lambda fit: False)


def forget_the_flip(monkeypatch):
    monkeypatch.setattr(f"{LEARNER}.diagnosis._lead", lambda first, second: 100.0)


SABOTAGE = {
    "learner-likelihood": smooth_the_counts,
    "learner-accuracy": use_a_tenth_of_the_bags,
    "learner-knows-noise": trust_every_fit,
    "learner-knows-flip": forget_the_flip,
}

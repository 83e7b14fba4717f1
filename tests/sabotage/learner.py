LEARNER = "llpverify.algorithms.likelihood"


def smooth_the_counts(monkeypatch):
    from llpverify.algorithms.likelihood.counts import count_likelihood

    def smoothed(bags, log_odds, noise):
        return count_likelihood(bags, log_odds, noise + 1e-3)

    monkeypatch.setattr(f"{LEARNER}.counts.count_likelihood", smoothed)


def never_weaken_the_prior(monkeypatch):
    monkeypatch.setattr(f"{LEARNER}.prior.Prior.improved", lambda prior, *_: prior)


def trust_every_fit(monkeypatch):
    monkeypatch.setattr(f"{LEARNER}.diagnosis.SURE", -100.0)
    monkeypatch.setattr(f"{LEARNER}.diagnosis.MOST_DOUBT", 1.0)
    monkeypatch.setattr(f"{LEARNER}.heldout.Gain.exceeds", lambda gain, errors: True)


def forget_the_flip(monkeypatch):
    monkeypatch.setattr(f"{LEARNER}.diagnosis.lead", lambda first, second: 100.0)


SABOTAGE = {
    "learner-likelihood": smooth_the_counts,
    "learner-accuracy": never_weaken_the_prior,
    "learner-knows-noise": trust_every_fit,
    "learner-knows-flip": forget_the_flip,
}

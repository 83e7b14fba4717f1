LEARNER = "llpverify.algorithms.likelihood"


def smooth_the_counts(monkeypatch):
    from llpverify.algorithms.likelihood.counts import count_likelihood

    def smoothed(totals, log_odds):
        return count_likelihood(totals, log_odds, 1e-3)

    monkeypatch.setattr(f"{LEARNER}.counts.count_likelihood", smoothed)


def never_weaken_the_prior(monkeypatch):
    monkeypatch.setattr(f"{LEARNER}.solver.better_weight_scale", lambda scales, *_: scales)
    monkeypatch.setattr(f"{LEARNER}.thresholds.WEAKEST", 1.0)


def trust_every_fit(monkeypatch):
    for name, value in {"SIGNAL": -100.0, "SURE": -100.0, "MOST_DOUBT": 1.0}.items():
        monkeypatch.setattr(f"{LEARNER}.thresholds.{name}", value)


def forget_the_flip(monkeypatch):
    monkeypatch.setattr(f"{LEARNER}.diagnosis._lead", lambda first, second: 100.0)


SABOTAGE = {
    "learner-likelihood": smooth_the_counts,
    "learner-accuracy": never_weaken_the_prior,
    "learner-knows-noise": trust_every_fit,
    "learner-knows-flip": forget_the_flip,
}

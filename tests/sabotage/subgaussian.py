from llpverify.reference import estimate_moments
from theory import ell
from theory.tails import gaussian_tail_bounds, tail


def count_one_tail(monkeypatch):
    monkeypatch.setattr("theory.tails.tail", lambda *arguments: tail(*arguments) / 2)


def subtract_twice_the_second_term(monkeypatch):
    def loose(t):
        lower, upper = gaussian_tail_bounds(t)
        return 2 * lower - upper, upper

    monkeypatch.setattr("theory.tails.gaussian_tail_bounds", loose)


def divide_by_n_minus_one(monkeypatch):
    def unbiased(bags, rng):
        moments, n = estimate_moments(bags, rng), bags[..., 0].size
        return moments._replace(Sigma_B=moments.Sigma_B * n / (n - 1))

    monkeypatch.setattr("llpverify.reference.estimate_moments", unbiased)


def take_the_other_sign(monkeypatch):
    monkeypatch.setattr("theory.ell", lambda *problem: -ell(*problem))


SABOTAGE = {
    "definition-E.1": count_one_tail,
    "appendix-E-steps": subtract_twice_the_second_term,
    "centring": divide_by_n_minus_one,
    "lemma-E.13": take_the_other_sign,
}

"""Faults in the shipped algorithms, and in the sampler of moments that they are run on."""

from importlib import import_module

import numpy as np

from llpverify.problems import Halfspace, undrawn
from llpverify.problems.undrawn import Oracle


def changed(module, name, change):
    """``change`` gets the function, and then the arguments of a call to it."""

    def sabotage(monkeypatch):
        is_named = isinstance(module, str)
        owner = import_module(f"llpverify.algorithms.paper.{module}") if is_named else module
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *at, **options: change(function, *at, **options))

    return sabotage


def on_fewer_bags(fewer):
    return changed(Oracle, "moments", lambda f, self, m, *at, **o: f(self, fewer(m), *at, **o))


def sometimes_wrong(better_sign, projections, k):
    """The wrong sign three times in 100."""
    return better_sign(projections, k) * (-1 if projections[0, 0] * 1e4 % 1 < 0.03 else 1)


def offset_as_printed(place_plane, *at):
    normal, offset = place_plane(*at)
    return Halfspace(normal, -offset)


def heavy_tailed(moments, self, m, rng, pooled):
    return moments(self, int(m * rng.random() ** 2) + 10, rng, pooled=pooled)


SABOTAGE = {
    "theorem-1.3": on_fewer_bags(lambda m: m // 2),
    "theorem-1.4": changed("algorithm2", "better_sign", sometimes_wrong),
    "theorem-1.5": changed("algorithm4", "place_plane", offset_as_printed),
    "true-power-of-epsilon": on_fewer_bags(lambda m: 100 * int(m**0.5)),
    "power-of-log-delta": changed(Oracle, "moments", heavy_tailed),
    "undrawn-moments": changed(undrawn, "_about_the_mean", lambda f, *at: (f(*at)[0], at[1])),
    "undrawn-range": lambda monkeypatch: monkeypatch.setattr(undrawn, "_ROUNDING_SHARE", 10),
    "undrawn-central-limit": lambda monkeypatch: monkeypatch.setattr(
        "llpverify.claims.beyond.undrawn.weights",
        lambda drawn, n: np.full(drawn, (n / drawn) ** 0.5),
    ),
}

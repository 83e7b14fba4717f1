import numpy as np

SDP = "llpverify.algorithms.baselines.sdp"


def trust_any_margin(monkeypatch):
    monkeypatch.setattr(f"{SDP}.program.ROUNDING", -1.0)


def skip_the_linear_program(monkeypatch):
    monkeypatch.setattr(f"{SDP}._separator", lambda rows: [])


def drop_the_ordering_of_the_witnesses(monkeypatch):
    monkeypatch.setattr(f"{SDP}.triples.guess_witnesses", lambda G, _: np.stack([2 * G] * 3, 1))


SABOTAGE = {
    "sdp-mixed-pairs": trust_any_margin,
    "sdp-pairs": skip_the_linear_program,
    "sdp-triples": drop_the_ordering_of_the_witnesses,
}

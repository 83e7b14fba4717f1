"""The proofs are about the code that runs, and ``specification`` lists what they trust."""

import inspect
import re

import numpy as np
import pytest

import theory
from llpverify.claims import quadrature, specification
from llpverify.engine import prove
from llpverify.engine.proofs.tracing import _MEANINGS
from llpverify.verification import verify


def refuted_at(claim_id):
    (result,) = verify([claim_id]).results
    assert (result.verdict, result.proved) == ("refuted", True), result.reason
    return result.counterexample.parameters


def test_kappa2_doubled_on_a_narrow_stretch_of_its_source_is_refuted(monkeypatch):
    doubled = "return floats(np.where((ell > 0.3) & (ell < 0.30000001), 2, 1) * "
    names = dict(vars(theory.constants))
    exec(inspect.getsource(theory.kappa2).replace("return floats(", doubled), names)
    monkeypatch.setattr(theory.kappa2, "__code__", names["kappa2"].__code__)
    assert 0.3 < refuted_at("kappa2")["ell"] < 0.30000001


@pytest.mark.parametrize(
    ("claim_id", "name", "place"),
    [("kappa2", "kappa2", 2), ("theta", "theta", 3), ("truncated-moments", "truncated_mean", 0)],
)
def test_a_function_replaced_by_one_that_is_narrowly_wrong_is_refuted(
    claim_id, name, place, monkeypatch
):
    def wrong(*at):
        return right(*at) * (1 + 1e-9 * (len(at) > place and abs(at[place] + 5) < 5e-9))

    right = getattr(theory, name)
    monkeypatch.setattr(theory, name, wrong)
    assert refuted_at(claim_id)["ell"] == pytest.approx(-5, abs=5e-9)


def test_a_guard_that_refuses_one_valid_point_fails_the_claim(monkeypatch):
    def real(name, value, *ends):
        if name == "ell" and value == 7.25:
            raise ValueError
        return theory._domain.real(name, value, *ends)

    monkeypatch.setattr(theory.constants, "real", real)
    assert "ell = 29/4" in verify(["kappa1"]).results[0].reason


def test_every_replaced_name_is_listed():
    listed = re.search(r"meanings to (.*?)\. It trusts", specification.__doc__, re.S)[1]
    assert set(re.findall(r"\w+", listed)) - {"and"} == set(_MEANINGS)


@pytest.mark.parametrize(("q", "k", "ell"), [(3, 1, 0), (10, 8, -1.5), (9, 1, 9)])
def test_the_specification_on_exact_numbers_agrees_with_quadrature(q, k, ell):
    integrals = np.round(quadrature.bag_law(q, k, ell), 9)

    def close(q, k, ell):
        return abs(np.array(specification.along(q, k, ell)) - integrals) < 1e-9

    assert prove("it", close, q=q, k=k, ell=ell).outcome == "proved"

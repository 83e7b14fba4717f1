"""One screen: what it must say, on results that are made up and so cost nothing."""

import re
from dataclasses import replace
from xml.etree import ElementTree

from llpverify.claims.suite import PAPER
from llpverify.engine.catalogue import arrange
from llpverify.engine.results import Counterexample, Figure, Result, Run, Topic
from llpverify.engine.settings import Settings
from llpverify.engine.verdicts import result_of
from llpverify.reports.verification import render
from llpverify.reports.verification.overview import Overview
from llpverify.reports.verification.terminal import show_run
from llpverify.verification import select

EXAMPLE = Counterexample({"q": 3}, "measured 1, predicted 2", "llpverify verify again")
REFUTED = {"verdict": "refuted", "counterexample": EXAMPLE}


def catalogue(changes=None):
    def result(claim):
        found = result_of(claim, claim.expected, claim.expected)
        return replace(found, **(changes or {}).get(claim.id, {}))

    topics = {topic: list(map(result, claims)) for topic, claims in arrange(PAPER).items()}
    return Run(Settings(suite=PAPER), topics, {"llpverify": "0"}, 1)


def theirs(*claims):
    plain = Result("x", "Lemma 1", "holds", "holds", "", "", "", "ours", "", ())
    results = [
        replace(plain, id=f"c{n}", uses=uses, **more) for n, (uses, more) in enumerate(claims)
    ]
    functions = tuple(dict.fromkeys(name for uses, _ in claims for name in uses))
    return Run(
        Settings(implementation="mine.py", suite=PAPER), {Topic("?", ""): results}, {}, 1, functions
    )


def shown(run, capsys, **options):
    show_run(run, **options)
    return capsys.readouterr().out


def test_the_default_is_one_screen_with_the_theorems_and_what_is_false(capsys):
    text = shown(catalogue(), capsys)
    assert len(text.splitlines()) <= 24
    assert len(re.findall(r"Theorem 1\.[345] +holds +\w+", text)) == 3
    assert re.search(r"False results\s+F1 +Appendix H", text)
    assert "F8" not in text
    assert "--long" in text


def test_proved_sampled_and_refuted_are_counted_apart_and_slips_are_no_false_results(capsys):
    run = catalogue({"eta": {"proved": True}, "lemma-H.4-printed": {"proved": True}})
    refuted = [r for r in run.results if r.verdict == "refuted"]
    slips = [r for r in refuted if run.erratum_of(r).consequence == "slip"]
    grave = [r for r in refuted if run.erratum_of(r).consequence in ("false", "factor")]
    text = shown(run, capsys)
    assert re.match(
        rf"1 proved, \d+ held on samples, {len(grave)} refuted, ", text.splitlines()[-1]
    )
    assert f"{len(slips)} on slips of notation" in text
    assert f"1 of {len(refuted)} counterexamples" in text


def test_the_bags_asked_stand_beside_the_bags_needed(capsys):
    figures = tuple(
        Figure(name, bags / epsilon**2, 0, {"d": 10, "epsilon": epsilon})
        for epsilon in (0.1, 0.01)
        for name, bags in {"bags asked": 5e13, "bags needed": 700}.items()
    )
    run = catalogue({"theorem-1.4": {"figures": figures}})
    assert re.search(r"1\.4 .* 5·10¹⁷ +7·10⁶.*At d = 10, epsilon = 0.01", shown(run, capsys), re.S)
    assert 'aria-label="bags asked beside bags needed"' in render(run, "html")


def test_the_long_form_has_every_claim_with_its_form(capsys):
    text = shown(catalogue(), capsys, long=True)
    assert all(re.search(rf"{re.escape(c.id)} .* {c.form} ", text) for c in select())


def test_many_surprises_still_fit_and_plain_failures_come_first(capsys):
    changes = {c.id: REFUTED | {"only_at": "digit 9"} for c in select() if c.expected == "holds"}
    text = shown(catalogue(changes | {"eta": REFUTED}), capsys)
    assert len(text.splitlines()) <= 40
    assert text.index("eta: REFUTED") < text.index(": fails only at digit 9")
    assert f"{len(changes)} NOT as expected" in text


def test_an_erratum_that_was_not_reached_is_not_called_false(capsys):
    waiting = {"verdict": "inconclusive", "finished": False, "reason": "Not run."}
    run = replace(catalogue({claim.id: waiting for claim in select("F1")}), interrupted=True)
    text = shown(run, capsys)
    assert "False results" not in text
    assert text.endswith("not run: INTERRUPTED\n")
    suite = ElementTree.fromstring(render(run, "junit")).find("testsuite")
    assert (suite.get("errors"), suite.get("failures")) == (str(len(select("F1"))), "0")


def test_each_function_gets_its_own_verdict(capsys):
    ratio = Figure("error ratio to pooled", 1.5, 0.02, {})
    run = theirs(
        (("eta",), REFUTED),
        (("sample_bags", "eta"), REFUTED),
        (("kappa1",), REFUTED | {"only_at": "|ℓ| = 30"}),
        (("learn_mean",), {"tried": {"d": (2, 50)}}),
        (("learn_mean",), {"expected": "skipped", "verdict": "skipped", "figures": (ratio,)}),
        (("rho", "theta"), REFUTED),
        (("kappa2",), {"finished": False}),
    )
    assert {f.name: f.verdict for f in Overview(run).functions} == {
        "eta": "WRONG",
        "sample_bags": "undecided: passed 0 of 1 claim",
        "kappa1": "right on the ordinary range; fails only at |ℓ| = 30",
        "learn_mean": "passes 1 claim",
        "kappa2": "right on the ordinary range; extremes unfinished",
        "rho": "WRONG, or theta is",
        "theta": "WRONG, or rho is",
    }
    assert re.search(r"\(d = 2 to 50\)\s+error ratio to pooled: 1.50 ± 0.02", shown(run, capsys))


def test_a_function_is_not_called_right_on_a_range_that_it_has_not_passed():
    run = theirs(
        (("eta",), REFUTED | {"only_at": "digit 9"}), (("eta",), {"verdict": "inconclusive"})
    )
    assert Overview(run).functions[0].verdict == "undecided on the ordinary range; fails at digit 9"

import numpy as np
import pandas as pd
import pytest

from llpverify.experiments.compare import Scoreboard, find_regressions
from llpverify.experiments.compare.regressions import in_common, repeats_to_decide

METRICS = ["accuracy", "auc", "log_loss"]


def scores(seed, learners=("a",), repeats=5, noise=0.05):
    """Sixteen cells, whose losses span a factor of 100."""
    index = pd.MultiIndex.from_product(
        [["x", "y", "z", "w"], ["r4", "r16", "r64", "s16"], learners, range(repeats)],
        names=["data", "bags", "learner", "repeat"],
    )
    size = np.geomspace(0.3, 0.003, 16).repeat(len(index) // 16)
    values = size * np.random.default_rng(seed).lognormal(0, noise, (4, len(index)))
    columns = dict(zip([*METRICS, "seconds"], [*(1 - values[:2]), *values[2:]], strict=True))
    return pd.DataFrame(columns, index).assign(yardstick=0.001, failure="").reset_index()


def judged(after, before=None, **margins):
    (test,) = find_regressions(scores(0) if before is None else before, after, **margins)
    return test.verdict, " ".join(text for _, text in test.findings)


def failing(table, rows=slice(None)):
    table.loc[rows, [*METRICS, "seconds", "failure"]] = [np.nan] * 4 + ["KeyError: 3"]
    return table


def test_other_random_numbers_pass_on_a_slower_machine_too():
    assert judged(scores(1)) == ("no worse", "")
    assert (
        judged(scores(2).eval("seconds = 3 * seconds\nyardstick = 3 * yardstick"))[0] == "no worse"
    )


@pytest.mark.parametrize(
    ("harm", "what"),
    [
        ("accuracy = 1 - 1.15 * (1 - accuracy)", "error"),
        ("auc = 1 - 1.15 * (1 - auc)", "1 - AUC"),
        ("log_loss = 1.15 * log_loss", "log-loss"),
        ("seconds = 1.6 * seconds", "time"),
    ],
)
def test_a_rise_is_worse_unless_the_margin_allows_it(harm, what):
    verdict, text = judged(scores(1).eval(harm))
    assert (verdict, text.partition(" rose")[0]) == ("worse", what)
    assert judged(scores(1).eval(harm), margin=0.3, time_margin=1.5)[0] == "no worse"


@pytest.mark.parametrize(("noise", "verdict"), [(0.2, "no worse"), (0.4, "undecided")])
def test_a_noisy_time_passes_only_if_the_margin_is_ruled_out(noise, verdict):
    before = scores(0)[:5]
    after = before.assign(seconds=before.seconds * np.exp(noise * np.array([-1, -1, 0, 1, 1])))
    assert judged(after, before)[0] == verdict


def test_an_erratic_learner_is_undecided_until_it_has_the_repeats_that_saving_asks_for():
    before, after = scores(0, noise=0.3), scores(1, noise=0.3)
    verdict, text = judged(after, before)
    assert verdict == "undecided"
    assert "--repeats" in text
    needed = repeats_to_decide(before.join(after[METRICS].add_suffix("_again")))
    assert 5 < needed < 100
    assert judged(*(scores(seed, repeats=needed, noise=0.3) for seed in (2, 3)))[0] == "no worse"


@pytest.mark.parametrize(
    ("column", "values", "verdict"),
    [
        ("auc", 0.95, "worse"),
        ("auc", [0.997] * 2 + [0.9] * 3, "undecided"),
        ("seconds", 1, "worse"),
    ],
)
def test_one_ruined_cell_is_not_lost_in_the_mean(column, values, verdict):
    after = scores(1)
    after.loc[(after.data == "w") & (after.bags == "s16"), column] = values
    found, text = judged(after, margin=0.2)
    assert found == verdict
    assert "on w, s16" in text


@pytest.mark.parametrize(
    ("before", "after", "verdict", "cause"),
    [
        (scores(0), failing(scores(1), 0), "worse", "KeyError: 3"),
        (failing(scores(0), 0), failing(scores(1), 0), "not judged", "KeyError: 3"),
        (failing(scores(0)), failing(scores(1)), "not judged", "KeyError: 3"),
        (failing(scores(0)), scores(1), "not judged", "failed in the baseline"),
        (failing(scores(0), 0), scores(1), "no worse", ""),
        (scores(0), scores(1, ["renamed"]), "not judged", "NAME=LEARNER"),
        (scores(0)[5:], scores(1), "not judged", "lacks 5 of its trials"),
        (scores(0).assign(auc=np.nan), scores(1), "not judged", "lacks 80 of its trials"),
        (scores(0), scores(1)[5:], "not judged", "5 saved trials did not run, as on x, r4"),
        (scores(0)[:1], scores(0)[:1], "undecided", "--repeats 3"),
    ],
)
def test_what_could_not_be_judged_does_not_pass(before, after, verdict, cause):
    found, text = judged(after, before)
    assert found == verdict
    assert cause in text


@pytest.mark.parametrize(("factor", "verdict"), [(4, "no worse"), (100, "worse")])
def test_without_a_yardstick_only_a_gross_slowdown_shows(factor, verdict):
    after = scores(1).eval(f"seconds = {factor} * seconds")
    assert judged(after, scores(0).drop(columns="yardstick"))[0] == verdict


def test_options_may_choose_other_trials_and_all_may_gain_learners():
    saved = {"learners": ["all"], "data": ["x", "y", "z", "w"], "bags": [], "repeats": 5}
    after = scores(1, ["llp", "naive"], repeats=9).query("data == 'x'")
    today = Scoreboard(saved | {"data": ["x"], "repeats": 9}, after)

    def verdicts(**settings):
        baseline = Scoreboard(saved | settings, scores(0, ["llp"]))
        return [test.verdict for test in find_regressions(*in_common(baseline, today))]

    assert verdicts() == ["no worse"]
    assert verdicts(ran=["llp", "naive"]) == ["no worse", "not judged"]

import numpy as np
import pandas as pd
import pytest

from llpverify.experiments.compare import find_regressions


def scores(seed, learners=("a", "b"), repeats=5):
    """Sixteen cells, in which other random numbers move a loss by a tenth."""
    index = pd.MultiIndex.from_product(
        [["x", "y", "z", "w"], ["r4", "r16", "r64", "s16"], learners, range(repeats)],
        names=["data", "bags", "learner", "repeat"],
    )
    size = np.geomspace(0.3, 0.003, 16).repeat(len(index) // 16)
    error, ranks, loss = size * np.random.default_rng(seed).lognormal(0, 0.07, (3, len(index)))
    columns = {"accuracy": 1 - error, "auc": 1 - ranks, "log_loss": loss, "failure": ""}
    return pd.DataFrame(columns, index).reset_index()


def findings(after):
    return {test.learner: test.findings for test in find_regressions(scores(0), after)}


def test_other_random_numbers_pass():
    assert all(findings(scores(seed)) == {"a": [], "b": []} for seed in range(1, 6))


def test_ten_percent_more_error_is_laid_at_the_right_door():
    after = scores(1)
    after.loc[after.learner == "b", "accuracy"] = 1 - 1.1 * (1 - after.accuracy)
    found = findings(after)
    assert not found["a"]
    assert found["b"][0].startswith("error rose")


def test_one_ruined_cell_is_named():
    after = scores(1)
    after.loc[(after.data == "w") & (after.bags == "r64") & (after.learner == "a"), "auc"] = 0.5
    assert any(text.endswith("on w, r64") for text in findings(after)["a"])


def test_a_new_failure_is_worse_and_an_old_one_is_not():
    failing = scores(1)
    failing.loc[0, ["accuracy", "auc", "log_loss", "failure"]] = [np.nan] * 3 + ["KeyError: 3"]
    assert "KeyError: 3" in findings(failing)["a"][0]
    assert not any(test.findings for test in find_regressions(failing, failing))


def test_a_new_learner_is_not_judged_and_nothing_in_common_is_an_error():
    assert [t.pairs for t in find_regressions(scores(0), scores(1, ["a", "new"]))] == [80, 0]
    with pytest.raises(ValueError, match="in common"):
        find_regressions(scores(0), scores(1, ["new"]))

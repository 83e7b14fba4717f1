"""A run as JSON. docs/reference.md lists the fields."""

import json
from dataclasses import asdict
from math import isfinite
from typing import Any

from llpverify.engine.results import Result, Run
from llpverify.engine.settings import FALSE_ALARMS
from llpverify.engine.suite import Topic

FORMAT = 1


def render(run: Run) -> str:
    document = {
        "format": FORMAT,
        "passed": run.passed,
        "interrupted": run.interrupted,
        "settings": run.settings.options | {"false_alarms": FALSE_ALARMS},
        "functions": run.functions,
        "versions": run.versions,
        "seconds": run.seconds,
        "claims": [_claim(r, topic, run) for topic, rs in run.topics.items() for r in rs],
    }
    return json.dumps(_strict(document), indent=1, allow_nan=False) + "\n"


def _claim(result: Result, topic: Topic, run: Run) -> dict[str, Any]:
    fields = asdict(result)
    if result.counterexample is None:
        del fields["counterexample"]
    for evidence in fields["evidence"]:
        del evidence["points"]
    erratum = run.erratum_of(result)
    summary: dict[str, Any] = {"detectable": result.detectable, "tightness": result.tightness}
    summary |= {"steps": result.steps, "consequence": erratum and erratum.consequence}
    return fields | {"question": topic.question, "topic": topic.title} | summary


def _strict(value: Any) -> Any:
    """JSON has no infinity, so a discrepancy that nothing could detect is null."""
    if isinstance(value, dict):
        return {name: _strict(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(entry) for entry in value]
    return None if isinstance(value, float) and not isfinite(value) else value

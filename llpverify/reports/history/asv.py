"""A history as asv's result files, for ``asv publish``. Writing them does not need asv."""

import json
import os
import platform
from pathlib import Path
from typing import Any

from llpverify.experiments.fingerprint import digest
from llpverify.experiments.history.git import Commit, Repository, Span
from llpverify.experiments.history.steps import METRICS
from llpverify.experiments.history.walk import Track
from llpverify.files import write_text


def write(tracks: dict[str, Track], repository: Repository, span: Span, folder: Path) -> None:
    """Results of earlier runs stay. asv shows those whose version, a digest of the data, fits."""
    machine, names = {"machine": platform.node() or "here"}, [[*map(repr, tracks)]]
    here = Path("results", machine["machine"])
    files: dict[Path, dict[str, Any]] = {here / "machine.json": {"version": 1, **machine}}
    files[Path("asv.conf.json")] = {
        "version": 1,
        "project": repository.root.name,
        "repo": os.path.relpath(repository.root, folder.resolve()),
        "branches": [span.line[-1].hash],
        "regressions_thresholds": {f"^{name}$": each.margin for name, each in METRICS.items()},
    }
    benchmarks: dict[str, Any] = {"version": 2}
    results: dict[Commit, dict[str, Any]] = {}
    for metric in METRICS:
        data = [
            (cell.key, track.trials.bench.seed, metric == "bags_needed" and target)
            for track in tracks.values()
            for cell, target in track.trials.targets
        ]
        version = digest([repr(data).encode()])
        about = {"name": metric, "type": "track", "unit": metric, "code": "llpverify history"}
        benchmarks[metric] = about | {
            "version": version,
            "param_names": ["learner"],
            "params": names,
        }
        for column, track in enumerate(tracks.values()):
            for point in (point for point in track.points if point.metric == metric):
                row = [[None] * len(tracks), names, version]
                results.setdefault(point.commit, {}).setdefault(metric, row)[0][column] = (
                    point.value[0]
                )
    files[Path("results", "benchmarks.json")] = benchmarks
    for commit, values in results.items():
        files[here / f"{commit}-llpverify.json"] = {
            "version": 2,
            "commit_hash": commit.hash,
            "date": 1000 * commit.time,
            "env_name": "llpverify",
            "python": platform.python_version(),
            "params": machine,
            "requirements": {},
            "result_columns": ["result", "params", "version"],
            "results": values,
        }
    for path, content in files.items():
        write_text(folder / path, json.dumps(content))

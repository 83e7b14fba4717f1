"""Finished trials on disk, one JSON line each, so that a sweep that is cut off can resume.

``joblib.Memory`` makes two files a trial, and they are pickles: whoever resumed in a folder of
shared results would run its author's code.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from llpverify.experiments.fingerprint import code_at, digest, installed_code, own_code
from llpverify.experiments.trials import SweepTrial, TrialResult
from llpverify.files import check_writable

FORMAT = 2
FILE_NAME = "finished-trials.jsonl"


class Store:
    """A line is found again only by the same code, data, learner, repeat and seed.

    Lines are only ever appended, and each has a checksum, so a damaged line costs its own trial.
    A failed trial is not kept, so the next run tries it again.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        check_writable([self._path])
        folder.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        self._results: dict[str, TrialResult] = {}
        on_disk = cache(code_at)
        for line in self._path.read_bytes().splitlines():
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                record = json.loads(line)
                is_ours = (record["format"], record["code"]) == (FORMAT, own_code())
                if (
                    is_ours
                    and record.pop("checksum") == _checksum(record)
                    and all(on_disk(place) == code for place, code in record["imports"].items())
                ):
                    result = TrialResult(record["scores"], record["seconds"])
                    self._results[record["trial"]] = result

    def get(self, trial: SweepTrial) -> TrialResult | None:
        return self._results.get(self._key(trial))

    def add(
        self, finished: Iterable[tuple[SweepTrial, TrialResult]], imports: dict[str, str | None]
    ) -> None:
        """Keep trials that ran in a process with these ``imports``: places, with their digests."""
        records = [
            {
                "format": FORMAT,
                "code": own_code(),
                "trial": self._key(trial),
                "imports": imports if trial.learner.code else {},
                "scores": result.scores,
                "seconds": result.seconds,
            }
            for trial, result in finished
            if trial.learner.code is not None and not result.failure
        ]
        # Each line starts with its line break, which closes a line that was cut short.
        lines = ["\n" + json.dumps(record | {"checksum": _checksum(record)}) for record in records]
        with self._path.open("ab") as file:
            file.write("".join(lines).encode())

    def _key(self, trial: SweepTrial) -> str:
        source, learner, repeat, seed = trial
        code = learner.code and f"{learner.code} {self._installed}"
        return f"{source.key}|{repeat}|{seed}|{learner.given or learner.name}|{code}"

    @cached_property
    def _installed(self) -> str:
        return installed_code()


def _checksum(record: dict[str, Any]) -> str:
    return digest([json.dumps(record).encode()])

"""Finished trials on disk, one JSON line each, so that a sweep that is cut off can resume."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from llpverify.experiments.fingerprint import own_code
from llpverify.experiments.trials import Outcome, Trial
from llpverify.files import check_writable

FORMAT = 1
FILE_NAME = "finished-trials.jsonl"


class Store:
    """A line is found again only by the same format, code, cell, learner, repeat and seed.

    Lines are only ever appended. A failed trial is not kept, so the next run tries it again.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        check_writable([self._path])
        folder.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        self._outcomes: dict[str, Outcome] = {}
        for line in self._path.read_bytes().splitlines():
            with suppress(ValueError, TypeError, KeyError):  # A line that was cut short.
                record = json.loads(line)
                if (record["format"], record["code"]) == (FORMAT, own_code()):
                    self._outcomes[record["trial"]] = Outcome(*record["outcome"])

    def get(self, trial: Trial) -> Outcome | None:
        return self._outcomes.get(_key(trial))

    def add(self, finished: Iterable[tuple[Trial, Outcome]]) -> None:
        """Each line starts with its line break, which closes a line that was cut short."""
        records = [
            {"format": FORMAT, "code": own_code(), "trial": _key(trial), "outcome": outcome}
            for trial, outcome in finished
            if trial.learner.code is not None and not outcome.failure
        ]
        with self._path.open("ab") as file:
            file.write("".join("\n" + json.dumps(record) for record in records).encode())


def _key(trial: Trial) -> str:
    cell, learner, repeat, seed = trial
    return f"{cell.key}|{repeat}|{seed}|{learner.name}|{learner.code}"

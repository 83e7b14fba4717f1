"""The result files of a folder, which may hold several runs of one command.

Each CSV row names its run. The JSON file has the settings of the latest run, and those of the
others under "earlier". Runs that differ only in what they chose to measure are the same run.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from llpverify.errors import InputError
from llpverify.experiments.fingerprint import digest
from llpverify.experiments.reproduce import Reproduction
from llpverify.experiments.scaling import Scaling
from llpverify.reports.experiments import output


@dataclass(frozen=True)
class ResultFiles[R: (Reproduction, Scaling)]:
    """How the results of one command are stored.

    ``kind`` is the class of a run's results, and ``csv_files`` has the file of each of its tables.
    ``choices`` are the settings that choose what is measured, and do not change how. ``check``
    raises if a run that was read cannot be shown.
    """

    kind: Callable[..., R]
    settings_file: str
    csv_files: Mapping[str, str]
    choices: tuple[str, ...]
    check: Callable[[R], object]

    def run_id(self, settings: dict[str, Any]) -> str:
        """Runs with a user's learner are never joined, since what it imports may have changed."""
        ignored = () if settings.get("learner_code") else (*self.choices, "learner_code")
        kept = {key: value for key, value in settings.items() if key not in ignored}
        return "run-" + digest([json.dumps(kept, sort_keys=True, default=float).encode()])[:8]

    def read(self, folder: Path) -> list[R]:
        """The runs in a folder, latest first."""
        if not (folder / self.settings_file).exists():
            return []
        try:
            runs = self._read(folder)
            for run in runs:
                self.check(run)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"cannot read the earlier results in {folder} ({type(error).__name__}: {error}). "
                f"Use another folder, or delete its {self.settings_file} to have them replaced"
            ) from error
        return runs

    def write(self, folder: Path, runs: Sequence[R]) -> None:
        """The settings go last, so a write that is cut off gives no row to the wrong run."""
        for table, name in self.csv_files.items():
            parts = [getattr(run, table).assign(run=self.run_id(run.settings)) for run in runs]
            output.write_csv(folder / name, joined(parts))
        latest, *earlier = (run.settings for run in runs)
        output.write_settings(folder / self.settings_file, {**latest, "earlier": earlier})

    def _read(self, folder: Path) -> list[R]:
        latest = output.read_settings(folder / self.settings_file)
        earlier: list[dict[str, Any]] = latest.pop("earlier", [])
        frames = {table: output.read_csv(folder / name) for table, name in self.csv_files.items()}

        def rows(frame: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
            if "run" not in frame:  # The column is optional where there is one run.
                return frame if settings is latest else frame[:0]
            own = frame[frame.run == self.run_id(settings)]
            return own.drop(columns="run").reset_index(drop=True)

        return [
            self.kind(settings, **{table: rows(frame, settings) for table, frame in frames.items()})
            for settings in [latest, *earlier]
        ]


def joined(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One below another. An empty table has no column types to offer."""
    return pd.concat([frame for frame in frames if len(frame)] or frames[:1], ignore_index=True)

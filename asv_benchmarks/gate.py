"""Compare two commits with asv.

Exits 1 on a regression, 2 if it could not measure, and 0 otherwise.
"""

import argparse
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from driver import HERE, Asv, AsvCase, build, run_script
from judging import TOLERANCE, AsvReading, Finding, exit_code, judge

from llpverify.experiments.history.git import Commit, Repository

HEADINGS = {"regressed": "REGRESSION", "unmeasured": "NOT MEASURED", "changed": "changed"}
CAUSE = re.compile(r"^ +((?:[\w.]+(?:Error|Exception)\b|asv: (?!skipped)).*)", re.MULTILINE)


def main(repository: Repository, folder: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("base", metavar="BASE", help="the commit to compare with")
    add("head", metavar="HEAD", nargs="?", default="HEAD", help="the one to judge")
    add("--seeded", action="store_true", help="only the deterministic metrics, and no timing")
    add("--bench", metavar="REGEX", default="", help="the matching cases, at all of their sizes")
    given, started = parser.parse_args(), time.monotonic()
    old, new = repository.commit(given.base), repository.commit(given.head)
    print(f"Comparing {given.head} ({new}) with {given.base} ({old}).")
    if given.head == "HEAD" and repository.has_edits():
        print("Uncommitted changes are not measured.")
    code = {commit: build(repository, commit, folder) for commit in dict.fromkeys([old, new])}
    workers = [Asv(folder / name) for name in ("first", "second")]
    cases = [case for case in workers[0].cases(given.bench) if given.bench or is_routine(case)]
    cases = [case for case in cases if is_seeded(case) or not given.seeded]
    # The suite that runs is the checkout's, so a head with another may be older than a feature.
    may_skip = bool(repository.git("diff", "--name-only", new.hash, "--", str(HERE / "benchmarks")))
    with ThreadPoolExecutor(2) as both:
        list(both.map(warm_up, code.values()))
        work = partial(compare, [(commit, code[commit]) for commit in (old, new)], may_skip)
        halves = both.map(work, workers, (cases[::2], cases[1::2]))
        findings = [finding for half in halves for finding in half]
    counts = Counter(finding.verdict for finding in findings).most_common()
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts) or "no case was chosen"
    outcome = ["Passed", "Failed", "Could not measure"][exit_code(findings)]
    print(f"{outcome}: {tally}; {time.monotonic() - started:.0f} s.")
    return exit_code(findings)


def is_seeded(case: AsvCase) -> bool:
    return case.name.startswith("seeded.")


def is_routine(case: AsvCase) -> bool:
    """The gate leaves out whole commands, mixed sizes, and the memory of the smallest."""
    if case.name.startswith("commands.") or len(case.sizes) > 1:
        return False
    return case.benchmark["unit"] != "bytes" or case.sizes != {0}


def warm_up(code: Path) -> None:
    """Let Numba compile the commit once, and not once in each worker."""
    script = f"import sys; sys.path.append({str(HERE)!a}); import benchmarks.preload as p; p.run()"
    subprocess.run([sys.executable, "-c", script], cwd=code, capture_output=True)


def compare(
    sides: list[tuple[Commit, Path]], may_skip: bool, asv: Asv, cases: list[AsvCase]
) -> list[Finding]:
    """Measure both commits until each case is decided, in the other order each time."""
    pairs: dict[str, list[tuple[AsvReading, AsvReading]]] = {case.name: [] for case in cases}
    turn, findings = 1, []
    while cases:
        print(f"Measuring {len(cases)} cases on both commits.", file=sys.stderr)
        runs = [asv.measure(*side, cases, "--record-samples") for side in sides[::turn]]
        (before, _), (after, output) = runs[::turn]
        undecided, has_failure = [], False
        for case, *pair in zip(cases, before, after, strict=True):
            pairs[case.name].append((pair[0], pair[1]))
            tolerance = case.benchmark.get("tolerance", TOLERANCE)
            finding = judge(
                pairs[case.name], seeded=is_seeded(case), tolerance=tolerance, may_skip=may_skip
            )
            if finding is None:
                undecided.append(case)
                continue
            findings.append(finding)
            has_failure |= finding.head.state == "failed"
            if finding.verdict in HEADINGS or finding.base.state == "failed":
                print(describe(case.name, case.benchmark["unit"], finding))
        if has_failure:
            print("The causes, from asv:", *dict.fromkeys(CAUSE.findall(output)), sep="\n  ")
        cases, turn = undecided, -turn
    return findings


def describe(name: str, unit: str, finding: Finding) -> str:
    verdict, base, head, note = finding
    old, new = (f"{r.value:.4g} {unit}" if r.state == "measured" else r.state for r in (base, head))
    return f"{HEADINGS.get(verdict, verdict)} {name}: {old} -> {new}" + (note and f" ({note})")


if __name__ == "__main__":
    run_script(main)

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

import commits
from driver import HERE, Asv, AsvCase, choose
from judging import TOLERANCE, AsvReading, Finding, exit_code, judge
from scripts import run_script

HEADINGS = {"regressed": "REGRESSION", "unmeasured": "NOT MEASURED", "changed": "changed"}
CAUSE = re.compile(r"^ +((?:[\w.]+(?:Error|Exception)\b|asv: (?!skipped)).*)", re.MULTILINE)


def gate(base: str, head: str, pattern: str, only_seeded: bool, folder: Path) -> int:
    started = time.monotonic()
    old, new = commits.resolve(base), commits.resolve(head)
    print(f"Comparing {head} ({new[:8]}) with {base} ({old[:8]}).")
    if head == "HEAD" and commits.has_uncommitted_code():
        print("Uncommitted changes are not measured.")
    workers = [Asv(folder / name, folder) for name in ("first", "second")]
    cases = [case for case in workers[0].cases(pattern) if pattern or is_routine(case)]
    cases = [case for case in cases if is_seeded(case) or not only_seeded]
    with ThreadPoolExecutor(2) as both:
        list(both.map(warm_up, [commits.build(commit, folder) for commit in {old, new}]))
        halves = both.map(partial(compare, old, new), workers, (cases[::2], cases[1::2]))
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


def compare(old: str, new: str, asv: Asv, cases: list[AsvCase]) -> list[Finding]:
    """Run ``asv continuous`` until each case is decided, in the other order each time."""
    pairs: dict[str, list[tuple[AsvReading, AsvReading]]] = {case.name: [] for case in cases}
    order, may_skip, findings = [old, new], not commits.has_this_suite(new), []
    while cases:
        print(f"Measuring {len(cases)} cases on both commits.", file=sys.stderr)
        _, output = asv.measure("continuous", *order, "--no-interleave-rounds", *choose(cases))
        before, after = (asv.readings(commit, cases, output) for commit in (old, new))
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
        cases, order = undecided, order[::-1]
    return findings


def describe(name: str, unit: str, finding: Finding) -> str:
    verdict, base, head, note = finding
    old, new = (f"{r.value:.4g} {unit}" if r.state == "measured" else r.state for r in (base, head))
    return f"{HEADINGS.get(verdict, verdict)} {name}: {old} -> {new}" + (note and f" ({note})")


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("base", metavar="BASE", help="the commit to compare with")
    add("head", metavar="HEAD", nargs="?", default="HEAD", help="the one to judge")
    add("--seeded", action="store_true", help="only the deterministic metrics, and no timing")
    add("--bench", metavar="REGEX", default="", help="the matching cases, at all of their sizes")
    given = parser.parse_args()
    return gate(given.base, given.head, given.bench, given.seeded, folder)


if __name__ == "__main__":
    run_script(main)

"""Compare two commits with asv.

Exits 1 on a regression, 2 if it could not measure, and 0 otherwise.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import commits
from judging import TOLERANCE, Finding, Reading, exit_code, judge
from scripts import run_script

ENOUGH = 150
"""Past this many seconds, a run that has found a regression looks for no more."""

HEADINGS = {"regressed": "REGRESSION", "unmeasured": "NOT MEASURED", "changed": "changed"}


def gate(base: str, head: str, pattern: str, only_seeded: bool) -> int:
    from measuring import Bench, bench, cases  # Here, so that a missing asv gives exit code 2.

    started = time.monotonic()
    old, new = commits.resolve(base), commits.resolve(head)
    print(f"Comparing {head} ({new[:8]}) with {base} ({old[:8]}).")
    if head == "HEAD" and commits.has_uncommitted_code():
        print("Uncommitted changes are not measured.")
    chosen = [case for case in cases(pattern) if case.is_seeded or not only_seeded]
    if not pattern:
        chosen = [case for case in chosen if case.is_routine]
    chosen.sort(key=lambda case: not case.is_seeded)
    may_skip, findings = not commits.has_this_suite(new), list[Finding]()
    with (
        commits.exported(old) as old_code,
        commits.exported(new) as new_code,
        ThreadPoolExecutor(2) as both,
        bench(old_code, base) as before,
        bench(new_code, head) as after,
    ):
        list(both.map(Bench.preload, [before, after]))
        for done, case in enumerate(chosen):
            if time.monotonic() > started + ENOUGH and exit_code(findings) == 1:
                break
            if done % 20 == 0:
                print(f"{done} of {len(chosen)} cases measured", file=sys.stderr)
            read_base, read_head = partial(before.read, case), partial(after.read, case)
            readings = both.submit(read_base), both.submit(read_head)
            finding = judge(
                (readings[0].result(), readings[1].result()),
                read_base,
                read_head,
                seeded=case.is_seeded,
                tolerance=case.benchmark.get("tolerance", TOLERANCE),
                may_skip=may_skip,
            )
            findings.append(finding)
            if finding.verdict in HEADINGS or finding.base.state == "failed":
                print(describe(case.name, case.benchmark["unit"], finding))
    print(summarise(findings, len(chosen), time.monotonic() - started))
    return exit_code(findings)


def describe(name: str, unit: str, finding: Finding) -> str:
    """The benchmark with both values, and asv's words on a reading that has none."""

    def value(reading: Reading) -> str:
        return f"{reading.value:.4g} {unit}" if reading.state == "measured" else reading.state

    verdict, base, head, rounds = finding
    text = f"{HEADINGS.get(verdict, verdict)} {name}: {value(base)} -> {value(head)}"
    if base.state == head.state == "measured":
        best = f", best of {rounds + 1} each" if rounds else ""
        return f"{text} ({head.value / base.value:.2f}x{best})"
    return f"{text} ({(head.detail or base.detail).strip().splitlines()[-1]})"


def summarise(findings: list[Finding], cases: int, seconds: float) -> str:
    counts = Counter[str](finding.verdict for finding in findings)
    counts["not tried"] = cases - len(findings)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in (+counts).most_common())
    again = sum(finding.rounds > 0 for finding in findings)
    outcome = ["Passed", "Failed", "Could not measure"][exit_code(findings)]
    return f"{outcome}: {tally or 'no case was chosen'}; {again} measured again; {seconds:.0f} s."


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", metavar="BASE", help="the commit to compare with")
    parser.add_argument("head", metavar="HEAD", nargs="?", default="HEAD", help="the one to judge")
    parser.add_argument(
        "--seeded", action="store_true", help="only the deterministic metrics, and no timing"
    )
    parser.add_argument(
        "--bench", metavar="REGEX", default="", help="the matching cases, at all of their sizes"
    )
    given = parser.parse_args()
    return gate(given.base, given.head, given.bench, given.seeded)


if __name__ == "__main__":
    run_script(main)

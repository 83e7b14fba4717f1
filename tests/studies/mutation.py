"""How many random one-token mistakes `verify` notices: the figures of docs/evidence.md.

A mutant changes one operator or one constant in `theory`, the oracles or Algorithms 1 to 4. It
meets the claims that execute its line, cheapest first, until one gets an unexpected verdict. If
none does, it meets its file's doctests and its group's tests. No file is changed: a child process
imports the mutated source in place of the real one.
"""

import argparse
import ast
import io
import multiprocessing
import sys
import time
import warnings
from collections import Counter, defaultdict
from contextlib import redirect_stderr, redirect_stdout
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import NamedTuple

import coverage
import numpy as np
import psutil
import pytest
from scipy.stats import binomtest

ROOT = Path(__file__).resolve().parents[2]
PAPER = "llpverify/algorithms/paper"

SUBJECTS = {  # The files of each group, and the tests that its survivors meet.
    "theory.sharp": (["theory/sharp/*.py"], ["tests/theory/sharp"]),
    "the rest of theory": (
        ["theory/*.py", "theory/as_printed/*.py"],
        ["tests/theory", "--ignore=tests/theory/sharp"],
    ),
    "oracles": (
        ["llpverify/problems/oracles.py", "llpverify/problems/problem.py"],
        [
            "tests/problems/test_size_limit.py",
            "tests/problems/test_oracles.py",
            "tests/test_reference.py",
        ],
    ),
    "Algorithms 1 to 4": (
        [f"{PAPER}/{name}.py" for name in ("algorithm?", "spectral", "offset", "stream")],
        ["tests/test_reference.py", "tests/algorithms/paper"],
    ),
    "mixed types": (  # Our extension of the algorithms, which is mutated only if it is named.
        [f"{PAPER}/{name}.py" for name in ("learners", "mixed_types", "strata")],
        ["tests/algorithms/paper"],
    ),
}

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.USub: [ast.UAdd],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.LtE: [ast.GtE, ast.Lt],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.GtE: [ast.LtE, ast.Gt],
}

MOST_SECONDS, MOST_BYTES = 150, 2e9
"""A mutant that takes more CPU time than this in one claim, or more memory, has run away."""


class Mutant(NamedTuple):
    """``place`` counts the sites of the file, and ``choice`` picks among a site's changes."""

    group: str
    path: Path
    place: int
    choice: int = 0

    def apply(self):
        """The mutated tree, the lines of the changed statement, and the change in words."""
        tree = ast.parse(self.path.read_text(encoding="utf-8"))
        node, holder, lines = list(sites(tree))[self.place]
        before = ast.unparse(holder)
        if isinstance(node, ast.Constant):
            node.value = another(node.value)
        else:
            old = node.ops[0] if isinstance(node, ast.Compare) else node.op
            new = OPERATORS[type(old)][self.choice % len(OPERATORS[type(old)])]()
            node.ops, node.op = [new, *getattr(node, "ops", [])[1:]], new
        where = f"{self.path.relative_to(ROOT).as_posix()}:{node.lineno}"
        return tree, lines, f"{where}  {before[:90]}  ->  {ast.unparse(holder)[:90]}"


def another(value):
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) or not value else 2 * value


def sites(node, holder=None, lines=()):
    """Each operator and number outside annotations and error messages, with what surrounds it."""
    if isinstance(node, ast.Raise | ast.JoinedStr):
        return
    if isinstance(node, ast.stmt):
        last = node.body[0].lineno - 1 if hasattr(node, "body") else node.end_lineno
        lines = range(node.lineno, max(node.lineno, last) + 1)
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield node, holder or node, lines
    elif isinstance(node, ast.expr | ast.AugAssign):
        operator = node.ops[0] if isinstance(node, ast.Compare) else getattr(node, "op", None)
        if type(operator) in OPERATORS:
            yield node, node, lines
    if isinstance(node, ast.TypeAlias):
        return
    around = node if isinstance(node, ast.expr | ast.keyword) else None
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                yield from sites(child, around, lines)


def every_site(only):
    paths = {
        path: group
        for group, (patterns, _) in SUBJECTS.items()
        for pattern in patterns
        for path in sorted(ROOT.glob(pattern))
        if any(part in f"{group}: {path.relative_to(ROOT).as_posix()}" for part in only)
    }
    return [
        Mutant(group, path, place)
        for path, group in paths.items()
        for place, _ in enumerate(sites(ast.parse(path.read_text(encoding="utf-8"))))
    ]


def verdicts(names):
    """For each claim, its id and whether the quick level gives the expected verdict."""
    from llpverify.claims.suite import PAPER
    from llpverify.engine import search
    from llpverify.engine.settings import Settings
    from llpverify.engine.verdicts import run_claim
    from llpverify.verification import select

    search.SHRINKS = dict.fromkeys(search.SHRINKS, 0)
    for name in names:
        result = run_claim(*select([name]), Settings(suite=PAPER))
        yield name, result.verdict == result.expected


def trace_claims(names, paths):
    """Run the unchanged code. Returns each claim's seconds, and the claims that run each line."""
    from llpverify.verification import select

    seconds, tracer = {}, coverage.Coverage(None, config_file=False, include=list(map(str, paths)))
    tracer.set_option("run:core", "ctrace")  # The default one does not keep contexts apart.
    with tracer.collect():
        for claim in select(names):
            tracer.switch_context(claim.id)
            started = time.process_time()
            if not dict(verdicts([claim.id]))[claim.id]:
                print(f"{claim.id} fails with no mutant, and is left out")
                continue
            seconds[claim.id] = time.process_time() - started
    return seconds, {path: tracer.get_data().contexts_by_lineno(str(path)) for path in paths}


def claims_for(lines, by_line, seconds):
    """A line that no claim runs may be a constant or a default, so it gets the whole file's."""
    names = {name for line in lines for name in by_line.get(line, ())}
    names = names or {name for each in by_line.values() for name in each}
    return sorted(names & seconds.keys(), key=seconds.get)


def meet(mutant, claims, tests, patience, pipe):
    """In a child process: send the name of each judge in turn, and "" if none objects."""
    read = SourceFileLoader.get_code

    def get_code(loader, name):
        if Path(loader.path).resolve() != mutant.path:
            return read(loader, name)
        return compile(mutant.apply()[0], loader.path, "exec")

    SourceFileLoader.get_code = get_code
    for name in [name for name in sys.modules if name.split(".")[0] in ("llpverify", "theory")]:
        del sys.modules[name]
    warnings.simplefilter("ignore")
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        pipe.send("import")
        started = time.process_time()
        for name in claims:
            if time.process_time() - started > patience:
                break
            pipe.send(name)
            if not dict(verdicts([name]))[name]:
                return
        pipe.send("tests")
        if tests and pytest.main(["-xq", "-p", "no:cacheprovider", *tests]) == 1:
            return
    pipe.send("")


def objector(mutant, claims, tests, patience):
    """The claim that objected or was running when the child died, "tests", or "" for none."""
    can_fork = "fork" in multiprocessing.get_all_start_methods()  # It saves importing SciPy.
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=meet, args=(mutant, claims, tests, patience, theirs))
    child.start()
    usage, last, since = psutil.Process(child.pid), "import", 0.0
    while child.is_alive():
        try:
            used, memory = sum(usage.cpu_times()[:2]), usage.memory_info().rss
        except psutil.Error:
            break
        while ours.poll():
            last, since = ours.recv(), used
        if used - since > MOST_SECONDS or memory > MOST_BYTES:
            child.kill()
        child.join(0.5)
    child.join()
    while ours.poll():
        last = ours.recv()
    return last


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--mutants", type=int, default=200)
    add("--seed", type=int, default=0, help="of the draw of mutants")
    add(
        "--only",
        nargs="+",
        default=list(SUBJECTS)[:-1],
        help="parts of the paths or groups to mutate",
    )
    add("--claims", nargs="*", default=[], help="use only these claims")
    add("--patience", type=float, default=np.inf, help="CPU seconds of claims for one mutant")
    add("--no-tests", action="store_true", help="do not run the tests on the survivors")
    add("--smoke", action="store_true", help="three mutants of one file, against one claim")
    smoke = ["--mutants=3", "--only=sharp/angle", "--claims=sharp-law-angle", "--no-tests"]
    given = parser.parse_args(smoke) if parser.parse_args().smoke else parser.parse_args()

    everything, rng = every_site(given.only), np.random.default_rng(given.seed)
    order = rng.permutation(len(everything))[: given.mutants]
    mutants = [everything[i]._replace(choice=int(rng.integers(2))) for i in order]
    print(f"{len(mutants)} of {len(everything)} sites", flush=True)
    seconds, by_line = trace_claims(given.claims, {mutant.path for mutant in mutants})
    print(f"{len(seconds)} claims take {sum(seconds.values()):.0f} s when traced", flush=True)
    tally = defaultdict(Counter)
    for mutant in mutants:
        _, lines, words = mutant.apply()
        claims = claims_for(lines, by_line[mutant.path], seconds)
        tests = [] if given.no_tests else [str(mutant.path), *SUBJECTS[mutant.group][1]]
        judge = objector(mutant, claims, tests, given.patience)
        outcome = {"": "survived", "tests": "tests"}.get(judge, "verify")
        for group in (mutant.group, "all"):
            tally[group][outcome] += 1
        print(f"{judge or 'SURVIVED':<26}{words}", flush=True)
    print("\ngroup: mutants, noticed by verify (95% interval), by the tests only, by neither")
    for group, found in sorted(tally.items()):
        share = binomtest(found["verify"], found.total())
        low, high = share.proportion_ci()
        print(
            f"{group}: {found.total()}, {found['verify']} = {share.statistic:.1%} "
            f"({low:.0%} to {high:.0%}), {found['tests']}, {found['survived']}"
        )


if __name__ == "__main__":
    main()

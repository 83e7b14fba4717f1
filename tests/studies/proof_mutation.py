"""Every one-token mistake in a proved function, against the proofs alone.

The mutants are those of ``mutation.py``. Each replaces the code of the live function, and meets
the proofs that ran that function, quickest first, until a step is not proved.
"""

import argparse
import ast
import re
import time
from collections import Counter
from contextlib import contextmanager
from importlib import import_module

from mutation import OPERATORS, ROOT, Mutant, sites

from llpverify.engine.proofs import deciding
from llpverify.verification import select

PROVED = {
    "constants": "eta kappa1 kappa2 kappa3 theta rho row_mean within_class_variance row_variance "
    "rho_from_constants",
    "truncated": "truncated_mean truncated_second_moment truncated_variance mean_gap _sign",
    "moments": "moments_from_classes bag_moments moments_from_constants _outer",
    "mixtures": "label_sum mixture_share mixture_kappa2 mixture_rho mixture_moments flipped_kappa2",
    "tails": "gaussian_tail_bounds one_sided_scale row_scale mean_bound centred_scale",
    "generalisation": "differ_bound sharp_differ_bound instance_error_bound common_type_share",
}
CALLERS = {"_sign": "truncated_mean", "_outer": "moments_from_classes"}


def mutants(only):
    for module, names in PROVED.items():
        path = ROOT / "theory" / f"{module}.py"
        tree = ast.parse(path.read_text(encoding="utf-8"))
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        owners = {node: function.name for function in functions for node in ast.walk(function)}
        for place, (node, _, _) in enumerate(sites(tree)):
            if owners.get(node) in names.split() and (not only or owners[node] in only):
                changes = OPERATORS[type(node.ops[0])] if isinstance(node, ast.Compare) else [None]
                for choice in range(len(changes)):
                    yield module, owners[node], Mutant(module, path, place, choice)


@contextmanager
def planted(module, name, tree):
    live, names = getattr(import_module(f"theory.{module}"), name), {"__name__": "mutant"}
    exec(compile(tree, "mutant", "exec"), names)
    saved = live.__code__, live.__defaults__
    live.__code__, live.__defaults__ = names[name].__code__, names[name].__defaults__
    try:
        yield
    finally:
        live.__code__, live.__defaults__ = saved


def readers(claims):
    """For each function, the proofs that run it, quickest first."""
    found = {}
    for proof in dict.fromkeys(
        c.proof for c in select(claims) if c.proof and c.expected == "holds"
    ):
        steps = list(proof())
        assert all(step.outcome == "proved" for step in steps)
        started = time.process_time()
        list(proof())
        found[proof] = time.process_time() - started, " ".join(s.certificate for s in steps)
    ranked = sorted(found, key=lambda proof: found[proof][0])
    return lambda name: [p for p in ranked if re.search(rf"\b{name}\b", found[p][1])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", default=[], help="functions to mutate")
    parser.add_argument("--smoke", action="store_true", help="one function, against one claim")
    given = parser.parse_args()
    proofs_of = readers(["remark-1.1-corrected"] if given.smoke else [])
    deciding.MOST_SECONDS = 3  # The true functions are decided by now, from the caches.
    tally = Counter()
    for module, name, mutant in mutants(["common_type_share"] if given.smoke else given.only):
        tree, _, words = mutant.apply()
        with planted(module, name, tree):
            steps = (step for proof in proofs_of(CALLERS.get(name, name)) for step in proof())
            step = next((step for step in steps if step.outcome != "proved"), None)
        tally[outcome := step.outcome if step else "SURVIVED"] += 1
        why = f"  ({step.certificate[:90]})" if outcome == "undecided" else ""
        print(f"{outcome:<10}{words}{why}", flush=True)
    print(f"{tally.total()} mutants: {dict(tally)}, in {time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()

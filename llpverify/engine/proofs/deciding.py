"""A statement is proved once every branch on which it fails is shown to be empty."""

from collections.abc import Iterator, Mapping
from itertools import groupby, islice
from time import process_time
from typing import Literal

import numpy as np
from flint import ctx

from llpverify.engine.declaration import Case, Function, Proof
from llpverify.engine.proofs.algebra import Bounded, Expr, Undecided, unfolded
from llpverify.engine.proofs.domain import Domain, Facts, Point, narrowed, points
from llpverify.engine.proofs.signs import BITS, DEADLINE, ZERO, Box, ball
from llpverify.engine.proofs.tracing import BRANCH, Branch, Exact, Impossible, Number

type Finding = tuple[Literal["refuted", "undecided"], str, Case, tuple[float, ...]]

MOST_SECONDS, MOST_BRANCHES, MOST_REPLAYS, LONGEST_FORMULA = 20, 500, 20, 60


def decide(
    name: str,
    statement: Function,
    ranges: Mapping[str, object],
    replacing: Mapping[Function, Function],
) -> Proof:
    domain, exact = Domain(ranges), Exact(replacing)
    true = list[Branch]()
    with DEADLINE.set(process_time() + MOST_SECONDS):
        try:
            if found := _failure(exact(statement), domain, true):
                return Proof(name, *found)
        except Undecided as reason:
            return Proof(name, "undecided", str(reason))
    read = ", ".join(sorted({f.__name__ for f in exact.copies if _is_foreign(f, statement)}))
    source = f" It ran the source of {read}." if read else ""
    shown = [step for step in true[0].shown if step and all(step in it.shown for it in true)]
    if not domain.box:
        values = "; ".join(_comparison(*step) for step in shown)
        certificate, last = f"{_at(domain.values)}{values}.{source}", shown[-1] if shown else None
        return Proof(name, "proved", certificate, _case(domain.values), _sides(last))
    where = ", ".join(
        f"{', '.join(names)} {'in' if isinstance(text, str) else '='} {text}"
        for text, names in groupby(ranges, key=ranges.get)
    )
    short = [step for step in shown if step[0] != step[2] and _is_short(step[0], step[2])]
    example = "; ".join(" ".join(map(str, step)) for step in short)
    how = f", on each of {len(true)} branches" if len(true) > 1 else ""
    example = example and f": {example}"
    return Proof(name, "proved", f"Decided exactly for all {where}{how}{example}.{source}")


def _failure(statement: Function, domain: Domain, true: list[Branch]) -> Finding | None:
    """Each failing branch gets a short search first, so that a hard one hides no counterexample."""
    pending, hard, doubts = list[Facts]([{}]), [], []
    for _ in range(MOST_BRANCHES):
        branch = Branch(domain, pending.pop(), pending)
        if (failure := _run(statement, branch, domain.values)) is None:
            true.append(branch)
        elif not isinstance(failure, Impossible):
            try:
                if found := _counterexample(statement, branch, thorough=False):
                    return found
            except Undecided:
                hard.append(branch)
        if not pending:
            break
    else:
        raise Undecided(f"it has more than {MOST_BRANCHES} branches")
    for branch in sorted(hard, key=lambda branch: ZERO in branch.facts.values()):
        try:
            if found := _counterexample(statement, branch, thorough=True):
                return found
        except Undecided as doubt:
            doubts.append(doubt)
    if doubts or not true:
        raise doubts[0] if doubts else Undecided("its ranges are empty")
    return None


def _run(statement: Function, branch: Branch, values: Point) -> BaseException | bool | None:
    """None if the statement is true on this branch, and otherwise False or what it raised."""
    with BRANCH.set(branch):
        try:
            result = statement(**{name: Number(value) for name, value in values.items()})
            for step in result if isinstance(result, Iterator) else [result]:
                if np.asarray(step).dtype != bool or not np.size(step):
                    raise Undecided(f"the statement gave {type(step).__name__}, not a comparison")
                if not np.all(step):
                    return False
                branch.shown.append(branch.last if np.ndim(step) == 0 else None)
        except (Exception, Impossible) as error:
            return error
    if not branch.shown:
        raise Undecided("the statement compared nothing")
    return None


def _counterexample(statement: Function, failed: Branch, thorough: bool) -> Finding | None:
    """A point at which the statement, run again on exact numbers, is false. None if it has none."""
    box, latest = narrowed(failed.domain.box, failed.facts), dict([*failed.facts.items()][-1:])
    if thorough and len(failed.facts) > 1 and _is_empty(box, latest):
        return None
    for tried, at in enumerate(points(box, failed.facts, thorough)):
        if tried > MOST_REPLAYS:
            raise Undecided("it may fail, but did so at none of the points that were tried")
        if (point := failed.domain.point(at)) is not None:
            again = Branch(Domain({}), {}, [])
            failure = _run(statement, again, point)
            if isinstance(failure, Exception) and not again.facts:
                return "undecided", f"{_at(point)}it raised {failure!r}", _case(point), ()
            if failure is False and not again.facts:
                reason = f", since {_comparison(*again.last)}" if again.last else ""
                return (
                    "refuted",
                    f"{_at(point)}it is false{reason}.",
                    _case(point),
                    _sides(again.last),
                )
    return None


def _is_empty(box: Box, facts: Facts) -> bool:
    try:
        return next(points(box, facts), None) is None
    except Undecided:
        return False


def _at(point: Point) -> str:
    return f"At {', '.join(f'{x} = {value}' for x, value in point.items())}: " if point else ""


def _case(point: Point) -> Case:
    return {name: int(x) if x.is_Integer else float(x) for name, x in point.items()}


def _comparison(left: Expr, relation: str, right: Expr) -> str:
    return f"{_value(unfolded(left))} {relation} {_value(unfolded(right))}"


def _sides(step: tuple[Expr, str, Expr] | None) -> tuple[float, ...]:
    with ctx.workprec(BITS):
        return tuple(float(ball(unfolded(e), {}).mid()) for e in step[::2]) if step else ()


def _value(e: Expr) -> str:
    """A ball that holds the number, after its exact form if that is short."""
    with ctx.workprec(BITS):
        enclosure = ball(e, {}).str(20)
    exact = str(e) if _is_short(e) else ""
    if exact and len(exact) < 80:
        return exact if e.is_Rational else f"{exact} ∈ {enclosure}"
    return str(enclosure)


def _is_short(*sides: Expr) -> bool:
    def nodes(*parts: Expr) -> Iterator[Expr]:
        for e in parts:
            yield e
            yield from () if e.func is Bounded else nodes(*e.args)

    return next(islice(nodes(*sides), LONGEST_FORMULA, None), None) is None


def _is_foreign(f: Function, statement: Function) -> bool:
    """Whether ``f`` is a public function of another package than the statement's."""
    path = f"{f.__module__}.{f.__qualname__}".split(".")
    is_public = not any(part.startswith(("_", "<")) for part in path)
    return is_public and path[0] != statement.__module__.partition(".")[0]

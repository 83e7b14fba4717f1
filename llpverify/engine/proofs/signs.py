"""The signs that an expression can take on a box, at those points where it is defined.

Each rule returns a set that holds all the true signs, so the rules can be intersected.
"""

from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from fractions import Fraction
from functools import cache
from itertools import product
from math import inf, prod
from time import process_time
from typing import Any, NamedTuple

import sympy as sp
from flint import arb, ctx

from llpverify.engine.proofs.algebra import (
    Bounded,
    Expr,
    Factor,
    Powers,
    Undecided,
    factored,
    fraction,
    rational,
    unfolded,
)

type Signs = frozenset[int]
type Box = Mapping[Expr, Interval]

NEGATIVE, ZERO, POSITIVE = frozenset([-1]), frozenset([0]), frozenset([1])
ANY = NEGATIVE | ZERO | POSITIVE
BITS, DERIVATIVES, MOST_VARIABLES, MOST_TERMS = 512, 3, 3, 50_000
BALLS = {
    sp.exp: "exp",
    sp.log: "log",
    sp.erfc: "erfc",
    sp.atan: "atan",
    sp.sin: "sin",
    sp.cos: "cos",
}
DEADLINE = ContextVar("deadline", default=inf)


class Interval(NamedTuple):
    """The ends are fractions or infinite, and an infinite end is open."""

    low: Any
    high: Any
    open_low: bool = True
    open_high: bool = True

    @property
    def is_bounded(self) -> bool:
        return bool(-inf < self.low and self.high < inf)


def exact_end(e: Expr) -> Fraction | float:
    return fraction(e) if e.is_Rational else float(e)


def ball(e: Expr, at: Mapping[Expr, arb]) -> arb:
    """A ball that holds every value of ``e``. It is NaN, and has no sign, if one is undefined."""
    if e.is_Symbol:
        return at[e]
    if e.is_Rational or e in (sp.pi, sp.E):
        return arb(rational(e)) if e.is_Rational else arb.pi() if e is sp.pi else arb.const_e()
    if e.is_Add or e.is_Mul:
        return (sum if e.is_Add else prod)(ball(arg, at) for arg in e.args)
    if e.is_Pow and e.exp.is_Rational:
        return _power(ball(e.base, at).root(e.exp.q), e.exp.p)
    if e.func is Bounded:
        return ball(e.args[0], at)
    return getattr(ball(e.args[0], at), BALLS[e.func])() if e.func in BALLS else arb.nan()


def _power(x: arb, n: int) -> arb:
    """As a product, because ``**`` is NaN for a ball that holds zero."""
    power = prod([x] * abs(n), start=arb(1))
    return power if n >= 0 else 1 / power


def times(*factors: Iterable[int]) -> Signs:
    signs = POSITIVE
    for factor in factors:
        signs = frozenset(a * b for a in signs for b in factor)
    return signs


def multiplied(sign: int, powers: Powers, known: Mapping[Factor, Signs]) -> Signs:
    """The signs of a product. A factor of the denominator is not zero where that is defined."""
    return times(
        [sign], *({s ** abs(n) for s in known[f] if s or n > 0} for f, n in powers.items())
    )


def signs_of(e: Expr, box: Box, derivatives: int) -> Signs:
    if e.has(sp.zoo, sp.nan, sp.I):
        return ANY
    sign, powers = factored(e)
    return multiplied(sign, powers, {f: signs(f, box, derivatives) for f in powers})


def signs(f: Factor, box: Box, derivatives: int) -> Signs:
    """The signs of a factor, with the help of at most so many derivatives."""
    return _signs(f, tuple(box[x] for x in f.variables), derivatives)


@cache
def _signs(f: Factor, sides: tuple[Interval, ...], derivatives: int) -> Signs:
    if process_time() > DEADLINE.get():
        raise Undecided("it ran out of time")
    box = dict(zip(f.variables, sides, strict=True))
    with ctx.workprec(BITS):
        found = _by_balls(f, box)
    if len(found) == 1 or not box:
        return found
    if fixed := {x: sp.Rational(side.low) for x, side in box.items() if side.low == side.high}:
        return signs_of(f.expr.xreplace(fixed), box, derivatives)
    found = _by_coefficients(f, box) if prod(n + 1 for n in f.poly.degrees()) < MOST_TERMS else ANY
    if len(found) > 1 and derivatives and f.expr.has(Bounded):
        return found & signs_of(unfolded(f.expr), box, derivatives)
    for x in f.variables if derivatives and len(f.variables) <= MOST_VARIABLES else ():
        for g, scale in _forms(f, x) if len(found) > 1 else ():
            if len(found) > 1 and _is_smooth(g, box):
                found &= times(_by_slope(g, x, box, derivatives), signs_of(scale, box, 1))
    return found


def _by_balls(f: Factor, box: Box) -> Signs:
    if not all(side.is_bounded for side in box.values()):
        return ANY
    at = {x: arb(rational(side.low)).union(arb(rational(side.high))) for x, side in box.items()}
    atoms = [ball(atom, at) for atom in f.atoms]
    value = sum(c * prod(map(_power, atoms, map(int, n), strict=True)) for n, c in f.poly.terms())
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ANY


def _by_coefficients(f: Factor, box: Box) -> Signs:
    """Write each atom in terms of some y ≥ 0. Then coefficients of one sign give that sign."""
    poly, ring, ends = f.poly, f.poly.context(), []

    def shifted(i: int, start: Any, step: Any) -> Any:
        y = ring.gens()
        return poly.compose(*y[:i], rational(start) + rational(step) * y[i], *y[i + 1 :])

    for i, atom in enumerate(f.atoms):
        side, degree = _range(atom, box), poly.degrees()[i]
        if side.low < 0 < side.high and not any(n[i] % 2 for n in poly.monoms()):
            side = Interval(0, reach := max(-side.low, side.high), False, reach == inf)
        low, high, open_low, open_high = side
        if side.is_bounded:  # The atom is low + (high - low)/(1 + y).
            terms = shifted(i, low, high - low).terms()
            poly = ring.from_dict({(*n[:i], degree - n[i], *n[i + 1 :]): c for n, c in terms})
            poly = shifted(i, 1, 1)
            ends.append([0] * (not open_high) + [degree] * (not open_low))
        elif low > -inf or high < inf:
            poly = shifted(i, low, 1) if low > -inf else shifted(i, high, -1)
            ends.append([0] * (not (open_low and open_high)))
        else:
            return ANY
    found = frozenset(1 if c > 0 else -1 for c in poly.coeffs())
    if len(found) > 1:
        return ANY
    # It has no zero if, at each corner that belongs to the box, some term does not vanish.
    closed = [i for i, powers in enumerate(ends) if powers]
    alive = {tuple(n[i] for i in closed) for n in poly.monoms()}
    return found if alive >= set(product(*filter(None, ends))) else found | ZERO


def _range(atom: Expr, box: Box) -> Interval:
    if atom.is_Symbol:
        return box[atom]
    if atom.func is Bounded:
        return Interval(exact_end(atom.args[1]), exact_end(atom.args[2]))
    if not atom.free_symbols and 1e-300 < abs(value := ball(atom, {})) < 1e300:
        return Interval(
            fraction(value.lower().fmpq()), fraction(value.upper().fmpq()), False, False
        )
    if atom.func in (sp.exp, sp.Pow):  # The tracer takes roots of positive numbers only.
        return Interval(0, inf)
    return Interval(0, 2) if atom.func is sp.erfc else Interval(-inf, inf)


@cache
def _forms(f: Factor, x: Expr) -> list[tuple[Expr, Expr]]:
    """Pairs (g, scale) with f = g × scale. The first frees a function of x of its coefficient.

    So the derivative of g lacks that function, as that of erfc(x) - exp(-x²)/x lacks erfc.
    """
    inside = [i for i, atom in enumerate(f.atoms) if atom != x and atom.has(x)]
    if not inside:
        return []
    i = min(inside, key=lambda i: f.atoms[i].func in (sp.exp, sp.Pow))
    top = {n: c for n, c in f.poly.terms() if n[i] == f.poly.degrees()[i]}
    scale = f.expression(f.poly.context().from_dict(top).subs({i: 1}))
    return [(f.expr / scale, scale)] * scale.has(x) + [(f.expr, sp.S.One)]


def _is_smooth(e: Expr, box: Box) -> bool:
    """Whether ``e`` divides by no zero on the box, and takes roots and logs of positive numbers."""
    inner = [a.args[0] for a in e.atoms(sp.log, sp.Pow) if not (a.is_Pow and a.exp.is_Integer)]
    below = [a.base for a in e.atoms(sp.Pow) if a.exp.is_negative]
    return all(signs_of(a, box, 1) == POSITIVE for a in inner) and all(
        signs_of(a, box, 1) in (POSITIVE, NEGATIVE) for a in below
    )


def _by_slope(g: Expr, x: Expr, box: Box, derivatives: int) -> Signs:
    """By the mean value theorem, g is its value at an end plus a slope times a distance."""
    slope, found, side = signs_of(derivative(g, x), box, derivatives - 1), ANY, box[x]
    for end, is_open, inwards in (side.low, side.open_low, 1), (side.high, side.open_high, -1):
        if slope >= NEGATIVE | POSITIVE or len(found) == 1:
            break
        if abs(end) == inf:
            value = limit(g, x, -inwards) if g.free_symbols == {x} else sp.nan
        else:
            face = {**box, x: Interval(end, end, False, False)}
            value = g.xreplace({x: sp.Rational(end)}) if _is_smooth(g, face) else sp.nan
        start = ANY if value.has(sp.oo, -sp.oo) else signs_of(value, box, derivatives)
        change = times(slope, [inwards], POSITIVE if is_open else POSITIVE | ZERO)
        found &= (
            ANY if -1 in times(start, change) else frozenset(a or b for a in start for b in change)
        )
    return found


@cache
def derivative(e: Expr, x: Expr) -> Expr:
    """As ``e.diff(x)``, which spends ten times as long on simplifying a long sum."""
    if e.is_Add:
        return sp.Add(*(derivative(term, x) for term in e.args))
    if e.is_Mul:
        first, rest = e.as_two_terms()
        return derivative(first, x) * rest + first * derivative(rest, x)
    if e.is_Pow and e.exp.is_Rational:
        return e.exp * e.base ** (e.exp - 1) * derivative(e.base, x)
    return e.diff(x)


@cache
def limit(e: Expr, x: Expr, side: int) -> Expr:
    """The limit as x tends to ``side`` times infinity, or NaN if none is found."""
    e, y = _settled(e.xreplace({x: side * x}), x), sp.Dummy(positive=True)
    if e.count_ops() > 30:  # SymPy can take minutes over a long one.
        return sp.nan
    try:
        value = sp.limit(e.xreplace({x: y}), y, sp.oo)
    except NotImplementedError, sp.PoleError:
        return sp.nan
    return sp.nan if value.has(sp.Limit, sp.AccumBounds, y) else value


def _settled(e: Expr, y: Expr) -> Expr:
    """Put their limits for exp and erfc of polynomials, which they near faster than any power."""
    ends = {}
    for atom in e.atoms(sp.exp, sp.erfc):
        if atom.has(y) and atom.args[0].is_polynomial(y):
            lead = sp.Poly(atom.args[0], y).LC()
            if lead.is_negative or (lead.is_positive and atom.func is sp.erfc):
                ends[atom] = sp.Integer(2 if atom.func is sp.erfc and lead.is_negative else 0)
    dummies = {atom: sp.Dummy() for atom in ends}
    if not e.xreplace(dummies).is_rational_function(y, *dummies.values()):
        return e
    rest = e.xreplace(ends)
    below = (power.base.xreplace(ends) for power in e.atoms(sp.Pow) if power.exp.is_negative)
    return rest if all(abs(ball(part, {y: arb(7)})) > 0 for part in below) else e

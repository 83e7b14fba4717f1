"""An expression as a product of irreducible polynomials in its *atoms*.

An atom is a variable, or a value such as exp(x) or √2 that is treated as one. Ignoring a relation
between atoms can hide a truth, but cannot create one.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mpoly_ctx

type Expr = Any
type Poly = Any
type Powers = Mapping[Factor, int]

MOST_ATOMS, MOST_DEGREE = 40, 400


class Undecided(BaseException):
    """The prover cannot go on. It is no ``Exception``, so that traced code cannot swallow it."""


class Bounded(sp.Function):  # type: ignore[misc]
    """``Bounded(value, low, high, name)``: one atom for a value that lies strictly between."""

    def _sympystr(self, printer: Any) -> str:
        return str(self.args[3])


@cache
def parts(e: Expr, kind: type) -> frozenset[Expr]:
    """As ``e.atoms(kind)``, but a part that occurs often is visited once."""
    return frozenset([e] if isinstance(e, kind) else []).union(*(parts(a, kind) for a in e.args))


@cache
def unfolded(e: Expr) -> Expr:
    return e.xreplace({atom: unfolded(atom.args[0]) for atom in parts(e, Bounded)})


def rational(x: Any) -> fmpq:
    return fmpq(int(x.numerator), int(x.denominator))


def fraction(x: Any) -> Fraction:
    return Fraction(int(x.p), int(x.q))


class Factor:
    """An irreducible polynomial with the leading coefficient 1. Equal factors are one object."""

    def __init__(self, atoms: tuple[Expr, ...], terms: frozenset[Any]) -> None:
        self.atoms = atoms
        self.poly = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex").from_dict(dict(terms))
        self.variables = sorted({x for atom in atoms for x in atom.free_symbols}, key=str)

    def expression(self, poly: Poly) -> Expr:
        """A polynomial in these atoms, for SymPy."""
        terms = (
            (map(pow, self.atoms, map(int, n), strict=True), fraction(c)) for n, c in poly.terms()
        )
        return sp.Add(*(sp.Mul(sp.Rational(c), *powers) for powers, c in terms))

    @cached_property
    def expr(self) -> Expr:
        return self.expression(self.poly)


_factor = cache(Factor)


@cache
def vanishes(e: Expr) -> bool:
    field = _Field(e := unfolded(e))
    return bool(field.reduced(field.fold(e)[0]).is_zero())


@cache
def factored(e: Expr) -> tuple[int, Powers]:
    """The sign of a constant, and the factors with their powers, whose product is ``e``."""
    field = _Field(e)
    above, below = field.fold(e)
    above = field.reduced(above)
    if above.is_zero():
        return 0, {}
    sign, powers = 1, dict[Factor, int]()
    for part in above, below:
        constant, factors = part.factor()
        sign *= 1 if constant > 0 else -1
        for poly, power in factors:
            factor, lead = field.named(poly)
            sign *= (1 if lead > 0 else -1) ** int(power)
            powers[factor] = powers.get(factor, 0) + int(power) * (1 if part is above else -1)
    return sign, powers


class _Field:
    """Fractions of polynomials in the atoms of one expression."""

    def __init__(self, e: Expr) -> None:
        self.ring = fmpq_mpoly_ctx.get(("x", MOST_ATOMS), "lex")
        self.one, self.fold = self.ring.constant(1), cache(self._fold)
        self.places: dict[Expr, int] = {}
        self.relations: list[Poly] = []
        self.steps: dict[Expr, Expr] = {}  # exp(x/2) and exp(x/3) are powers of exp(-x/6).
        for share, term in (pair for power in parts(e, sp.exp) for pair in _terms(power.exp)):
            self.steps[term] = -sp.gcd(self.steps.get(term, share), share)

    def _fold(self, e: Expr) -> tuple[Poly, Poly]:
        if e.is_Rational:
            return self.one * rational(e), self.one
        if e.is_Add:
            above, below = 0 * self.one, self.one
            for a, b in map(self.fold, e.args):
                common = b.gcd(below)
                above, below = above * (b / common) + a * (below / common), below * (b / common)
            return _cancelled(above, below)
        above = below = self.one
        for (a, b), n in self._powers(e):
            if abs(n) > MOST_DEGREE:
                raise Undecided(f"it has a power above {MOST_DEGREE}")
            a, b = (a, b) if n > 0 else (b, a)
            above, below = above * a ** abs(int(n)), below * b ** abs(int(n))
        return _cancelled(above, below)

    def _powers(self, e: Expr) -> list[tuple[tuple[Poly, Poly], int]]:
        """``e`` as a product of whole powers."""
        if e.is_Mul:
            return [(self.fold(arg), 1) for arg in e.args]
        if e is sp.pi:
            return [(self._atom(sp.sqrt(e)), 2)]
        if isinstance(e, sp.exp):
            steps = [(self.steps[term], share, term) for share, term in _terms(e.exp)]
            return [(self._atom(sp.exp(step * term)), share / step) for step, share, term in steps]
        if e.is_Pow and e.exp.is_Integer:
            return [(self.fold(e.base), e.exp)]
        if e.is_Pow and e.exp.is_Rational:
            bases = sp.factorint(e.base, limit=100) if e.base.is_Integer else {e.base: 1}
            return [(self._root(sp.S(base), e.exp.q), n * e.exp.p) for base, n in bases.items()]
        return [(self._atom(e), 1)]

    def _atom(self, e: Expr) -> tuple[Poly, Poly]:
        """A later atom comes first in the ring's order, so a root leads its own relation."""
        place = self.places.setdefault(e, MOST_ATOMS - 1 - len(self.places))
        if place < 0:
            raise Undecided(f"it has more than {MOST_ATOMS} variables and functions of them")
        return self.ring.gen(place), self.one

    def _root(self, base: Expr, degree: int) -> tuple[Poly, Poly]:
        above, below = self.fold(base)
        root, _ = self._atom(base ** sp.Rational(1, degree))
        self.relations.append(root**degree * below - above)
        return root, self.one

    def reduced(self, poly: Poly) -> Poly:
        """The same value, with the power of a root replaced by what it is the root of."""
        for relation in filter(None, reversed(self.relations)):
            poly %= relation
        return poly

    def named(self, poly: Poly) -> tuple[Factor, fmpq]:
        """The factor that is this polynomial up to a constant, and the constant."""
        degrees = poly.degrees()
        atoms = sorted((a for a, i in self.places.items() if degrees[i]), key=sp.default_sort_key)
        places = [self.places[atom] for atom in atoms]
        terms = {tuple(int(n[i]) for i in places): c for n, c in poly.terms()}
        lead = terms[max(terms)]
        return _factor(tuple(atoms), frozenset((n, c / lead) for n, c in terms.items())), lead


def _terms(e: Expr) -> list[tuple[Expr, Expr]]:
    return [term.as_coeff_Mul() for term in sp.Add.make_args(sp.expand_mul(e, deep=False))]


def _cancelled(above: Poly, below: Poly) -> tuple[Poly, Poly]:
    if below.is_zero():
        raise Undecided("it divides by zero")
    common = above.gcd(below)
    return above / common, below / common

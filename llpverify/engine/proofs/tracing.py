"""Run live Python functions on exact symbols. A comparison that may go either way forks the run."""

import math
import operator
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
import sympy as sp
from scipy import special

from llpverify.engine.declaration import Function
from llpverify.engine.proofs.algebra import (
    Bounded,
    Expr,
    Factor,
    Undecided,
    factored,
    unfolded,
    vanishes,
)
from llpverify.engine.proofs.domain import Domain, Facts, narrowed
from llpverify.engine.proofs.signs import (
    ANY,
    DERIVATIVES,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Signs,
    derivative,
    limit,
    multiplied,
    signs,
)

RELATIONS = {"<": NEGATIVE, "≤": NEGATIVE | ZERO, "=": ZERO, "≥": POSITIVE | ZERO, ">": POSITIVE}
RELATIONS["≠"] = NEGATIVE | POSITIVE


class Impossible(BaseException):
    """No point of the domain takes this branch."""


@dataclass
class Branch:
    """The part of a domain on which the ``facts`` hold. What it leaves goes to ``others``."""

    domain: Domain
    facts: Facts
    others: list[Facts]
    last: tuple[Expr, str, Expr] | None = None
    shown: list[tuple[Expr, str, Expr] | None] = field(default_factory=list)

    def compare(self, left: Expr, relation: str, right: Expr) -> bool:
        """Whether the relation holds here. ``last`` keeps it, or else its opposite."""
        e = _difference(left, right, *self.domain.coordinates.items())
        is_identity = relation == "=" and right != 0 and vanishes(e)
        holds = is_identity or self._has_sign(e, RELATIONS[relation])
        opposite = next(
            other for other in RELATIONS if RELATIONS[other] == ANY - RELATIONS[relation]
        )
        self.last = left, relation if holds else opposite, right
        return holds

    def _has_sign(self, e: Expr, wanted: Signs) -> bool:
        sign, powers = factored(e)

        def answers(known: Mapping[Factor, Signs]) -> frozenset[bool]:
            return frozenset(s in wanted for s in multiplied(sign, powers, known))

        while len(found := answers(known := {f: self._signs(f) for f in powers})) > 1:
            if vanishes(e):
                return 0 in wanted
            f = max(known, key=lambda f: len(known[f]))
            each = {s: answers(known | {f: frozenset([s])}) for s in sorted(known[f])}
            groups = dict.fromkeys(frozenset(t for t in each if each[t] == each[s]) for s in each)
            first, *rest = groups if len(groups) > 1 else [frozenset([s]) for s in each]
            self.facts.pop(f, None)  # The latest fact comes last.
            self.others += [self.facts | {f: part} for part in rest]
            self.facts[f] = first
        if not found:
            raise Impossible
        return True in found

    def _signs(self, f: Factor) -> Signs:
        is_simple = len(f.variables) == 1 and f not in self.facts
        found = signs(f, narrowed(self.domain.box, self.facts), DERIVATIVES * is_simple)
        return found & self.facts.get(f, found)


@cache
def _difference(left: Expr, right: Expr, *coordinates: tuple[Expr, Expr]) -> Expr:
    return (left - right).xreplace(dict(coordinates))


BRANCH: ContextVar[Branch] = ContextVar("branch")


def _binary(operation: Callable[[Number, Number], Any], reflected: bool = False) -> Function:
    def method(self: Number, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        return operation(lift(other), self) if reflected else operation(self, lift(other))

    return method


def _comparison(relation: str) -> Function:
    def method(self: Number, other: Any) -> Any:
        if isinstance(other, float) and math.isinf(other):
            return np.bool_((-1 if other > 0 else 1) in RELATIONS[relation])
        return compare(self, other)

    compare = _binary(lambda a, b: np.bool_(BRANCH.get().compare(a.expr, relation, b.expr)))
    return method


def _arithmetic(operation: Callable[[Expr, Expr], Expr]) -> tuple[Function, Function]:
    def apply(a: Number, b: Number) -> Number:
        if operation is operator.truediv and b == 0:
            raise ZeroDivisionError("division by zero")
        return Number(operation(a.expr, b.expr))

    return _binary(apply), _binary(apply, reflected=True)


def _power(base: Number, exponent: Number) -> Number:
    if exponent.expr.is_Integer:
        power = Number(base.expr ** abs(exponent.expr))
        return power if exponent.expr >= 0 else 1 / power
    if base == 0 and exponent > 0:
        return Number(sp.S.Zero)
    return _exp(exponent * _log(base))


def _exp(x: Number) -> Number:
    return Number(sp.exp(x.expr))


def _log(x: Number) -> Number:
    if x <= 0:
        raise ArithmeticError("a root or a logarithm of a number that is not positive")
    return Number(sp.log(x.expr.expand() if x.expr.is_polynomial() else x.expr))


class Number:
    """An exact real number that depends on the parameters, and acts as a NumPy scalar does."""

    ndim, shape = 0, ()

    def __init__(self, expr: Expr) -> None:
        self.expr = expr

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __pow__, __rpow__ = _binary(_power), _binary(_power, reflected=True)
    __lt__, __le__, __eq__, __ge__, __gt__, __ne__ = map(_comparison, RELATIONS)

    def __neg__(self) -> Number:
        return Number(-self.expr)

    def __abs__(self) -> Number:
        return -self if self < 0 else self

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __floor__(self) -> Number:
        if not self.expr.is_Rational and not BRANCH.get().domain.is_whole(self.expr):
            raise Undecided(f"it rounds {self.expr}, which may not be a whole number")
        return Number(sp.floor(self.expr)) if self.expr.is_Rational else self

    def __float__(self) -> float:
        raise Undecided("it turns a number into a float, in a function that the prover lacks")

    def __format__(self, spec: str) -> str:
        return str(self.expr)

    def __getitem__(self, index: Any) -> Any:
        return np.array(self, dtype=object)[index]

    def conjugate(self) -> Number:
        return self

    __pos__ = conjugate
    __iter__ = None

    def within(self, low: float, high: float, name: str) -> Number:
        """This value as one atom, once it is shown to lie strictly between: a lemma."""
        if not low < self < high:
            raise ArithmeticError(f"{name} is not between {low} and {high}")
        ends = [sp.S(end) if math.isinf(end) else lift(end).expr for end in (low, high)]
        return Number(Bounded(self.expr, *ends, sp.core.symbol.Str(name)))

    def derivative(self, x: Number) -> Number:
        return Number(derivative(unfolded(self.expr), x.expr))

    def limit(self, x: Number) -> Number:
        """As the parameter x tends to infinity."""
        if not (value := limit(unfolded(self.expr), x.expr, 1)).is_finite:
            raise Undecided("a limit was not found")
        return Number(value)


def lift(x: Any) -> Any:
    """Numbers as exact ones. A float must show which number it stands for."""
    if isinstance(x, Number):
        return x
    if isinstance(x, np.ndarray | list | tuple):
        return np.frompyfunc(lift, 1, 1)(np.array(x, dtype=object))
    return _exact(x)


@lru_cache(typed=True)
def _exact(x: Any) -> Number:
    if isinstance(x, float) and math.isfinite(x):
        meant = [Fraction(x).limit_denominator(10**6), Fraction(f"{x:.12g}")]
        x = next((value for value in meant if float(value) == x), x)
    if not isinstance(x, Fraction | int | np.integer | np.bool_):
        raise Undecided(f"it uses {x!r}, which is no exact number; write np.sqrt(2), not 2**0.5")
    return Number(sp.Rational(x) if isinstance(x, Fraction) else sp.Integer(int(x)))


def _entrywise(function: Callable[[Number], Any]) -> Function:
    return lambda x: np.frompyfunc(function, 1, 1)(lift(x))


def _special(function: Callable[[Expr], Expr]) -> Function:
    return _entrywise(lambda x: Number(function(x.expr)))


def _lifted(function: Function) -> Function:
    return lambda *arguments: lift(function(*arguments))


def _asarray(value: Any, dtype: Any = None) -> Any:
    if dtype is None:
        return np.asarray(value)
    if np.dtype(dtype) != np.float64:
        raise Undecided(f"it rounds to {np.dtype(dtype)}")
    return np.array(lift(value), dtype=object)


_ndtr = _special(lambda x: sp.erfc(-x / sp.sqrt(2)) / 2)
_MEANINGS: dict[str, Any] = {
    "pi": Number(sp.pi),
    "sqrt": _entrywise(lambda x: x**0.5),
    "exp": _entrywise(_exp),
    "log": _entrywise(_log),
    "sin": _special(sp.sin),
    "cos": _special(sp.cos),
    "atan": _special(sp.atan),
    "erf": _special(lambda x: 1 - sp.erfc(x)),
    "erfc": _special(sp.erfc),
    "erfcx": _special(lambda x: sp.exp(x**2) * sp.erfc(x)),
    "ndtr": _ndtr,
    "log_ndtr": lambda x: _entrywise(_log)(_ndtr(x)),
    "asarray": _asarray,
    "isfinite": lambda x: np.full(np.shape(x), True),
} | {name: _lifted(getattr(np, name)) for name in ("where", "select", "minimum", "maximum")}
"""The names in ``math``, NumPy and ``scipy.special`` that are replaced. All else runs as it is."""
_REPLACED = {
    id(getattr(module, name)): meaning
    for name, meaning in _MEANINGS.items()
    for module in (math, np, special)
    if hasattr(module, name)
}


class Exact:
    """Copies of live functions: the same code, which finds exact things under its global names."""

    def __init__(self, replacing: Mapping[Function, Function]) -> None:
        self.replacing, self.copies = replacing, dict[Function, Function]()

    def __call__(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType):
            return _Module(_Names(vars(thing), self))
        f = self.replacing.get(thing, thing) if isinstance(thing, FunctionType) else thing
        if not isinstance(f, FunctionType):
            return _REPLACED.get(id(f), f)
        if f not in self.copies:
            cells = tuple(CellType() for _ in f.__closure__ or ())
            names = _Names(f.__globals__, self)
            self.copies[f] = FunctionType(
                f.__code__, names, f.__name__, f.__defaults__, cells, f.__kwdefaults__
            )
            for cell, original in zip(cells, f.__closure__ or (), strict=True):
                cell.cell_contents = self(original.cell_contents)
        return self.copies[f]


class _Names(dict[str, Any]):
    def __init__(self, live: dict[str, Any], exact: Exact) -> None:
        self.live, self.exact = live, exact

    def __missing__(self, name: str) -> Any:
        return self.exact(self.live[name])


@dataclass
class _Module:
    _names: _Names

    def __getattr__(self, name: str) -> Any:
        return self._names[name]

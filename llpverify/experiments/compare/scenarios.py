"""The cells of a comparison: a data set under a rule for bags, split into training and test."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.random import Generator

from llpverify.errors import InputError
from llpverify.experiments.compare.split import BaggedSplit
from llpverify.experiments.limits import HELD_VALUES
from llpverify.problems import random_problem
from llpverify.problems.bagging import BagRule
from llpverify.problems.instances import Family
from llpverify.problems.labelled import LabelledRows
from llpverify.problems.real import BUNDLED, REAL_GROUPS, load_real
from llpverify.problems.synthetic import VARIANTS, draw_rows

_PAPER_FAMILIES: dict[str, Family] = {name: name for name in ("standard", "centred", "general")}
_PAPER_RULES = [f"fixed:{k}" for k in ("1/2", "1/3", "5/10", "8/10", "25/50", "35/50")]

DEFAULT_DATA = ("heavy-tailed", "noisy", "breast-cancer", "digits")
DEFAULT_RULES = ("random:4", "random:16", "random:64", "skewed:16", "clusters:20")

COLLECTIONS = {
    "paper": [f"{family}:{d}" for family in _PAPER_FAMILIES for d in (10, 50)],
    "synthetic": list(VARIANTS),
    "bundled": list(BUNDLED),
    "real": list(REAL_GROUPS),
}
"""Names that stand for several data sets."""

FEATURES, ROWS, FIXED_BAGS, TEST_ROWS = 10, 2000, 100, 10_000
"""The size of synthetic data by default. 100 bags is the smallest size in the paper's grid."""

LEAST_OF_A_LABEL = 4
"""A quarter of each label's rows is held out, and both sides need some."""


@dataclass(frozen=True)
class Scenario:
    """A ``DataSource``. ``table`` holds real data; without it the rows are drawn afresh.

    ``rows`` is the number of training rows to draw, or the most to take from the table.
    """

    data: str
    rule: BagRule
    rows: int | None = None
    table: LabelledRows | None = field(default=None, compare=False)

    def _asdict(self) -> dict[str, str]:
        return {"data": self.data, "bags": str(self.rule)}

    @property
    def key(self) -> str:
        return f"{self._identity} {self.rule} {self.rows}"

    @property
    def values(self) -> float:
        if self.table is None:
            return self._drawn_rows * self._synthetic[1]
        return float(self.table.rows[: self.rows].size)

    def draw(self, repeat: int, seed: int) -> BaggedSplit:
        """Every rule gets the same test rows, so that the rules too can be compared in pairs."""

        def generator(purpose: str, name: str = self.key) -> Generator:
            text = f"{name} {seed} {repeat} {purpose}"
            return np.random.default_rng(int.from_bytes(hashlib.sha256(text.encode()).digest()))

        rng = generator("rows", self._identity)
        train, test = self._drawn(rng) if self.table is None else self._held_out(self.table, rng)
        try:
            train, ids = self.rule.apply(train, generator("bags"))
        except ValueError as error:
            raise InputError(f"the training rows of {self.data}: {error}") from None
        labels = train.labels[np.argsort(ids, kind="stable")]
        through_origin = self.table is None and self._synthetic[0] in _PAPER_FAMILIES
        return BaggedSplit(train.bags(ids), labels, test, not through_origin, generator)

    @property
    def is_standard(self) -> bool:
        return self.table is None and self._synthetic[0] == "standard"

    @cached_property
    def _identity(self) -> str:
        return "{}:{}".format(*self._synthetic) if self.table is None else self.table.digest

    @property
    def _synthetic(self) -> tuple[str, int]:
        name, _, features = self.data.partition(":")
        return name, int(features or FEATURES)

    @property
    def _drawn_rows(self) -> int:
        if self.rule.kind != "fixed":
            return self.rows or ROWS
        q = self.rule.number
        return q * (FIXED_BAGS if self.rows is None else max(self.rows // q, 1))

    def _drawn(self, rng: Generator) -> tuple[LabelledRows, LabelledRows]:
        (name, d), n = self._synthetic, self._drawn_rows
        if d * (n + TEST_ROWS + d) > HELD_VALUES:
            raise InputError(f"{n:,} rows of {self.data} are past {HELD_VALUES:,} values")
        problem = random_problem(
            _PAPER_FAMILIES.get(name, "general"), d, rng, offset=name in VARIANTS
        )
        variant = name if name in VARIANTS else "gaussian"
        test = draw_rows(problem, variant, TEST_ROWS, rng)
        k = n // self.rule.number * self.rule.positives if self.rule.kind == "fixed" else None
        return draw_rows(problem, variant, n, rng, positives=k), test

    def _held_out(self, table: LabelledRows, rng: Generator) -> tuple[LabelledRows, LabelledRows]:
        """Every fourth row of each label is a test row. A row's place says nothing of its label."""
        order = np.lexsort((rng.random(len(table)), table.labels))
        is_test = np.arange(len(table)) % 4 == 0
        return table.take(rng.permutation(order[~is_test])[: self.rows]), table.take(order[is_test])


def is_built_in(name: str) -> bool:
    """Whether ``--data NAME`` means one of our data sets, or a collection of them."""
    return _is_synthetic(name.lower()) or name.lower() in {*COLLECTIONS, *BUNDLED, *REAL_GROUPS}


def make_scenarios(
    data: Sequence[str], bags: Sequence[str], rows: int | None, tables: Mapping[str, LabelledRows]
) -> list[Scenario]:
    """Each data set under each rule, or under its own usual rules if none is given."""
    names = [name if name in tables else name.lower() for name in data]
    names = [one for name in names for one in ([name] if name in tables else _members(name))]
    given = [one for text in bags for one in (_PAPER_RULES if text.lower() == "paper" else [text])]
    scenarios = []
    for name in dict.fromkeys(names):
        table = tables[name] if name in tables else None if _is_synthetic(name) else load_real(name)
        if table is not None and np.bincount(table.labels, minlength=2).min() < LEAST_OF_A_LABEL:
            raise InputError(f"{name} needs at least {LEAST_OF_A_LABEL} rows of each label")
        rules = map(BagRule.parse, given) if given else _usual_rules(name, table)
        scenarios += [Scenario(name, rule, rows, table) for rule in dict.fromkeys(rules)]
    return scenarios


def _members(name: str) -> list[str]:
    if not is_built_in(name):
        raise InputError(
            f"unknown data {name!r}: give a file, a collection ({', '.join(COLLECTIONS)}), or "
            f"one of {', '.join([*VARIANTS, *_PAPER_FAMILIES, *BUNDLED, *REAL_GROUPS])}"
        )
    return COLLECTIONS.get(name, [name])


def _is_synthetic(name: str) -> bool:
    """NAME or NAME:D, for D features."""
    kind, colon, d = name.partition(":")
    return kind in {*VARIANTS, *_PAPER_FAMILIES} and (not colon or (d.isdecimal() and int(d) > 0))


def _usual_rules(name: str, table: LabelledRows | None) -> list[BagRule]:
    if table is not None and table.groups:
        return [BagRule("column", column=column) for column in table.groups]
    family = name.partition(":")[0]
    if table is None and family in _PAPER_FAMILIES:
        # The standard Gaussian is there for Algorithm 3, which cannot use balanced bags.
        rules = map(BagRule.parse, _PAPER_RULES)
        return [r for r in rules if family != "standard" or 2 * r.positives != r.number]
    rules = map(BagRule.parse, DEFAULT_RULES)
    return [r for r in rules if table is None or 5 * r.number <= len(table) or r.number == 4]

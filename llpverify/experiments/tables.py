"""The grids of the paper's Tables 1 to 12, from the prose of Section 6 and Appendix F."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from llpverify.experiments.cells import Cell
from llpverify.problems.instances import Family

DIMENSIONS = (10, 50)
SHAPES = ((2, 1), (3, 1), (10, 5), (10, 8), (50, 25), (50, 35))
BAGS = (100, 500, 2000)
SDP_BAGS = (50, 100, 200)
FLIPS = (0.0, 0.1, 0.25, 0.5)
"""The paper's three rates, after the noiseless cell of Table 7 for comparison."""

TABLE_CELL = list(Cell._fields[:7])
"""The fields of a cell that the tables set."""


class PaperTable(NamedTuple):
    """Each of ``rows`` is run with each learner of ``columns``."""

    title: str
    rows: list[Cell]
    columns: tuple[str, ...]

    def entries(self) -> Iterator[tuple[Cell, str, Cell]]:
        """(row, column, the cell that is run). The SDPs take q <= 3 and at most 200 bags."""
        for row, column in product(self.rows, self.columns):
            if column != "sdp":
                yield row, column, row
            elif row.q <= 3:
                yield row, column, row._replace(m=min(row.m, SDP_BAGS[-1]))


def _grid(
    families: Sequence[Family],
    bags: Sequence[int],
    *,
    offset: bool = False,
    most_rows: int = 50,
    flips: Sequence[float] = (0.0,),
) -> list[Cell]:
    """The standard Gaussian is there for Algorithm 3, and so has no balanced bags."""
    return [
        Cell(family, offset, d, q, k, m, flip)
        for family, d, (q, k), m, flip in product(families, DIMENSIONS, SHAPES, bags, flips)
        if q <= most_rows and not (family == "standard" and 2 * k == q)
    ]


_BOTH: list[Family] = ["centred", "general"]
_A2, _A3, _A4 = ((f"algorithm{n}-printed", f"algorithm{n}") for n in (2, 3, 4))
_ALL, _NO_SDP, _ONLY_SDP = ("random", "sdp", "llp"), ("random", "llp"), ("sdp", "llp")

TABLES = {
    1: PaperTable("Algorithm 2 against the baselines", _grid(_BOTH, [2000]), _A2 + _ALL),
    2: PaperTable(
        "Algorithms 3 and 2 on N(0, I), in short", _grid(["standard"], [2000]), _A3 + _A2 + _ALL
    ),
    3: PaperTable("Algorithm 2 without offset, in short", _grid(_BOTH, [2000]), _A2 + _ALL),
    4: PaperTable(
        "Algorithm 4 with offset, in short", _grid(_BOTH, [2000], offset=True), _A4 + _ALL
    ),
    5: PaperTable("Algorithms 3 and 2 on N(0, I)", _grid(["standard"], BAGS), _A3 + _A2 + _NO_SDP),
    6: PaperTable("The SDP on N(0, I)", _grid(["standard"], SDP_BAGS, most_rows=3), _ONLY_SDP),
    7: PaperTable("Algorithm 2 without offset", _grid(_BOTH, BAGS), _A2 + _NO_SDP),
    8: PaperTable("The SDPs without offset", _grid(_BOTH, SDP_BAGS, most_rows=3), _ONLY_SDP),
    9: PaperTable(
        "Label flips, centred Gaussians", _grid(["centred"], BAGS, flips=FLIPS), _A2 + _NO_SDP
    ),
    10: PaperTable(
        "Label flips, general Gaussians", _grid(["general"], BAGS, flips=FLIPS), _A2 + _NO_SDP
    ),
    11: PaperTable("Algorithm 4 with offset", _grid(_BOTH, BAGS, offset=True), _A4 + _NO_SDP),
    12: PaperTable(
        "The SDPs with offset", _grid(_BOTH, SDP_BAGS, offset=True, most_rows=3), _ONLY_SDP
    ),
}

"""Rules that cross one another, and the cells that they enclose."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import pairwise, product

from msgspec import Struct

from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.thresholds import SNAP, THICKEST_RULE
from rungs.reading import Box

Place = tuple[int, int]
"""A row and a column."""


class Grid(Struct, dict=True):
    xs: list[float]
    ys: list[float]
    across: list[Rule]
    down: list[Rule]

    @property
    def box(self) -> Box:
        return self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]

    @cached_property
    def sides(self) -> set[Place]:
        return _walls(self.down, self.xs, self.ys)

    @cached_property
    def floors(self) -> set[Place]:
        return _walls(self.across, self.ys, self.xs)

    @property
    def walled(self) -> float:
        height, width = len(self.ys) - 1, len(self.xs) - 1
        return (len(self.sides) + len(self.floors)) / (2 * height * width + height + width)


class Area(Struct, frozen=True, gc=False):
    """The rows and columns that one walled cell covers; `bottom` and `right` are one past its last."""

    top: int
    left: int
    bottom: int
    right: int


def grids_of(across: list[Rule], down: list[Rule]) -> list[Grid]:
    """Each set of connected rules with two columns or more, smallest first, so a frame follows its contents."""
    grids = []
    for horizontals, verticals in _connected(across, down):
        xs = _edges([rule[0] for rule in verticals], horizontals)
        # An underline may touch one wall, but only a border reaches from one to another.
        horizontals = [
            rule
            for rule in horizontals
            if bisect_right(xs, rule[2] + 2 * SNAP) - bisect_left(xs, rule[1] - 2 * SNAP) > 1
        ]
        horizontals = sorted(horizontals + _implied(horizontals, verticals, xs))
        ys = _edges([rule[0] for rule in horizontals], verticals)
        if len(xs) > 2 and len(ys) > 1:
            grids.append(Grid(xs, ys, horizontals, verticals))
    return sorted(grids, key=lambda grid: (grid.xs[-1] - grid.xs[0]) * (grid.ys[-1] - grid.ys[0]))


def _implied(horizontals: list[Rule], verticals: list[Rule], xs: list[float]) -> list[Rule]:
    """Where a wall starts in mid-row, a merged cell ends above it, between the walls on either side that go higher."""
    levels = [rule[0] for rule in horizontals]
    top = min([rule[1] for rule in verticals])
    floors = set()
    for x, start, _ in verticals:
        if start > top and bisect_left(levels, start - 2 * SNAP) == bisect_right(levels, start + 2 * SNAP):
            walls = [other for other, y0, y1 in verticals if y0 < start - 2 * SNAP and y1 > start]
            if walls:
                left = max([wall for wall in walls if wall < x], default=xs[0])
                floors.add((start, left, min([wall for wall in walls if wall > x], default=xs[-1])))
    return list(floors)


def _connected(across: list[Rule], down: list[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    levels = [rule[0] for rule in across]
    groups: list[tuple[set[int], list[Rule]]] = []
    for vertical in down:
        x, top, bottom = vertical
        reached = range(bisect_left(levels, top - SNAP), bisect_right(levels, bottom + SNAP))
        crossed = {index for index in reached if across[index][1] - SNAP <= x <= across[index][2] + SNAP}
        if not crossed:
            continue
        verticals = [vertical]
        for group in [group for group in groups if not crossed.isdisjoint(group[0])]:
            groups.remove(group)
            crossed |= group[0]
            verticals += group[1]
        groups.append((crossed, verticals))
    return [([across[index] for index in sorted(crossed)], verticals) for crossed, verticals in groups]


def _edges(positions: list[float], crossing: list[Rule]) -> list[float]:
    """The ends of the crossing rules close a table that has no outer border."""
    ends = [min([rule[1] for rule in crossing]), max([rule[2] for rule in crossing])]
    edges: list[float] = []
    for position in sorted(positions + ends):
        if not edges or position > edges[-1] + SNAP + THICKEST_RULE / 2:
            edges.append(position)
    return edges


def areas_of(grid: Grid) -> list[list[Area]]:
    """The cell that covers each row and column. It grows right, then down, until it meets a wall."""
    sides, floors = grid.sides, grid.floors
    height, width = len(grid.ys) - 1, len(grid.xs) - 1
    owners: dict[Place, Area] = {}
    for top, left in product(range(height), range(width)):
        if (top, left) in owners:
            continue
        right, bottom = left + 1, top + 1
        while right < width and (right, top) not in sides and (top, right) not in owners:
            right += 1
        while bottom < height and (bottom, left) not in floors and _is_open(bottom, left, right, sides, floors):
            bottom += 1
        cell = Area(top, left, bottom, right)
        for place in product(range(top, bottom), range(left, right)):
            owners[place] = cell
    return [[owners[row, column] for column in range(width)] for row in range(height)]


def _is_open(row: int, left: int, right: int, sides: set[Place], floors: set[Place]) -> bool:
    return not any((row, column) in floors or (column, row) in sides for column in range(left + 1, right))


def _walls(rules: list[Rule], edges: list[float], crossing_edges: list[float]) -> set[Place]:
    """Each (edge, stretch of it between two crossing edges) whose middle a rule covers."""
    middles = [(start + end) / 2 for start, end in pairwise(crossing_edges)]
    walls: set[Place] = set()
    for position, start, end in rules:
        edge = bisect_right(edges, position) - 1
        walls.update([(edge, stretch) for stretch in range(bisect_left(middles, start), bisect_right(middles, end))])
    return walls

"""The largest least margin ρ*, exactly, as the value of a game between rows and rules."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

# Added to each y·h, this makes every payoff positive, and adds as much to the value.
SHIFT = 2


class Solution(NamedTuple):
    """ρ* with its proof: a vote with no margin below it, and weights with no Σ w·y·h above it."""

    value: Fraction
    vote: list[Fraction]
    weights: list[Fraction]


def solve(agreements: Sequence[Sequence[int]]) -> Solution:
    """Solve the game in which `agreements[rule][row]` is y·h, by the simplex method.

    It maximises Σu over u ≥ 0 with Σ u·(y·h + SHIFT) ≤ 1 for each rule. Scaled to sum to 1, u is
    the hardest weighting, and the prices of the constraints are the best vote.
    """
    rules, rows = len(agreements), len(agreements[0])
    # Each line holds its coefficients and then its constant. The last line is the objective.
    table = [[agreement + SHIFT for agreement in rule] + [1] for rule in agreements]
    table.append([-1] * rows + [0])
    # The variables are numbered: first each row's u, then each rule's slack.
    free, basic = list(range(rows)), list(range(rows, rows + rules))
    denominator = 1
    # Bland's rule, to take the lowest-numbered variable of those that will do, prevents cycling.
    while gainful := [column for column in range(rows) if table[-1][column] < 0]:
        column = min(gainful, key=free.__getitem__)
        limits = [line for line in range(rules) if table[line][column] > 0]
        line = min(limits, key=lambda k: (Fraction(table[k][-1], table[k][column]), basic[k]))
        table, denominator = _pivot(table, line, column, denominator), table[line][column]
        free[column], basic[line] = basic[line], free[column]

    *prices, total = table[-1]
    price_of = dict(zip(free, prices, strict=True))
    value_of = {variable: table[line][-1] for line, variable in enumerate(basic)}
    return Solution(
        value=Fraction(denominator, total) - SHIFT,
        vote=[Fraction(price_of.get(rows + rule, 0), total) for rule in range(rules)],
        weights=[Fraction(value_of.get(row, 0), total) for row in range(rows)],
    )


def _pivot(table: list[list[int]], line: int, column: int, denominator: int) -> list[list[int]]:
    """Exchange two variables. Entries are numerators over the last pivot, and stay whole."""
    pivot_line, pivot = table[line], table[line][column]
    exchanged = []
    for entries in table:
        factor = entries[column]
        pairs = zip(entries, pivot_line, strict=True)
        exchanged.append([(own * pivot - factor * other) // denominator for own, other in pairs])
        exchanged[-1][column] = -factor
    exchanged[line] = list(pivot_line)
    exchanged[line][column] = denominator
    return exchanged

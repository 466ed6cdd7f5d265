"""Boost stumps until they outline a disc, and draw what happens on the way.

Usage: python examples/disc.py [PICTURE], with the `html` extra installed.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle

import adaboost_reference

SQUARED_RADIUS = 0.55
TRAINING_POINTS, TEST_POINTS = 200, 5000
STAGES = 5, 50, 400
BLUE, ORANGE, GREEN = "#0072b2", "#e69f00", "#009e73"

Sample = tuple[np.ndarray, np.ndarray]


def sample(generator: np.random.Generator, count: int) -> Sample:
    points = generator.uniform(-1, 1, (count, 2))
    return points, np.where((points**2).sum(axis=1) < SQUARED_RADIUS, 1, -1)


def signed_scores(model: adaboost_reference.Ensemble, data: Sample) -> np.ndarray:
    """y·F, with a row for each round and a column for each point."""
    points, labels = data
    return labels * model.staged_scores(points)


def draw_region(axes: Axes, model: adaboost_reference.Ensemble, training: Sample) -> None:
    ticks = np.linspace(-1, 1, 400)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    region = model.predict(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    shades = ListedColormap(["#fdf1d8", "#d3e7f3"])
    axes.imshow(region, extent=(-1, 1, -1, 1), origin="lower", cmap=shades, interpolation="none")
    points, labels = training
    axes.scatter(*points.T, c=np.where(labels > 0, BLUE, ORANGE), s=10)
    axes.add_patch(Circle((0, 0), SQUARED_RADIUS**0.5, fill=False, linestyle="--"))
    axes.set(title=f"Decision after {len(model.rounds)} rounds", xlabel="x₁", ylabel="x₂")
    axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])


def draw_errors(
    axes: Axes, model: adaboost_reference.Ensemble, training: Sample, test: Sample
) -> None:
    rounds = np.arange(1, len(model.rounds) + 1)
    edges = np.array([0.5 - step.error for step in model.rounds])
    product = np.cumprod([step.normaliser for step in model.rounds])
    axes.plot(rounds, np.exp(-2 * np.cumsum(edges**2)), "--", color="grey", label="exp(−2Σγ²)")
    axes.plot(rounds, product, color=GREEN, label="∏Z")
    for name, data, colour in [("test", test, ORANGE), ("training", training, BLUE)]:
        errors = (signed_scores(model, data) <= 0).mean(axis=1)
        axes.plot(rounds, errors, color=colour, label=f"{name} error")
    axes.set(title="Errors and their bounds", xlabel="round", xscale="log")
    axes.legend(frameon=False)


def draw_margins(axes: Axes, model: adaboost_reference.Ensemble, training: Sample) -> None:
    totals = np.cumsum([abs(step.coefficient) for step in model.rounds])
    margins = signed_scores(model, training) / totals[:, np.newaxis]
    for stage, colour in zip(STAGES, (GREEN, ORANGE, BLUE), strict=True):
        axes.ecdf(margins[stage - 1], color=colour, label=f"{stage} rounds")
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set(title="Training margins", xlabel="margin θ", ylabel="share with margin ≤ θ")
    axes.legend(frameon=False, loc="lower right")


def main(picture: Path) -> None:
    generator = np.random.default_rng(0)
    training, test = sample(generator, TRAINING_POINTS), sample(generator, TEST_POINTS)
    model = adaboost_reference.fit(*training, STAGES[-1])
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    region, errors, margins = figure.subplots(1, 3, width_ratios=(1, 1.25, 1.25))
    draw_region(region, model, training)
    draw_errors(errors, model, training, test)
    draw_margins(margins, model, training)
    figure.savefig(picture, dpi=85)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "disc.png")

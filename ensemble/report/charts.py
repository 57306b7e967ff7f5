"""The geometry of the speed chart."""

from math import ceil, floor, log10
from typing import NamedTuple

from ensemble.comparison.compare import Comparison

WIDTH, HEIGHT, MARGIN = 520, 300, 44

_LABEL_HEIGHT = 14


class Point(NamedTuple):
    name: str
    x: float
    y: float
    label_y: float
    description: str


class Scatter(NamedTuple):
    points: list[Point]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def speed_against_accuracy(comparison: Comparison) -> Scatter:
    speeds, accuracy = comparison.speeds, comparison.table("full", "accuracy")["accuracy"]
    slowest = floor(log10(min(speeds.values())))
    fastest = max(slowest + 1, ceil(log10(max(speeds.values())) + 0.25))
    lowest = min(90, 10 * floor(min(accuracy[name] for name in speeds) / 10))

    def x(power: float) -> float:
        return round(MARGIN + (WIDTH - 2 * MARGIN) * (power - slowest) / (fastest - slowest), 1)

    def y(share: float) -> float:
        return round(12 + (HEIGHT - 12 - MARGIN) * (100 - share) / (100 - lowest), 1)

    points: list[Point] = []
    for name in sorted(speeds, key=lambda name: -accuracy[name]):
        across, down = x(log10(speeds[name])), y(accuracy[name])
        taken = [point.label_y + _LABEL_HEIGHT for point in points if abs(point.x - across) < 80]
        description = f"{name}: {accuracy[name]:.1f}%, {speeds[name]:,.0f} tokens a second"
        points.append(Point(name, across, down, max([down, *taken]), description))
    return Scatter(
        points,
        [(x(power), f"{10**power:,}") for power in range(slowest, fastest + 1)],
        [(y(share), str(share)) for share in range(lowest, 101, 10)],
    )

"""Per cents that several protocols share."""

from math import nan


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else nan


def with_f1(precision: float, recall: float) -> dict[str, float]:
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {"precision": precision, "recall": recall, "f1": f1}

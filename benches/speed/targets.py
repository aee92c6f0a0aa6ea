"""Table cells that hold a figure to its target."""

from ..report import number as number
from ..report import verdict


def at_least(value: float, target: float, unit: str = "") -> list[str]:
    return [number(value) + unit, f"≥ {number(target)}{unit}", verdict(value >= target)]


def at_most(value: float, target: float, unit: str = "") -> list[str]:
    return [number(value) + unit, f"≤ {number(target)}{unit}", verdict(value <= target)]


def untargeted(value: float, unit: str = "") -> list[str]:
    return [number(value) + unit, "", ""]

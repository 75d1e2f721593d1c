"""How figures are written, in the terminal and in the report alike."""

from csnb.comparison.store import Json


def percent(share: float) -> str:
    return f"{100 * share:.2f}"


def mean_and_deviation(spread: Json) -> str:
    deviation = f" ± {percent(spread['std'])}" if len(spread["runs"]) > 1 else ""
    return percent(spread["mean"]) + deviation


def difference(paired: Json | None) -> str:
    if paired is None:
        return ""
    mean, low, high = (f"{100 * paired[name]:+.2f}" for name in ("mean", "low", "high"))
    return f"{mean} [{low}, {high}]"


def seconds(value: float) -> str:
    return f"{value:.2f}"


def millions(value: float) -> str:
    return f"{value / 1e6:.2f}"

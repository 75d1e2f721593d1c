"""How figures are written, in the terminal and in the report alike."""

from csnb.comparison.records import CurvePoint, Estimate, Spread


def percent(share: float) -> str:
    return f"{100 * share:.2f}"


def mean_and_deviation(spread: Spread) -> str:
    deviation = f" ± {percent(spread.std)}" if len(spread.runs) > 1 else ""
    return percent(spread.mean) + deviation


def estimate(found: Estimate | None, sign: str = "") -> list[str]:
    """The mean and the interval, which a narrow screen puts on two lines."""
    if found is None:
        return []
    mean, low, high = (f"{100 * value:{sign}.2f}" for value in (found.mean, found.low, found.high))
    return [mean, f"[{low}, {high}]"]


def texts_per_class(point: CurvePoint) -> str:
    fewest, most = min(point.train_texts), max(point.train_texts)
    return f"{most:,}" if fewest == most else f"{fewest:,}-{most:,}"


def seconds(value: float) -> str:
    return f"{value:.2f}"


def millions(value: float) -> str:
    return f"{value / 1e6:.2f}"


def shortened(name: str, most: int = 24) -> str:
    """A class's name on one line. SVG cannot hold control characters."""
    line = "".join(character if character.isprintable() else " " for character in name)
    return line if len(line) <= most else f"{line[: most - 1]}…"

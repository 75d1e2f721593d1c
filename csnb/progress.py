"""Progress bars on standard error."""

import sys
from typing import Any


def is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def progress_bar(caption: str | None, unit: str, total: int | None = None) -> Any:
    """With no caption the bar is silent. A log file gets few updates."""
    from tqdm import tqdm

    return tqdm(
        desc=caption,
        disable=caption is None or sys.stderr is None,
        total=total,
        unit=f" {unit}",
        unit_scale=total is None or total >= 1000,
        mininterval=0.2 if is_terminal() else 30,
        maxinterval=60,
    )


def say(message: str) -> None:
    """A line on standard error, above any progress bar."""
    if "tqdm" in sys.modules:
        sys.modules["tqdm"].tqdm.write(message, file=sys.stderr)
    else:
        print(message, file=sys.stderr)

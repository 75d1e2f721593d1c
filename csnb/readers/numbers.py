"""JSON numbers that go out as they came in."""


class JsonNumber(float):
    """A number that a float would not give back as written, such as 1.10, 1e400 or NaN."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return JsonNumber, (self.text,)


def parse_float(text: str) -> float:
    number = float(text)
    # Writers differ in how they spell an exponent.
    return number if repr(number) == text and "e" not in text else JsonNumber(text)

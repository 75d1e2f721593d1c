"""A text file that is read once, front to back, in flat memory."""

from collections.abc import Iterator
from itertools import chain

from csnb.readers.limits import BATCH_ROWS, MAX_ROW_LENGTH, row_too_long
from csnb.readers.sources.decoding import BLOCK_SIZE, decoded_blocks, decoded_whole
from csnb.readers.sources.streams import Held, Stream


class TextFile:
    def __init__(self, stream: Stream, name: str, encoding: str | None, *, live: bool = False) -> None:
        self.name = name
        self._previewed = ""
        self._unread: Iterator[str] = iter(())
        if isinstance(stream, Held) and not encoding:
            self._previewed = decoded_whole(stream.getvalue(), name)
        else:
            self._unread = decoded_blocks(stream, name, encoding, live=live)

    def preview(self, length: int) -> str:
        """The first `length` characters, which stay to be read."""
        while len(self._previewed) < length and (block := next(self._unread, None)) is not None:
            self._previewed += block
        return self._previewed[:length]

    def blocks(self) -> Iterator[str]:
        for start in range(0, len(self._previewed), BLOCK_SIZE):
            yield self._previewed[start : start + BLOCK_SIZE]
        self._previewed = ""
        yield from self._unread

    def line_batches(self) -> Iterator[tuple[int, list[str]]]:
        """Lines without their endings, each list with the number of its first."""
        number, unfinished = 1, ""
        for block in self.blocks():
            lines = block.split("\n")
            lines[0] = unfinished + lines[0]
            if len(lines[0]) > MAX_ROW_LENGTH or len(block) > MAX_ROW_LENGTH < max(map(len, lines)):
                raise row_too_long(f"{self.name}, line {number}")
            unfinished = lines.pop()
            for start in range(0, len(lines), BATCH_ROWS):
                yield number + start, lines[start : start + BATCH_ROWS]
            number += len(lines)
        if unfinished:
            yield number, [unfinished]

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        return chain.from_iterable(enumerate(lines, first) for first, lines in self.line_batches())

"""How much input is too much."""

from csnb.errors import CsnbError

MAX_ROW_LENGTH = 10_000_000  # characters in one line, row or record
MAX_JSON_DEPTH = 200
MAX_CELLS = 20_000_000  # in one sheet, which has to be held whole
BATCH_ROWS = 4096
BATCH_CHARACTERS = 500_000
MAX_EXPANSION = 200  # news packs three to six times
FREE_EXPANSION = 100 * 2**20  # bytes that any file may unpack to


def row_too_long(where: str) -> CsnbError:
    return CsnbError(
        f"{where}: a line or record is over the limit of {MAX_ROW_LENGTH:,} characters. Split it."
    )


class Allowance:
    """The bytes that one file on the disk may unpack to, shared by all that it holds."""

    def __init__(self, name: str, packed_size: float) -> None:
        self._name = name
        self._left = max(FREE_EXPANSION, MAX_EXPANSION * packed_size)

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def spend(self, size: int) -> None:
        self._left -= size
        if self.is_spent:
            raise CsnbError(
                f"{self._name} unpacks to over {FREE_EXPANSION >> 20} MiB and over {MAX_EXPANSION} times "
                "its size, which is the limit. If you trust it, unpack it first."
            )

import re
from pathlib import Path

import csnb

LAYERS = [
    "text",
    "scan",
    "model",
    "readers",
    "vectors",
    "semantics",
    "training",
    "evaluation",
    "comparison",
    "bulk",
    "server",
    "cli",
]


def test_imports_flow_one_way():
    upward = [
        f"{path.name} in {layer} imports {imported}"
        for height, layer in enumerate(LAYERS)
        for path in (Path(csnb.__file__).parent / layer).rglob("*.py")
        for imported in re.findall(r"(?:from|import) csnb\.(\w+)", path.read_text("utf-8"))
        if imported in LAYERS[height + 1 :]
    ]
    assert upward == []

"""csnb's own server, wrapped round the peer: MODEL PORT"""

import sys
from typing import cast

import fasttext

from benchmarks import peer
from csnb.model.model import Model
from csnb.model.results import Prediction
from csnb.server.app import create_app
from csnb.server.running import run_app
from csnb.server.settings import ServerSettings


class PeerModel:
    """As much of a model as /v1/classify needs."""

    def __init__(self, path: str) -> None:
        self.model = fasttext.load_model(path)

    def classify(self, texts: list[str], **_: object) -> list[Prediction]:
        return [Prediction(*result) for result in peer.classify(self.model, texts)]


if __name__ == "__main__":
    settings = ServerSettings(port=int(sys.argv[2]))
    run_app(create_app(cast(Model, PeerModel(sys.argv[1])), settings), settings)

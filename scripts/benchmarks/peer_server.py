"""The peer behind HTTP, in csnb's own server or in an ordinary FastAPI one: MODEL own|ordinary PORT"""

import gc
import sys
from typing import Any, cast

import fasttext
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from benchmarks import peer
from csnb.model.model import Model
from csnb.model.results import Ranking
from csnb.server.app import create_app
from csnb.server.running import configured
from csnb.server.settings import ServerSettings


class PeerModel:
    """As much of a model as /v1/classify needs."""

    fingerprint = "0" * 64

    def __init__(self, model: Any) -> None:
        self.model = model
        self.labels = [label.removeprefix(peer.PREFIX) for label in model.labels]

    def rank(self, texts: list[str], **_: object) -> Ranking:
        results = peer.classify(self.model, texts)
        return Ranking([label for label, _ in results], [share for _, share in results], {}, [], [])


def own_app(model: Any, settings: ServerSettings) -> Any:
    wrapped = cast(Model, PeerModel(model))
    return create_app(lambda: wrapped, settings)


class Question(BaseModel):
    texts: list[str]


def ordinary_app(model: Any, _: ServerSettings) -> FastAPI:
    """At its quickest: no thread, no token, no metrics, and JSON written by pydantic."""
    app = FastAPI()

    @app.post("/v1/classify")
    async def classify(question: Question) -> dict[str, Any]:
        results = peer.classify(model, question.texts)
        return {"results": [{"label": label, "probability": share} for label, share in results]}

    return app


def main(path: str, server: str, port: str) -> None:
    gc.set_threshold(100_000)  # as the csnb command does
    settings = ServerSettings(port=int(port))
    app = {"own": own_app, "ordinary": ordinary_app}[server](fasttext.load_model(path), settings)
    uvicorn.Server(configured(lambda: app, settings)).run()


if __name__ == "__main__":
    main(*sys.argv[1:])

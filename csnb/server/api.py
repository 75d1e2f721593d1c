"""The API, in plain ASGI: a framework's layers would cost a small request ten times what the model does."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from anyio import to_thread
from starlette.types import ASGIApp, Receive, Scope, Send

from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.serialising import to_json
from csnb.server import metrics
from csnb.server.answers import Answers
from csnb.server.body import Body
from csnb.server.lanes import INLINE_BYTES, Lanes, Place
from csnb.server.requests import Access, Headers, Refusal, parse
from csnb.server.schemas import ClassifyRequest, ExplainRequest
from csnb.server.settings import ServerSettings

JSON = b"application/json"
EXPLAINING_COST = 32  # times that of classifying the same bytes
CHOICE_BYTES = 16  # the work of one label in the results


class Route(NamedTuple):
    answer: Callable[[Body], Awaitable[bytes]]
    needs_token: bool = True
    media_type: bytes = JSON


class Api:
    """Answers its own routes. The rest go to `site`, which also describes these."""

    def __init__(
        self, current_model: Callable[[], Model], settings: ServerSettings, folder: Path | None, site: ASGIApp
    ) -> None:
        self._routes = {
            ("POST", "/v1/classify"): Route(self._classify),
            ("POST", "/v1/explain"): Route(self._explain),
            ("GET", "/v1/model"): Route(self._facts),
            ("GET", "/metrics"): Route(self._exposition, media_type=metrics.MEDIA_TYPE),
            ("GET", "/healthz"): Route(self._health, needs_token=False),
        }
        self._current_model, self._site = current_model, site
        self._access, self._lanes = Access(settings), Lanes()
        self._metrics = metrics.Metrics([path for _, path in self._routes], folder)
        self._latest = self._answers_of(current_model())

    def _answers_of(self, model: Model) -> Answers:
        return Answers(model, self._metrics.text_counter(model.labels))

    def _answers(self) -> Answers:
        if (model := self._current_model()) is not self._latest.model:
            self._latest = self._answers_of(model)
        return self._latest

    async def _classify(self, body: Body) -> bytes:
        content = await body.read()
        answers = self._answers()
        if len(content) > INLINE_BYTES:
            return await body.place.run(lambda: answers.classify(parse(content, ClassifyRequest)))
        asked = parse(content, ClassifyRequest)
        work = answers.choices(asked) * CHOICE_BYTES
        if work <= INLINE_BYTES:
            return answers.classify(asked)
        body.place.hold(work)
        return await body.place.run(partial(answers.classify, asked))

    async def _explain(self, body: Body) -> bytes:
        content = await body.read()
        answers = self._answers()
        body.place.hold(len(content) * EXPLAINING_COST)
        return await body.place.run(lambda: answers.explain(parse(content, ExplainRequest)))

    async def _facts(self, _: Body) -> bytes:
        return self._answers().facts()

    async def _exposition(self, _: Body) -> bytes:
        return await to_thread.run_sync(self._metrics.exposition, self._answers().model.fingerprint)

    async def _health(self, _: Body) -> bytes:
        return to_json({"status": "ok"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._site(scope, receive, send)
        start, status, path = perf_counter(), 500, scope["path"]
        route = self._routes.get((scope["method"], path))
        headers: Headers = dict(scope["headers"])
        body = Body(receive, headers, Place(self._lanes))
        try:
            self._access.check(headers, route is not None and route.needs_token)
            if route is None:
                return await self._site(scope, receive, send)
            content = await route.answer(body)
            status, fields = 200, [(b"content-type", route.media_type)]
        except Refusal as refusal:
            content = to_json({"detail": refusal.detail})
            status, fields = refusal.status, [(b"content-type", JSON), *refusal.headers]
        except CsnbError as error:
            status, fields, content = 422, [(b"content-type", JSON)], to_json({"detail": str(error)})
        finally:
            body.place.release()
            if route is not None:
                self._metrics.requests.add((((path, status), perf_counter() - start),))
        fields.append((b"content-length", b"%d" % len(content)))
        await send({"type": "http.response.start", "status": status, "headers": fields})
        lingers = status != 200 and body.is_coming
        await send({"type": "http.response.body", "body": content, "more_body": lingers})
        if lingers:
            await body.discard()
            await send({"type": "http.response.body"})

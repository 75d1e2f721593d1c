"""The routes. They read their own bodies and write their own JSON, which costs less than FastAPI's way."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from anyio import CapacityLimiter, to_thread
from fastapi import Depends, FastAPI, Request, Response
from fastapi.middleware.trustedhost import TrustedHostMiddleware

from csnb import __version__
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.model.results import Prediction
from csnb.server import schemas
from csnb.server.requests import DirectRoute, TokenCheck, parse, read_body
from csnb.server.settings import ServerSettings
from csnb.threads import worker_count

# A body this small is classified in about the time that handing it to a thread and back would take.
INLINE_BYTES = 32 * 2**10
PAGE = Path(__file__).parent / "page"
PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/phrases.js": ("phrases.js", "text/javascript"),
}
PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _json(content: object, status: int = 200) -> Response:
    # Labels, which are keys in places, may be integers.
    return Response(orjson.dumps(content, option=orjson.OPT_NON_STR_KEYS), status, None, "application/json")


def _result(prediction: Prediction, with_top: bool) -> dict[str, object]:
    result: dict[str, object] = {"label": prediction.label, "probability": prediction.probability}
    if with_top:
        result["top"] = [{"label": label, "probability": share} for label, share in prediction.top]
    return result


def _classify(model: Model, body: bytes) -> Response:
    asked = parse(body, schemas.ClassifyRequest)
    # One thread a request: the cores are shared out between requests.
    predictions = model.classify(
        asked.texts, top_k=asked.top_k, min_probability=asked.min_probability, workers=1
    )
    with_top = asked.top_k > 1
    return _json({"results": [_result(prediction, with_top) for prediction in predictions]})


def _explain(model: Model, body: bytes) -> Response:
    return _json({"results": [model.explain(text) for text in parse(body, schemas.ExplainRequest).texts]})


def _takes(shape: type[schemas.Question]) -> dict[str, Any]:
    content = {"application/json": {"schema": shape.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}


def _add_api(app: FastAPI, model: Model, token: str | None) -> None:
    threads = CapacityLimiter(worker_count(None) + 1)  # one spare, so that a long batch holds up no other
    refusal = {
        "model": schemas.Problem,
        "description": "Refused: no token (401), too large (413), or invalid",
    }

    def route(method: str, path: str, **options: Any) -> Callable[..., Any]:
        guards = [Depends(TokenCheck(token))] if token else []
        return app.api_route(
            path, methods=[method], dependencies=guards, responses={"4XX": refusal}, **options
        )

    post = partial(route, "POST")

    @post("/v1/classify", response_model=schemas.Results, openapi_extra=_takes(schemas.ClassifyRequest))
    async def classify(request: Request) -> Response:
        """One result a text, in order."""
        body = await read_body(request)
        if len(body) <= INLINE_BYTES:
            return _classify(model, body)
        return await to_thread.run_sync(_classify, model, body, limiter=threads)

    @post("/v1/explain", response_model=schemas.Explanations, openapi_extra=_takes(schemas.ExplainRequest))
    async def explain(request: Request) -> Response:
        """The words that decided each label. `start` and `end` count code points, not UTF-16 units."""
        return await to_thread.run_sync(_explain, model, await read_body(request), limiter=threads)

    @route("GET", "/v1/model", response_model=schemas.ModelFacts)
    async def describe_model(_: Request) -> Response:
        facts = {"labels": model.labels, "fingerprint": model.fingerprint, **model.info}
        return _json({**facts, "limits": schemas.LIMITS})

    @app.get("/healthz", response_model=schemas.Health)
    async def health(_: Request) -> Response:
        return _json({"status": "ok"})


def _add_page_file(app: FastAPI, path: str, name: str, media_type: str) -> None:
    content = (PAGE / name).read_bytes()

    async def page_file(_: Request) -> Response:
        return Response(content, headers=PAGE_HEADERS, media_type=media_type)

    app.add_route(path, page_file, include_in_schema=False)


def create_app(model: Model, settings: ServerSettings) -> FastAPI:
    app = FastAPI(
        title="csnb",
        summary="Classify Chinese news.",
        description=f"A body holds at most {schemas.MAX_BODY_BYTES:,} bytes.",
        version=__version__,
        docs_url=None,  # FastAPI's two documentation pages load their scripts from other sites
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.router.route_class = DirectRoute
    app.add_exception_handler(CsnbError, lambda _, error: _json({"detail": str(error)}, 422))
    if settings.allowed_hosts:
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=settings.allowed_hosts)
    _add_api(app, model, settings.token)
    for path, (name, media_type) in PAGE_FILES.items():
        _add_page_file(app, path, name, media_type)
    model.classify(["新闻"])  # so that the event loop never waits for what loads on first use
    return app

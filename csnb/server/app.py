"""The whole service: the API, in front of a FastAPI site that has the page and the OpenAPI description."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPBearer

from csnb import __version__
from csnb.model.model import Model
from csnb.server import schemas
from csnb.server.api import Api
from csnb.server.settings import ServerSettings

PAGE = Path(__file__).parent / "page"
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_REFUSED = {"model": schemas.Problem, "description": "Refused: no token (401), too large (413), or invalid"}
_BUSY = {
    "model": schemas.Problem,
    "description": "Busy with other long requests",
    "headers": {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}},
}


def _describe_api(site: FastAPI, has_token: bool) -> None:
    """`Api` answers these before they get here, so their endpoints are only names and descriptions."""
    guarded: dict[str, Any] = {
        "dependencies": [Depends(HTTPBearer(scheme_name="token"))] if has_token else [],
        "responses": {"4XX": _REFUSED},
    }

    def taking(shape: type[schemas.Question]) -> dict[str, Any]:
        body = {"required": True, "content": {"application/json": {"schema": shape.model_json_schema()}}}
        return guarded | {"responses": {"4XX": _REFUSED, 503: _BUSY}, "openapi_extra": {"requestBody": body}}

    @site.post("/v1/classify", response_model=schemas.Results, **taking(schemas.ClassifyRequest))
    def classify() -> None:
        """One result a text, in order."""

    @site.post("/v1/explain", response_model=schemas.Explanations, **taking(schemas.ExplainRequest))
    def explain() -> None:
        """The words that decided each label. `start` and `end` count code points, not UTF-16 units."""

    @site.get("/v1/model", response_model=schemas.ModelFacts, **guarded)
    def describe_model() -> None:
        """The model in service."""

    @site.get("/metrics", response_class=PlainTextResponse, dependencies=guarded["dependencies"])
    def metrics() -> None:
        """Requests, their latency and texts by label, for Prometheus, summed over the workers."""

    @site.get("/healthz", response_model=schemas.Health)
    def health() -> None:
        """Whether the service answers."""


def _add_page_file(site: FastAPI, file: Path) -> None:
    content = file.read_bytes()

    async def page_file(_: Request) -> Response:
        return Response(content, headers=PAGE_HEADERS, media_type=MEDIA_TYPES[file.suffix])

    site.add_route("/" + file.name.removesuffix("index.html"), page_file, include_in_schema=False)


def create_app(
    current_model: Callable[[], Model], settings: ServerSettings, folder: Path | None = None
) -> Api:
    """`current_model` is asked at each request. Workers that share a `folder` share their metrics."""
    site = FastAPI(
        title="csnb",
        summary="Classify Chinese news.",
        description=f"A body holds at most {schemas.MAX_BODY_BYTES:,} bytes.",
        version=__version__,
        docs_url=None,  # FastAPI's two documentation pages load their scripts from other sites
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    _describe_api(site, bool(settings.token))
    for file in PAGE.iterdir():
        if file.suffix in MEDIA_TYPES:
            _add_page_file(site, file)
    return Api(current_model, settings, folder, site)

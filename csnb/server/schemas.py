"""The shapes of requests and answers, and the limits on them."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from csnb.aliases import Label
from csnb.model.results import NO_KNOWN_WORD, OFF_TOPIC, UNSURE, Explanation, MonitorExplanation
from csnb.text.inputs import MAX_TEXT_LENGTH

MAX_BODY_BYTES = 16 * 2**20
MAX_TEXTS = 10_000
MAX_LABELS = 10_000
MAX_CHOICES = 1_000_000  # labels in one answer. Each takes some 300 bytes to build.
MAX_EXPLAINED_TEXTS = 100
MAX_EXPLAINED_CHARACTERS = 100_000
LIMITS = {
    "body_bytes": MAX_BODY_BYTES,
    "texts": MAX_TEXTS,
    "choices": MAX_CHOICES,
    "text_characters": MAX_TEXT_LENGTH,
    "explained_texts": MAX_EXPLAINED_TEXTS,
    "explained_characters": MAX_EXPLAINED_CHARACTERS,
}


class Question(BaseModel):
    model_config = ConfigDict(strict=True, json_schema_extra={"additionalProperties": False})

    texts: list[str]
    labels: Annotated[list[Label], Field(max_length=MAX_LABELS, fail_fast=True)] | None = Field(
        None, description="Choose among these labels only. A parent stands for its children."
    )


class ClassifyRequest(Question):
    texts: Annotated[
        list[str], Field(max_length=MAX_TEXTS, fail_fast=True, examples=[["央行宣布下调存款准备金率"]])
    ]
    top_k: int = Field(1, ge=1, description="Above 1, each result also lists its likeliest labels.")
    min_probability: float = Field(0.0, ge=0, le=1, description="Below this, the label is null.")

    @field_validator("top_k", mode="before")
    @classmethod
    def _whole_number(cls, top_k: Any) -> Any:
        return int(top_k) if isinstance(top_k, float) and top_k.is_integer() else top_k  # in JSON, 2.0 is 2


class ExplainRequest(Question):
    texts: Annotated[
        list[str],
        Field(
            max_length=MAX_EXPLAINED_TEXTS,
            fail_fast=True,
            description=f"At most {MAX_EXPLAINED_CHARACTERS:,} characters in all.",
            examples=[["央行宣布下调存款准备金率"]],
        ),
    ]
    label: Label | None = Field(None, description="Explain this label, not the one that each text gets.")

    @field_validator("texts")
    @classmethod
    def _short_enough(cls, texts: list[str]) -> list[str]:
        if sum(map(len, texts)) > MAX_EXPLAINED_CHARACTERS:
            raise ValueError(f"explain at most {MAX_EXPLAINED_CHARACTERS:,} characters a request")
        return texts


class Choice(BaseModel):
    label: Label
    probability: float


class Result(BaseModel):
    label: Label | None = Field(description="Null with no evidence, off topic, or below min_probability.")
    probability: float
    labels: list[Label] = Field([], description="From a multi-label model: all of them, likeliest first.")
    probabilities: list[float] = Field([], description="From a multi-label model: those of `labels`.")
    reason: str | None = Field(
        None,
        description="From an open-set or multi-label model: why `label` is null.",
        json_schema_extra={"enum": [OFF_TOPIC, NO_KNOWN_WORD, UNSURE, None]},
    )
    top: list[Choice] = Field([], description="Likeliest first. Present when top_k is above 1.")


class Answer(BaseModel):
    model: str = Field(description="The fingerprint of the model that answered.")


class Results(Answer):
    results: list[Result]


class Explanations(Answer):
    results: list[MonitorExplanation | Explanation]


class ModelFacts(BaseModel):
    """What `csnb info --json` prints, and the service's limits."""

    model_config = ConfigDict(extra="allow")
    labels: list[Label]
    fingerprint: str
    limits: dict[str, int]


class Health(BaseModel):
    status: str


class Problem(BaseModel):
    detail: str

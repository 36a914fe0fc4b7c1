"""Reads what servers and models send back. A Refusal from here is put to the model, so that it can try again."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from core_architecture.errors import Failure, Refusal
from core_architecture.plan.documents import M, validate

B = TypeVar("B", bound="_Body")


class _Body(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @classmethod
    def read(cls: type[B], data: Any, sender: str) -> B:
        try:
            return cls.model_validate(data)
        except ValidationError:
            raise Failure(
                f"{sender} sent something that is not an answer of its API: {json.dumps(data):.200}"
                if data
                else f"{sender} sent something that is not an answer of its API.",
                "Check its address, which for a model usually ends in /v1.",
            ) from None


class _Function(_Body):
    name: str
    arguments: Any = None


class ToolCall(_Body):
    id: str | None = None
    function: _Function


class _Message(_Body):
    content: str | list[dict[str, Any]] | None = None
    tool_calls: list[ToolCall] | None = None


class _Choice(_Body):
    message: dict[str, Any]
    finish_reason: str | None = None

    @field_validator("message")
    @classmethod
    def _well_formed(cls, message: dict[str, Any]) -> dict[str, Any]:
        _Message.model_validate(message)
        return message


class Completion(_Body):
    choices: list[_Choice] = Field(min_length=1)
    usage: dict[str, Any] | None = None
    system_fingerprint: Any = None

    def tokens(self, kind: str) -> int:
        return _count(self.usage, kind)

    def cached_tokens(self) -> int:
        """Those of the prompt that the server had seen before. Some gateways leave them out of `prompt_tokens`."""
        detailed = _count((self.usage or {}).get("prompt_tokens_details"), "cached_tokens")
        apart = self.tokens("cache_read_input_tokens") + self.tokens("cache_creation_input_tokens")
        return max(detailed, apart)


def _count(counts: Any, kind: str) -> int:
    count = counts.get(kind) if isinstance(counts, dict) else None
    return max(count, 0) if isinstance(count, int) else 0


class SearchResults(_Body):
    organic: list[dict[str, Any]] = []

    def best(self) -> list[dict[str, str]]:
        return [{key: str(hit.get(key, ""))[:400] for key in ("title", "link", "snippet")} for hit in self.organic[:5]]


def answer_text(message: dict[str, Any]) -> str:
    """The content after any thinking. A chat template may have opened the <think> tag for the model."""
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if part.get("type") == "text")
    text = content.rpartition("</think>")[2].strip()
    if not text or text.startswith("<think>"):
        raise Refusal("The reply holds no answer.")
    return text


def read_json(model: type[M], text: str) -> M:
    """Takes the one JSON object in the text, with or without a fence or words around it."""
    fenced = re.findall(r"^```(?:json)?\s*\n(\s*\{.*?)^```", text, re.DOTALL | re.MULTILINE | re.IGNORECASE)
    if len(fenced) > 1:
        raise Refusal("The reply holds several JSON blocks.", "Send one.")
    body = fenced[0] if fenced else text[text.find("{") : text.rfind("}") + 1]
    try:
        data = map_text(printable, json.loads(body, object_pairs_hook=_distinct_keys))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The reply is not one JSON object: {error}.") from None
    try:
        return validate(model, data, "The reply")
    except Refusal as error:
        raise Refusal(error.cause) from None


def _distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice")
    return data


def printable(text: str) -> str:
    """Without the control characters by which a model's text could drive a terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else " " for c in text)


def map_text(change: Callable[[str], str], value: Any) -> Any:
    """Applies `change` to every string of a JSON value."""
    if isinstance(value, dict):
        return {change(key): map_text(change, item) for key, item in value.items()}
    if isinstance(value, list):
        return [map_text(change, item) for item in value]
    return change(value) if isinstance(value, str) else value

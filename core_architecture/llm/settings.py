"""The `llm:` section of config.yaml, and the endpoint and keys that the environment gives."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model

Role = Literal["planner", "critic", "executor", "researcher", "engineer", "analyst"]
ResponseFormat = Literal["json_schema", "json_object", "text"]
# Local servers take placeholders such as `x` or `none`. They are no secret, and hiding them would garble `gx`.
SHORTEST_SECRET = 8
_JSON_SCALAR = re.compile(r"true|false|-?(0|[1-9]\d{0,18})(\.\d+)?(e[+-]?\d\d?)?", re.IGNORECASE | re.ASCII)
_OWN_FIELDS = {
    "model": "use OPENAI_MODEL or `llm.models`",
    "messages": "use a profile of prompts",
    "tools": "`llm.tool_rounds: 0` turns them off",
    "stream": "replies are read whole",
    "response_format": "use `llm.response_format`",
    **dict.fromkeys(("max_tokens", "max_completion_tokens"), "use `llm.max_reply_tokens`"),
}


class LlmSettings(Model):
    models: dict[Role, str] = {}
    """Replaces OPENAI_MODEL for single roles."""
    profile: str = Field("default", pattern=r"^[A-Za-z0-9_-]{1,40}$")
    """A folder of prompts that replace the default ones."""
    response_format: ResponseFormat = "json_object"
    temperature: float | None = Field(None, ge=0, le=2)
    parameters: dict[str, Any] = {}
    """Further fields of each call, such as `reasoning_effort`."""
    planner_rounds: int = Field(3, ge=1, le=20)
    """Critiques of one plan."""
    tool_rounds: int = Field(6, ge=0, le=50)
    """Replies that call tools, on the way to one answer."""
    retries: int = Field(3, ge=0, le=10)
    """Further tries after an unusable reply, and after a passing fault of the server."""
    max_reply_tokens: int | None = Field(None, ge=1)
    """Without it the server sets the cap, and so it fits the model's context."""
    max_total_tokens: float = Field(500_000, ge=1)
    max_call_seconds: float = Field(600, gt=0, le=86_400)
    max_total_seconds: float = Field(1800, gt=0)
    replay: Path | None = None
    """A transcript, or its run folder, that answers in place of the endpoint."""
    search_url: str = Field("https://google.serper.dev/search", pattern=r"^https?://")

    @field_validator("models", mode="before")
    @classmethod
    def _any_case(cls, models: Any) -> Any:
        return {str(role).lower(): name for role, name in models.items()} if isinstance(models, dict) else models or {}

    @field_validator("parameters", mode="before")
    @classmethod
    def _as_json(cls, parameters: Any) -> Any:
        if not isinstance(parameters, dict):
            return parameters or {}
        for name in parameters:
            if mend := _OWN_FIELDS.get(str(name).lower()):
                raise ValueError(f"`{name}` can't be set here: {mend}")
        return {name: _typed(value) for name, value in parameters.items() if value is not None}


def _typed(value: Any) -> Any:
    """Settings arrive as text, and servers want their numbers and truth values as such."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, str) and _JSON_SCALAR.fullmatch(value):
        return json.loads(value.lower())
    return value


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    key: str = field(repr=False)
    search_key: str = field(repr=False)
    passed_over: str = ""
    """Which of the shell's variables are not used, and why."""

    @classmethod
    def read(cls, env: Mapping[str, str], passed_over: str = "") -> "Endpoint":
        url, model, key, search_key = (
            env.get(name, "").strip()
            for name in ("OPENAI_BASE_URL", "OPENAI_MODEL", "OPENAI_API_KEY", "SERPER_API_KEY")
        )
        return cls(url or "https://api.deepseek.com/v1", model or "deepseek-v4-pro", key, search_key, passed_over)

    @property
    def host(self) -> str:
        """The part of the address that is safe to show: no password, and no query."""
        return re.split(r"[/?#]", self.base_url.split("://")[-1].split("@")[-1])[0]

    @property
    def why_off(self) -> str:
        return self.passed_over or "OPENAI_API_KEY is not set"

    def check(self) -> None:
        if not self.key:
            raise Refusal(
                f"This needs a language model, and {self.why_off}.",
                "Copy .env.template to .env and fill it in. For a local server, any word will do as the key.",
            )
        for name, key in (("OPENAI_API_KEY", self.key), ("SERPER_API_KEY", self.search_key)):
            if not re.fullmatch(r"[!-~]*", key):
                raise Refusal(f"{name} holds a space or a character that no key has.", "Paste it again into .env.")
        if not re.fullmatch(r"https?://([^\s/]*@)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/\S*)?", self.base_url, re.I):
            raise Refusal("OPENAI_BASE_URL is not a web address.", "Give one such as https://api.deepseek.com/v1.")

    def hide_keys(self, text: str) -> str:
        for key in (self.key, self.search_key):
            if len(key) >= SHORTEST_SECRET:
                text = text.replace(key, "[key]")
        return text

"""HTTP: chat completions through the `openai` package, which retries passing faults, and searches through Serper."""

import json
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from core_architecture.errors import Failure
from core_architecture.llm.settings import Endpoint, LlmSettings

_STEP_DOWN = {"json_schema": "json_object", "json_object": "text"}
_FORMAT_WORDS = r"response.?format|json.?schema|json.?object|grammar"
_LENGTH_WORDS = r"context|max_\w*tokens"
_PAUSE = 0.5
_MENDS = {
    401: "Check OPENAI_API_KEY, and that it belongs to OPENAI_BASE_URL.",
    402: "Check the account's balance.",
    403: "Check that the key may use this model.",
    404: "Check OPENAI_MODEL, and OPENAI_BASE_URL, which usually ends in /v1.",
    429: "Try again later, or check the account's quota.",
}
_COMPLAINTS = {
    r"context|too long|too large": "Use a model with a longer context, or set `llm.profile: brief`.",
    r"reasoning.effort": "Give `llm.parameters.reasoning_effort` a value that this model takes with tools, such as "
    "none, or set `llm.tool_rounds: 0`.",
    _FORMAT_WORDS: "Set `llm.response_format: text`.",
    r"tool": "If the server can't call tools, set `llm.tool_rounds: 0`.",
}


class Wire:
    """Remembers what the endpoint has rejected, and leaves it out of later calls."""

    def __init__(self, endpoint: Endpoint, settings: LlmSettings) -> None:
        self.endpoint = endpoint
        self.settings = settings
        self.response_format: str = settings.response_format
        self.length_key = "max_tokens" if settings.max_reply_tokens else None

    def chat(self, body: dict[str, Any], schema: dict[str, Any] | None, seconds: float) -> str:
        import openai

        host = self.endpoint.host
        # vLLM and Ollama hold the whole reply to the format, and so could never call a tool.
        schema = None if "tools" in body else schema
        try:
            return self._until_filled(body, schema, time.monotonic() + seconds)
        except (TimeoutError, openai.APITimeoutError):
            raise Failure(
                f"{host} did not answer within {seconds:.3g} s.",
                "Try again, or raise `llm.max_call_seconds` and `llm.max_total_seconds`.",
            ) from None
        except openai.APIConnectionError as error:
            raise Failure(
                f"Can't reach {host}: {self._quote(error.__cause__ or error)}",
                "Check OPENAI_BASE_URL, and that this machine has a way to it (HTTPS_PROXY).",
            ) from None
        except openai.APIStatusError as error:
            status, said = (
                error.status_code,
                self._quote(error.message.removeprefix(f"Error code: {error.status_code} - ")),
            )
            hints = (mend for words, mend in _COMPLAINTS.items() if re.search(words, said, re.IGNORECASE))
            usual = "Try again later." if status >= 500 else "Check OPENAI_MODEL and the `llm` settings."
            raise Failure(f"{host} answered {status}: {said}", _MENDS.get(status) or next(hints, usual)) from None

    def _until_filled(self, body: dict[str, Any], schema: dict[str, Any] | None, deadline: float) -> str:
        """A busy server sends its status at once, then blank lines, and may give up after those."""
        tries = self.settings.retries + 1
        for n in range(tries):
            time.sleep(_PAUSE * n)
            seconds = deadline - time.monotonic()
            if seconds <= 0:
                raise TimeoutError
            text = _within(seconds, partial(self._post, body, schema, seconds))
            if text.strip():
                return text
        raise Failure(f"{self.endpoint.host} sent a blank reply, {tries} time(s). It is busy.", "Try again later.")

    def _post(self, body: dict[str, Any], schema: dict[str, Any] | None, seconds: float) -> str:
        import openai

        class Api(openai.OpenAI):
            @property
            def default_headers(self) -> dict[str, Any]:
                """The package's own take the shell's OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS."""
                kinds = {"Accept": "application/json", "Content-Type": "application/json"}
                return kinds | {"User-Agent": self.user_agent, "Authorization": f"Bearer {self.api_key}"}

        key, url, retries = self.endpoint.key, self.endpoint.base_url, self.settings.retries
        try:
            api = Api(api_key=key, base_url=url, max_retries=retries, timeout=seconds)
        except (ImportError, OSError, ValueError) as error:  # a SOCKS proxy needs a further package
            raise Failure(
                f"Can't set up a connection: {self._quote(error)}", "Check ALL_PROXY, HTTPS_PROXY and SSL_CERT_FILE."
            ) from None
        with api:
            while True:
                try:
                    return api.chat.completions.with_raw_response.create(**body, **self._options(schema)).text
                except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                    if not self._adapt(error.message):
                        raise

    def _options(self, schema: dict[str, Any] | None) -> dict[str, Any]:
        options: dict[str, Any] = {self.length_key: self.settings.max_reply_tokens} if self.length_key else {}
        if self.settings.temperature is not None:
            options["temperature"] = self.settings.temperature
        options["extra_body"] = self.settings.parameters
        if schema and self.response_format == "json_schema":
            options["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        elif schema and self.response_format == "json_object":
            options["response_format"] = {"type": "json_object"}
        return options

    def _adapt(self, complaint: str) -> bool:
        """Each change is made once at most."""
        too_large = "too large" in complaint
        if self.length_key == "max_tokens" and "max_completion_tokens" in complaint and not too_large:
            self.length_key = "max_completion_tokens"
            return True
        if self.length_key and re.search(_LENGTH_WORDS, complaint, re.IGNORECASE):
            self.length_key = None  # the server's own cap, or what is left of its context, is lower than ours
            return True
        lower = _STEP_DOWN.get(self.settings.response_format, "text")
        if self.response_format != lower and re.search(_FORMAT_WORDS, complaint, re.IGNORECASE):
            self.response_format = lower
            return True
        return False

    def search(self, query: str, seconds: float) -> str:
        from http.client import HTTPException
        from urllib.request import Request, urlopen

        request = Request(
            self.settings.search_url, json.dumps({"q": query}).encode(), {"Content-Type": "application/json"}
        )
        request.add_unredirected_header("X-API-KEY", self.endpoint.search_key)

        def fetch() -> str:
            with urlopen(request, timeout=seconds) as response:
                return response.read(1_000_000).decode(errors="replace")

        try:
            return _within(seconds, fetch)
        except (OSError, HTTPException) as error:
            getattr(error, "close", lambda: None)()  # an HTTP error holds its response open
            raise Failure(f"The search failed: {self._quote(error)}", "Check SERPER_API_KEY.") from None

    def _quote(self, said: object) -> str:
        """Keys are hidden before the text is cut, or half of one could stay."""
        return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", self.endpoint.hide_keys(str(said))).split())[:400]


def _within(seconds: float, call: Callable[[], str]) -> str:
    """A socket's time-out is no cap: a busy server sends blank lines to keep the connection alive."""
    outcome: Future[str] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if not wait([outcome], seconds).done:
        raise TimeoutError("no answer in time")
    return outcome.result()

"""The one way to a model. Every exchange is capped, cleared of keys, and written to the run's transcript."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core_architecture.errors import Failure
from core_architecture.llm.prompts import render_prompt
from core_architecture.llm.replies import Completion, SearchResults, map_text
from core_architecture.llm.settings import Endpoint, LlmSettings, Role
from core_architecture.llm.transcript import Entry, Recording, Usage, append_entries
from core_architecture.llm.truncation import CutDetector
from core_architecture.llm.wire import Wire

Message = dict[str, Any]
SEARCH_SECONDS = 20


@dataclass(frozen=True)
class Reply:
    message: Message
    """Whole, as some servers want their `reasoning_content` back."""
    cut_off: bool


class Client:
    """Making one is cheap and needs no key. `folder` is the run's; it may also come later, by `record_in`."""

    def __init__(self, settings: LlmSettings, endpoint: Endpoint, folder: Path | None = None) -> None:
        self.settings = settings
        self.folder = folder
        self.endpoint = endpoint
        self.usage = Usage()
        self._unsaved: list[Entry] = []
        self._drafts: dict[str, str] = {}
        self._wire = Wire(self.endpoint, settings)
        self._cuts = CutDetector(self.endpoint.host)
        self._recording = Recording(settings.replay) if settings.replay else None

    @property
    def available(self) -> bool:
        return bool(self._recording or self.endpoint.key)

    @property
    def can_search(self) -> bool:
        return self._recording.searchable if self._recording else bool(self.endpoint.search_key)

    def model(self, role: Role) -> str:
        return self.settings.models.get(role, self.endpoint.model)

    def describe(self, role: Role) -> str:
        return (
            f"the transcript {self._recording.path}"
            if self._recording
            else f"{self.model(role)} at {self.endpoint.host}"
        )

    def prompt(self, name: str, /, **values: Any) -> str:
        """Renders prompts/`name`, such as `planner/solve.md`, in the chosen profile."""
        return render_prompt(name, self.settings.profile, values)

    def record_in(self, folder: Path | None) -> None:
        """Saves what was held back, and all that follows. The folder is made once there is something to save."""
        self.folder = folder
        if folder and (self._unsaved or self._drafts):
            folder.mkdir(parents=True, exist_ok=True)
            append_entries(folder, self._unsaved)
            for name, text in self._drafts.items():
                (folder / name).write_text(text, encoding="utf-8")
            self._unsaved, self._drafts = [], {}

    def keep_draft(self, name: str, text: str) -> None:
        """Puts unfinished work beside the transcript."""
        self._drafts[name] = self.endpoint.hide_keys(text)
        self.record_in(self.folder)

    def chat(
        self, role: Role, messages: list[Message], tools: Sequence[Message] = (), schema: dict[str, Any] | None = None
    ) -> Reply:
        """With `schema` and no tools, the server is asked for JSON. Nothing says that it obeys."""
        request = {"messages": messages, "tools": [tool["function"]["name"] for tool in tools]}
        entry = Entry(role=role, model=self.model(role), request=self._without_keys(request))
        body = {"model": entry.model, "messages": entry.request["messages"], **({"tools": tools} if tools else {})}

        def call(seconds: float) -> None:
            completion = Completion.read(self._parse(self._wire.chat(body, schema, seconds)), self.endpoint.host)
            entry.reply = completion.choices[0].model_dump()
            # The cap on tokens must hold on a server that counts none, too.
            entry.prompt_tokens = completion.tokens("prompt_tokens") or len(json.dumps(body)) // 3
            entry.completion_tokens = completion.tokens("completion_tokens") or len(json.dumps(entry.reply)) // 3
            self._cuts.check(entry.model, entry.request["messages"], completion)

        choice = self._exchange(entry, call)
        return Reply({**choice["message"], "role": "assistant"}, choice["finish_reason"] == "length")

    def search(self, query: str) -> list[dict[str, str]]:
        """The title, link and snippet of the first few hits."""
        entry = Entry(role="search", request=self._without_keys({"query": query}))

        def call(seconds: float) -> None:
            text = self._wire.search(entry.request["query"], min(seconds, SEARCH_SECONDS))
            entry.reply = SearchResults.read(self._parse(text), "The search engine").best()

        return self._exchange(entry, call)

    def _exchange(self, entry: Entry, call: Callable[[float], None]) -> Any:
        seconds_left = self._check_caps()
        if self._recording:
            entry = self._recording.answer(entry)
        else:
            self.endpoint.check()
            start = time.monotonic()
            try:
                call(min(seconds_left, self.settings.max_call_seconds))
            except Failure as error:
                entry.failure = error.cause, error.mend
            entry.seconds = round(time.monotonic() - start, 3)
        self.usage.add(entry)
        self._unsaved.append(entry)
        self.record_in(self.folder)
        if entry.failure:
            raise Failure(*entry.failure)
        return entry.reply

    def _check_caps(self) -> float:
        used = {"tokens": self.usage.prompt_tokens + self.usage.completion_tokens, "seconds": self.usage.seconds}
        for unit, amount in used.items():
            if amount >= getattr(self.settings, f"max_total_{unit}"):
                raise Failure(
                    f"The model has used {amount:,.0f} {unit}, which is all that it may.",
                    f"Raise `llm.max_total_{unit}`, or ask for less at once.",
                )
        return self.settings.max_total_seconds - self.usage.seconds

    def _parse(self, text: str) -> Any:
        try:
            return self._without_keys(json.loads(text))
        except (ValueError, RecursionError):
            return None

    def _without_keys(self, value: Any) -> Any:
        # JSON can carry half a surrogate pair, which no file can.
        return map_text(lambda text: self.endpoint.hide_keys(text).encode(errors="replace").decode(), value)

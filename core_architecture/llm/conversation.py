"""The agent loop: ask, run the tools that the model calls, and ask again until its answer can be used."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from core_architecture.errors import Failure, LqcdError, Refusal
from core_architecture.llm.client import Client, Message, Reply
from core_architecture.llm.replies import ToolCall, answer_text, printable
from core_architecture.llm.settings import Role

T = TypeVar("T")
MAX_CALLS_AT_ONCE = 16
MAX_RESULT = 24_000
_CUT_OFF = "The reply was cut off, by `llm.max_reply_tokens` or by the server's own cap."


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, str]
    """The name and meaning of each. All are text."""
    run: Callable[..., str]
    optional: tuple[str, ...] = ()

    @property
    def declaration(self) -> Message:
        properties = {name: {"type": "string", "description": text} for name, text in self.parameters.items()}
        required = [name for name in self.parameters if name not in self.optional]
        schema = {"type": "object", "properties": properties, "required": required}
        return {
            "type": "function",
            "function": {"name": self.name, "description": self.description, "parameters": schema},
        }

    def call(self, arguments: Any) -> str:
        try:
            given = json.loads(arguments or "{}") if isinstance(arguments, str | None) else arguments
            values = {name: value for name, value in given.items() if value is not None}
        except (ValueError, AttributeError, RecursionError):
            return "Error: the arguments are not a JSON object."
        complete = set(self.parameters) - set(self.optional) <= set(values) <= set(self.parameters)
        if not complete or not all(isinstance(value, str) for value in values.values()):
            return f"Error: {self.name} takes these strings: {', '.join(self.parameters)}."
        try:
            return self.run(**values)[:MAX_RESULT]
        except LqcdError as error:
            return f"Error: {error}"


class Conversation:
    """`schema` is the JSON Schema of the answers, or None if they are free text."""

    def __init__(
        self, client: Client, role: Role, system: str, tools: Sequence[Tool] = (), schema: dict[str, Any] | None = None
    ) -> None:
        self.client = client
        self.role = role
        self.tools = {tool.name: tool for tool in tools if client.settings.tool_rounds}
        self.schema = schema
        self.messages: list[Message] = [{"role": "system", "content": system}]

    def ask(self, text: str, read: Callable[[str], T]) -> T:
        """`read` turns the answer into a result, or raises a Refusal, which goes back to the model."""
        settings = self.client.settings
        retries, tool_rounds = settings.retries, settings.tool_rounds
        self.messages.append({"role": "user", "content": text})
        while True:
            reply = self._send()
            calls = [ToolCall.model_validate(call) for call in reply.message.get("tool_calls") or []]
            try:
                if reply.cut_off:
                    texts = ["content", *reply.message.keys() & {"reasoning_content"}]
                    self.messages.append({"role": "assistant", **dict.fromkeys(texts, "(cut off)")})
                    raise Refusal(_CUT_OFF, "Be briefer.")
                # Servers reject an assistant's message that has neither content nor calls.
                self.messages.append(
                    reply.message if calls or reply.message.get("content") else {**reply.message, "content": "(empty)"}
                )
                if not calls:
                    return read(answer_text(reply.message))
                for n, call in enumerate(calls):
                    result = self._run(call) if tool_rounds and n < MAX_CALLS_AT_ONCE else "Not run: too many calls."
                    self.messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
                if not tool_rounds:
                    raise Refusal(
                        f"The {settings.tool_rounds} rounds of `llm.tool_rounds` are used up.", "Call no more tools."
                    )
                tool_rounds -= 1
            except Refusal as problem:
                if not retries:
                    raise Failure(
                        f"The {self.role}'s model gave no usable answer in {settings.retries + 1} tries. "
                        f"The last problem: {printable(problem.cause):.2000}",
                        "Reword the request, choose a stronger model, or raise `llm.retries`.",
                    ) from None
                retries -= 1
                self.messages.append({"role": "user", "content": f"{problem}\nSend your whole answer again."})

    def try_call(self, text: str) -> None:
        """Makes the first call of `ask`, and doesn't judge what the model says."""
        self.messages.append({"role": "user", "content": text})
        if self._send().cut_off:
            raise Failure(_CUT_OFF, "Raise `llm.max_reply_tokens`, or give the model a longer context.")

    def _send(self) -> Reply:
        declarations = [tool.declaration for tool in self.tools.values()]
        return self.client.chat(self.role, self.messages, declarations, self.schema)

    def _run(self, call: ToolCall) -> str:
        if tool := self.tools.get(call.function.name):
            return tool.call(call.function.arguments)
        return f"Error: there is no such tool. The tools are: {', '.join(self.tools) or 'none'}."

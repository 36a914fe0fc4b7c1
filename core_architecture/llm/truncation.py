"""Sees from a server's count of tokens that it has cut the prompt, as Ollama does without an error.

Ollama first drops the oldest messages but the system's. If that is not enough it drops tokens, down to its context or
to half of it. It counts what is left, with the tokens that came from its cache.
"""

import json
import re
from typing import Any

from core_architecture.errors import Failure
from core_architecture.llm.replies import Completion

# Tokenizers first split a text into words, short numbers and runs of signs, and no token spans two of those.
_PIECE = re.compile(r"[A-Za-z]+(?:'[a-z]+)?|\d{1,3}|[!-/:-@\[-`{-~]+(?![A-Za-z])")
_MARGIN = 0.85
_LEAST_LEFT = 1024  # half of the smallest context. A lower count leaves out a cache, or is no count at all
_CONTEXTS = [2**n for n in range(11, 19)]


class CutDetector:
    def __init__(self, host: str) -> None:
        self._host = host
        self._openings: dict[str, int] = {}

    def check(self, model: str, messages: list[dict[str, Any]], completion: Completion) -> None:
        counted = completion.tokens("prompt_tokens")
        if counted < _LEAST_LEFT:
            return
        if completion.system_fingerprint == "fp_ollama":
            # Its tokenizer stays the same, so a conversation's first count tells what the later ones must reach.
            opening = self._openings.setdefault(json.dumps([model, messages[:2]]), counted)
            fewest = max(fewest_tokens(messages), opening + fewest_tokens(messages[2:]))
            cut = counted < fewest or counted in _CONTEXTS
        else:
            cut = counted + completion.cached_tokens() < fewest_tokens(messages)
        if cut:
            raise Failure(
                f"{self._host} counted only {counted:,} tokens of the prompt, so it has cut the rest in silence.",
                "Give the model a longer context (start Ollama with OLLAMA_CONTEXT_LENGTH=32768), "
                "or set `llm.profile: brief`.",
            )


def fewest_tokens(messages: list[dict[str, Any]]) -> int:
    """Without tools and reasoning, which a chat template may shorten or leave out."""
    texts = [message["content"] for message in messages if isinstance(message.get("content"), str)]
    pieces = sum(len(_PIECE.findall(text.rpartition("</think>")[2])) for text in texts)
    return int(_MARGIN * pieces)

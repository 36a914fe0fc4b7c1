"""Tab at a prompt."""

from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from core_architecture.plan.request.completion import completions


class RequestCompleter(Completer):
    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed, choices = completions(document.current_line_before_cursor)
        for choice in choices:
            yield Completion(choice, -len(typed))

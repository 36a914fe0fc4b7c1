"""A scripted OpenAI-compatible server on loopback, for tests that go through the real client.

    with ScriptedServer(call("look_up_hadron", name="pion"), say("two-point of pion"), error(500)) as server:
        client = server.client(tmp_path, retries=1)     # or give a command the variables in server.env
    server.requests                                     # the bodies that it received

Each step answers one request. A step may be a function from the request's body to a step.
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core_architecture.llm import Client
from core_architecture.llm.settings import Endpoint, LlmSettings

KEY = "sk-scripted-0123456789abcdef"
SEARCH_KEY = "serper-scripted-fedcba9876543210"


@dataclass
class Step:
    body: object = None
    """JSON, or bytes to send as they are."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    stall: str = ""
    """`silent` never answers, and `trickle` sends blank lines for ever."""


def say(content, finish_reason="stop", **fields):
    """A reply. Content other than text and None is sent as JSON."""
    content = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **fields},
        "finish_reason": finish_reason,
    }
    return Step({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def call(tool, /, **arguments):
    """A reply that calls a tool, after some reasoning."""
    calls = [{"id": "call_1", "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}]
    return say(None, "tool_calls", tool_calls=calls, reasoning_content="A tool will tell.")


def error(status, message="Something went wrong.", retry_after="0.001"):
    return Step({"error": {"message": message}}, status, {"Retry-After": retry_after})


class ScriptedServer(ThreadingHTTPServer):
    def __init__(self, *steps):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.steps = list(steps)
        self.requests = []
        self.headers = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.env = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_MODEL": "scripted"}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def client(self, folder=None, search=False, **settings):
        """With `search`, the script answers web searches too."""
        env = self.env | ({"SERPER_API_KEY": SEARCH_KEY} if search else {})
        return Client(LlmSettings(search_url=f"{self.url}/search", **settings), Endpoint.read(env), folder)

    def last_message(self, request=-1):
        return self.requests[request]["messages"][-1]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        server.headers.append(self.headers)
        step = server.steps.pop(0) if server.steps else error(418, "The script has ended.")
        step = step(body) if callable(step) else step
        if step.stall == "silent":
            server.closing.wait()
            return
        self.send_response(step.status)
        for name, value in {"Content-Type": "application/json", **step.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            while step.stall and not server.closing.wait(0.02):
                self.wfile.write(b"\n")
            self.wfile.write(step.body if isinstance(step.body, bytes) else json.dumps(step.body).encode())

    def log_message(self, *_):
        pass

"""The command line. A command imports what it needs when it runs, so that --help is quick."""

import atexit
import gc
import io
import os
import shlex
import signal
import sys
from pathlib import Path

from core_architecture.errors import Failure, LqcdError

INTERRUPTED = 130


def program() -> str:
    """As the user would type it."""
    script = sys.argv[0]
    return f"python {shlex.quote(script)}" if script.endswith(".py") else Path(script).name


def main() -> None:
    gc.set_threshold(200_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # and they need no sweep at the end
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every installed package for them
    if "OMP_NUM_THREADS" not in os.environ:  # or NumPy takes every core of a login node
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, signal.SIGHUP):  # like Ctrl-C, so that a job on this machine stops with us
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    execute(sys.argv[1:])


def execute(arguments: list[str]) -> None:
    """Ends with SystemExit."""
    from core_architecture.cli.commands import app

    try:
        app([word for word in arguments if word != "--debug"], prog_name=program())
    except Exception as error:
        from core_architecture.cli.terminal import show_error

        explained = _explained(error)
        if "--debug" in arguments:
            sys.excepthook(type(error), error, error.__traceback__)
        show_error(explained)
        sys.exit(explained.exit_code)


def _explained(error: Exception) -> LqcdError:
    if isinstance(error, LqcdError):
        return error
    if isinstance(error, OSError):
        return Failure(str(error), "Check the path, its permissions and the room on its disk.")
    return Failure(
        f"This is a fault in LQCD Master: {type(error).__name__}: {error}",
        "Run again with --debug, and report the traceback.",
    )

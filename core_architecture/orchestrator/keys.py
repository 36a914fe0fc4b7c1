"""The model's address and keys. A key goes only to the endpoint that was named in the same place.

A place is one .env file, or the shell. A file's keys never enter os.environ, where every child process would find them.
"""

import difflib
import io
import os
from pathlib import Path

from dotenv.parser import parse_stream
from dotenv.variables import Variable, parse_variables

from core_architecture.errors import Refusal
from core_architecture.llm.settings import Endpoint
from core_architecture.paths import user_config_dir
from core_architecture.plan.documents import read_text, suggest

NAMES = KEY, URL, MODEL, SEARCH_KEY = "OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL", "SERPER_API_KEY"
Place = dict[str, str]


def read_endpoint(named: Path | None) -> Endpoint:
    """A file that was named comes before the shell, which comes before a file that was found."""
    path = named or next(filter(Path.is_file, (Path(".env"), user_config_dir() / ".env")), None)
    file = _read(path) if path else {}
    shell = {name: os.environ[name].strip() for name in NAMES if os.environ.get(name, "").strip()}
    first, second = (file, shell) if named else (shell, file)

    if KEY in file and URL not in file and URL in shell and KEY not in shell:
        # The two may belong together, and the default endpoint would then get another's key.
        return Endpoint.read(
            {}, f"{KEY} is in {path} and {URL} in the shell, so neither is used; set both in one place"
        )

    # The shell's variables may be meant for another program, so they count only as a pair.
    if KEY in shell and URL in shell and not (named and _has_key_or_url(file)):
        chosen, other = shell, file
        values = second | first | {KEY: shell[KEY], URL: shell[URL]}
    else:
        chosen, other = file, shell
        values = dict(file)

    values[MODEL] = chosen.get(MODEL, "") if _has_key_or_url(other) else (second | first).get(MODEL, "")
    return Endpoint.read(values, _passed_over(shell, file, path) if chosen is file else "")


def _has_key_or_url(place: Place) -> bool:
    return KEY in place or URL in place


def _passed_over(shell: Place, file: Place, path: Path | None) -> str:
    if KEY in file:
        unused = [name for name in (KEY, URL, SEARCH_KEY) if name in shell and name not in file]
        return f"the key is that of {path}, so the shell's {' and '.join(unused)} is not used" if unused else ""
    if KEY in shell and URL in file:
        return f"the shell's {KEY} is not used, since {URL} is named in {path}; set both in one place"
    if KEY in shell:
        return f"the shell's {KEY} is not used, since the shell names no {URL}; set both, or put the key in .env"
    return ""


def _read(path: Path) -> Place:
    """Other programs' names may stand here too. But if the address were lost, the key would go to the default one."""
    known: Place = {}
    for entry in parse_stream(io.StringIO(read_text(path))):
        name = (entry.key or "").upper()
        if entry.error:
            raise Refusal(f"{path} can't be read from line {entry.original.line}.", "Write each line as NAME=value.")
        if name not in NAMES and difflib.get_close_matches(name, NAMES, cutoff=0.8):
            raise Refusal(f"{path} sets `{entry.key}`, which would be ignored.", suggest(name, NAMES))

        parts = list(parse_variables(entry.value or ""))
        from_shell = any(isinstance(part, Variable) and part.name not in known for part in parts)
        if from_shell and name in NAMES:
            raise Refusal(
                f"{path} takes {name} from the shell, through ${{...}}.",
                f"Write the value into the file, or remove the line and set both {KEY} and {URL} in the shell.",
            )
        if entry.key and not from_shell:
            known[entry.key] = "".join(part.resolve(known) for part in parts).strip()
    return {name.upper(): value for name, value in known.items() if value and name.upper() in NAMES}

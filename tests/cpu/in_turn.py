"""Several programs in one start of the engine: in_turn.py COMMANDS, a JSON list of command lines."""

import json
import runpy
import sys
from pathlib import Path

for command in json.loads(sys.argv[1]):
    sys.argv = command
    sys.path.insert(0, str(Path(command[0]).parent))
    runpy.run_path(command[0], run_name="__main__")

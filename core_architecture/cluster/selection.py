"""Which configurations have a gauge file."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from core_architecture.cpu.demo import CONFIGS as DEMO_CONFIGS
from core_architecture.cpu.demo import ensure_demo
from core_architecture.errors import Refusal
from core_architecture.paths import cache_dir
from core_architecture.plan.ensemble import Ensemble, parse_configs
from core_architecture.text import listing

_WHERE = "Point to the files with --set 'ensemble.gauge_file=/path/name_{cfg}.lime'"


def demo_folder() -> Path:
    return cache_dir().resolve() / "demo"


def is_demo(ensemble: Ensemble) -> bool:
    return Path(ensemble.gauge_file) == demo_folder() / "demo_{cfg}.lime"


def provide_gauge_files(ensemble: Ensemble, say: Callable[[str], None]) -> None:
    """The demo's are made on first use. Any other ensemble's must all be there."""
    if is_demo(ensemble):
        ensure_demo(demo_folder(), ensemble.configs, say)
    require_gauge_files(ensemble)


def existing_configs(ensemble: Ensemble) -> list[str]:
    """The names that complete `gauge_file` to a file, with numbers in their natural order."""
    first, *rest = ensemble.gauge_file.split("{cfg}")
    if is_demo(ensemble):
        return list(map(str, DEMO_CONFIGS))
    if not rest:
        raise Refusal(f"{ensemble.gauge_file} has no {{cfg}} to search by.", "Name its configuration with --configs.")
    pattern = re.escape(first) + r"([A-Za-z0-9][A-Za-z0-9_.+-]{0,99})" + r"(?:\1)".join(map(re.escape, rest))
    paths = filter(os.path.isfile, glob.iglob("*".join(map(glob.escape, [first, *rest]))))
    names = parse_configs([found[1] for path in paths if (found := re.fullmatch(pattern, path))])
    if not names:
        raise Refusal(f"No file matches {ensemble.gauge_file}.", f"{_WHERE}.")
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(100), name))


def refuse_dashed_ranges(ensemble: Ensemble, stored: Sequence[str]) -> None:
    """`100-500` is a configuration's name only if a gauge file has it, or a run already holds it."""
    spans = filter(None, (re.fullmatch(r"(\D*)(\d+)(?:-|\.\.+)(\1\d+)", config) for config in ensemble.configs))
    for span in spans:
        if span[0] not in stored and without_gauge_file(ensemble, [span[0]]):
            raise Refusal(
                f"`{span[0]}` is no range of configurations, and no gauge file has that name.",
                f"Write `{span[1]}{span[2]}:{span[3]}:STEP`, with the step between your configurations.",
            )


def without_gauge_file(ensemble: Ensemble, configs: Sequence[str]) -> list[str]:
    return [config for config in configs if not os.path.isfile(ensemble.gauge_file.replace("{cfg}", config))]


def require_gauge_files(ensemble: Ensemble) -> None:
    if not ensemble.configs:
        raise Refusal(
            f"The ensemble {ensemble.name} lists no configurations.",
            "Choose them with --configs FIRST:LAST:STEP, or take all that have a file with --configs existing.",
        )
    if missing := without_gauge_file(ensemble, ensemble.configs):
        raise Refusal(
            f"The gauge file is missing for {len(missing)} of {len(ensemble.configs)} configurations: "
            f"{listing(missing)}. The first would be {ensemble.gauge_path(missing[0])}.",
            f"{_WHERE}, or take those that are there with --configs existing.",
        )

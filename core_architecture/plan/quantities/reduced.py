"""What the reduced matrix element M(z, p) M(0, 0) / (M(z, 0) M(0, p)) needs beside M(z, p)."""

from core_architecture.plan.clauses.wording import Entry
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.ends import SHAPES
from core_architecture.plan.fields import path_steps


def normalisations(entry: Entry, kind: str) -> list[Entry]:
    """The same correlator at rest and at z = 0, as far as the line does not ask for these itself."""
    paths, momenta = entry["line"]["paths"], entry["momenta"]
    straight = [path for path in paths if len(set(path_steps(path))) == 1]
    walls = not all(SHAPES[entry[end]["shape"]].local for end in ("source", "sink"))
    sums = set(entry["reduce"]) - {"source", "hit"}
    if not (straight and any(map(any, momenta))) or walls or sums or entry.get("disconnected"):
        return []
    found = []
    if AT_REST not in momenta:
        found.append(("at_rest", [AT_REST], ["0", *straight]))
    if all(map(path_steps, paths)):
        found.append(("local", momenta, ["0"]))
    helper = entry | {"kind": kind, "auxiliary": True}
    return [
        helper | {"name": f"{entry['name'][:40]}_{name}", "momenta": at, "line": entry["line"] | {"paths": lines}}
        for name, at, lines in found
    ]

"""python -m runtime.distillation [CFG ...]: contracts the perambulators that a run has kept, with no QUDA."""

import argparse
import importlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from ..archive import Archive
from ..gauge import GaugeFileError, read_gauge
from ..measurement import Measurement
from ..networks import Diagrams
from ..pieces import Piece
from ..provenance import code_label, read_code, read_compared, read_verdicts, sealed
from ..results import ResultFileError
from ..stamp import gauge_path, gauge_state
from .block import Block
from .correlators import add_diagrams, add_norms, add_vacuum
from .shelf import DistillationError, Notes, Shelf
from .space import Space

FOLDER = Path(__file__).resolve().parents[2]
_NEEDS_QUDA = "`resume` the run, which solves for what is missing."


class Alone:
    """A communicator of one rank."""

    def Get_rank(self) -> int:
        return 0

    def Get_size(self) -> int:
        return 1

    def bcast(self, value: Any) -> Any:
        return value

    def allgather(self, value: Any) -> list[Any]:
        return [value]

    def Allreduce(self, part: np.ndarray, total: np.ndarray) -> None:
        total[...] = part


def contract(job: dict[str, Any], cfg: str, results: Path, code: str, xp: Any) -> None:
    """Each source is saved as it is finished, as in main.py."""
    state, verdicts = gauge_state(job, cfg), read_verdicts(FOLDER.parent)
    field = read_gauge(gauge_path(job, cfg), job["dims"])
    checksum, plaquette = field.checksum, field.plaquette
    del field
    archive = Archive(job, cfg, results, checksum, code, verdicts)
    shelf = Shelf(job, cfg, results, checksum, code, verdicts, Alone())
    block = Block(job["dims"], [1] * 4, [0] * 4, Alone(), xp)
    missing = {name: samples for name, samples in archive.missing().items() if samples}
    for name in (name for name in missing if "vectors" in job["measurements"][name]):
        m = Measurement(name, job["measurements"][name])
        V = Space(shelf, block, m.entry)
        if not (V.notes and V.has_links):
            raise DistillationError(f"the eigenvectors of `{name}` are not in {V.folder}. {_NEEDS_QUDA}")
        diagrams, vacuum = _diagrams(name), _diagrams(f"{name} vacuum")
        lines, loops = diagrams.lines if diagrams else [], vacuum.lines if vacuum else []
        for quark in {line.name for line in lines if not any(line.at_source)} | {line.name for line in loops}:
            for t0 in range(job["dims"][3]):
                _kept(V, quark, t0)
        if vacuum:
            add_vacuum(m, vacuum, V)
        for sample in missing[name]:
            t0, extent = sample.site[3], job["dims"][3]
            solves = [_kept(V, quark, t0) for quark in {line.name for line in lines} or m.masses]
            m.discard()
            if diagrams:
                add_diagrams(m, diagrams, V, t0)
            else:
                add_norms(m, V, t0)
            untrusted = np.isin((t0 + np.arange(extent)) % extent, [t for notes in solves for t in notes["untrusted"]])
            corr, residual = m.finish(sample.site, job["t_boundary"]), max(notes["residual"] for notes in solves)
            archive.save((name, sample), Piece(corr, residual, untrusted, 0.0, code, m.vacuum), [])
    if others := [name for name in missing if "vectors" not in job["measurements"][name]]:
        raise DistillationError(f"{', '.join(others)} can't be measured without QUDA. {_NEEDS_QUDA}")
    if missing:
        versions = {"lqcd_master": job["generator"], xp.__name__: xp.__version__}
        archive.complete({"plaquette": plaquette, "versions": json.dumps(versions)}, state, read_compared(FOLDER))
    print(f"lqcd: {cfg} done", flush=True)


def _diagrams(title: str) -> Diagrams | None:
    return getattr(importlib.import_module("contractions"), "DIAGRAMS", {}).get(title)


def _kept(V: Space, quark: str, t0: int) -> Notes:
    if notes := V.find_perambulator(quark, t0):
        return notes
    raise DistillationError(f"the run has not kept {V.perambulator_file(quark, t0)}. {_NEEDS_QUDA}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m runtime.distillation", description=__doc__.partition(": ")[2])
    parser.add_argument("configs", nargs="*", metavar="CFG", help="by default, all that the job lists")
    parser.add_argument("--arrays", choices=["numpy", "cupy"], default="numpy", help="cupy contracts on a GPU")
    options = parser.parse_args()
    job, files = json.loads((FOLDER / "job.json").read_text(encoding="utf-8-sig")), read_code(FOLDER)
    job["gauge_file"] = str(FOLDER / job["gauge_file"])
    if job.get("seal") != sealed(job, files.get("custom.py", ""))["seal"]:
        print("lqcd: error: job.json or custom.py was edited. Run `verify`.")
        return 1
    failed, xp = False, importlib.import_module(options.arrays)
    for cfg in options.configs or job["configs"]:
        try:
            contract(job, cfg, FOLDER.parent / "results", code_label(files, job), xp)
        except (GaugeFileError, ResultFileError, OSError) as error:
            print(f"lqcd: error: {cfg}: {error}", flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

"""Small run folders, made by the command line."""

import json
from pathlib import Path

import yaml

from core_architecture.runtime.gauge import write_ildg
from tests.cli.command import succeed
from tests.codegen.bundles import rough_links

SCRIPTS = Path(__file__).with_name("scripts")
DIMS = [4, 2, 2, 8]
BLOCKS = [[2, 2, 2, 2], [2, 2, 2, 2]]


def bundle(folder, *measurements, configs=("1",), **changes):
    """The folder of a job that has not been rehearsed."""
    for seed, config in enumerate(configs):
        write_ildg(folder / f"tiny.{config}", rough_links(DIMS, seed))
    ensemble = {
        "name": "tiny",
        "dims": DIMS,
        "csw": 1.2,
        "link_smearing": {"kind": "stout", "steps": 1, "rho": 0.125},
        "masses": {"light": 0.6, "strange": 0.8},
        "gauge_file": "tiny.{cfg}",
        "configs": list(configs),
    }
    plan = {"measurements": [{"name": f"m{n}", **entry} for n, entry in enumerate(measurements)]}
    (folder / "tiny.yaml").write_text(yaml.safe_dump(ensemble | changes))
    (folder / "asked.yaml").write_text(yaml.safe_dump(plan))
    files = "--plan", folder / "asked.yaml", "--ensemble", folder / "tiny.yaml", "--run-dir", folder / "run"
    succeed(*files, "--non-interactive", "--stop-after", "code")
    return folder / "run/job"


def edited(path, **changes):
    """A copy of a job.json, with other values for keys that its seal leaves free."""
    copy = path.with_name(f"edited.{path.name}")
    copy.write_text(json.dumps(json.loads(path.read_text()) | changes))
    return copy


def with_multigrid(path):
    quarks = json.loads(path.read_text())["quarks"]
    return edited(path, quarks={name: quark | {"multigrid": BLOCKS} for name, quark in quarks.items()})

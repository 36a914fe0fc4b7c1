import json

from tests.cli.command import succeed

QUICK = "--non-interactive", "--set", "workflow.analyze=false"
ENSEMBLE = """\
name: tiny
dims: [4, 4, 4, 8]
csw: 0
masses: {light: 0.9}
gauge_file: tiny_{cfg}.lime
configs: 1:4
"""


def plan(t_seq, sources):
    positions = [[0, 0, 0, 0], [1, 2, 3, 6]][:sources]
    ends = {"source": {"operators": ["dbar g5 u"], "positions": positions}, "sink": {"operators": ["dbar g5 u"]}}
    pion = {"name": "pion", "kind": "two_point", **ends}
    charge = {"name": "charge", "kind": "three_point", **ends, "currents": ["ubar Vt u"], "t_seq": t_seq}
    return {"measurements": [pion, charge]}


def status(run):
    return json.loads(succeed("status", run.path, "--json"))


def solves(run):
    """Of the latest command that ran the job."""
    return max(run.submissions.glob("*/0.log")).read_text().count("BiCGStab")

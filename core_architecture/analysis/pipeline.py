"""From a run's folder or an outside file to findings, and their files."""

from __future__ import annotations

import hashlib
import itertools
import warnings
from dataclasses import replace
from datetime import datetime, timezone
from importlib.metadata import version
from pathlib import Path

import numpy as np

from core_architecture import __version__
from core_architecture.analysis.agreement import compare_streams, describe_names
from core_architecture.analysis.all_modes import describe_correction
from core_architecture.analysis.boundary import BOUNDARIES
from core_architecture.analysis.data import TIME_AXES, Data, chain_of
from core_architecture.analysis.findings import Analysis, Finding, Quantity
from core_architecture.analysis.gathered import Gathered
from core_architecture.analysis.kinds import analysis_of
from core_architecture.analysis.output import write_files
from core_architecture.analysis.outside import read_outside
from core_architecture.analysis.results import Results
from core_architecture.analysis.statistics import Estimate, exceptional
from core_architecture.analysis.study import Study
from core_architecture.analysis.two_point import analyze_outside
from core_architecture.errors import Refusal
from core_architecture.plan.documents import read_text, suggest
from core_architecture.store import RunFolder
from core_architecture.text import counted, listing

ALL_PAIRS = 5
"""Up to this many energies, each two give a difference. Of more, only neighbours do."""


def load(path: str | Path) -> dict[str, Data]:
    """Each measurement of a run, or each correlator of an outside file, as it is stored.

    Result files that are not done are left out. A warning names them, and any that are partial or unverified.
    """
    path = Path(path)
    if not path.is_dir():
        return read_outside(path)[0]
    results = Results(RunFolder(path), averaged=False)
    for note in results.cautions():
        warnings.warn(note, stacklevel=2)
    return results.data()


def analyze(path: str | Path, out: str | Path | None = None, boundary: str = "auto") -> Analysis:
    """Writes its files to `out`: by default RUN/analysis, or NAME_analysis for an outside file."""
    path, boundary = Path(path), boundary.lower()
    if boundary not in (choices := ["auto", *BOUNDARIES]):
        raise Refusal(f"There is no boundary `{boundary}`.", suggest(boundary, choices))
    if path.is_dir() and boundary != "auto":
        raise Refusal("A run's plan says how its correlators end in time.", "Give --boundary for outside files only.")
    with np.errstate(all="ignore"):  # a noisy slice has no logarithm, and stays NaN
        analysis = _of_run(RunFolder(path)) if path.is_dir() else _of_file(path, boundary)
        analysis.folder = Path(out or analysis.folder)
        analysis.provenance |= {
            "analysed with": f"lqcd_master {__version__}, pyerrors {version('pyerrors')}",
            "analysed at": f"{datetime.now(timezone.utc):%Y-%m-%d %H:%M} UTC",
        }
        write_files(analysis)
    return analysis


def _of_file(path: Path, boundary: str) -> Analysis:
    correlators, notes = read_outside(path)
    findings = [_begin(name, "two_point", data) for name, data in correlators.items()]
    for finding in findings:
        analyze_outside(finding, correlators[finding.name], boundary)
        compare_streams(finding, correlators[finding.name].values)
    provenance = {"file": str(path.resolve()), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    title = f"{path.name}: {counted(max(finding.chain.size for finding in findings), 'sample')}"
    return Analysis(title, Path(f"{path.stem}_analysis"), findings, _differences(findings), notes, provenance)


def _of_run(run: RunFolder) -> Analysis:
    results = Results(run, averaged=True)
    ensemble, findings = results.ensemble.with_quarks(results.plan.quarks), []
    trusted = {name: _trusted(data, results.gathered[name]) for name, data in results.data().items()}
    measured = [(results.gathered[name].measurement, data) for name, data in trusted.items()]
    study = Study(ensemble, measured, {name: one.vacuum for name, one in results.gathered.items()})
    for name, data in trusted.items():
        gathered = results.gathered[name]
        finding = _begin(name, gathered.measurement.kind, data)
        finding.formula = gathered.measurement.formula
        if gathered.untrusted:
            slices = listing(list(map(str, sorted(gathered.untrusted))), 12)
            fate = "They are left out." if data.axes.keys() & TIME_AXES else "The stored sum may hold them."
            finding.say(f"The solver's residual is large beside its solution at the times {slices}. {fate}")
        if data.values.size:
            analysis_of(finding.kind).analyze(finding, data, gathered.measurement, study)
            compare_streams(finding, data.values)
            if getattr(gathered.measurement, "sloppy", None):
                describe_correction(finding, data, results.correction(gathered.measurement, data))
        findings.append(finding)
    asked = [finding for finding in findings if not results.gathered[finding.name].measurement.auxiliary]
    verdict = run.rehearsal_report
    rehearsal = read_text(verdict) if verdict.exists() else "This run's folder holds no rehearsal."
    return Analysis(
        title=f"{ensemble.name}: {counted(len(results.attrs), 'configuration')}",
        folder=run.analysis,
        findings=findings,
        differences=_differences(asked),
        notes=results.notes(),
        provenance={"run": str(run.path.resolve()), **results.provenance()},
        spacing_fm=ensemble.spacing_fm,
        request=results.plan.request,
        rehearsal=rehearsal.removeprefix("# Rehearsal").strip(),
    )


def _trusted(data: Data, gathered: Gathered) -> Data:
    axis = list(data.axes)[-1]
    if axis not in TIME_AXES or not gathered.untrusted:
        return data
    keep = [n for n, t in enumerate(data.axes[axis]) if t not in gathered.untrusted]
    return replace(data, values=data.values[..., keep], axes=data.axes | {axis: [data.axes[axis][n] for n in keep]})


def _begin(name: str, kind: str, data: Data) -> Finding:
    chain = chain_of(data)
    finding = Finding(name, kind, chain)
    if not getattr(analysis_of(kind), "CLUSTERED", False):
        finding.exceptional = [chain.configs[row] for row in exceptional(data.values.reshape(chain.size, -1))]
    describe_names(finding)
    return finding


def _differences(findings: list[Finding]) -> list[Quantity]:
    """Between energies on the same configurations, whose common fluctuations cancel."""
    energies = [(finding, finding.headline["energy"].estimate) for finding in findings if "energy" in finding.headline]
    energies.sort(key=lambda pair: pair[1].value)
    pairs = itertools.combinations(energies, 2) if len(energies) <= ALL_PAIRS else itertools.pairwise(energies)
    return [
        Quantity(
            "difference",
            f"{heavy.name} - {light.name}",
            Estimate.of(high.samples - low.samples, light.chain, float(np.hypot(high.spread, low.spread))),
            "energy",
        )
        for (light, low), (heavy, high) in pairs
        if light.chain.configs == heavy.chain.configs
    ]

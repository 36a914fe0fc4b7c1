"""Renormalisation constants, from vertices that are made from their definition, and on unit links."""

import numpy as np
import pytest

from benchmark.analysis import made_ensemble, write_run
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.quantities import find_quantities
from core_architecture.analysis.statistics import Chain
from core_architecture.analysis.study import Study
from core_architecture.plan.gamma import G_MU, GAMMAS
from core_architecture.plan.request.reader import read_request
from core_architecture.runtime.gauge import write_ildg
from tests.analysis.made import analysed
from tests.codegen.bundles import on_engine, rough_links, tiny_ensemble
from tests.verify.bundles import make_run

Z = {"Z_q": 0.9, "Z_S": 0.7, "Z_P": 0.5, "Z_V": 0.8, "Z_A": 0.85, "Z_T": 1.1}
BY_RANK = ["Z_S", "Z_V", "Z_T", "Z_A", "Z_P"]
MOM, SMOM = "four-momenta (1,2,0,1.5), (2,0,-1,1.5)", "four-momentum in (2,2,0,0.5) and out (0,2,2,0.5)"


def made(plan, ensemble, rng):
    def propagator(n):
        s = np.sin(2 * np.pi * np.divide(n, ensemble.dims))
        return np.linalg.inv(Z["Z_q"] * (1j * np.tensordot(s, G_MU, 1) + 0.3 * np.eye(4)))

    def noisy(matrices):
        mean = np.kron(matrices, np.eye(3))
        size = len(ensemble.configs)
        return mean * (1 + 0.1 * rng.standard_normal((size, *mean.shape[:-2], 1, 1))) + 0.02 * rng.normal(
            size=(size, *mean.shape)
        )

    vertex, leg = plan.measurements
    amputated = [gamma * Z["Z_q"] / Z[BY_RANK[n.bit_count()]] for n, gamma in enumerate(GAMMAS)]
    green = [[propagator(out) @ one @ propagator(p) for p, out in vertex.momentum_pairs] for one in amputated]
    return {vertex.name: noisy(np.array(green)), leg.name: noisy(np.array(list(map(propagator, leg.momenta))))}


def found(plan, ensemble, rng):
    values, configs = made(plan, ensemble, rng), list(ensemble.configs)
    measured = [
        (m, Data(values[m.name], {"config": configs, **m.axes(ensemble.dims)}, "made", m)) for m in plan.measurements
    ]
    finding = Finding("Z", "vertex", Chain(configs))
    find_quantities(finding, measured[0][1], measured[0][0], Study(ensemble, measured))
    return finding


@pytest.mark.parametrize(("momenta", "scheme"), [(MOM, "RI'/MOM"), (SMOM, "RI/SMOM")])
def test_the_errors_cover_the_truth(momenta, scheme):
    ensemble, rng, pulls = made_ensemble(30, 32), np.random.default_rng(1), []
    plan = read_request(f"renormalisation constants; {momenta}", ensemble)
    for _ in range(40):
        lists = found(plan, ensemble, rng).lists
        pulls += [(one.estimate.value - Z[key]) / one.estimate.error for key in Z for one in lists[key]]
    assert [one.labels["scheme"] for one in lists["Z_A"]] == [scheme]
    assert np.mean(np.abs(pulls) < 2) > 0.9
    assert np.std(pulls) > 0.6


def test_momenta_of_no_scheme_give_the_reason():
    ensemble = made_ensemble(5, 32)
    plan = read_request("renormalisation constants; four-momentum in (1,0,0,0.5) and out (2,0,0,0.5)", ensemble)
    finding = found(plan, ensemble, np.random.default_rng(0))
    assert not finding.lists
    assert "RI/SMOM needs" in finding.unanswered[0]


def test_the_bare_head_ends_in_the_six_keys(tmp_path, undrawn):
    ensemble = made_ensemble(6, 32)
    plan = read_request("Z: renormalization constants", ensemble)
    write_run(tmp_path, plan, ensemble, made(plan, ensemble, np.random.default_rng(0)))
    result = analysed(tmp_path)["measurements"]["Z"]
    for key, truth in Z.items():
        assert [one["value"] for one in result[key]] == pytest.approx([truth] * 4, rel=0.25)


def test_all_are_one_on_unit_links(tmp_path, undrawn):
    dims = (4, 4, 4, 8)
    ensemble = tiny_ensemble(tmp_path, dims=dims, gauge_fixed="landau")
    write_ildg(tmp_path / "tiny.1", np.broadcast_to(np.eye(3, dtype=complex), rough_links(dims, 0).shape))
    momenta = "four-momenta in (0,1,0,0.5), (1,0,1,0.5) and out (0,1,0,0.5), (0,1,1,0.5)"
    on_engine(
        make_run(tmp_path, read_request(f"Z: renormalisation constants; {momenta}", ensemble), ensemble).main_file
    )
    result = analysed(tmp_path)["measurements"]["Z"]
    assert [one["value"] for key in Z for one in result[key]] == pytest.approx([1] * 12, abs=1e-8)

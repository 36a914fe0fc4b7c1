"""The CUDA kernels, built for the host, by nvcc and by NVRTC."""

import ctypes
import json
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest

from core_architecture import codegen
from core_architecture.paths import DATA
from core_architecture.plan.gamma import GAMMA_NAMES
from tests.codegen.bundles import compiled, on_engine, stored, suite, tiny_ensemble
from tests.verify.golden import KAON, NUCLEONS, PION, PROTON, TASKS, along_z, three, two

HERE = Path(__file__).parent
pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
SIXTEEN = {"operators": [f"sbar {gamma} u" for gamma in GAMMA_NAMES]}
VARIED = [
    two(KAON, at_source=SIXTEEN, at_sink=SIXTEEN),
    two("(u C g5 s) c", projectors=["P-", "P+ (1 + i g5 gy)"]),
    two("(s C gi s) s", spin="3/2"),
    two("(ubar g5 c)(dbar gz c)"),
    two("(p C gz n)" + NUCLEONS),
    three(PROTON, "ubar gy g5 W u - dbar gy g5 W d", 2, projectors=["P+ i g5 gy"], line=along_z(1)),
    three("dbar u", "2 ubar Vt u + i dbar Vx d", 2, momenta=[[0, 0, 1]]),
    three("(dbar g5 u)(sbar g5 u)", "ubar gt u", 2),
    three("(p C g5 n) n" + NUCLEONS, "dbar gz g5 d", 2),
    three(PION, "(ubar gx u)(dbar gy d)", 2, at_sink={"shape": "wall"}, separations=[[1, 0, 0]]),
    {"kind": "quark_loop", "currents": ["sbar s"]},
    {"kind": "vertex", "currents": ["ubar d"], "momenta": [[1, 0, 0, 0.5]], "gauge_fixing": {"gauge": "landau"}},
]


def differences(program, folder):
    codegen.write_bundle(program, folder)
    assert len(json.loads((folder / "kernels.json").read_text())) == len(program.passes) + len(program.products)
    return json.loads(on_engine(HERE / "on_host.py", HERE / "each_kernel.py", folder).splitlines()[-1])


def test_each_kind_of_kernel_equals_einsum(tmp_path):
    found = differences(compiled(*VARIED), tmp_path)
    assert any("33 momenta" in key for key in found)
    assert {"column_products, 33 momenta", "open_legs, 33 momenta"} <= found.keys()
    assert max(found.values()) < 1e-12, found


@pytest.mark.slow
def test_each_kernel_of_both_suites_equals_einsum(tmp_path):
    found = differences(suite(TASKS), tmp_path)
    assert max(found.values()) < 1e-12, found


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
@pytest.mark.slow
@pytest.mark.parametrize("program", [lambda: suite(TASKS), lambda: compiled(*VARIED)], ids=["suites", "varied"])
def test_nvcc_compiles_every_kernel_alone_and_spills_no_register(program, tmp_path):
    codegen.write_bundle(program(), tmp_path)
    command = ["nvcc", "-arch=sm_90", "-cubin", "-Xptxas=-v", "-Werror=all-warnings", "kernels.cu"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    kernels = [k["name"] for parts in json.loads((tmp_path / "kernels.json").read_text()).values() for k in parts]
    assert sorted(re.findall(r"Compiling entry function '(\w+)'", done.stderr)) == sorted(kernels)
    assert set(re.findall(r"(\d+) bytes spill", done.stderr)) == {"0"}


@pytest.mark.slow
def test_nvrtc_compiles_each_kind_of_kernel_with_cupys_options():
    folder = Path(sysconfig.get_path("platlib"), "nvidia/cu13/lib")
    if not (folder / "libnvrtc.so.13").exists():
        pytest.skip("needs the package nvidia-cuda-nvrtc")
    ctypes.CDLL(next(folder.glob("libnvrtc-builtins.so.*")))  # NVRTC opens it by its name alone
    nvrtc = ctypes.CDLL(folder / "libnvrtc.so.13")
    code, program, size = codegen.render_code(compiled(*VARIED)), ctypes.c_void_p(), ctypes.c_size_t()

    def output(kind):
        getattr(nvrtc, f"nvrtcGet{kind}Size")(program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{kind}")(program, buffer)
        return buffer.raw

    options = (ctypes.c_char_p * 3)(b"-std=c++14", b"-ftz=true", b"-arch=sm_80")
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), code["kernels.cu"].encode(), b"kernels.cu", 0, None, None)
    status = nvrtc.nvrtcCompileProgram(program, len(options), options)
    assert (status, output("ProgramLog").strip(b"\0").decode()) == (0, "")
    kernels = {k["name"].encode() for parts in json.loads(code["kernels.json"]).values() for k in parts}
    assert set(re.findall(rb"\0\.text\.(\w+)", output("CUBIN"))) == kernels


def test_a_job_gives_the_same_numbers_either_way_and_prefers_an_edited_contraction(tmp_path):
    place = {"positions": [[1, 0, 3, 5]]}
    measurements = two(PION, at_source=place), three(PROTON, "dbar gt d", 2, at_source=place, transfers=[[0, 0, 1]])
    codegen.write_bundle(compiled(*measurements, ensemble=tiny_ensemble(tmp_path)), tmp_path / "job")

    def run(results, *options):
        return on_engine(HERE / "on_host.py", tmp_path / "job/main.py", "--results", tmp_path / results, *options)

    log = run("kernels")
    assert "launched" in log and "warning" not in log
    assert "launched" not in run("results", "--contractions", "einsum")
    for name, expected in stored(tmp_path).items():
        np.testing.assert_allclose(stored(tmp_path, results="kernels")[name].corr, expected.corr, rtol=1e-10)

    path = tmp_path / "job/contractions.py"
    path.write_text(path.read_text().replace('einsum("xabij,xabij->x"', '2 * einsum("xabij,xabij->x"'))
    assert "kernels.cu differs from contractions.py for m0" in run("edited")
    np.testing.assert_allclose(stored(tmp_path, results="edited")["m0"].corr, 2 * stored(tmp_path)["m0"].corr)


def test_a_pass_that_shared_memory_cannot_hold_is_left_to_einsum():
    code = codegen.render_code(compiled(two("(p C gz n) where p = (u C g5 d) u and n = (d C g5 u) d")))
    assert json.loads(code["kernels.json"]) == {}
    assert "left to einsum" in code["kernels.cu"]


@pytest.mark.slow
def test_the_benchmark_compares_equal_things():
    log = on_engine(HERE / "on_host.py", DATA / "benchmark/contractions.py", "--dims", *"2224", "--repeats", "1")
    rows = [line.split("|") for line in log.splitlines() if line.startswith("|")][2:]
    assert len(rows) == 6
    assert max(float(row[-2]) for row in rows) < 1e-12

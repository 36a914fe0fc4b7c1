"""Each fault is planted in a sound script, and must be found on its line. Each sound variant must pass in silence."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core_architecture.executor import static
from core_architecture.llm.skills import list_skills
from core_architecture.paths import DATA

START = """\
import cupy as cp
import numpy as np
from opt_einsum import contract
from pyquda_utils import core, gamma, io, phase, source

core.init([1, 1, 1, 2], resource_path=".cache")
latt_info = core.LatticeInfo([4, 4, 4, 8], -1, 1.0)
gauge = io.readChromaQIOGauge("cfg.lime")
light = core.getWilson(latt_info, 0.1, 1e-12, 1000)
heavy = core.getClover(latt_info, 0.5, 1e-12, 1000, 1.0, 1.1, 1.1)
b = source.propagator(latt_info, "point", [0, 0, 0, 0])
with light.useGauge(gauge):
    S = core.invertPropagator(light, b)
g5, wave = gamma.gamma(15), phase.MomentumPhase(latt_info).getPhase([0, 0, 1])
c = contract("wtzyx,wtzyxabij,wtzyxabij->t", wave, S.data, S.data.conj())
total = core.gatherLattice(np.asarray(cp.asnumpy(c)), [0, -1, -1, -1])
"""

FAULTS = [
    ("syntax", "x = (1 +", "never closed"),
    ("syntax", "return 1", "outside function"),
    ("names", "print(pion)", "undefined name 'pion'"),
    ("pyquda", "core.getClovr(latt_info)", "getClover"),
    ("pyquda", "from pyquda_utils import contraction", "has no `contraction`"),
    ("pyquda", "gauge.stoutSmear(1, 0.125)", "dir_ignore"),
    ("pyquda", "gauge.copy().stoutSmear(1, 0.125, 4, dims=3)", "dims"),
    ("pyquda", "gauge.smearStout(1, 0.125, 4)", "stoutSmear"),
    ("pyquda", "print(latt_info.Nt)", "has no `Nt`"),
    ("pyquda", "source.gaussianSmear(S, gauge, 2.0, 5, 1)", "too many"),
    ("pyquda", "def smear(links):\n    links.hypSmear(1, 0.75, 4)  # here", "missing"),
    ("einsum", "contract('tzyxabij->t', S.data)", "8 indices"),
    ("einsum", "cp.einsum('wtzyxaiai->t', S.data)", "both 4 and 3"),
    ("einsum", "contract('ij,wtzyxabij->t', g5, S.data)", "both 4 and 3"),
    ("einsum", "contract('ab,bc->ac', g5)", "2 operands"),
    ("einsum", "contract('ab,bc->ad', g5, g5)", "`d`"),
    ("einsum", "def f(p):\n    return contract('xabij->x', p.data)  # here\nf(S)", "9 axes"),
    ("device", "np.eye(4) @ g5", "meets"),
    ("device", "contract('ab,wtzyxbaii->t', np.eye(4), S.data)", "both NumPy and CuPy"),
    ("device", "core.gatherLattice(c, [0, -1, -1, -1])", ".get()"),
    ("device", "np.asarray(c)", ".get()"),
    ("device", "out = np.zeros((2, 8))\nout[0] = c  # here", "meets"),
    ("device", "cp.exp(latt_info.coordinate(0))", "asarray"),
    ("device", "c.get().get()", "no .get()"),
    ("gauge", "core.invert(light, 'wall', 0)", "useGauge"),
    ("gauge", "with light.useGauge(gauge):\n    core.invertPropagator(heavy, b)  # here", "same operator"),
    ("gauge", "light.invert(b.getFermion(0, 0))", "useGauge"),
    ("gauge", "from runtime.solver import solve\nsolve(light, b, None)  # here", "useGauge"),
    ("gauge", "def f(d):\n    return core.invertPropagator(d, b)  # here\nf(light)", "useGauge"),
    ("ranks", "np.save('pion.npy', total)", "every rank"),
    ("ranks", "if __name__ == '__main__':\n    open('pion.txt', 'w')  # here", "every rank"),
    ("ranks", "import h5py\nh5py.File('pion.h5', mode='a')  # here", "every rank"),
    ("ranks", "if latt_info.mpi_rank == 0:\n    core.gatherLattice(c.get(), [0, -1, -1, -1])  # here", "wait"),
    ("forbidden", "import subprocess", "subprocess"),
    ("forbidden", "from urllib.request import urlopen", "urllib"),
    ("forbidden", "from os import system as run\nrun('ls')  # here", "os.system"),
    ("forbidden", "import shutil\nshutil.rmtree('results')  # here", "rmtree"),
    ("forbidden", "eval('1')", "eval"),
]

MODELS_FAULTS = [
    ("forbidden", "import pathlib", "may import only"),
    ("forbidden", "open('notes.txt').read()", "runtime"),
    ("forbidden", "import numpy\nnumpy.load('expected.npz')  # here", "runtime"),
    ("forbidden", "print(print.__self__)", "__self__"),
    ("forbidden", "from runtime.job import sys", "sys"),
    ("residual", "def f(dirac, b):\n    return dirac.invert(b)  # here", "runtime.solver.solve"),
    ("residual", "from pyquda_utils import core\ndef f(d):\n    core.invert(d, 'wall', 0)  # here", "converge"),
]

SOUND = [
    "from runtime.solver import solve\nsolve(light, b, None, gauge)\nsolve(heavy, b, None, links=gauge)",
    "heavy.loadGauge(gauge)\ncore.invert(heavy, 'wall', 0)\nheavy.freeGauge()",
    "def f(d):\n    return core.invertPropagator(d, b)\nwith heavy.useGauge(gauge):\n    f(heavy)",
    "for d in (light, heavy):\n    with d.useGauge(gauge):\n        core.invert(d, 'wall', 0)",
    "with heavy.useGauge(gauge) as d:\n    core.invert(d, 'wall', 0)",
    "with light.useGauge(gauge):\n    with heavy.useGauge(gauge):\n        pass\n    core.invert(light, 'wall', 0)",
    "from contextlib import ExitStack\n"
    "with ExitStack() as s:\n    s.enter_context(heavy.useGauge(gauge))\n    heavy.mat(b)",
    "if latt_info.mpi_rank == 0:\n    np.save('pion.npy', total)",
    "if not core.getMPIRank():\n    np.save('pion.npy', total)",
    "if total is not None:\n    np.save('pion.npy', total)",
    "master = latt_info.mpi_rank == 0\nif master:\n    np.save('pion.npy', total)",
    "if latt_info.mpi_rank == latt_info.mpi_size - 1:\n    np.save('pion.npy', total)",
    "def f():\n    if latt_info.mpi_rank != 0:\n        return\n    np.save('pion.npy', total)\nf()",
    "import sys\nif latt_info.mpi_rank > 0:\n    sys.exit()\nnp.save('pion.npy', total)",
    "np.save(f'part.{latt_info.mpi_rank}.npy', c.get())",
    "def f(args):\n    if args.root:\n        core.gatherLattice(c.get(), [0, -1, -1, -1])",
    "x = np.eye(4)\nx = cp.asarray(x)\nprint(x @ g5)",
    "x = np.eye(4)\nfor n in range(2):\n    x = cp.asarray(x) @ g5",
    "weights = np.ones(3)\nprint(weights[0] * g5, np.sqrt(2) * g5, np.exp(1j * np.pi) * c)",
    "out = np.zeros(3, complex)\nout[0] = c.sum()",
    "S.toHost()\nprint(S.data @ np.eye(3))",
    "print(contract('...abij,...abij->...', S.data, S.data), contract('xab->x', S.data.reshape(-1, 12, 12)))",
    "print(contract('wtzyxab->t', S.data[..., 0, 0]), contract('wzyxaaii->', S.data[:, 0]))",
    "print(contract('ab,bc', g5, g5), contract(g5, [0, 1], g5, [1, 2]), contract('αβ,βγ->αγ', g5, g5))",
    "light.invert_param.tol = 1e-10\ngauge.label = 'thin'\nprint(gauge.label)",
    "class Mine:\n    def stoutSmear(self):\n        self.stoutSmear()",
    "from pyquda_comm import MPI\nfrom pyquda.enum_quda import QudaVerbosity\nprint(MPI, QudaVerbosity)",
    "import os, re, shutil\nos.makedirs('out', exist_ok=True)\nprint(re.compile('x'), shutil.which('x'))",
    "arguments = (1, 0.125, 4)\ngauge.stoutSmear(*arguments)",
    "def f(n):\n    return f(n - 1) + f(n - 2)\nf(9)",
]


def assert_found(start, rule, fault, words, **options):
    lines = (start + fault).splitlines()
    line = next((n for n, text in enumerate(lines, 1) if text.endswith("# here")), len(lines))
    (finding,) = static.errors(static.check(start + fault, **options))
    assert (finding.rule, finding.line) == (rule, line)
    assert finding.mend
    assert words in str(finding)


@pytest.mark.parametrize(("rule", "fault", "words"), FAULTS)
def test_a_planted_fault_is_found(rule, fault, words):
    assert_found(START, rule, fault, words)


@pytest.mark.parametrize(("rule", "fault", "words"), MODELS_FAULTS)
def test_a_models_code_is_held_to_more(rule, fault, words):
    assert not static.errors(static.check(fault))
    assert_found("", rule, fault, words, by_model=True)


@pytest.mark.parametrize("code", SOUND)
def test_sound_code_has_no_error(code):
    assert list(map(str, static.errors(static.check(START + code)))) == []
    inside = f"def main():\n{textwrap.indent(START + code, '    ')}\n\nif __name__ == '__main__':\n    main()\n"
    assert list(map(str, static.errors(static.check(inside)))) == []


def test_fields_of_the_numpy_back_end_mix_with_numpy():
    code = START + "print(np.eye(4) @ g5)"
    assert static.errors(static.check(code))
    assert not static.errors(static.check(code.replace("resource_path", "backend='numpy', resource_path")))


def test_the_skills_samples_and_the_runtimes_physics_have_no_error():
    texts = [skill.body.split("```python\n")[1].split("```")[0] for skill in list_skills()]
    runtime = DATA / "core_architecture" / "runtime"
    texts += [(runtime / f"{name}.py").read_text() for name in ("job", "solver", "quarks", "observables", "contractor")]
    assert [str(finding) for text in texts for finding in static.errors(static.check(text))] == []


def test_a_warning_blocks_nothing():
    (finding,) = static.check("import math\n")
    assert (finding.level, static.errors([finding])) == ("warning", [])


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def other(a, b, c, d): ...", "is not defined"),
        ("def norm(latt_info, gauge): ...", "four arguments"),
        ("import numpy\ndef norm(i, U, S, x0):\n    return numpy.asarray(S['light'].data)", "CuPy array"),
        ("import cupy\ndef norm(i, U, S, x0):\n    return cupy.einsum('wtzyxii->', U.data)", "8 axes"),
    ],
)
def test_a_custom_steps_arguments_are_known(code, words):
    (finding,) = static.errors(static.check(code, "custom.py", True, ["norm"]))
    assert words in str(finding)


def test_a_bundle_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "main.py").write_bytes(b"\xef\xbb\xbf" + (START + "print(pion)").replace("\n", "\r\n").encode())
    assert static.check_bundle(tmp_path) == static.check(START + "print(pion)")


def test_only_the_modules_that_run_are_checked(tmp_path):
    for name, text in {
        "main": "from a import x\nx()",
        "a": "import main, b\nx = main, b",
        "b": "(",
        "plot": "(",
    }.items():
        (tmp_path / f"{name}.py").write_text(text)
    assert [finding.file for finding in static.check_bundle(tmp_path)] == ["b.py"]


@pytest.mark.parametrize("code", ["x = " + "-" * 5000 + "1", "x = 1" + " + 1" * 5000, "x = 1\0"], ids=len)
def test_what_python_cant_read_is_a_finding(code):
    assert [finding.rule for finding in static.check(code)] == ["syntax"]


WORDS = st.sampled_from(
    ["S", "S.data", "g5", "gauge", "light", "c", "None", "2", "'ab->a'", "[]", "(1, 2)", "latt_info"]
)
FORMS = ["{}[{}]", "({} @ {})", "({}).shift({})", "np.zeros({}, *{})", "cp.eye({}, {})", "contract({}, {})"]
FORMS += ["np.array([{}, {}])", "({})[..., {}, :]", "-({}).T * {}", "core.invert({}, x={})", "[{} for S in {}]"]


@given(st.recursive(WORDS, lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts), max_leaves=8))
def test_any_expression_is_blamed_on_its_own_line_or_passes(expression):
    assert {finding.line for finding in static.check(START + expression)} <= {START.count("\n") + 1}

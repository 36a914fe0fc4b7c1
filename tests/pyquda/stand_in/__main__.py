"""python -m tests.pyquda.stand_in PYQUDA_SOURCE SCRIPT [ARG ...]

Runs a script through PyQUDA's own Python code. Only its compiled modules, and CuPy, are replaced.
"""

import ast
import runpy
import sys
from enum import IntEnum
from functools import cache
from pathlib import Path
from types import ModuleType, SimpleNamespace

from core_architecture.cpu.api import cupy
from tests.pyquda.stand_in import calls

# PyQUDA makes members of these from numbers, or compares them by order.
NUMBERED = {
    "QudaBoolean": {"QUDA_BOOLEAN_FALSE": 0, "QUDA_BOOLEAN_TRUE": 1},
    "QudaTboundary": {"QUDA_ANTI_PERIODIC_T": -1, "QUDA_PERIODIC_T": 1},
    "QudaVerbosity": {"QUDA_SILENT": 0, "QUDA_SUMMARIZE": 1, "QUDA_VERBOSE": 2, "QUDA_DEBUG_VERBOSE": 3},
}
# The real classes are generated from quda.h, which has these fields too.
UNLISTED = {"QudaEigParam": {"ortho_dim", "ortho_dim_size_local"}}


class Named(type):
    """An enum whose members are their own names. The source's enums are empty until it is built."""

    def __getattr__(cls, member):
        if not member.startswith("QUDA_"):
            raise AttributeError(member)
        return member


class Struct:
    """Has the slots that quda.pyi lists, so that setting any other field raises."""

    __slots__ = ()

    def __init__(self):
        for name in self.__slots__:
            setattr(self, name, None)


def publish(name, /, **contents):
    sys.modules[name] = module = ModuleType(name)
    vars(module).update(contents)
    return module


@cache
def enum(name):
    if not name.startswith("Quda"):
        raise AttributeError(name)
    return IntEnum(name, NUMBERED[name]) if name in NUMBERED else Named(name, (), {})


def lacking(name):
    def call(*arguments):
        raise NotImplementedError(f"the stand-in has no {name}")

    return call


def compiled_module(stub):
    contents = {}
    for node in ast.parse(stub.read_text()).body:
        if isinstance(node, ast.ClassDef):
            fields = {line.target.id for line in node.body if isinstance(line, ast.AnnAssign)}
            fields |= UNLISTED.get(node.name, set())
            contents[node.name] = type(node.name, (Struct,), {"__slots__": tuple(fields)})
        elif isinstance(node, ast.FunctionDef):
            contents[node.name] = getattr(calls, node.name, lacking(node.name))
    return contents


def install(source):
    (pyquda,), (utils,) = source.glob("pyquda-*/"), source.glob("pyquda_utils-*/")
    sys.path[:0] = [str(pyquda), str(utils)]
    runtime = SimpleNamespace(is_hip=False, getDeviceCount=lambda: 4)
    cuda = SimpleNamespace(runtime=runtime, Device=lambda number: SimpleNamespace(use=lambda: None))
    publish("cupy", **cupy.NAMESPACE, linalg=SimpleNamespace(**cupy.LINALG), cuda=cuda, __version__="0+stand.in")
    publish("pyquda_comm.pointer", Pointer=calls.Pointer, ndarrayPointer=lacking("ndarrayPointer"))
    publish("pyquda.quda_define", target=lambda: "cuda", mmaAvailable=lambda: True)
    publish("pyquda.enum_quda", QUDA_MAX_DIM=6, QUDA_MAX_MG_LEVEL=5, __getattr__=enum)
    publish("pyquda.quda", **compiled_module(pyquda / "pyquda/quda.pyi"))


if __name__ == "__main__":
    _, source, *sys.argv = sys.argv
    install(Path(source))
    sys.path.insert(0, str(Path(sys.argv[0]).resolve().parent))
    runpy.run_path(sys.argv[0], run_name="__main__")

"""From a scheduled graph to its job bundle: main.py, contractions.py and the CUDA kernels."""

from core_architecture.codegen.bundle import render_code, runtime_code, write_bundle

__all__ = ["render_code", "runtime_code", "write_bundle"]

"""Outside files. A file's first bytes choose its reader, and the output says how it was read."""

from __future__ import annotations

import gzip
import zlib
from collections import Counter
from pathlib import Path

import h5py

from core_architecture.analysis.data import Data
from core_architecture.analysis.outside import arrays, from_pyerrors
from core_architecture.analysis.outside.factors import read_factors
from core_architecture.analysis.outside.foreign import refuse_foreign
from core_architecture.analysis.outside.layout import Layout
from core_architecture.analysis.outside.samples import Found, checked
from core_architecture.analysis.outside.tabular import read_text_file
from core_architecture.analysis.outside.text import MAX_BYTES, first_bytes
from core_architecture.errors import Refusal
from core_architecture.plan.documents import read_text
from core_architecture.text import counted, listing

__all__ = ["Layout", "read_factors", "read_outside"]


def read_outside(path: Path, layout: Layout) -> tuple[dict[str, Data], list[str]]:
    """The correlators by name, and how they were read."""
    head, roles = first_bytes(path), layout.roles
    if header := from_pyerrors.flow_header(head):
        return from_pyerrors.read_flow(path, header, layout)
    if (layout.extent, layout.margin) != (None, None):
        raise Refusal(f"{path} is no flow file of openQCD.", "Leave out --extent and --margin.")
    if head.startswith((b"\x93NUMPY", b"PK\x03\x04")):
        form, (found, notes) = "NumPy arrays", arrays.read_numpy(path, roles)
    elif head.startswith(b"\x89HDF") or h5py.is_hdf5(path):  # a user block may stand before the signature
        form, (found, notes) = "HDF5", arrays.read_hdf5(path, roles)
    elif head.startswith(b"\x1f\x8b"):
        form, (found, notes) = "pyerrors' JSON", from_pyerrors.read_json(path, _unpacked_json(path))
    elif head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
        form, (found, notes) = "pyerrors' JSON", from_pyerrors.read_json(path, read_text(path, MAX_BYTES))
    else:
        refuse_foreign(path, head)
        form, (found, notes) = "text", read_text_file(path, roles)
    stem, correlators = Path(path.name.removesuffix(".gz")).stem, {}
    for one, said in (checked(one, str(path)) for one in found):
        if (name := one.name or stem) in correlators:
            raise Refusal(f"{path} holds two correlators named `{name}`.", "Give each a name of its own.")
        correlators[name] = _data(one, stem)
        notes += said
    return correlators, [_summary(form, correlators), *dict.fromkeys(notes)]


def _unpacked_json(path: Path) -> str:
    try:
        with gzip.open(path) as stream:
            content = stream.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal(f"{path} is not a whole gzip file ({error}).", "Copy it again.") from None
    if len(content) > MAX_BYTES:
        raise Refusal(f"{path} holds more than {MAX_BYTES:,} bytes.", "Check that it is the right file.")
    if not content.startswith(b"{"):
        refuse_foreign(path, content[:512])
        raise Refusal(f"{path} is a compressed file.", "Unpack it first.")
    return content.decode(errors="replace")


def _data(found: Found, ensemble: str) -> Data:
    configs = found.rows or []
    factors = found.factors and dict(zip(configs, found.factors, strict=True))
    values = found.values if found.values.imag.any() else found.values.real
    return Data(values, {"config": configs, "t": found.times}, ensemble, _factors=factors or None)


def _summary(form: str, correlators: dict[str, Data]) -> str:
    shapes = Counter((len(data.values), tuple(data.axes["t"])) for data in correlators.values())
    parts = []
    for (configs, t), count in shapes.items():
        times = ", ".join(map(str, t if len(t) < 4 else [*t[:2], "...", t[-1]]))
        parts.append(
            f"{counted(count, 'correlator')} on {counted(configs, 'configuration')}, "
            f"with {counted(len(t), 'slice')} (t = {times})"
        )
    return f"Read as {form}: {listing(parts, 4, '; ')}."

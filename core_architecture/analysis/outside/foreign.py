"""Binary files that hold no samples that can be read here, each refused as what it is."""

from __future__ import annotations

import re
import struct
from pathlib import Path

from core_architecture.errors import Refusal

_EXPORT = "Save its correlators as text, or as a NumPy or HDF5 array [configuration, t]."
_GAUGE = "To measure on a gauge field, name it in an ensemble's `gauge_file`."
_UNPACK = "Unpack it first."
_SIGNATURES = [
    (rb"\x45\x67\x89\xab", "a LIME file: an ILDG or SciDAC gauge field or propagator", _GAUGE),
    (rb"BEGIN_HEADER", "a NERSC gauge field", _GAUGE),
    (re.escape(struct.pack("<i", 20103)) + b"|" + re.escape(struct.pack(">i", 20103)), "a MILC gauge field", _GAUGE),
    (rb"LHPC AFF", "an AFF file of Qlua or LHPC", _EXPORT),
    (rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]", "a file of R, as hadron saves it", _EXPORT),
    (rb"\x80[\x02-\x05][\x95}\]c(]", "a Python pickle, which could run code if it were opened", _EXPORT),
    (rb"SQLite format 3", "an SQLite database", _EXPORT),
    (rb"MATLAB \d", "a MATLAB file", _EXPORT),
    (rb"PAR1|ARROW1", "a Parquet or Arrow table", "Save it as CSV."),
    (rb"\xd0\xcf\x11\xe0", "an Excel or Word file", "Save it as CSV."),
    (rb"%PDF-|\x89PNG|\xff\xd8\xff", "a document or a picture", _EXPORT),
    (rb"BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd|(?s:.{257})ustar", "a compressed file or an archive", _UNPACK),
    (rb"\xff\xfe.\0|\xfe\xff\0", "not UTF-8 text, but UTF-16", "Save it as UTF-8."),
    (rb"(?:\xef\xbb\xbf)?\s*<[?a-zA-Z]", "an XML file, as Chroma writes for one configuration", _EXPORT),
]
_ENDINGS = {
    r"\.(?:ms1|rwms)\.dat$": ("openQCD's file of reweighting factors", "Write them as text, and pass --weights."),
    r"\.ms5_xsf_\w+\.dat$|\.gfms\.dat$": ("a binary file of sfqcd", "Convert it with pyerrors.input.openQCD."),
    r"\.mesons\.dat$": ("a binary file of openQCD's `mesons`", _EXPORT),
}


def refuse_foreign(path: Path, head: bytes) -> None:
    for signature, what, mend in _SIGNATURES:
        if re.match(signature, head):
            raise Refusal(f"{path} is {what}.", mend)
    if b"\0" not in head and sum(byte < 9 or 13 < byte < 26 for byte in head) < 2:
        return
    for ending, (what, mend) in _ENDINGS.items():
        if re.search(ending, path.name):
            raise Refusal(f"{path} is {what}.", mend)
    raise Refusal(f"{path} is a binary file of another code, and no table.", _EXPORT)

"""The lists of t_seq that a run's measurements had before, by which a job finds their finished work."""

import json
from pathlib import Path

from .provenance import text_digest

EARLIER_LISTS = "earlier.json"  # in results/
Lists = dict[str, dict[str, list[int]]]
"""For a measurement's fingerprint, those that it had with other lists of t_seq, and these lists."""


def lists_text(lists: Lists) -> str:
    """Sealed, since a wrong list would put numbers under the wrong t_seq."""
    return json.dumps({"version": 1, "t_seq": lists, "seal": text_digest(json.dumps(lists))}, indent=1) + "\n"


def read_lists(results: Path) -> Lists:
    try:
        record = json.loads((results / EARLIER_LISTS).read_bytes())
        return record["t_seq"] if record["seal"] == text_digest(json.dumps(record["t_seq"])) else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}

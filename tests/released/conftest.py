"""Run folders that release 4582add made, by recipe/make.sh. They are never made again: every release must open them.

They were made in /scratch/lattice, so each has been moved, and has lost its gauge files.
"""

import shutil
from pathlib import Path

import pytest

from core_architecture.cpu import launch
from core_architecture.store import RunFolder


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(Path(__file__).with_name("runs.tar.xz"), folder, filter="data")
    return folder


@pytest.fixture
def released(unpacked, tmp_path, monkeypatch):
    """Gives a copy of one run. Its rehearsals take one rank."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "mpiexec", lambda: None)
    return lambda name: RunFolder(shutil.copytree(unpacked / name, tmp_path / name))

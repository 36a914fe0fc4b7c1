"""Code that a model wrote runs in a sandbox, or with a person's consent, or by an explicit setting; never otherwise."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from core_architecture.cpu import launch
from core_architecture.errors import Refusal
from core_architecture.executor.context import Context, SandboxSettings
from core_architecture.plan.documents import read_text
from core_architecture.plan.identity import digest
from core_architecture.store import RunFolder
from core_architecture.store.authorship import read_authorship, update_authorship

_PACKAGE = Path(__file__).resolve().parents[1]
_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/sys", "/etc/alternatives", "/etc/ld.so.cache", "/etc/hosts")
# Of etc/ and share/ only MPI's part, since conda's activation scripts may hold keys.
_OF_MPI = ("etc/openmpi-*", "etc/pmix-*", "etc/prte*", "etc/tuning_*", "share/openmpi", "share/pmix", "share/prte")
_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "pyvenv.cfg", "opt/mpi", *_OF_MPI)
_LIBRARIES = ("numpy", "scipy", "numba", "llvmlite", "h5py", "opt_einsum", "mpi4py")


@dataclass(frozen=True)
class Sandbox:
    settings: SandboxSettings
    readable: tuple[Path, ...] = ()

    def __call__(
        self, command: Sequence[str], scratch: Path, readable: Iterable[Path] = (), seconds: float | None = None
    ) -> list[str]:
        """The command line to run instead. `scratch` is the only folder that it can write to."""
        sites = [str(Path(spec.origin).parents[1]) for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
        own = [*self.readable, *readable, *(Path(name).expanduser() for name in self.settings.readable)]
        named = [*_SYSTEM, *sites, *(os.path.abspath(path) for path in own)]
        shown = {*map(Path, named), *_installations(command[0], sites), _PACKAGE}
        return [
            *(sys.executable, "-I", "-S", str(Path(__file__).with_name("jail.py"))),
            f"--bwrap={shutil.which('bwrap')}",
            f"--scratch={os.path.abspath(scratch)}",
            f"--kernels={launch.kernel_cache()}",
            f"--python-path={os.pathsep.join(dict.fromkeys([str(_PACKAGE.parent), *sites]))}",
            f"--user-base={site.getuserbase()}",
            f"--seconds={seconds or self.settings.seconds}",
            f"--memory={int(self.settings.memory_gb * 1e9)}",
            *(f"--read={path}" for path in _outermost(shown)),
            *("--", *command),
        ]


def guard(run: RunFolder, context: Context) -> Sandbox | None:
    """What must wrap each command that runs this program here on the CPU engine. None if it may run as it is."""
    if not read_authorship(run).by_model:
        return None
    if reason := why_unavailable(context.sandbox.readable):
        permit(run, context, f"this machine, where {reason}")
        return None
    return Sandbox(context.sandbox, (run.job, run.job.resolve(), run.verdicts_file.resolve()))


def permit(run: RunFolder, context: Context, where: str) -> None:
    """Returns only if the program may run with no sandbox, as on a cluster. Consent ends when the code changes."""
    record = read_authorship(run)
    paths = [run.job / name for name in record.by_model]
    code = digest(list(map(read_text, paths)))
    if not paths or context.sandbox.allow_unsandboxed or record.permitted == code:
        return
    situation = f"A model wrote {' and '.join(map(str, paths))}, and there is no sandbox on {where}."
    if not (context.ask and context.ask(f"{situation} Have you read the code, and may it run with all your rights?")):
        raise Refusal(
            situation, "Read the code; then agree when asked, or add --set workflow.sandbox.allow_unsandboxed=true."
        )
    update_authorship(run, permitted=code)


@cache
def why_unavailable(readable: tuple[str, ...] = ()) -> str | None:
    """Many sites forbid user namespaces, or keep Python's libraries in odd places, so only a trial tells."""
    if shutil.which("bwrap") is None:
        return "bubblewrap (bwrap) is not installed"
    with tempfile.TemporaryDirectory() as scratch:
        sandbox = Sandbox(SandboxSettings(readable=readable))
        trial = sandbox([sys.executable, "-c", "import h5py"], Path(scratch))
        done = subprocess.run(trial, env=launch.environment(1), capture_output=True, text=True, errors="replace")
    return f"bubblewrap can't start Python ({done.stderr.strip()[-300:]})" if done.returncode else None


def _installations(program: str, sites: list[str]) -> list[Path]:
    """Only the programs and libraries of each: a prefix may be a home folder, and a checkout holds .env."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), Path(shutil.which(program) or "/").parent.parent}
    # As with `pip install --user`, whose libmpi lies in PREFIX/lib.
    prefixes |= {path.parents[2] for path in map(Path, sites) if path.match("lib*/python*/site-packages")}
    parts = [path for prefix in prefixes for pattern in _OF_A_PREFIX for path in prefix.glob(pattern)]
    linked = [path.resolve() for path in Path(sys.prefix).glob("lib/*.so*") if path.is_symlink()]
    searched = [Path(name) for name in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
    installed = _PACKAGE.parent.name in ("site-packages", "dist-packages")
    private = (Path.home(), Path.cwd(), *([] if installed else [_PACKAGE]))
    paths = [*parts, *linked, *searched]
    return [p for p in paths if p.is_absolute() and not any(own.is_relative_to(p) for own in private)]


def _outermost(paths: set[Path]) -> list[Path]:
    """bwrap can't mount on a link that lies within another mount."""
    return sorted(path for path in paths if paths.isdisjoint(path.parents))

"""Rules on what a program does: its PyQUDA calls, where its arrays live, what is loaded, and which rank acts."""

import ast
import difflib
import re
from collections.abc import Iterator

from core_architecture.executor.static import table
from core_architecture.executor.static.einsum import is_einsum
from core_architecture.executor.static.findings import Remark
from core_architecture.executor.static.infer import SOLVE
from core_architecture.executor.static.values import Array, Call, Constant, Items, Object, Trace, Value

_TO_HOST = "Call .get() on the device array first."
_MIXED = "Move the host array with cupy.asarray, or the device array with .get()."
_HOST_ONLY = re.compile(r"numpy\.(array|asarray|ascontiguousarray|save\w*)|.*\.(gatherLattice2?|create_dataset)")
_MPI = re.compile(r".*\.(Allreduce|Reduce|Bcast|Gatherv?|Allgatherv?|Sendrecv|Send)")
_COLLECTIVE = re.compile(
    r".*\.(gatherLattice2?|[Aa]llreduce|Reduce|[Bb]cast|[Aa]llgather|[Bb]arrier|useGauge|loadGauge|invert\w*"
    r"|solver\.solve|sum_over_ranks|sum_slices)"
)
_WRITES = re.compile(r"(numpy|cupy)\.save\w*|(json|pickle)\.dump|.*\.(tofile|write_text|write_bytes)")
_BARE_SOLVE = re.compile(r"pyquda_utils\.core\.invert\w*|(pyquda\.dirac\..*)?\.invert(MultiSrc)?(Restart)?")
_NEEDS_GAUGE = re.compile(r"invert(MultiSrc)?(Restart)?|mat(DagMat)?(MultiSrc)?|dslash(MultiSrc)?")


def _is(value: Value, place: str) -> bool:
    if isinstance(value, Items):
        return any(_is(part, place) for part in value.values)
    return isinstance(value, Array) and value.place == place


def signatures(tree: ast.Module, trace: Trace) -> Iterator[Remark]:
    nodes = list(ast.walk(tree))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    added = {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
    for line, owner, name in trace.lookups:
        listed = table.members(owner)
        if listed is not None and name not in listed and name not in added and not name.startswith(("_", "*")):
            close = ", ".join(difflib.get_close_matches(name, listed, n=3, cutoff=0.4))
            mend = f"The nearest names are: {close}." if close else "See the skill pyquda-api."
            yield Remark(line, f"PyQUDA's {owner} has no `{name}`", mend)
    for call in trace.calls:
        # Where the owner is not known, a method in PyQUDA's camel case must fit one of those of its name.
        unowned = re.fullmatch(r"\.[a-z]+[A-Z]\w*", call.name) and call.short_name not in own
        names = table.methods_named(call.short_name) if unowned else [call.name]
        texts = [text.partition(" -> ")[0] for name in names if (text := table.function(name))]
        faults = [_misfit(call, text) for text in texts]
        if faults and all(faults):
            yield Remark(
                call.node.lineno, f"{call.short_name}: {faults[0]}", f"PyQUDA has {call.short_name}{texts[0]}."
            )


def _misfit(call: Call, text: str) -> str | None:
    keywords = {name: None for name in call.keywords if name}
    try:
        if call.unpacks:
            table.signature(text).bind_partial(**keywords)
        else:
            table.signature(text).bind(*call.args, **keywords)
    except TypeError as error:
        return str(error)
    return None


def host_and_device(trace: Trace) -> Iterator[Remark]:
    starts = [call for call in trace.calls if call.name == "pyquda.init"]
    if any(call.argument(3, "backend") != Constant("cupy") for call in starts if _names_backend(call)):
        return  # its fields are not CuPy's
    for line, left, right in trace.meetings:
        if {value.place for value in (left, right) if isinstance(value, Array)} == {"host", "device"}:
            yield Remark(line, "a NumPy array meets a CuPy array", _MIXED)
    for call in trace.calls:
        line, passed = call.node.lineno, Items((*call.args, *call.keywords.values()))
        on_host, on_device = _is(passed, "host"), _is(passed, "device")
        moves = call.short_name in ("array", "asarray", "asnumpy", "get_array_module")
        if on_device and (_HOST_ONLY.fullmatch(call.name) or _MPI.fullmatch(call.name)):
            yield Remark(line, f"{call.short_name} is given a CuPy array", _TO_HOST)
        elif (
            call.name.startswith("cupy.")
            and not moves
            and (_is(call.argument(0), "host") or (is_einsum(call) and on_host))
        ):
            yield Remark(line, f"{call.name} is given a NumPy array", _MIXED)
        elif on_host and on_device and (is_einsum(call) or call.name.startswith("numpy.")):
            yield Remark(line, f"{call.short_name} is given both NumPy and CuPy arrays", _MIXED)
        elif call.name == ".get" and _is(call.owner, "host"):
            yield Remark(line, "a NumPy array has no .get()", "It is on the host already: drop the call.")


def _names_backend(call: Call) -> bool:
    return "backend" in call.keywords or len(call.args) > 3


def loaded_gauge(trace: Trace) -> Iterator[Remark]:
    by_hand = [call.owner for call in trace.calls if call.short_name == "loadGauge"]
    stacked = {arg for call in trace.calls if call.short_name == "enter_context" for arg in call.node.args}
    by_hand += [call.owner for call in trace.calls if call.node in stacked and call.short_name == "useGauge"]
    for call in trace.calls:
        if call.name == SOLVE and (len(call.args) > 3 or "links" in call.keywords or call.unpacks):
            continue
        if call.name.startswith("pyquda_utils.core.invert") or call.name == SOLVE:
            dirac = call.argument(0, "dirac")
        elif _NEEDS_GAUGE.fullmatch(call.short_name) and isinstance(call.owner, Object):
            dirac = call.owner
        else:
            continue
        loaded = call.context.loaded
        if loaded is None and not getattr(dirac, "origin", None):
            continue
        if not any(_may_be(dirac, holder) for holder in [*by_hand, *(loaded or ())[-1:]]):
            message = f"{call.short_name} runs while its Dirac operator has no gauge field loaded"
            mend = "Put it inside `with dirac.useGauge(gauge):` of that same operator. QUDA holds one field at a time."
            if call.name == SOLVE:
                mend = (
                    "Name the links: solve(dirac, source, quark, links). Only in its `useGauge` can they be left out."
                )
            yield Remark(call.node.lineno, message, mend)


def unchecked_solves(trace: Trace) -> Iterator[Remark]:
    """No rehearsal would show this: on a tiny lattice every solve converges."""
    for call in trace.calls:
        if _BARE_SOLVE.fullmatch(call.name):
            message = f"{call.short_name} returns normally from a solve that did not converge"
            mend = f"Use {SOLVE}(dirac, source, quark, links), which checks the residual."
            yield Remark(call.node.lineno, message, mend)


def _may_be(one: Value, other: Value) -> bool:
    origins = [getattr(value, "origin", None) for value in (one, other)]
    return None in origins or origins[0] is origins[1]


def ranks(trace: Trace) -> Iterator[Remark]:
    for call in trace.calls:
        line, root_only = call.node.lineno, call.context.root_only
        mode = call.argument(1, "mode")
        opens = call.name in ("open", "h5py.File") and "driver" not in call.keywords
        writes = opens and isinstance(mode, Constant) and bool(set(str(mode.value)) & set("wax+"))
        if root_only is False and (writes or _WRITES.fullmatch(call.name)) and "rank" not in ast.unparse(call.node):
            mend = "Gather the numbers, and write under `if latt_info.mpi_rank == 0:`."
            yield Remark(line, f"{call.short_name} writes from every rank", mend)
        elif root_only and _COLLECTIVE.fullmatch(call.name):
            mend = "Call it on every rank, and test the rank afterwards."
            yield Remark(line, f"only rank 0 calls {call.short_name}, and would wait for the others for ever", mend)

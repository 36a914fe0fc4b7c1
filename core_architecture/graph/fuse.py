"""A contraction joins a pass over the lattice that reads all its propagators anyway."""

from collections.abc import Sequence

from core_architecture.graph.contractions import Combine, Output, combined
from core_architecture.plan.model import Plan
from core_architecture.plan.shape import Site


def fuse_contractions(outputs: Sequence[Output], plan: Plan, dims: Site) -> list[Output]:
    """Each pass takes the place of its first member."""

    def turns(output: Combine) -> object:
        m = plan[output.measurement]
        return output.sums.phases, [(loop, loop.turns(m, dims)) for loop in output.scope]

    combines = [output for output in outputs if isinstance(output, Combine)]
    when = {output: turns(output) for output in combines}
    reads = {output: set(output.contraction.propagators) for output in combines}
    hosts: list[Combine] = []
    host_of: dict[Output, Output] = {}
    for output in sorted(combines, key=lambda output: -len(reads[output])):
        fitting = (host for host in hosts if reads[output] <= reads[host] and when[output] == when[host])
        host_of[output] = next(fitting, output)
        if host_of[output] is output:
            hosts.append(output)

    passes: dict[Output, list[Output]] = {}
    for member in outputs:
        passes.setdefault(host_of.get(member, member), []).append(member)
    fused: list[Output] = []
    for host, members in passes.items():
        if isinstance(host, Combine):
            parts = [member.contraction for member in members if isinstance(member, Combine)]
            members = combined(parts, host.sums.phases)
        fused += members
    return fused

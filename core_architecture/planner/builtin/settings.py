"""What a request says of the ensemble. Valence parameters go into the `all:` line, and other statements are checked."""

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.values import label, number
from core_architecture.plan.ensemble import Ensemble
from core_architecture.planner.builtin.facts import Fact, contradict, having


def shared_clauses(facts: list[Fact]) -> dict[str, str]:
    """Each under the key that later feedback replaces."""
    found: dict[str, tuple[str, Fact]] = {}
    said = [("ensemble", f"ensemble {label(fact.value)}", fact) for fact in having(facts, "ensemble")]
    said += [("configs", f"configurations {fact.value}", fact) for fact in having(facts, "configs")]
    said += [("csw", "Wilson quarks", fact) for fact in having(facts, "clover") if fact.value == "no"]
    for fact in having(facts, "mass", "kappa", "csw", "tolerance"):
        for flavour, value in fact.values:
            clause = f"{flavour} quark {fact.slot} {number(value)}".strip()
            said.append((flavour + fact.slot.replace("kappa", "mass"), clause, fact))
    for key, clause, fact in said:
        if found.setdefault(key, (clause, fact))[0] != clause:
            contradict(found[key][1], fact)
    return {key: clause for key, (clause, _) in found.items()}


def name_configs(fact: Fact, ensemble: Ensemble | None) -> None:
    """`the first two configurations` are those that the ensemble lists first."""
    names = ensemble.configs if ensemble else []
    names, count = (names[-1:], 1) if fact.value == "last" else (names, fact.value)
    if count not in range(1, len(names) + 1):
        cause = f"Can't honour `{fact.words}`: the ensemble lists {len(names)}."
        raise Refusal(cause, "Name them, as in `configurations 100:500:50`.")
    fact.slot, fact.values = "configs", (", ".join(names[: int(count)]),)


def check_statement(fact: Fact, ensemble: Ensemble | None) -> None:
    mend = "The ensemble decides this: choose another --ensemble, or change it with --set ensemble.KEY=VALUE."
    if ensemble is None:
        raise Refusal(f"Can't honour `{fact.words}` in a request.", mend)
    if fact.slot == "action_links":
        smearing = ensemble.link_smearing.model_dump() if ensemble.link_smearing else {"kind": "no"}
        claims = {{"fat": "kind", "fat_steps": "steps"}.get(key, key): values[0] for key, values in fact.value}
        holds = claims.items() <= smearing.items() and bool(claims or ensemble.link_smearing)
        actual = f"an action on links with {ensemble.link_smearing or 'no smearing'}"
    elif fact.slot == "clover":
        holds, actual = ensemble.csw != 0, "csw = 0"
    else:
        holds, actual = getattr(ensemble, fact.slot) == fact.value, f"{fact.slot} = {getattr(ensemble, fact.slot)}"
    if not holds:
        raise Refusal(f"`{fact.words}` does not hold for the ensemble {ensemble.name}, which has {actual}.", mend)

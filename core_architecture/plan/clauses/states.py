"""What stands at the two ends: a hadron of the catalogue, or operators that are written out."""

import difflib
import itertools
import re
from dataclasses import dataclass

from core_architecture.errors import Refusal
from core_architecture.plan import catalogue
from core_architecture.plan.catalogue import Hadron
from core_architecture.plan.language import MAX_BRACKETED_LENGTH, parse_operator, tidy

_BRACKET = re.compile(r"\[([^\[\]]{1,400})\](?= ?\([-+\d ]+,)")
_HOMONYMS = {
    "omega": "`Omega` for the baryon, or `omega meson`",
    "sigma": "`Sigma` for the baryon, or the operator of the meson",
    "sigma0": "`Sigma0` for the baryon, or the operator of the meson",
}


@dataclass(frozen=True)
class State:
    operators: list[str]
    hadron: Hadron | None = None
    """If the operator is the catalogue's."""

    @property
    def name(self) -> str:
        return self.hadron.name if self.hadron else name_of(self.operators)


def operator(text: str) -> str:
    """In the usual spelling, with the nucleons p and n defined if it uses them."""
    if len(text) <= MAX_BRACKETED_LENGTH and _BRACKET.search(text):
        text = _with_hadrons(text)
    elif 1 < len(text) < 200 and re.search(r"\b[pn]\b(?! ?[_^]?[+-])", text, re.IGNORECASE) and "=" not in text:
        text = catalogue.with_nucleons(tidy(text))
    parse_operator(text)
    return tidy(text)


def _with_hadrons(text: str) -> str:
    """A hadron's name in a bracket becomes its operator, unless `where` defines that name."""
    own = {name.lower() for name in re.findall(r"(\w{1,80}) ?=", text)}

    def written_out(found: re.Match[str]) -> str:
        name = found[1].strip()
        hadrons = () if name.lower() in own or _is_operator(name) else hadrons_named(name)
        return f"[{hadrons[0].operator.split(' where ')[0]}]" if hadrons else found[0]

    text = tidy(_BRACKET.sub(written_out, text))
    return text if own else catalogue.with_nucleons(text)


def _is_operator(text: str) -> bool:
    """`bbar s` is one, though it also spells the anti-B_s."""
    try:
        parse_operator(catalogue.with_nucleons(text))
    except Refusal:
        return False
    return True


def states(texts: list[str]) -> list[State]:
    """All that a head's subject can mean, the usual one first: `kaon` leaves its charge open."""
    found = list(map(_meanings, texts))
    if len(found) == 1:
        return found[0]
    operators = [meanings[0].operators[0] for meanings in found]
    named = sum(meanings[0].hadron is not None for meanings in found)
    if named > 1 or (named and any(numbers(text) != numbers(operators[0]) for text in operators)):
        raise Refusal("A line is about one hadron.", "Write a line for each, and put what they share after `all:`.")
    return [State(operators)]


def _meanings(text: str) -> list[State]:
    name = re.sub(r"^(the|an?) ", "", text, flags=re.IGNORECASE)
    try:
        return [State([operator(name)])]
    except Refusal as refusal:
        hadrons = hadrons_named(name) if len(name) < 100 else ()
        if not hadrons:
            raise refusal if re.search(r"bar\b|[()]", name, re.IGNORECASE) else _unknown(name) from None
    return [State([hadron.operator], hadron) for hadron in hadrons]


def hadrons_named(name: str) -> tuple[Hadron, ...]:
    if name in _HOMONYMS:
        raise Refusal(f"`{name}` may be a baryon or a meson.", f"Write {_HOMONYMS[name]}.")
    if re.fullmatch(r"[KDB]0 ?(\^?\*|star)", name, re.IGNORECASE):
        raise Refusal(f"`{name}` may be a scalar or a vector.", f"Write `{name[0]}_0*` or `{name[0]}*0`.")
    if together := re.fullmatch("(.*) at one point", name, re.IGNORECASE):
        return catalogue.find("&".join(together[1].split()))
    bare, body = re.findall(r"^(.*?)(?: (meson|baryon)s?)?$", name, re.IGNORECASE)[0]
    found = catalogue.find(name) or catalogue.find(bare)
    if name == "N":
        return catalogue.find("nucleon")
    return tuple(h for h in found if not body or parse_operator(h.operator).fermionic == (body.lower() == "baryon"))


def _unknown(name: str) -> Refusal:
    if re.fullmatch(r"eta ?(\^?'|[_-]?prime)?( meson)?", name, re.IGNORECASE):
        cause = f"`{name}` is a mixture of flavours, which needs disconnected diagrams."
        return Refusal(cause, "Write its operator and ask for them, or take the connected `eta_u` or `eta_s`.")
    known = {word.lower(): word for word in hadron_names()}
    close = difflib.get_close_matches(name.lower()[:40], known, n=1)
    guess = f"Did you mean `{known[close[0]]}`? " if close else ""
    mend = f"{guess}Name a hadron, or write an operator such as `dbar g5 u`. A `;` stands before each clause."
    return Refusal(f"`{name[:80]}` is neither a hadron that we know nor an operator.", mend)


def hadron_names() -> list[str]:
    symbols = [hadron.symbol for hadron in catalogue.hadrons()]
    families = [re.sub("[+-]+$", "", symbol) for symbol in symbols]
    return list(dict.fromkeys(["pion", "kaon", "nucleon", "Lambda", *filter(catalogue.find, families), *symbols]))


def choose(sources: list[State], sinks: list[State], currents: list[str]) -> tuple[State, State]:
    """The first members of the two families that the currents, or else the fewest changes of flavour, join."""

    def cost(pair: tuple[State, State]) -> tuple[int, ...]:
        source, sink = (state.operators[0] for state in pair)
        stray = not all(joins(current, source, sink) for current in currents)
        mixed = sum(len(parse_operator(text).terms) > 1 for text in (source, sink))
        return stray, sum(map(abs, change(source, sink).values())), mixed

    return min(itertools.product(sources, sinks), key=cost)


def numbers(text: str) -> dict[str, int]:
    return parse_operator(text).terms[0].flavour_numbers


def change(source: str, sink: str) -> dict[str, int]:
    """The quarks that a current must make."""
    before, after = numbers(source), numbers(sink)
    made = {flavour: after.get(flavour, 0) - before.get(flavour, 0) for flavour in "udscb"}
    return {flavour: n for flavour, n in made.items() if n}


def joins(current: str, source: str, sink: str) -> bool:
    return any(term.flavour_numbers == change(sink, source) for term in parse_operator(current).terms)


def name_of(operators: list[str]) -> str:
    """The catalogue's name for the first operator's hadron, or else its flavours."""
    first = operators[0].replace(" W ", " ")
    known = [hadron.name for hadron in catalogue.hadrons() if hadron.operator == first and len(operators) < 16]
    fields = parse_operator(first).terms[0].fields
    return known[0] if known else ("_" if "bar" in first else "").join(fields)

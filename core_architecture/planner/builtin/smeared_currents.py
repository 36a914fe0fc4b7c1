"""Words that call an operator a current, and the refusal of `a smeared axial current`."""

from core_architecture.errors import Refusal
from core_architecture.planner.builtin.values import Token

_ADJECTIVES = {"scalar", "pseudoscalar", "vector", "axial", "tensor", "temporal", "spatial", "SPIN", "OP", "a4"}
_ADJECTIVES |= {"isovector", "isoscalar", "electromagnetic", "conserved"}
_ENDS = {"source", "sink", "ends", "point", "quark", "links", "HADRON", "operator"}
_ONTO = ((), ("of",), ("on",), ("at",), ("to",))


def is_current(token: Token) -> bool:
    words = token.text.lower()
    return token.symbol in ("a4", "a4_p") or ("current" in words and not words.startswith("interpolating"))


def refuse_smeared_currents(tokens: list[Token], text: str) -> None:
    for at, token in enumerate(tokens):
        if token.symbol != "current" or not is_current(token):
            continue
        first = at
        while first and not tokens[first].lead and tokens[first - 1].symbol in _ADJECTIVES:
            first -= 1
        if first and _smears_what_follows(tokens, first - 1):
            _refuse(text[tokens[first - 1].start : token.end])
        after = [other for other in tokens[at + 1 : at + 5] if other.symbol not in ("gaussian", "OP", "SPIN")]
        smeared = after and after[0].text.lower() == "smeared" and after[0].lead in ((), ("is",))
        if smeared and not any(other.symbol in _ENDS for other in after[1:2]):
            _refuse(text[tokens[first].start : after[0].end])


def _smears_what_follows(tokens: list[Token], at: int) -> bool:
    word, lead = tokens[at], tokens[at + 1].lead
    before = {token.symbol for token in tokens[max(0, at - 2) : at]}
    if word.symbol != "smear" or "no" in before or lead not in _ONTO:
        return False
    return bool(lead) or not word.text.lower().endswith("ing")  # `source smearing axial current` is a list


def _refuse(words: str) -> None:
    raise Refusal(
        f"Can't honour `{words}`: the current is what is measured, and smearing it would change its matrix element.",
        "A current is never smeared. Ask for a smeared source or sink.",
    )

"""What a token's neighbours decide: whether `rho` is a meson or a parameter, and where a list of values ends."""

import re
from dataclasses import replace

from core_architecture.errors import Refusal
from core_architecture.planner.builtin.values import Token

_EDGE = Token("stop", "")
_LISTABLE = {"NUM", "VEC3", "VEC4", "SIZE", "PAIR", "PATH", "PLANE", "DIR", "SPIN"}
_QUARKS = {"u", "d", "s", "c", "b_quark", "light", "u_and_d", "quark", "antiquark", "antiflavour"}
_ADDABLE = _QUARKS | {"OP", "SPIN", "vector", "axial", "scalar", "pseudoscalar", "tensor"}
_COUNTED = {"source", "position", "steps", "momentum", "transfer", "t_seq", "operator", "current", "configs"}
_ADJECTIVES = {"random", "evenly", "gaussian", "smear", "boost", "point", "wall", "coulomb", "gauge", "fixing"}
_ADJECTIVES |= {"ape", "hyp", "stout", "spatial", "four_d", "links", "flow", "wilson_flow", "sink"}
_INSERTING = {"three_point", "two_and_three", "transition", "matrix_element", "charge", "form_factor", "pdf", "gpd"}
_INSERTING |= {"tmd", "t_seq", "tau", "separation", "transfer", "q", "arrow", "later", "conserved", "ward"}
_RATIOED = {"mass", "decay_constant", "amplitude"}
_SCALARS = {"t_seq", "separation", "length", "tau", "r", "t_extent", "source_time", "flow_time", "p_x", "p_y", "p_z"}
_OWNERS = {"rho": "stout", "sigma": "smear|gauss|wuppertal|shell"}


def settle(tokens: list[Token], text: str) -> list[Token]:
    symbols = {token.symbol for token in tokens}
    triples = zip([_EDGE, *tokens], tokens, [*tokens[1:], _EDGE], strict=False)
    return _with_lists([_face(*triple, text, symbols) for triple in triples])


def _face(before: Token, token: Token, after: Token, text: str, symbols: set[str]) -> Token:
    word, symbol = token.text.lower(), token.symbol
    listed = before.symbol in _SCALARS or (before.symbol in ("DIR", "t") and token.lead in (("=",), ("in",)))
    if symbol in ("PAIR", "VEC3", "VEC4") and listed and "at" not in token.lead and len(token.value) == 1:
        numbers = list(token.value[0])  # `t_seq = [4, 6, 8]` is no vector
        rising = numbers == sorted(set(numbers)) and (symbol != "PAIR" or before.symbol in _SCALARS)
        return replace(token, symbol="NUM", value=numbers) if rising else token
    added = word in ("+", "plus") and {before.symbol, after.symbol} <= _ADDABLE
    if added or (symbol in ("NUM", "VEC3", "VEC4", "SIZE") and "between" in token.lead):
        symbol = "unclear"  # a sum or a range, or else a list
    elif word in ("up", "down") and after.symbol in ("comma", "stop", "DIR") and "for" not in token.lead:
        symbol = "unclear"  # a flavour or a spin
    elif symbol == "current" and "current" in word and not symbols & _INSERTING and "sink" in symbols:
        symbol = "measured" if after.symbol == "sink" or "t" not in symbols else symbol  # `the current at the sink`
    elif re.fullmatch("ratios?|normali[sz]ation", word) and symbols & (_INSERTING | {"current"}) == {symbol}:
        taken = not symbols & _ADDABLE and re.search(r"(?:wants?|take|form) the ratio|their ratio", text)
        symbol = "analysis" if taken or symbols & _RATIOED else symbol  # of two masses, say, and not C3 / C2
    elif symbol == "HADRON":
        return _hadron_or_letter(before, token, after, text)
    return replace(token, symbol=symbol)


def _hadron_or_letter(before: Token, token: Token, after: Token, text: str) -> Token:
    """The letters p, n, k, b and d, and rho and sigma, name hadrons and other things too."""
    word = token.text.lower()
    valued = after.symbol in ("NUM", "VEC3", "upto", "below") and set(after.lead) <= {"=", ":", "of", "(", "is"}
    if word in _OWNERS:  # `give the rho one unit of momentum`
        valued = valued and bool(re.search(_OWNERS[word], text, re.IGNORECASE)) and not after.text.isalpha()
    named = before.symbol in ("momentum", "boost", "width", "steps", "transverse") and not token.lead
    defined = after.lead == ("=",) and not (word in _OWNERS and after.symbol == "OP")
    if word in ("p", "n", "k", "b", *_OWNERS) and (valued or named or defined):
        return replace(token, symbol=word)
    as_meson = after.symbol in ("meson", "two_point", "three_point", "correlator", "arrow") or before.symbol == "arrow"
    if token.text in ("d", "b") and not as_meson and not (text.islower() and "to" in token.lead + after.lead):
        return replace(token, symbol="d" if word == "d" else "b_quark")
    if found := re.fullmatch(r"((?:anti-?)?(?:[KDB]|Bs)(?:bar)?)0\^?\*", token.text, re.IGNORECASE):
        mend = f"Write `{found[1]}_0*` for the scalar, or `{found[1]}*0` for the vector."
        raise Refusal(f"`{token.text}` may be the scalar meson or the neutral vector meson.", mend)
    return token


def _with_lists(tokens: list[Token]) -> list[Token]:
    """`6, 8 and 10` becomes one token, but `width 2, 20 steps` keeps two."""
    merged: list[Token] = []
    for at, token in enumerate(tokens):
        back = len(merged) - 1
        while back >= max(0, len(merged) - 2) and merged[back].symbol in ("comma", "and", "or"):
            back -= 1
        head = merged[back] if back >= 0 else _EDGE
        joined = back < len(merged) - 1 or token.symbol in ("NUM", "VEC3", "VEC4", "SIZE")
        if joined and _continues(head, token, tokens[at + 1 : at + 7]):
            merged[back:] = [replace(head, value=head.value + token.value, end=token.end, span=False)]
        else:
            merged.append(token)
    return merged


def _continues(head: Token, token: Token, following: list[Token]) -> bool:
    after = [*following, _EDGE][0]
    if head.symbol != token.symbol or token.symbol not in _LISTABLE or head.depth != token.depth:
        return False
    if token.lead and token.lead != head.lead:
        return False
    if token.symbol == "DIR":
        return not (after.symbol in ("NUM", "upto") and set(after.lead) <= {"=", "from"})
    if token.symbol == "SPIN":
        return after.symbol not in ("source", "sink", "projector", "current", "interpolator", "diquark")
    noun = next((other for other in following if other.lead or other.symbol not in _ADJECTIVES), _EDGE)
    plural = noun.text.lower().endswith(("s", "momenta")) or token.value == [1]
    counts = noun.symbol in _COUNTED and not noun.lead and plural and not noun.text.lower().endswith("sites")
    return token.symbol != "NUM" or not counts

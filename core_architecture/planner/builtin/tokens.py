"""A request as a row of tokens. Filler is dropped, glue is kept on the next token, and an unknown word is refused."""

import difflib
import re
from dataclasses import replace
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan import catalogue
from core_architecture.planner.builtin import lexicon
from core_architecture.planner.builtin.asides import without_asides
from core_architecture.planner.builtin.expressions import expression_at, hadron_at
from core_architecture.planner.builtin.homonyms import without_homonyms
from core_architecture.planner.builtin.neighbours import settle
from core_architecture.planner.builtin.prose import one_line
from core_architecture.planner.builtin.smeared_currents import refuse_smeared_currents
from core_architecture.planner.builtin.values import Numbers, Token, values_at

_PUNCTUATION = {"_": "filler", ",": "comma", "-": "comma", "/": "and", "+": "and", **dict.fromkeys(".;!?", "stop")}
_CONFIG = r"(?:[a-z]+_)?\d+(?!\w|\.\d| (?:random|point|wall|sources|steps|pt|gammas?|values)\b|-p)"
_STRIDE = r",? (?:in |with )?(?:steps?|stride|every)(?: of)? "
_THROUGH = r"-| ?\.{2,3} ?| to | through "
_CONFIG_SPAN = rf"{_CONFIG}(?:(?::|{_THROUGH}){_CONFIG}(?:(?::|{_STRIDE})\d+)?)?"
_CONFIGS = re.compile(rf"{_CONFIG_SPAN}(?:(?:, ?|,? and ){_CONFIG_SPAN})*")
_DEFINITE = re.compile(r"\b(?:the|this|that|these|those|its|their|all) $")
_FRACTION = re.compile(r"[+-]?\d/\d ")
_VALUED = {"NUM", "t_seq", "separation", "t", "tau", "length", "width", "steps", "seed", "momentum", "upto", "DIR"}
_HYPHEN = re.compile(r"(?<=[a-z0-9)])-(?=[a-z]{2})")
_ENSEMBLE = re.compile(r"[a-z]\d+[a-z]\d+\w*|demo\b")
_ANY_NAME = re.compile(r"[a-z][\w.+-]*\d\w*|[a-z]\w*")


def tokenize(request: str) -> tuple[str, list[Token], list[str]]:
    """The request on one line, its tokens, and notes on what was set aside or guessed."""
    text = one_line(request)
    lower = text.lower()
    tokens: list[Token] = []
    lead: list[str] = []
    opened: list[int] = []
    at = 0
    while at < len(text):
        if text[at] == " ":
            at += 1
            continue
        end, symbol, value = _longest(text, lower, at, _previous(tokens), lead)
        if symbol == "glue":
            lead.append(lower[at:end])
        elif symbol == "copula":
            lead = lead or ["is"]
        elif symbol == "open":
            opened.append(len(tokens))
            lead.append("(")
        elif symbol == "close":
            inside = len(tokens) - opened.pop() if opened else 0
            lead = [word for word in lead if word != "("]
            if inside > 1 and tokens[-1].symbol not in ("NUM", "VEC3", "VEC4", "DIR"):
                tokens.append(Token("close", ")", depth=len(opened), start=at, end=end))
        elif symbol != "filler":
            tokens.append(Token(symbol, text[at:end], value, tuple(lead), len(opened), at, end))
            lead = ["="] if lower[end - 1] == "=" else []
        at = end
    tokens, asides = without_asides(_without_courtesies(tokens), text)
    _refuse_strangers(tokens)
    refuse_smeared_currents(tokens, text)
    tokens, guesses = without_homonyms(settle(tokens, text), request)
    return text, tokens, [f"Remark: `{words}` is read as a reason, and changes nothing." for words in asides] + guesses


def _previous(tokens: list[Token]) -> str:
    """Within a list of numbers it is a number, so that `t_seq 4, 6 P+` scales no projector."""
    symbols = ["stop", *(token.symbol for token in tokens[-2:])]
    return "NUM" if symbols[-1] in ("comma", "and") and symbols[-2] == "NUM" else symbols[-1]


def _longest(text: str, lower: str, at: int, previous: str, lead: list[str]) -> tuple[int, str, Any]:
    words = lexicon.words()
    if previous == "configs" and (match := _CONFIGS.match(lower, at)):
        return match.end(), "CONFIGS", _config_ranges(text[at : match.end()])
    if re.match(r"g_?T\b", text[at : at + 4]):
        return at + 2 + (text[at + 1] == "_"), "g_t", None
    if lower.startswith("unity", at) and previous in ("gamma", "comma", "and"):
        return at + len("unity"), "SPIN", ["1"]
    if _HYPHEN.match(lower, at):
        return at + 1, "filler", None
    found = values_at(lower, at, after_path=previous == "path")
    may_scale = previous in ("operator", "current", "projector", "comma", "and", "stop") or bool(lead)
    may_scale = (
        may_scale
        and (previous not in _VALUED or lead[-1:] in (["with"], ["using"]))
        and (previous == "current" or lead[-1:] != ["="])
    )
    if expression := expression_at(lower, at, may_scale or (previous == "NUM" and bool(_FRACTION.match(lower, at)))):
        found.append(expression)
    keys = lexicon.keys_from(lower, at)
    found += [(end, words.symbols[key], None) for key, end in keys if key in words.symbols]
    definite = bool(_DEFINITE.search(lower, max(at - 9, 0), at))
    found += [
        (end, "NUM", Numbers((words.numbers[key],), definite=definite)) for key, end in keys[:1] if key in words.numbers
    ]
    if name_end := hadron_at(lower, at):
        name = "nucleon" if text[at:name_end] == "N" and not text.isupper() else text[at:name_end]
        capital = re.fullmatch(r"[Aa]nti-?[DB]", name)  # the meson, and not the antiquark
        found.insert(0 if capital else len(found), (name_end, "HADRON", name))
    if match := _ENSEMBLE.match(lower, at):
        found.append((match.end(), "NAME", text[at : match.end()] if match[0] != "demo" else "demo"))
    if match := re.match(r"[udscb]{3}\b", lower[at : at + 4]):
        found.append((at + 3, "CONTENT", match[0]))
    if match := re.match(r"[udscb]{2}(?=\]? (?:[a-z-]+ )?diquark)", lower[at : at + 30]):
        found.insert(0, (at + 2, "PAIRING", match[0]))
    if found:
        return max(found, key=lambda option: option[0])
    if text[at] in "([{)]}":
        return at + 1, "open" if text[at] in "([{" else "close", None
    if text[at] in _PUNCTUATION:
        hyphen = text[at] == "-" and text[at - 1 : at].strip() and text[at + 1 : at + 2].isalnum()
        return at + 1, "filler" if hyphen else _PUNCTUATION[text[at]], None
    if (
        (match := _ANY_NAME.match(lower, at))
        and re.search(r"ensemble:? $", lower[:at][-12:])
        and re.search(r"\d", match[0])
    ):
        return match.end(), "NAME", text[at : match.end()]
    stranger = re.compile(r"[\w^*']+|.").match(text, at)
    return stranger.end() if stranger else at + 1, "UNKNOWN", None


def _config_ranges(words: str) -> str:
    """As `--configs` takes them."""
    ranges = re.sub(f"{_THROUGH}|{_STRIDE}", ":", words, flags=re.I)
    return re.sub(r",? and |, ?", ", ", ranges, flags=re.I)


def _without_courtesies(tokens: list[Token]) -> list[Token]:
    """Drops a greeting and a farewell, each with the name of at most two words that follows it."""
    symbols = [
        t.symbol if t.symbol != "UNKNOWN" or not (t.text.istitle() and t.text.isalpha()) else "name" for t in tokens
    ]
    shape = "".join(
        {"greeting": "g", "farewell": "f", "name": "N", "comma": ",", "stop": ","}.get(s, "x") for s in symbols
    )
    polite = {i for found in re.finditer(r"gN{1,2},|f[,f]*N{1,2},*$|[gf]", shape) for i in range(*found.span())}
    return [replace(t, symbol="stop") if i in polite else t for i, t in enumerate(tokens)]


def _refuse_strangers(tokens: list[Token]) -> None:
    words = lexicon.words()
    causes, mends = [], []
    for token in tokens:
        if token.symbol in words.lacking:
            causes.append(f"Can't honour `{token.text}`: we lack {token.symbol}.")
            mends.append(words.lacking[token.symbol])
    if unknown := list(dict.fromkeys(token.text[:40] for token in tokens if token.symbol == "UNKNOWN"))[:8]:
        causes.append(f"Can't understand {', '.join(f'`{word}`' for word in unknown)}, and no word is ever ignored.")
        known = [
            *(key for key, symbol in words.symbols.items() if symbol not in ("filler", "glue")),
            *(hadron.name.lower() for hadron in catalogue.hadrons()),
        ]
        for word in unknown[:3]:
            alike = [key for key in known if key[0] == word[0].lower() and abs(len(key) - len(word)) < 3]
            if close := difflib.get_close_matches(word.lower(), alike, n=1, cutoff=0.8):
                mends.append(f"For `{word}`, did you mean `{close[0]}`?")
        if any(re.search(r"bar$|^(g|gamma)_?\w?\d*$", word, re.IGNORECASE) for word in unknown):
            mends.append("The flavours are u, d, s, c and b, and the matrices gx, gy, gz, gt (or g1 to g4) and g5.")
        mends.append(
            "Reword it or leave it out, as in `pion two-point function at momentum (0,0,1)`; "
            "docs/requests.md lists the phrases. With --planner llm a model reads freer wording."
        )
    if causes:
        raise Refusal(" ".join(dict.fromkeys(causes)), " ".join(dict.fromkeys(mends)))

r"""Unicode and LaTeX, as physicists type them, turned into plain text: `$\bar{d}\gamma_5 u$` is `dbar gamma_5 u`."""

import re
import unicodedata

_SYMBOLS = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
        **dict.fromkeys("\u2018\u2019\u2032", "'"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\ufeff\u200b\u0300\u0301\u0308", ""),
        **dict.fromkeys("·⋅∗", "*"),
        **{"\u2014": " - ", "\u2044": "/", "→": " -> ", "⟶": " -> ", "≤": "<=", "≥": ">=", "×": " x ", "√": "sqrt"},
        **{
            "±": "+-",
            "∈": " in ",
            "⇒": " -> ",
            "⊗": " times ",
            "∑": " sum",
            "⟨": "<",
            "⟩": ">",
            "〈": "<",
            "〉": ">",
            "⊥": "perp",
            "$": " ",
            "`": " ",
            "\u20d7": "",
        },
    }
)
_COMMANDS = {
    **dict.fromkeys(("left", "right", "big", "Big", "quad", "mathrm", "mathbf", "text", "rm", "bf", "vec"), ""),
    **{"langle": "<", "rangle": ">", "mid": "|", "cdots": "..", "perp": "perp", "prime": "'", "displaystyle": ""},
    **{"to": " -> ", "rightarrow": " -> ", "le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "times": " x "},
    **{"cdot": "*", "ast": "*", "pm": "+-", "dots": "..", "ldots": "..", "varepsilon": " epsilon", "varphi": " phi"},
}
_ARROWS = {  # over the D of a derivative
    r"\\(?:overrightarrow|vec)\s*(?:\{\s*D\s*\}|D)|D\u20d7": "forward ",
    r"\\overleftarrow\s*(?:\{\s*D\s*\}|D)|D\u20d6": "backward ",
    r"\\overleftrightarrow\s*(?:\{\s*D\s*\}|D)|D\u20e1": "",
}
_REWRITES = (
    (r"\\[,;:! ]|\\[()\[\]]", " "),
    (r"\\(?:bar|overline)\s*\{\s*([A-Z])\s*([_^][^{}]*)\}", r" \1bar\2 "),
    (r"\\(?:bar|overline)\s*(?:\{\s*\\?([A-Za-z]+)\s*\}|\\([A-Za-z]+)|([A-Za-z]))", r" \1\2\3bar "),
    (r"\\sqrt\s*\{([^{}]*)\}", r" sqrt(\1)"),
    (r"\\[td]?frac\s*\{\s*(\d+)\s*\}\s*\{\s*(\d+)\s*\}", r" \1/\2 "),
    (r"\\[td]?frac\s*(\d)(\d)", r" \1/\2 "),
    (r"\\[td]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r" (\1)/(\2) "),
    (r"\\(?:mathrm|mathbf|mathcal|boldsymbol|operatorname|text|textbf|texttt|emph|vec)\s*\{([^{}]*)\}", r"\1"),
    (r"\\([{}])", r"\1"),
)


def plain_text(text: str) -> str:
    """Keeps letter case, which can matter (`C` and `c`), and leaves what it does not know for the reader to refuse."""
    text = text.replace("²", "^2").replace("³", "^3").replace("ᵀ", "^T")
    text = re.sub("(?<=[KDB*])₀", "_0", text)  # K₀* is not K⁰*
    text = re.sub(r"(?<=\d)[\u2070\u2074-\u2079]", r"^\g<0>", text)  # else 10⁴ would read 104
    text = re.sub(r"(\\vec|arrow)\s*\{\s*D([_^](?:\w|\{\w\}))\s*\}", r"\1{D}\2", text)
    for arrow, word in _ARROWS.items():
        text = re.sub(arrow + r"(?=\s*[_^]?\s*\{?\s*[xyzt1-4₁-₄])", f" {word}D", text)
    text = unicodedata.normalize("NFKD", text).translate(_SYMBOLS)
    text = re.sub(r"[\u0391-\u03a9\u03b1-\u03c9]", _spell_greek, text)
    text = re.sub(r"([A-Za-z])[\u0304\u0305]", r"\1bar ", text)
    text = re.sub(r"([xyzt])\u0302|\\hat\s*\{?\s*([xyzt])(?:\s*\})?", r" \1\2hat", text)
    text = re.sub(r"e\u0302|\\hat\s*(?:\{\s*e\s*\}|e)", " e", text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\\([A-Za-z]+)", lambda found: _COMMANDS.get(found[1], f" {found[1]}"), text)
    text = re.sub(r"([_^])\{\s*([^{}]*?)\s*\}", r"\1\2", text)
    text = re.sub(r"(?<=bar) (?=[_^])|(?<=[KDB]bar) (?=0|\*|s0?\b)|(?<=[_^]) +|(?<=[A-Za-z]/) +", "", text)
    return " ".join(text.split())


def _spell_greek(found: re.Match[str]) -> str:
    name = unicodedata.name(found[0], "?").split()[-1].replace("LAMDA", "LAMBDA")
    if name == "GAMMA" and found[0].isupper() and found.string[found.end() : found.end() + 1].isalpha():
        return " Gamma "
    return " " + (name.capitalize() if found[0].isupper() else name.lower())

"""Keys and tokens, taken out of whatever we capture from an agent and whatever we send."""

import re
from functools import cache

MASK = "[secret]"

_NAME = r"(?:api[_-]?key|access[_-]?key|secret(?:[_-]?key)?|private[_-]?key|token|passw(?:or)?d)"
# A text without one of these needs no closer look, which is many times quicker than any pattern.
_KINDS = (
    (("private key",), r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?s:.*?)(?:-----END [A-Z ]{0,40}-----|\Z)"),
    (("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}\d|ant-|proj-)[\w-]{16,}"),
    (("k_live_", "k_test_", "whsec_"), r"\b(?:[sr]k_(?:live|test)|whsec)_\w{16,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"\b(?:gh[pousr]|github_pat)_\w{20,}"),
    (("glpat-", "pypi-", "xox", "xapp-", "xai-"), r"\b(?:glpat|pypi|xox[a-z]|xapp|xai)-(?=[\w-]{0,200}\d)[\w-]{20,}"),
    (("npm_", "hf_", "gsk_"), r"\b(?:npm|hf|gsk)_[A-Za-z0-9]{30,}"),
    (("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (("aiza", "ya29."), r"\b(?:AIza|ya29\.)[\w-]{30,}"),
    (("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*"),
    (("hooks.slack.com",), r"(?P<kept>hooks\.slack\.com/\w+/)[\w/]{20,}"),
    (("bearer ", "basic "), r"(?P<kept>\b(?i:bearer|authorization: basic) )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*"),
    (("://",), r"(?P<kept>://[^\s/:@]{0,100}:)[^\s/@]{3,200}(?=@)"),
    (
        ("key", "secret", "token", "passw"),
        rf"""(?P<kept>(?i:{_NAME})["']?[ \t]{{0,3}}[:=][ \t]{{0,3}}["']?)"""
        r"(?=[\w+/=.-]{0,200}\d)(?=[\w+/=.-]{0,200}[A-Za-z])[\w+/=.-]{12,}(?![\w+/=.(\[-])",
    ),
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)  # Japanese sets no space before a key.


def masked(text: str, *, keep_lines: bool = False) -> str:
    """With `keep_lines`, what follows a key of many lines keeps its line number."""

    def mask(match: re.Match[str]) -> str:
        return match.groupdict().get("kept", "") + MASK + "\n" * (match[0].count("\n") if keep_lines else 0)

    lower = text.lower()
    for signs, pattern in _KINDS:
        if any(map(lower.__contains__, signs)):
            text = _compiled(pattern).sub(mask, text)
    return text

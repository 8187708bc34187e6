"""The words in which a feature list says that something is done, or is not yet."""

import re
import unicodedata
from functools import lru_cache

_DONE = re.compile(
    r"true|yes|1|pass(?:es|ed|ing)?|done|completed?|finished|verified|implemented|shipped|closed|merged|resolved"
    r"|released|[✅✔✓☑]|完了(?:済み?)?|(?:実装|対応|確認|検証)?済み?|実装完了|合格|已?完成"
)
_OPEN = re.compile(
    r"false|no|0|fail(?:s|ed|ing)?|to ?do|pending|open|new|planned|backlog|ready|draft|blocked|doing|wip|partial"
    r"|incomplete|un(?:tested|verified|implemented)|not .+|in .+|inprogress|notstarted|[❌⬜]|未.*|待.+|.+中|保留"
)


@lru_cache(maxsize=256)
def meaning(status: str) -> bool | None:
    """Whether it says done. None for a word that says nothing about work, such as `deprecated`."""
    text = re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", status[:100]).lower().replace("\ufe0f", ""))
    word = re.sub(r"\(.*|[^\w ]", "", text).strip() or text.strip()
    return True if _DONE.fullmatch(word) else False if _OPEN.fullmatch(word) else None

"""Text that comes from an agent."""

import re

from tui.base.masking import masked
from tui.base.plain import encodable, one_line, shorten
from tui.base.words import tr

MESSAGE_LIMIT = 20_000
TURN_LIMIT = 100_000
_CHART = re.compile(
    r"(?<![\w-])chart(?:-[\w -]{1,40})?\.md"
    r"|itako-tui['\"]?(?: +--root[ =]\S+)? +(?:status|search|review|next|done|checkin|backups|away)\b",
    re.ASCII | re.IGNORECASE,
)


def captured(text: str, limit: int) -> str:
    """Fit to be stored. It is masked before it is cut, since half a key would not be recognised."""
    return shorten(masked(encodable(text.strip()[: limit + 10_000])), limit)


def captured_line(text: str, limit: int = 200) -> str:
    return one_line(captured(text, limit * 8), limit)


def names_chart(text: str) -> bool:
    """Whether a path, a command or a prompt would put words of the chart before an agent."""
    return ("hart" in text or "itako-tui" in text) and _CHART.search(text) is not None


def asking(tool: str, text: str) -> str:
    """A question as the user reads it. With a tool, `text` is what that would do."""
    what = f"{tool}: {text}" if text else tool
    return tr(f"Allow {what}?", f"{what} を許可しますか?") if tool else text

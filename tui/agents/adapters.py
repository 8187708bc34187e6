"""The table of adapters."""

from tui.agents.adapter import Adapter
from tui.agents.claude_code.adapter import ClaudeCode
from tui.agents.codex.adapter import Codex
from tui.agents.copilot.adapter import Copilot
from tui.agents.gemini.adapter import Gemini
from tui.agents.opencode.adapter import OpenCode

_ALL: tuple[Adapter, ...] = (ClaudeCode(), Codex(), Gemini(), OpenCode(), Copilot())
ADAPTERS = {adapter.name: adapter for adapter in _ALL}


def found_adapters() -> list[Adapter]:
    """Those of the agents on this machine, or the first when there is none."""
    return [adapter for adapter in _ALL if adapter.setup().is_found()] or [_ALL[0]]

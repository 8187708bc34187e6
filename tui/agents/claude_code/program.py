"""The `claude` command."""

from tui.agents.program import Program

PROGRAM = Program("claude", "Claude Code", usual=("~/.local/bin", "~/.claude/local"))

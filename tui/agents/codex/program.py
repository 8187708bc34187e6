"""The `codex` command."""

from tui.agents.program import Program

PROGRAM = Program("codex", "Codex", oldest="0.150.0", too_new="1.0.0", usual=("~/.local/bin",))

"""The `copilot` command."""

from tui.agents.program import Program

PROGRAM = Program("copilot", "Copilot CLI", oldest="1.0.85", too_new="2.0.0", usual=("~/.local/bin",))

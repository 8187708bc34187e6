"""The `opencode` command. OpenCode 2 has the same name, and runs none of these plugins."""

from tui.agents.program import Program

PROGRAM = Program("opencode", "OpenCode", oldest="1.17.0", too_new="2.0.0", usual=("~/.opencode/bin", "~/.local/bin"))

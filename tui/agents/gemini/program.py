"""The `gemini` command."""

from tui.agents.program import Program

PROGRAM = Program(
    "gemini", "Gemini CLI", oldest="0.40.0", too_new="1.0.0", usual=("~/.local/bin",), home_variable="GEMINI_CLI_HOME"
)

"""Claude Code's formats and its command."""

"""What Claude Code runs. Nothing is imported here, because the edit hook starts without site-packages."""

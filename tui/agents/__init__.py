"""What runs inside Claude Code: hooks, their installer, and skills."""

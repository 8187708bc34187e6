"""Wiring our hooks and skills into Claude Code's user settings, and taking them out again."""

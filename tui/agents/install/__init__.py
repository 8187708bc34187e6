"""Wiring our hooks and skills into an agent's settings, and taking them out again."""

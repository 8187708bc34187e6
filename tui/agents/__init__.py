"""Coding agents: an adapter for each, and what is the same for all of them: hooks, sessions, the installer."""

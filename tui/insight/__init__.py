"""What the records say together: digest, suggestions, briefing, search and review."""

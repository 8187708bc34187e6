"""Safe writes and locks, file watching, places, settings and words."""

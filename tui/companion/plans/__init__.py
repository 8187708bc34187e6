"""Starting a plan, and verifying it."""

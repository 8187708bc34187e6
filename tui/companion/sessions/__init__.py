"""What the user can do about agent sessions: be told, go there, take one up again, or forget it."""

"""Reaching the user outside the screen."""

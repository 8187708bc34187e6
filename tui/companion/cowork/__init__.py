"""Handing work to a second agent: writing a request, waiting for it, and running it."""

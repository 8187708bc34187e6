"""Holding a check-in: the service that every front end calls, and what it reads and writes."""

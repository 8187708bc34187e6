"""Agent sessions in terms that fit every agent: their records, what is known about them, and their reports."""

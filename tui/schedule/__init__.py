"""Slots, absences, the slot journal and the APScheduler trigger."""

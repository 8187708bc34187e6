"""The check-in as a pure state machine, and the interface that a voice implements."""

"""The screens, with their keys."""

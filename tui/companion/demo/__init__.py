"""A made-up week to try the app on."""

from tui.companion.demo.week import fill

__all__ = ["fill"]

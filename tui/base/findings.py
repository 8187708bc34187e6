"""What `doctor` reports."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "note", "fault"]
    """A note is a choice not made yet, such as hooks that are not installed. Only a fault fails the command."""
    subject: str
    detail: str
    remedy: str = ""

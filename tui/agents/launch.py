"""How an agent is started for the user to talk to."""

from collections.abc import Mapping
from typing import NamedTuple


class Launch(NamedTuple):
    """Other users can read both on a command line, so neither holds private text."""

    command: list[str]
    environment: Mapping[str, str] = {}
    """Added to the user's own."""

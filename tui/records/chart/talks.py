"""What the user typed in one conversation, word for word: one nested list item for each turn."""

import re
from collections.abc import Iterable

from tui.records.chart.entries import Entry


def talk_body(turns: Iterable[str]) -> str:
    """The body of an entry in Talks. Each turn has been through `tidy`."""
    return "\n".join("- " + re.sub(r"\n(?=[^\n])", "\n  ", turn) for turn in turns if turn)


def talk_turns(talk: Entry) -> list[str]:
    return [turn.replace("\n  ", "\n") for turn in re.split(r"(?:\A|\n)- ", talk.body) if turn]

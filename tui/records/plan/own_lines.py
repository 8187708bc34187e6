"""The lines in a plan that are ours."""

OPT_IN = "<!-- itako-tui: auto-progress -->"
SIGNATURE = "(itako-tui)"
"""Ends each line that a hook has added."""


def without_our_lines(text: str) -> str:
    """What people and agents wrote, with line ends made alike because git may convert them."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if SIGNATURE in text:
        text = "\n".join(line for line in text.split("\n") if not line.rstrip().endswith(SIGNATURE))
    return text.rstrip()

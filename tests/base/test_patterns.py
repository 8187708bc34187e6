import re

from tests.support.home import CHECKOUT

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """In Python 3.11.2, `(?:ab?c)*+` keeps part of a round that failed. Write `(?>(?:ab?c)*)` instead."""
    found = [
        f"{file.relative_to(CHECKOUT)}:{number}"
        for file in (CHECKOUT / "tui").rglob("*.py")
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if POSSESSIVE_GROUP.search(line)
    ]
    assert found == []

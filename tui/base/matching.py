"""Matching words whatever their width, case or Unicode spelling. Japanese has no spaces, so any substring matches."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence

_WIDE = re.compile("[\u3000\uff01-\uff5e]")
_CLUSTER = re.compile("(?s).[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*")


def fold(text: str) -> str:
    """Line ends stay where they are, so a line of the folded text is the same line of the original."""
    # Without these few, most Japanese passes the quick check that spares it the whole of NFKC.
    for wide in set(_WIDE.findall(text)):
        text = text.replace(wide, unicodedata.normalize("NFKC", wide))
    return unicodedata.normalize("NFKC", text).casefold()


def terms_of(words: str | Sequence[str]) -> list[str]:
    """The longest first, since it is likely the rarest."""
    text = words if isinstance(words, str) else " ".join(words)
    return sorted(dict.fromkeys(fold(text).split()), key=len, reverse=True)


def matches(query: str, text: str) -> bool:
    """Whether the text holds every word of the query."""
    return all(map(fold(text).__contains__, fold(query).split()))


def matching_lines(text: str, terms: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each line that holds all the terms, with its number from 1."""
    folded = fold(text)
    if all(term in folded for term in terms):
        first, others = terms[0], terms[1:]
        for number, (line, plain) in enumerate(zip(text.split("\n"), folded.split("\n"), strict=True), 1):
            if first in plain and all(map(plain.__contains__, others)):
                yield number, line


def spans(line: str, terms: Sequence[str]) -> list[tuple[int, int]]:
    """Where the terms lie in the line as it is written, in order."""
    pieces = [(cluster.span(), fold(cluster[0])) for cluster in _CLUSTER.finditer(line)]
    origin = [span for span, piece in pieces for _ in piece]
    folded = "".join(piece for _, piece in pieces)
    found = (match for term in terms for match in re.finditer(re.escape(term), folded))
    return sorted((origin[match.start()][0], origin[match.end() - 1][1]) for match in found)


def around(line: str, terms: Sequence[str], room: int) -> str:
    """A line from shortly before the first term, if that would otherwise lie beyond `room` characters."""
    line = line.strip()
    if len(line) <= room or terms[0] in fold(line[:room]) or terms[0] not in fold(line):
        return line
    # Folding can change the length of what comes before the term, so the place is found by halving.
    end = bisect_left(range(len(line)), True, key=lambda end: terms[0] in fold(line[:end]))
    start = max(0, end - len(terms[0]) - room // 2)
    return "…" * bool(start) + line[start:]

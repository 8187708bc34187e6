"""Which old entries bear on what was just typed: BM25 over word stems and character pairs, with no dictionary."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tui.base.matching import fold
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Entry
from tui.records.chart.layout import Part

# Candidates are the user's to ask for.
_PARTS: tuple[Part, ...] = ("findings", "history", "memos", "talks", "background")
_KANJI, _KATAKANA = "\u3005\u3400-\u9fff\uf900-\ufaff", "\u30a1-\u30fa\u30fc"
_PIECE = rf"(?P<kanji>[{_KANJI}]+)|(?P<katakana>[{_KATAKANA}]+)|[^\W_\u3040-\u30ff{_KANJI}]+"
_ENDING = r"(?<=\w{3})(?:ations?|ings?|ies|ied|ed|es|ly|(?<!s)s|e|y)$"
_COMMON_WORDS = """
about after again all also and any anything are back been before but can cannot could did didn does doing don
done for from get got had has have how into isn its just more much not now once one only other our out over
partly should since some still stuck than that the their them then there they think this too use very was wasn
were what when where which while who why will with would yet you your am an as at be by do go he if in is it
me my no of on or so to up us we 完了 途中 停滞 別件
"""
_COMMON = frozenset(_COMMON_WORDS.split())
_MOST_TERMS = 40
_OF_THE_ACTION = 0.3
_OF_ONE_CHARACTER = 0.4
_K1, _B = 1.2, 0.5
_RARE = 0.05
_SHORTEST_HALF = 3


class Recalled(NamedTuple):
    part: Part
    entry: Entry
    is_strong: bool
    """Sure enough to show with no model to judge it."""


def content_terms(text: str) -> list[str]:
    """Each is a substring of the folded text. Japanese grammar is in hiragana, so that is left out."""
    terms = []
    for match in re.finditer(_PIECE, fold(text)):
        word = match[0]
        if match["kanji"] or match["katakana"]:
            terms += [word[at : at + 2] for at in range(len(word) - 1)]
            terms += word if match["kanji"] else ()
        elif len(word) > 1 and word not in _COMMON:
            terms.append(re.sub(_ENDING, "", word))
    return [term for term in dict.fromkeys(terms) if term not in _COMMON]


class Memory:
    """The entries of some charts, read once."""

    def __init__(self, charts: Iterable[Chart]) -> None:
        # An interrupted save leaves an entry in both files.
        found = {entry: part for chart in charts for part in _PARTS for entry in chart.entries(part) if entry.body}
        self._entries = [(part, entry) for entry, part in found.items()]
        whole = fold("\0".join(entry.body for entry in found))
        # With a space before each word, a stem is found at the start of words only.
        self._whole = re.sub(r"(?<![a-z0-9 ])(?=[a-z0-9])", " ", whole)
        self._texts = self._whole.split("\0") if found else []
        self._usual_length = max(1.0, len(whole) / max(1, len(found)))

    def bearing_on(self, typed: str, action: str = "") -> Iterator[Recalled]:
        """The best first, and of equals the newest. The action's words count for less."""
        own = [part for term in _some(content_terms(typed)) for part in self._split(term)]
        scores: dict[int, float] = defaultdict(float)
        rare: dict[int, int] = defaultdict(int)
        for term in (*own, *(term for term in _some(content_terms(action)) if term not in own)):
            holders = self._holders(term)
            weight = math.log(1 + (len(self._texts) - len(holders) + 0.5) / (len(holders) + 0.5))
            weight *= (1 if term in own else _OF_THE_ACTION) * (_OF_ONE_CHARACTER if len(term) == 1 else 1)
            # A katakana word is many pairs, so each of them says less.
            telling = 0 if len(term) == 1 else 1 if re.match(f"[{_KATAKANA}]", term) else 3
            is_rare = term in own and len(holders) <= max(2, _RARE * len(self._texts))
            for index in holders:
                scores[index] += weight
                rare[index] += telling * is_rare
        ranked = [(-score * self._for_length(index), index) for index, score in scores.items()]
        heapq.heapify(ranked)
        while ranked:
            index = heapq.heappop(ranked)[1]
            yield Recalled(*self._entries[index], rare[index] >= 6)

    def _holders(self, term: str) -> list[int]:
        sought = f" {term}" if term.isascii() else term
        return [index for index, text in enumerate(self._texts) if sought in text]

    def _split(self, term: str) -> list[str]:
        """`datepicker` may have been `date picker` then."""
        if term.isascii() and 2 * _SHORTEST_HALF <= len(term) <= 20 and f" {term}" not in self._whole:
            for at in range(_SHORTEST_HALF, len(term) - _SHORTEST_HALF + 1):
                if f" {term[:at]} {term[at:]}" in self._whole:
                    return [term[:at], term[at:]]
        return [term]

    def _for_length(self, index: int) -> float:
        return (_K1 + 1) / (1 + _K1 * (1 - _B + _B * len(self._texts[index]) / self._usual_length))


def _some(terms: list[str]) -> list[str]:
    """Of a long text, both ends."""
    return terms if len(terms) <= _MOST_TERMS else [*terms[: _MOST_TERMS // 2], *terms[-_MOST_TERMS // 2 :]]

"""The lines of a chart that were meant as a section, a stamp or an absence, and that we cannot read."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from tui.base.words import Phrase
from tui.records.chart.chart import Chart
from tui.records.chart.layout import FIRST_PARTS, TITLES, Part, Section, find_headings, part_named, title_key
from tui.records.chart.reading import Unread
from tui.records.chart.stamps import after_bullet, is_broken_head

_CAUSES = {
    "stamp": Phrase(
        "this entry is not read; write its date like 2026-08-10 09:00",
        "日付を読めないため、この項目は使っていません。2026-08-10 9時 の形で書いてください",
    ),
    "unclosed": Phrase("this is never closed; close it or delete it", "閉じられていません。閉じるか削除してください"),
    "table": Phrase("a table is not read; write it as a list", "表は読み取れません。箇条書きにしてください"),
    "absence": Phrase(
        "write this absence like 2026-08-13 〜 2026-08-16",
        "この不在予定は 2026-08-13 〜 2026-08-16 の形で書いてください",
    ),
}
_LOOKED_FOR: tuple[Part, ...] = (*FIRST_PARTS, "away")
_BLOCK = 32_000
_SURE_STAMP = (
    r"20\d\d-(?:(?:0[1-9]|1[012])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[012])-(?:29|30)|(?:0[13578]|1[02])-31)"
    r"\(\w+\) [012]?\d(?::[0-5]\d |時)(?:set|noted|reviewed|記録|記入|時点)"
)
# A line of a history that is not a body, a blank, or stamps of ours whose day and hour certainly exist.
_UNUSUAL = rf"\n(?!  |\r?\n|- {_SURE_STAMP}(?: → {_SURE_STAMP})?:)([^\n]+)"


class UnreadLine(NamedTuple):
    number: int
    text: str
    cause: Phrase


@lru_cache(maxsize=1)
def unread_lines(chart: Chart) -> list[UnreadLine]:
    found = dict(_in_sections(chart)) | dict(_headings(chart)) | dict(_bare_titles(chart))
    lines, number, counted = [], 1, 0
    for offset in sorted(found):
        number, counted = number + chart.text.count("\n", counted, offset), offset
        lines.append(UnreadLine(number, chart.text[offset : offset + 200].partition("\n")[0], found[offset]))
    return lines


def _in_sections(chart: Chart) -> Iterator[tuple[int, Phrase]]:
    for part, section in chart.sections.items():
        if part == "talks" or (part in ("history", "findings") and _is_clean(chart.text, section)):
            continue
        has_table = False
        for block in chart.blocks(part):
            if not isinstance(block, Unread):
                if part == "away" and not block.is_placeholder and chart.absences[block.entry] is None:
                    yield block.start, _CAUSES["absence"]
            elif block.cause != "table":
                yield block.start, _CAUSES[block.cause]
            elif part in ("memos", "next", "history", "away") and not has_table:
                has_table = True
                yield block.start, _CAUSES["table"]


def _is_clean(text: str, section: Section) -> bool:
    """Far quicker than reading a long history. A save changes its top, so it is looked at in blocks from the bottom."""
    end = section.end
    while end >= section.start:
        start = max(text.rfind("\n", section.start, max(end - _BLOCK, 0)), section.start - 1)
        if not _are_clean(text[start:end]):
            return False
        end = start
    return True


@lru_cache(maxsize=64)
def _are_clean(lines: str) -> bool:
    unusual = filter(None, map(str.strip, re.findall(_UNUSUAL, lines)))
    return not any(line[0] in "<%`~$|" or is_broken_head(after_bullet(line)) for line in unusual)


def _headings(chart: Chart) -> Iterator[tuple[int, Phrase]]:
    """Those that are not one of our sections, and have its name or nearly."""
    taken = {section.heading for section in chart.sections.values()}
    for heading in find_headings(chart.text, chart.path):
        if heading.start in taken:
            continue
        is_inside = any(each.start <= heading.start < each.end for each in chart.sections.values())
        if part := part_named(heading.title):
            is_twin = part in chart.sections and chart.sections[part].level == heading.level
            if not is_inside and (is_twin or part in _LOOKED_FOR):
                title = TITLES[part]
                yield (
                    heading.start,
                    Phrase(
                        f'only one "{title.en}" section is read; merge this into it, or rename it',
                        f"「{title.ja}」の節は1つしか読みません。まとめるか、名前を変えてください",
                    ),
                )
        elif not is_inside and (part := _nearly(heading.title, chart)):
            yield heading.start, _misnamed(part)


def _nearly(title: str, chart: Chart) -> Part | None:
    key = title_key(title)
    for part in _LOOKED_FOR:
        for name in map(title_key, TITLES[part]):
            is_longer_or_shorter = len(key) > 1 and (key.startswith(name) or name.startswith(key) or name.endswith(key))
            if is_longer_or_shorter and part not in chart.sections:
                return part
            # A letter or two apart.
            if abs(len(key) - len(name)) < 2 and SequenceMatcher(None, key, name).ratio() >= 0.85:
                return part
    return None


def _bare_titles(chart: Chart) -> Iterator[tuple[int, Phrase]]:
    """`Memos:` or `#Memos` on a line of its own, where the chart has no such section."""
    missing = {name: part for part in FIRST_PARTS if part not in chart.sections for name in TITLES[part]}
    if missing:
        line = rf"(?im)^(?!#+ )(?:[>#＃ ]{{0,9}}#|[>*_【■●]{{0,3}}) ?({'|'.join(missing)})[*_】:：\r ]*$"
        for match in re.finditer(line, chart.text):
            if part := part_named(match[1]):
                yield match.start(), _misnamed(part)


def _misnamed(part: Part) -> Phrase:
    en, ja = TITLES[part]
    return Phrase(
        f'this is not read as a section; if it is one, write "### {en}"',
        f"節として読めません。節の見出しなら「### {ja}」と書いてください",
    )

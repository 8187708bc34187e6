"""Where each section of a chart lies.

A scan for marked lines instead of a Markdown parser: `status` runs from tmux every few seconds, and edits need offsets.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from tui.base.problem import Problem, file_problem
from tui.base.words import Language, Phrase, tr
from tui.records.front_matter import find_block

Part = Literal["memos", "background", "next", "waiting", "candidates", "history", "findings", "notes", "away", "talks"]

TITLES: dict[Part, Phrase] = {
    "memos": Phrase("Memos", "伝言メモ"),
    "background": Phrase("Background", "基本情報"),
    "next": Phrase("Next action", "次のアクション"),
    "waiting": Phrase("Waiting", "待ち"),
    "candidates": Phrase("Candidates", "今後のアクション候補"),
    "history": Phrase("History", "これまでのアクション"),
    "findings": Phrase("Findings", "発見と判断"),
    "notes": Phrase("Conversation notes", "ユーザとの会話で気を付けること"),
    "away": Phrase("Away", "不在予定"),
    "talks": Phrase("Talks", "会話の記録"),
}
FIRST_PARTS: tuple[Part, ...] = ("memos", "background", "next", "candidates", "history", "notes")
"""Those of a new chart. The others are made on first use."""
# People have headings of their own with these names. One that is nested, or comes second, is theirs.
_COMMON_NAMES = ("waiting", "findings", "talks")
# A deeper heading under any other section starts a section that is not ours, whose lines we must never move.
_WITH_SUBHEADINGS = ("background", "history")

# At most one space deep: anything deeper belongs to an entry's body.
_MARKED = (
    r" ?(?:(?P<hashes>[#＃]{1,6})|(?P<fence>`{3,}|~{3,})|(?P<conflict><{7}|>{7})|(?P<rule>-{3,}|={3,}))(?P<rest>.*)"
)
_MARKED_LINE = re.compile(r"\n(?![^#＃`~<>= -]|[ -] )" + _MARKED)  # The look-ahead only passes over most lines sooner.


class Section(NamedTuple):
    heading: int
    """Where the heading starts. The content is `text[start:end]`."""
    start: int
    end: int
    level: int
    language: Language


def _key(title: str) -> str:
    plain = re.sub(r"\(.*?\)|[\W_\d]", "", unicodedata.normalize("NFKC", title[:80]).casefold())
    return plain.replace("ユーザー", "ユーザ").replace("気をつけ", "気を付け").removesuffix("s")


_KNOWN: dict[str, tuple[Part, Language]] = {
    **{_key(title.en): (part, "en") for part, title in TITLES.items()},
    **{_key(title.ja): (part, "ja") for part, title in TITLES.items()},
}


def part_named(title: str) -> Part | None:
    return known[0] if (known := _KNOWN.get(_key(title))) else None


@lru_cache(maxsize=1)  # What a save has just written is read again at once.
def find_sections(text: str, path: Path) -> dict[Part, Section]:
    sections: dict[Part, Section] = {}
    current: Part | None = None
    for begin, after, level, title in _headings(text, path):
        known = _KNOWN.get(_key(title))
        if known and known[0] in _COMMON_NAMES:
            nested = sections and level > next(reversed(sections.values())).level
            known = None if nested or known[0] in sections else known
        if current and (known or current not in _WITH_SUBHEADINGS or level <= sections[current].level):
            sections[current] = sections[current]._replace(end=begin)
            current = None
        if known:
            current, language = known
            if current in sections:
                cause = tr(
                    f'a second "{title.strip()}" section; merge the two',
                    f"「{title.strip()}」の節が2つあります。1つにまとめてください",
                )
                raise _at_line(text, begin, path, cause)
            sections[current] = Section(begin, after, len(text), level, language)
    return sections


def _headings(text: str, path: Path) -> Iterator[tuple[int, int, int, str]]:
    if "\r" in text and "\n" not in text:
        raise file_problem(path, tr("lines end in CR alone; save it with LF", "改行が CR です。LF で保存してください"))
    # With a newline in front, a match starts at its line's offset in `text`, and ends at the next line's.
    marks = list(_MARKED_LINE.finditer("\n" + text, _after_front_matter(text)))
    for mark in _outside_fences(marks):
        begin, after, rest = mark.start(), min(mark.end(), len(text)), mark["rest"]
        if mark["conflict"] and not rest[:1].strip():
            cause = tr(
                "a sync conflict marker; keep one version and delete the markers",
                "同期の競合マーカーがあります。残す内容を選び、マーカーを消してください",
            )
            raise _at_line(text, begin, path, cause)
        if mark["hashes"] and (rest[:1].isspace() or (len(mark["hashes"]) > 1 and _key(rest) in _KNOWN)):
            yield begin, after, len(mark["hashes"]), rest
        elif mark["rule"] and begin and not rest.strip():
            above = text.rfind("\n", 0, begin - 1) + 1
            if text[above].isalpha() and _key(title := text[above:begin]) in _KNOWN:
                yield above, after, 2, title


def _outside_fences(marks: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    """A fence that never closes hides nothing, or every section after it would seem to be missing."""
    unclosed: tuple[str, ...] = ()
    index = 0
    while index < len(marks):
        mark = marks[index]
        index += 1
        if not (fence := mark["fence"]):
            yield mark
        elif "`" not in mark["rest"] and not fence.startswith(unclosed):
            for later in range(index, len(marks)):
                if (marks[later]["fence"] or "").startswith(fence) and not marks[later]["rest"].strip():
                    index = later + 1
                    break
            else:
                unclosed += (fence,)


def _after_front_matter(text: str) -> int:
    block = find_block(text)
    return (
        block.body if block and re.search(r"(?m)\A(?:#(?!#).*\n|\s*\n)*[\w-]+:", text[block.start : block.end]) else 0
    )


def _at_line(text: str, offset: int, path: Path, cause: str) -> Problem:
    line = text.count("\n", 0, offset) + 1
    return file_problem(f"{path}:{line}", cause)
